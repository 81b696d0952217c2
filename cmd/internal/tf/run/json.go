package run

import (
	"bytes"
	"encoding/json"

	"github.com/import-infra/import-infra/cmd/internal/tf/nesting"
	"github.com/import-infra/import-infra/mappings/model"
)

// decode reads the JSON document that data starts with, and keeps every digit of its numbers.
func decode[T any](data []byte, document *T) error {
	if err := nesting.CheckJSON(data); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(document)
}

// present notes that a member is there, without decoding it.
type present bool

func (p *present) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

// valueOf converts what decode gives for a member of no fixed type.
func valueOf(decoded any) model.Value {
	switch decoded := decoded.(type) {
	case bool:
		return model.Bool(decoded)
	case json.Number:
		return model.Number(decoded)
	case string:
		return model.String(decoded)
	case []any:
		list := make(model.List, len(decoded))
		for i, element := range decoded {
			list[i] = valueOf(element)
		}
		return list
	case map[string]any:
		object := make(model.Object, len(decoded))
		for name, member := range decoded {
			object[name] = valueOf(member)
		}
		return object
	}
	return nil
}
