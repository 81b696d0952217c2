// Package report holds what all output for people shares: prose in templates,
// diffs, and the masking of secrets. Its subpackages write to terminals and in Markdown.
package report

import (
	"bytes"
	"fmt"
	"io/fs"
	"strings"
	"text/template"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/report/markdown"
)

// Prose is a set of text templates. Nothing is escaped unless a template asks for it:
//
//	count N "noun"    "1 zone" or "2 zones"
//	join ", " LIST    the strings with a separator
//	clean TEXT        safe for one line of a terminal
//	shell TEXT        one word of a command
//	text TEXT         plain text in Markdown
//	code TEXT         a code span in Markdown
//	shorten N TEXT    at most N characters, and a mark if it was cut
//
// A backslash at the end of a line joins the next line to it.
type Prose struct{ templates *template.Template }

var functions = template.FuncMap{
	"count":   console.Count,
	"join":    func(separator string, texts []string) string { return strings.Join(texts, separator) },
	"clean":   console.Clean,
	"shell":   console.ShellWord,
	"text":    markdown.Text,
	"code":    markdown.Code,
	"shorten": func(longest int, text string) string { return console.Shortened(text, longest) },
}

// MustParse reads the embedded files that match a pattern. Each is a template
// with the file's base name, and may define others. It panics on a faulty one.
func MustParse(files fs.FS, pattern string) Prose {
	templates := template.New("").Funcs(functions).Option("missingkey=error")
	paths, err := fs.Glob(files, pattern)
	if err != nil || len(paths) == 0 {
		panic("no template matches " + pattern)
	}
	for _, path := range paths {
		source, err := fs.ReadFile(files, path)
		if err != nil {
			panic(err)
		}
		name := path[strings.LastIndex(path, "/")+1:]
		template.Must(templates.New(name).Parse(strings.ReplaceAll(string(source), "\\\n", "")))
	}
	return Prose{templates}
}

// Render fills in one template.
func (p Prose) Render(name string, data any) ([]byte, error) {
	var text bytes.Buffer
	if err := p.templates.ExecuteTemplate(&text, name, data); err != nil {
		return nil, fmt.Errorf("cannot word %s: %w; this is a bug in import-infra", name, err)
	}
	return text.Bytes(), nil
}
