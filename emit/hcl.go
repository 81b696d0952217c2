package emit

import (
	"bytes"
	"unicode/utf8"

	"github.com/import-infra/import-infra/mappings/model"
)

const (
	// lineWidth is the longest that a collection may be and stay on one line.
	lineWidth = 72
	// entryWidth is the same for an entry of a for_each map, which reads best as a row of a table.
	entryWidth = 140
)

func hclDocument(comment string, blocks []Block) []byte {
	var p printer
	p.comments([]string{comment})
	for i, block := range blocks {
		if i > 0 || comment != "" {
			p.line("")
		}
		p.block(block)
	}
	return p.bytes()
}

// Expression returns a value as HCL, on as many lines as it needs, indented as
// if it began at the left margin.
func Expression(v model.Value, order []string) string {
	var p printer
	p.value("", Argument{Value: v, Order: order}, lineWidth, "")
	return string(bytes.TrimSuffix(p.bytes(), []byte("\n")))
}

func (p *printer) block(block Block) {
	p.comments(block.Comments)
	header := block.Type
	for _, label := range block.Labels {
		header += " " + model.Quote(label)
	}
	var parts []func()
	for _, group := range block.Groups {
		if len(group) > 0 {
			parts = append(parts, func() {
				for _, argument := range group {
					p.argument(argument.Name, argument, lineWidth)
				}
			})
		}
	}
	for _, nested := range block.Blocks {
		parts = append(parts, func() { p.block(nested) })
	}
	if len(parts) == 0 {
		p.line(header + " {}")
		return
	}
	p.open(header + " {")
	for i, write := range parts {
		if i > 0 {
			p.line("")
		}
		write()
	}
	p.close("}")
}

func (p *printer) argument(name string, argument Argument, width int) {
	p.comments(argument.Comments)
	if argument.Tall {
		width = 0
	}
	if text, fits := oneLine(argument.Value, argument.Order, width); fits && argument.Entries == nil {
		p.assign(name, text)
	} else {
		p.spread(name+" = ", argument, "")
	}
}

// value writes an argument's value between two pieces of text.
func (p *printer) value(before string, argument Argument, width int, after string) {
	if text, fits := oneLine(argument.Value, argument.Order, width); fits {
		p.line(before + text + after)
	} else {
		p.spread(before, argument, after)
	}
}

// spread writes a value on several lines.
func (p *printer) spread(before string, argument Argument, after string) {
	switch v := argument.Value.(type) {
	case model.Object:
		p.open(before + "{")
		for _, key := range sortedKeys(v, argument.Order) {
			p.argument(objectKey(key), Argument{Value: v[key], Order: argument.Order}, lineWidth)
		}
		p.close("}" + after)
	case model.List:
		elements := make([]Argument, len(v))
		for i, element := range v {
			elements[i] = Argument{Value: element, Order: argument.Order}
		}
		p.list(before, elements, after)
	case model.Call:
		p.call(before, v, argument.Order, after)
	default:
		p.entries(before, argument.Entries, after)
	}
}

// call keeps all but the last argument on the first line.
func (p *printer) call(before string, call model.Call, order []string, after string) {
	before += call.Function + "("
	last := len(call.Arguments) - 1
	for _, argument := range call.Arguments[:last] {
		before += Inline(argument, order) + ", "
	}
	p.spread(before, Argument{Value: call.Arguments[last], Order: order}, ")"+after)
}

func (p *printer) entries(before string, entries []Argument, after string) {
	if len(entries) > 0 && entries[0].Name == "" {
		p.list(before, entries, after)
		return
	}
	p.open(before + "{")
	for _, entry := range entries {
		p.argument(model.Quote(entry.Name), entry, entryWidth)
	}
	p.close("}" + after)
}

func (p *printer) list(before string, elements []Argument, after string) {
	p.open(before + "[")
	for _, element := range elements {
		p.comments(element.Comments)
		p.value("", element, lineWidth+len("name = "), ",")
	}
	p.close("]" + after)
}

// oneLine returns a value's inline form, and whether that is how to write it.
func oneLine(v model.Value, order []string, width int) (text string, fits bool) {
	var members []model.Value
	switch v := v.(type) {
	case model.Object:
		if len(v) > width/len("a = b") {
			return "", false
		}
	case model.List:
		members = v
	case model.Call: // it can break only inside its last argument
		if last := len(v.Arguments) - 1; last >= 0 {
			if _, fits := oneLine(v.Arguments[last], order, width-len(v.Function)); !fits {
				return "", false
			}
		}
		return Inline(v, order), true
	default:
		return Inline(v, order), true
	}
	if len(members) > width/len("a, ") {
		return "", false
	}
	text = Inline(v, order)
	unbreakable := len(members) == 1 && model.Text(members[0]) != ""
	return text, unbreakable || utf8.RuneCountInString(text) <= width
}
