package drift

import (
	"bytes"
	"encoding/json"

	"github.com/import-infra/import-infra/mappings/model"
)

// JSON returns the report as docs/drift.schema.json describes it.
func (r *Report) JSON() ([]byte, error) { return indentedJSON(r) }

func indentedJSON(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return model.EscapeControls(out.Bytes()), err
}
