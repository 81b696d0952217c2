// Package document edits HCL, JSON, YAML, CSV and plain text by replacing as few bytes as it can.
// Comments, order, quoting and line ends stay as they are.
//
// A Document is a tree of Nodes that know their places in its text. A Node's methods return
// Edits, and Apply makes any number of them at once. The package does not check what the
// result means: its caller evaluates that.
package document

import (
	"strings"
)

// Format is the syntax of a document.
type Format string

// The formats. The names of those that Terraform decodes are the ones that its functions have.
const (
	HCL  Format = "hcl"
	JSON Format = "json"
	// JSONConfig is JSON whose strings are templates.
	JSONConfig Format = "tf.json"
	YAML       Format = "yaml"
	CSV        Format = "csv"
	// Text is one string.
	Text Format = "text"
)

// Document is a file, or a string within one, that has been parsed.
type Document struct {
	// Name is the file's.
	Name   string
	Format Format
	Root   *Node

	// text ends in a line end, unless the format is Text. isCut says that the file does not.
	text    string
	isCut   bool
	lineEnd string
	// host is the string that holds the document, if it is not a file.
	host *Node
	// nested holds the documents within this one's strings.
	nested map[nestedKey]*Document
}

type nestedKey struct {
	host   *Node
	format Format
}

// Parse parses text, which has no byte-order mark, in any format but HCL.
func Parse(name, text string, format Format) (*Document, error) {
	d := newDocument(name, text, format)
	var err error
	switch format {
	case JSON, JSONConfig:
		err = d.parseJSON()
	case YAML:
		err = d.parseYAML()
	case CSV:
		err = d.parseCSV()
	default:
		d.Root = d.textRoot()
	}
	return d, err
}

func newDocument(name, text string, format Format) *Document {
	d := &Document{Name: name, Format: format, text: text, lineEnd: LineEnd(text), nested: map[nestedKey]*Document{}}
	if format != Text && text != "" && !strings.HasSuffix(text, "\n") {
		d.text += d.lineEnd
		d.isCut = true
	}
	return d
}

// LineEnd returns the line end that most lines of a text have.
func LineEnd(text string) string {
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		return "\r\n"
	}
	return "\n"
}

// WithLineEnd gives each line of a text that line end.
func WithLineEnd(text, lineEnd string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", lineEnd)
}

// At returns the node that is written from one offset to another, or else the smallest one around those.
func (d *Document) At(start, end int) *Node {
	wanted := span{start, end}
	n := d.Root
	for n.span != wanted || n == d.Root {
		inner := n.itemAround(wanted)
		if inner == nil {
			break
		}
		n = inner
	}
	return n
}

// span is a range of bytes in a document's text.
type span struct{ start, end int }

func (s span) holds(inner span) bool { return s.start <= inner.start && inner.end <= s.end }

func (d *Document) slice(s span) string { return d.text[s.start:s.end] }

func (d *Document) lineStart(offset int) int { return strings.LastIndexByte(d.text[:offset], '\n') + 1 }

// nextLine returns the offset of the line after the one that holds an offset.
func (d *Document) nextLine(offset int) int {
	if i := strings.IndexByte(d.text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(d.text)
}

func (d *Document) indentAt(offset int) string {
	line := d.text[d.lineStart(offset):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (d *Document) beginsLine(offset int) bool {
	return d.lineStart(offset)+len(d.indentAt(offset)) >= offset
}

// indented indents each line of a text but the first.
func indented(text, indent string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if i > 0 && line != "" {
			lines[i] = indent + line
		}
	}
	return strings.Join(lines, "\n")
}
