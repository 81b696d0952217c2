package emit

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/apparentlymart/go-textseg/v17/textseg"
)

const commentWidth = 100

// printer indents and aligns lines exactly as hclwrite.Format would, which the
// tests check. That formatter allocates 4 KiB for each token that it measures:
// too much for a zone of 100,000 records.
type printer struct {
	out   bytes.Buffer
	depth int
	// pending is the run of one-line assignments whose equals signs will line up.
	pending []assignment
}

type assignment struct{ name, value string }

func (p *printer) assign(name, value string) { p.pending = append(p.pending, assignment{name, value}) }

func (p *printer) line(text string) {
	p.flush()
	p.write(text)
}

func (p *printer) open(text string) {
	p.line(text)
	p.depth++
}

func (p *printer) close(text string) {
	p.flush()
	p.depth--
	p.write(text)
}

func (p *printer) bytes() []byte {
	p.flush()
	return p.out.Bytes()
}

func (p *printer) flush() {
	widest := 0
	for _, a := range p.pending {
		widest = max(widest, columns(a.name))
	}
	for _, a := range p.pending {
		p.write(a.name + strings.Repeat(" ", widest-columns(a.name)) + " = " + a.value)
	}
	p.pending = p.pending[:0]
}

func (p *printer) write(line string) {
	if line != "" {
		p.out.WriteString(strings.Repeat("  ", p.depth))
	}
	p.out.WriteString(line)
	p.out.WriteByte('\n')
}

// columns counts grapheme clusters, as HCL does.
func columns(text string) (count int) {
	for rest := []byte(text); len(rest) > 0; count++ {
		length, _, _ := textseg.ScanGraphemeClusters(rest, true)
		rest = rest[max(length, 1):]
	}
	return count
}

// comments writes paragraphs as wrapped comment lines. Text from a platform
// cannot break out of them.
func (p *printer) comments(paragraphs []string) {
	for _, paragraph := range paragraphs {
		line := "#"
		for _, word := range strings.FieldsFunc(paragraph, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }) {
			if line != "#" && len(line)+len(word) >= commentWidth {
				p.line(line)
				line = "#"
			}
			line += " " + strings.ToValidUTF8(word, "?")
		}
		if line != "#" {
			p.line(line)
		}
	}
}
