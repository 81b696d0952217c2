package run

import (
	"bytes"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
)

// planEvents follows the output of `plan -json` as it is written, and reports each managed object once.
type planEvents struct {
	report func()
	seen   map[string]bool
	// unread is the start of a line whose end has not come yet.
	unread []byte
}

func (e *planEvents) Write(output []byte) (int, error) {
	for line := range bytes.Lines(output) {
		e.unread = append(e.unread, line...)
		if bytes.HasSuffix(line, []byte("\n")) {
			e.take(gjson.ParseBytes(e.unread))
			e.unread = e.unread[:0]
		}
	}
	return len(output), nil
}

// take counts an object when it has been read, which is the slow part of a plan. One that is
// to be created is not read, and counts when its change is listed.
func (e *planEvents) take(event gjson.Result) {
	var address string
	switch event.Get("type").Str {
	case "refresh_complete":
		address = event.Get("hook.resource.addr").Str
	case "planned_change":
		address = event.Get("change.resource.addr").Str
	}
	if address == "" || e.seen[address] {
		return
	}
	e.seen[address] = true
	parsed, err := addrs.Parse(address)
	if err == nil && parsed.Mode == addrs.Managed {
		e.report()
	}
}
