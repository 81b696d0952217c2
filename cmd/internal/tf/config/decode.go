package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/import-infra/import-infra/cmd/internal/tf/nesting"
	"github.com/import-infra/import-infra/mappings/model"
)

// maxDocumentValues bounds a decoded document, which YAML's aliases can make far larger than its text.
const maxDocumentValues = 20_000_000

var errTooManyValues = fmt.Errorf("its aliases expand to more than %d values", maxDocumentValues)

// dataError is a data file that cannot be used. ModuleInstance.Err reports it unless try or can catches it.
type dataError struct{ error }

var decoders = map[string]func(text []byte) (cty.Value, error){
	"json": func(text []byte) (cty.Value, error) {
		if err := nesting.CheckJSON(text); err != nil {
			return cty.DynamicVal, err
		}
		return decodeJSON(text)
	},
	"yaml": func(text []byte) (cty.Value, error) {
		if err := nesting.CheckYAML(text); err != nil {
			return cty.DynamicVal, err
		}
		value, err := yaml.Standard.Unmarshal(text, cty.DynamicPseudoType)
		if err != nil {
			return cty.DynamicVal, err
		}
		budget := maxDocumentValues
		return value, measure(value.Type(), 1, &budget)
	},
	"csv": func(text []byte) (cty.Value, error) {
		value, err := stdlib.CSVDecode(cty.StringVal(string(text)))
		if err != nil {
			err = fmt.Errorf("%w (csvdecode takes one header row and then data, with commas between fields)", err)
		}
		return value, err
	},
}

// decodeJSON is jsondecode with the line in its errors.
func decodeJSON(text []byte) (cty.Value, error) {
	var document json.RawMessage
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &document)); ok {
		return cty.DynamicVal, fmt.Errorf("on line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), syntax)
	}
	return stdlib.JSONDecode(cty.StringVal(string(text)))
}

// measure checks the depth of a decoded document, and takes its size from budget.
func measure(ty cty.Type, depth int, budget *int) error {
	*budget--
	var children []cty.Type
	switch {
	case *budget < 0:
		return errTooManyValues
	case ty.IsTupleType():
		children = ty.TupleElementTypes()
	case ty.IsObjectType():
		children = slices.Collect(maps.Values(ty.AttributeTypes()))
	default:
		return nil
	}
	if depth > nesting.MaxDepth {
		return fmt.Errorf("%w (the limit is %d levels)", nesting.ErrTooDeep, nesting.MaxDepth)
	}
	for _, child := range children {
		if err := measure(child, depth+1, budget); err != nil {
			return err
		}
	}
	return nil
}

// decode is yamldecode, jsondecode and csvdecode.
func (s scope) decode(format string, arg cty.Value) (cty.Value, error) {
	arg, err := convertValue(arg, cty.String)
	if err != nil || arg.IsNull() {
		return cty.DynamicVal, errors.New("the argument is not a string")
	}
	text, known := asString(arg)
	if !known {
		return cty.DynamicVal.WithSameMarks(arg), nil
	}
	origins := Origins(arg)
	name, file := s.module.fileHolding(text, origins)
	key := decoding{format, s.hasOrigins()}
	if file != nil && file.documents[key].Type() != cty.NilType {
		return file.documents[key], nil
	}
	if name != "" && s.module.config.isEncrypted(name) {
		return cty.DynamicVal, nil
	}
	value, err := decoders[format]([]byte(text))
	if err != nil {
		return cty.DynamicVal, s.undecodable(name, err)
	}
	value = markDocument(value, format, origins, nil)
	if file != nil {
		file.documents[key] = value
	}
	return value, nil
}

// undecodable makes the error of a document that came from the named file, or from none. A
// limit is ours and not Terraform's, so try must not take its fallback: the value is unknown.
func (s scope) undecodable(name string, err error) error {
	overLimit := errors.Is(err, nesting.ErrTooDeep) || errors.Is(err, errTooManyValues)
	if name == "" && !overLimit {
		return err
	}
	subject := "a string in " + s.module.config.loader.pathOf(s.module.Module.Dir)
	if name != "" {
		subject = s.module.config.loader.pathOf(name)
	}
	failure := &dataError{fmt.Errorf("cannot read %s: %w; mend it and run again", subject, err)}
	if overLimit {
		s.module.fail(failure)
		return nil
	}
	return failure
}

// fileHolding returns the name of the file that text was read from, or "". It also returns the
// file itself if text is its content, origins and all, and not what templatefile made of it.
func (e *evaluation) fileHolding(text string, origins []*Origin) (string, *source) {
	name := e.fileOfText[text]
	if len(origins) == 1 && origins[0].Expr == nil {
		name = origins[0].File // two files may have the same text
	}
	file := e.config.sources[name]
	if file == nil || file.content.Type() == cty.NilType {
		return name, nil
	}
	if content, _ := asString(file.content); content != text || !slices.Equal(origins, Origins(file.content)) {
		return name, nil
	}
	return name, file
}

// markDocument gives each leaf of a document the origins of its text, with its own path. Text
// that was put together from many places passes on only the first few.
func markDocument(value cty.Value, format string, origins []*Origin, path model.Path) cty.Value {
	if len(origins) == 0 {
		return value
	}
	if isLeaf(value) {
		for _, origin := range origins[:min(len(origins), fewOrigins)] {
			leaf := *origin
			if leaf.Format == "" { // a document inside a document's string stays that string's
				leaf.Format = format
				leaf.Path = path
			}
			value = value.Mark(&leaf)
		}
		return value
	}
	return mapElements(value, func(key, element cty.Value) cty.Value {
		if name, isName := asString(key); isName {
			return markDocument(element, format, origins, path.Key(name))
		}
		index, _ := asInt(key)
		return markDocument(element, format, origins, path.Index(index))
	})
}
