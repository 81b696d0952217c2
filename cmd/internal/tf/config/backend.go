package config

import (
	"bytes"
	"regexp"
)

var backendKeyword = regexp.MustCompile(`\b(backend|cloud)\b`)

// Backend returns a root module's backend or cloud block, or nil. It is Load(...).Root.Backend,
// but parses only the files that could hold one, and as much of them as it can.
func Backend(dir string, options Options) (*Block, error) {
	options.Lenient = true
	var c *Config
	options.Skip = func(name string) bool {
		file, err := c.read(name)
		return err == nil && (!bytes.Contains(file.text, []byte("terraform")) || !backendKeyword.Match(file.text))
	}
	c = NewLoader(dir, options).newConfig(nil)
	root, err := c.readModule(".")
	if err != nil {
		return nil, err
	}
	return root.Backend, nil
}
