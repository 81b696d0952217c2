package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	fastjson "github.com/go-json-experiment/json/v1"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/mappings/internal/parallel"
)

// MaxDepth is how deeply the JSON that ParseJSON accepts may nest.
const MaxDepth = 200

var errTooDeep = fmt.Errorf("JSON nests more than %d levels deep", MaxDepth)

// ParseJSON reads JSON into literals, keeping every digit of its numbers.
func ParseJSON(text string) (Value, error) {
	if !fastjson.Valid([]byte(text)) {
		return nil, errors.New("not valid JSON")
	}
	return fromJSON(gjson.Parse(text), 0)
}

func fromJSON(node gjson.Result, depth int) (Value, error) {
	switch {
	case depth > MaxDepth:
		return nil, errTooDeep
	case node.IsObject():
		object := Object{}
		err := eachMember(node, depth, func(key string, member Value) { object[key] = member })
		return object, err
	case node.IsArray() && len(node.Raw) > longList:
		return fromLongList(node, depth)
	case node.IsArray():
		list := List{}
		err := eachMember(node, depth, func(_ string, member Value) { list = append(list, member) })
		return list, err
	case node.IsBool():
		return Bool(node.Bool()), nil
	case node.Type == gjson.Number:
		return Number(node.Raw), nil
	case node.Type == gjson.String:
		return String(node.Str), nil
	}
	return nil, nil
}

// longList is the size, in bytes, from which the elements of a list are read side by side.
const longList = 1 << 20

func fromLongList(node gjson.Result, depth int) (Value, error) {
	var texts []string
	for _, element := range node.ForEach {
		texts = append(texts, element.Raw)
	}
	list, errs := parallel.MapWith(texts, nil, func(first *error, _ int, text string) Value {
		element, err := fromJSON(gjson.Parse(text), depth+1)
		*first = cmp.Or(*first, err)
		return element
	})
	return List(list), cmp.Or(errs...)
}

func eachMember(node gjson.Result, depth int, add func(key string, member Value)) (err error) {
	node.ForEach(func(key, inner gjson.Result) bool {
		var member Value
		member, err = fromJSON(inner, depth+1)
		add(key.Str, member)
		return err == nil
	})
	return err
}

// JSON returns a literal as compact JSON with sorted keys. An expression
// appears in the form that Pack gives it, and so without its secret.
func JSON(v Value) string {
	const usualSize = 128
	return string(appendJSON(make([]byte, 0, usualSize), v))
}

func appendJSON(out []byte, v Value) []byte {
	switch v := v.(type) {
	case nil:
		return append(out, "null"...)
	case Bool, Number:
		return append(out, Text(v)...)
	case String:
		return appendJSONString(out, string(v))
	case List:
		out = append(out, '[')
		for _, element := range v {
			out = append(appendJSON(out, element), ',')
		}
		return append(bytes.TrimSuffix(out, []byte{','}), ']')
	case Object:
		out = append(out, '{')
		for _, key := range v.Keys() {
			out = append(appendJSONString(out, key), ':')
			out = append(appendJSON(out, v[key]), ',')
		}
		return append(bytes.TrimSuffix(out, []byte{','}), '}')
	}
	return appendJSON(out, Pack(v))
}

func appendJSONString(out []byte, text string) []byte {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return append(append(append(out, '"'), text...), '"')
	}
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return append(out, escapeJoiners(strings.TrimSuffix(quoted.String(), "\n"), jsonEscape)...)
}

// MarshalJSON writes the object as JSON does.
func (o Object) MarshalJSON() ([]byte, error) { return appendJSON(nil, o), nil }

// UnmarshalJSON reads an object of literals. JSON's null leaves o as it is.
func (o *Object) UnmarshalJSON(data []byte) error {
	value, err := fromJSON(gjson.ParseBytes(data), 0)
	if err != nil || value == nil {
		return err
	}
	object, ok := value.(Object)
	if !ok {
		return errors.New("expected a JSON object")
	}
	*o = object
	return nil
}
