package emit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
)

// Inline returns a value as one line of HCL, with each object's keys in order:
// those that order names first, then short values, then nested ones.
func Inline(v model.Value, order []string) string {
	var text strings.Builder
	writeInline(&text, v, order)
	return text.String()
}

func writeInline(text *strings.Builder, v model.Value, order []string) {
	switch v := v.(type) {
	case model.List:
		writeSequence(text, "[", v, "]", order)
	case model.Blocks:
		writeSequence(text, "[", v, "]", order)
	case model.Call:
		writeSequence(text, v.Function+"(", v.Arguments, ")", order)
	case model.Object:
		writeObject(text, v, order)
	case model.Template:
		if call, isNeeded := asFormat(v); isNeeded {
			writeInline(text, call, order)
			return
		}
		text.WriteString(`"` + template(v, quotedText) + `"`)
	default:
		text.WriteString(leaf(v))
	}
}

func writeSequence(text *strings.Builder, open string, elements []model.Value, end string, order []string) {
	text.WriteString(open)
	for i, element := range elements {
		if i > 0 {
			text.WriteString(", ")
		}
		writeInline(text, element, order)
	}
	text.WriteString(end)
}

func writeObject(text *strings.Builder, object model.Object, order []string) {
	if len(object) == 0 {
		text.WriteString("{}")
		return
	}
	separator := "{ "
	for _, key := range Sorted(object, order) {
		text.WriteString(separator + Key(key) + " = ")
		writeInline(text, object[key], order)
		separator = ", "
	}
	text.WriteString(" }")
}

func leaf(v model.Value) string {
	switch v := v.(type) {
	case nil:
		return "null"
	case model.String:
		return model.Quote(string(v))
	case model.Reference:
		return v.To.String() + "." + v.Attribute
	case model.Variable:
		if v.Nonsensitive {
			return "nonsensitive(var." + v.Name + ")"
		}
		return "var." + v.Name
	case model.File:
		path := `"${path.module}/` + quotedText(v.Path) + `"`
		if v.AsPath {
			return path
		}
		return "file(" + path + ")"
	case model.Code:
		return string(v)
	case model.Keyword:
		return string(v)
	}
	return model.Text(v)
}

func quotedText(text string) string {
	quoted := model.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// template spells the inside of a template, with escape for its literal parts.
func template(parts model.Template, escape func(string) string) string {
	var text strings.Builder
	for _, part := range parts {
		literal, isLiteral := part.(model.String)
		if !isLiteral {
			text.WriteString("${" + Inline(part, nil) + "}")
			continue
		}
		text.WriteString(escape(string(literal)))
	}
	return text.String()
}

// asFormat returns a template as a call of format, if it cannot be written as it
// stands: a "$" or a "%" just before an interpolation would read as an escape.
func asFormat(parts model.Template) (call model.Call, isNeeded bool) {
	var pattern strings.Builder
	arguments := model.List{nil}
	for i, part := range parts {
		literal, isLiteral := part.(model.String)
		if !isLiteral {
			pattern.WriteString("%s")
			arguments = append(arguments, part)
			continue
		}
		pattern.WriteString(strings.ReplaceAll(string(literal), "%", "%%"))
		isNeeded = isNeeded || (i < len(parts)-1 && strings.TrimRight(string(literal), "$%") != string(literal))
	}
	arguments[0] = model.String(pattern.String())
	return model.Call{Function: "format", Arguments: arguments}, isNeeded
}

// Sorted returns an object's keys in the order in which they are written.
func Sorted(object model.Object, order []string) []string {
	keys := object.Keys()
	rank := func(key string) int {
		if i := slices.Index(order, key); i >= 0 {
			return i
		}
		if isNested(object[key]) {
			return len(order) + 1
		}
		return len(order)
	}
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return keys
}

// isNested reports whether a value is an object, or a list that holds objects.
func isNested(v model.Value) bool {
	for object := range model.Find[model.Object](v) {
		if len(object) > 0 {
			return true
		}
	}
	return false
}
