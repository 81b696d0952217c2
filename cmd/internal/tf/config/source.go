package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/cmd/internal/tf/nesting"
)

// source is one version of a file, with all that has been made of it.
type source struct {
	raw, text []byte
	// file and parseErr are set once it was parsed as configuration or variables.
	file     *Block
	parseErr error
	// template is set once it was parsed as a template.
	template hcl.Expression
	// content is what file() gives, once asked for.
	content cty.Value
	// documents holds the content as decoded.
	documents map[decoding]cty.Value
}

type decoding struct {
	format     string
	hasOrigins bool
}

// forkSources copies each source without the documents, which evaluation adds to.
func forkSources(sources map[string]*source) map[string]*source {
	forks := make(map[string]*source, len(sources))
	for name, original := range sources {
		forks[name] = new(*original)
		forks[name].documents = map[decoding]cty.Value{}
	}
	return forks
}

// read returns a file from the overlay or the disk. The error names the file.
func (c *Config) read(name string) (*source, error) {
	if source := c.sources[name]; source != nil {
		return source, nil
	}
	source, err := c.loader.version(name, c.overlay)
	if errors.Is(err, textfile.ErrTooLarge) {
		return nil, fmt.Errorf("cannot read %s: %w; split it into smaller files", c.loader.pathOf(name), err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", c.loader.pathOf(name), err)
	}
	c.sources[name] = source
	return source, nil
}

func (l *Loader) version(name string, overlay map[string][]byte) (*source, error) {
	raw, edited := overlay[name]
	switch {
	case edited && raw == nil:
		return nil, fs.ErrNotExist
	case edited:
		for _, known := range []*source{l.edited[name], l.onDisk[name]} {
			if known != nil && bytes.Equal(known.raw, raw) {
				return known, nil
			}
		}
		return remember(l.edited, name, raw)
	case l.onDisk[name] != nil:
		return l.onDisk[name], nil
	}
	raw, err := textfile.ReadBytes(l.pathOf(name), textfile.MaxTerraformSize)
	if err != nil {
		return nil, err
	}
	return remember(l.onDisk, name, raw)
}

func remember(cache map[string]*source, name string, raw []byte) (*source, error) {
	text, err := textfile.ToUTF8(raw)
	if err != nil {
		return nil, err
	}
	if bytes.Equal(text, raw) {
		text = raw // one copy is enough
	}
	cache[name] = &source{raw: raw, text: text, documents: map[decoding]cty.Value{}}
	return cache[name], nil
}

// parse returns a file's attributes and blocks.
func (c *Config) parse(name string) (*Block, error) {
	source, err := c.read(name)
	if err != nil {
		return nil, err
	}
	if source.file == nil {
		var body hcl.Body
		body, source.parseErr = parseAnySize(source.text, name, c.loader.pathOf(name))
		source.file = fileOf(body, IsConfigFile(name))
	}
	if c.loader.options.Lenient && !errors.Is(source.parseErr, nesting.ErrTooDeep) {
		return source.file, nil
	}
	return source.file, source.parseErr
}

func (c *Config) exists(name string) bool {
	if content, edited := c.overlay[name]; edited {
		return content != nil
	}
	_, err := os.Stat(c.loader.pathOf(name))
	return err == nil
}

// list returns the sorted base names of the files in a directory, the overlay's included.
func (c *Config) list(dir string) ([]string, error) {
	names, err := listFiles(c.loader.pathOf(dir))
	if err != nil {
		return nil, err
	}
	for name, content := range c.overlay {
		if path.Dir(name) != dir {
			continue
		}
		names = slices.DeleteFunc(names, func(listed string) bool { return listed == path.Base(name) })
		if content != nil {
			names = append(names, path.Base(name))
		}
	}
	slices.Sort(names)
	return names, nil
}
