package workspace

import (
	"bytes"
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/mappings/model"
)

// longestLine is the size, in bytes, above which a list or an object has a line for each member.
const longestLine = 4096

const indentStep = "  "

// Encode returns the lock file's content. Each object has one line, and each item of a long
// list too, so that a change to one shows as that in a diff.
func (l *Lock) Encode() ([]byte, error) {
	head := *l
	head.FormatVersion = lockVersion
	head.Objects = nil
	text, err := json.MarshalIndent(head, "", indentStep)
	if err != nil {
		return nil, err
	}
	out := bytes.NewBuffer(append(bytes.TrimSuffix(text, []byte("null\n}")), '['))
	const usualEntry = 512
	out.Grow(usualEntry * len(l.Objects))
	var entry bytes.Buffer
	encoder := json.NewEncoder(&entry)
	encoder.SetEscapeHTML(false)
	const newLine = "\n" + indentStep + indentStep
	for i := range l.Objects {
		if i > 0 {
			out.WriteByte(',')
		}
		entry.Reset()
		if err := encoder.Encode(&l.Objects[i]); err != nil {
			return nil, err
		}
		out.WriteString(newLine)
		writeFolded(out, string(bytes.TrimSpace(entry.Bytes())), newLine)
	}
	out.WriteString("\n  ]\n}\n")
	return model.EscapeControls(out.Bytes()), nil
}

// writeFolded writes compact JSON, and breaks the lists and objects that are too long for a line.
// newLine starts a line with the value's own indentation.
func writeFolded(out *bytes.Buffer, compact, newLine string) {
	if len(compact) <= longestLine || (compact[0] != '[' && compact[0] != '{') {
		out.WriteString(compact)
		return
	}
	inner := newLine + indentStep
	separator := compact[:1]
	gjson.Parse(compact).ForEach(func(key, member gjson.Result) bool {
		out.WriteString(separator + inner)
		if key.Type == gjson.String {
			out.WriteString(key.Raw + ":")
		}
		writeFolded(out, member.Raw, inner)
		separator = ","
		return true
	})
	out.WriteString(newLine + compact[len(compact)-1:])
}
