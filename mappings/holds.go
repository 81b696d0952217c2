package mappings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/internal/configure"
	"github.com/import-infra/import-infra/mappings/model"
)

// Hold is a change that the provider would plan for an object whatever is written.
type Hold = configure.Hold

// AddHold holds the item for review.
func (item *Item) AddHold(hold Hold) {
	if item.holds == nil {
		item.holds = map[string]Hold{}
	}
	item.holds[hold.String()] = hold
	item.Holds = appendNew(item.Holds, hold.String())
}

// Hold is AddHold for a hold that is given as text, "attribute: reason" or a reason alone.
func (item *Item) Hold(change string) {
	attribute, reason, _ := strings.Cut(change, ": ")
	if attribute == "" || reason == "" || strings.Contains(attribute, " ") {
		attribute, reason = "", change
	}
	item.AddHold(Hold{Attribute: attribute, Reason: reason})
}

// HoldList returns Holds as data. A hold that comes from a lock file has only a Reason.
func (item *Item) HoldList() []Hold {
	list := make([]Hold, len(item.Holds))
	for i, text := range item.Holds {
		list[i] = cmp.Or(item.holds[text], Hold{Reason: text})
	}
	return list
}

// Release drops the holds on a dotted attribute, and on those within it.
func (item *Item) Release(attribute string) {
	item.Holds = slices.DeleteFunc(item.Holds, item.isHoldOn(attribute))
}

// HoldAt returns the hold that is about the attribute at a path, or one within it, or "".
func (item *Item) HoldAt(path model.Path) string {
	f, _ := item.Type.compiled.fields.At(path)
	if f == nil {
		return ""
	}
	if i := slices.IndexFunc(item.Holds, item.isHoldOn(f.Path)); i >= 0 {
		return item.Holds[i]
	}
	return ""
}

func (item *Item) isHoldOn(attribute string) func(text string) bool {
	return func(text string) bool {
		return model.PathTo(item.holds[text].Attribute).Within(model.PathTo(attribute))
	}
}

// Describe shows a value briefly in a message. Secrets do not appear.
func Describe(v model.Value) string { return configure.Describe(v) }
