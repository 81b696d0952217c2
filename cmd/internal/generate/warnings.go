package generate

import (
	"fmt"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
)

// warningsPerKind is how many warnings of one wording are shown without --verbose.
const warningsPerKind = 5

// warning is a text, and the format that it shares with others of its kind.
type warning struct{ format, text string }

// warnings holds each warning once, in the order in which they arose.
type warnings struct {
	list []warning
	seen map[string]bool
}

func (w *warnings) warnf(format string, arguments ...any) {
	w.addWarning(warning{format: format, text: fmt.Sprintf(format, arguments...)})
}

func (w *warnings) addWarning(added warning) {
	if w.seen == nil {
		w.seen = map[string]bool{}
	}
	if !w.seen[added.text] {
		w.seen[added.text] = true
		w.list = append(w.list, added)
	}
}

// Warn prints the warnings: the first few of each kind and a count of the rest, or all with --verbose.
func (w *warnings) Warn(user *console.Console) {
	totals := map[string]int{}
	for _, each := range w.list {
		totals[each.format]++
	}
	shown := map[string]int{}
	for _, each := range w.list {
		shown[each.format]++
		position := shown[each.format]
		rest := totals[each.format] - position
		switch {
		case user.Verbose || position < warningsPerKind || (position == warningsPerKind && rest == 0):
			user.Warn(each.text)
		case position == warningsPerKind:
			user.Warn(fmt.Sprintf("%s (and %d more like this, which --verbose lists)", each.text, rest))
		}
	}
}
