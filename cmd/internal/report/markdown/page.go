package markdown

import (
	"bytes"
	"fmt"
	"strings"
)

// Page builds a document from parts that are already escaped.
type Page struct{ content bytes.Buffer }

// Bytes returns the document.
func (p *Page) Bytes() []byte { return p.content.Bytes() }

// Paragraph adds a block of text, unless it is empty.
func (p *Page) Paragraph(text string) {
	if text == "" {
		return
	}
	if p.content.Len() > 0 {
		p.content.WriteString("\n")
	}
	p.content.WriteString(text + "\n")
}

// Paragraphf is Paragraph with a format.
func (p *Page) Paragraphf(format string, arguments ...any) {
	p.Paragraph(fmt.Sprintf(format, arguments...))
}

// Section adds a heading, an introduction and a table, unless the table has no
// rows. The header and each row come from Row.
func (p *Page) Section(heading, introduction, header string, rows []string) {
	if len(rows) == 0 {
		return
	}
	p.Paragraph("## " + heading)
	p.Paragraph(introduction)
	rule := strings.Repeat("| --- ", strings.Count(header, "|")-1) + "|"
	p.Paragraph(strings.Join(append([]string{header, rule}, rows...), "\n"))
}

// Row is one line of a table.
func Row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |" }
