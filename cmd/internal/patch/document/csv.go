package document

import (
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
)

// parseCSV makes a list of the rows, each an object with the header's names. The list's Labels are those names.
func (d *Document) parseCSV() error {
	lineStarts := []int{0}
	for line := range strings.Lines(d.text) {
		lineStarts = append(lineStarts, lineStarts[len(lineStarts)-1]+len(line))
	}
	reader := csv.NewReader(strings.NewReader(d.text))
	header, err := reader.Read()
	if err != nil {
		return err
	}
	rows := span{int(reader.InputOffset()), len(d.text)}
	d.Root = &Node{Document: d, Kind: List, Labels: header, span: rows, item: rows, inner: rows, isBare: true}
	for {
		fields, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		row := d.Root.add("")
		row.Kind = Object
		for i, text := range fields {
			line, column := reader.FieldPos(i)
			field := row.add(header[i])
			field.span.start = lineStarts[line-1] + column - 1
			field.span.end = field.span.start + len(text)
			if d.text[field.span.start] == '"' {
				field.span.end = endOfQuoted(d.text, field.span.start)
			}
			field.item = field.span
			field.scalar = func() model.Value { return model.String(text) }
		}
		row.span = span{row.items[0].span.start, row.items[len(fields)-1].span.end}
		row.item = row.span
	}
}

// endOfQuoted returns the end of the text that a quote opens at start, in which that quote is escaped by doubling.
func endOfQuoted(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		if text[i] != text[start] {
			continue
		}
		if i+1 == len(text) || text[i+1] != text[start] {
			return i + 1
		}
		i++
	}
	return len(text)
}

// csvField quotes a value if it needs that, or if another field, which may be nil, is quoted.
func (r *rewriter) csvField(value model.Value, like *Node) string {
	text := model.Text(value)
	if text == "" && !model.IsEmpty(value) {
		r.fail(ErrValue)
	}
	isQuoted := like != nil && strings.HasPrefix(like.Source(), `"`)
	isBlankRow := text == "" && len(r.Root.Labels) == 1
	if isQuoted || isBlankRow || strings.ContainsAny(text, ",\"\r\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

func (r *rewriter) csvRow(edit Edit) string {
	row, _ := edit.Value.(model.Object)
	columns := r.Root.Labels
	if len(row.Pick(columns...)) != len(row) || row == nil {
		r.fail(ErrValue)
	}
	fields := make([]string, len(columns))
	for i, column := range columns {
		var like *Node
		if edit.Like != nil && !strings.Contains(model.Text(edit.Like.Member(column).Value()), ",") {
			like = edit.Like.Member(column)
		}
		fields[i] = r.csvField(row[column], like)
	}
	return strings.Join(fields, ",")
}

// clearFields empties the fields that are removed from a row. A row cannot gain one.
func (r *rewriter) clearFields(edits []Edit) {
	for _, edit := range edits {
		if edit.verb != removing {
			r.fail(ErrValue)
			return
		}
		r.put(edit.Node.span, r.csvField(nil, edit.Node))
	}
}
