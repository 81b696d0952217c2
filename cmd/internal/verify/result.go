package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings/model"
)

// Result is the verdict on one root module.
type Result struct {
	Dir  string `json:"directory"`
	Tool string `json:"tool"`
	// Imports and Unchanged count the objects that the plan leaves as they are: new
	// to the state, and already in it. Moved counts those of them that change address.
	Imports   int `json:"imports"`
	Unchanged int `json:"unchanged"`
	Moved     int `json:"moved"`
	Forgotten int `json:"forgotten"`
	// Findings are in order of address. With a Failure among them, the plan may have left out other objects.
	Findings []Finding `json:"findings"`
	// SavedPlan is where Save put the plan.
	SavedPlan string `json:"saved_plan,omitempty"`

	file string
}

// The kinds of Finding that are not a plan's action.
const (
	Failure   = "error"
	Duplicate = "duplicate"
)

// Finding is one reason why a plan is not imports only.
type Finding struct {
	// Address is a resource, or a block as a whole. It is empty for a Failure that names neither.
	Address string `json:"address"`
	// Kind is "create", "update", "replace", "delete", Failure or Duplicate.
	Kind        string       `json:"kind"`
	Importing   bool         `json:"importing,omitempty"`
	Differences []Difference `json:"attributes,omitempty"`
	// Others are the further addresses of a Duplicate.
	Others  []string `json:"other_addresses,omitempty"`
	Message string   `json:"message,omitempty"`
	// Place is the file and line of a Failure.
	Place string `json:"place,omitempty"`

	// attribute is the argument that stands at Place, and eachValue what it read of a for_each entry.
	attribute string
	eachValue model.Object
	// unknown names the top-level attributes that the plan cannot know in full.
	unknown []string
}

// Clean reports whether the plan is imports only.
func (r *Result) Clean() bool { return len(r.Findings) == 0 }

func (r *Result) fill(changes []run.ResourceChange, known report.Secrets, others []Finding) {
	r.Findings = append([]Finding{}, others...)
	for _, change := range changes {
		switch action := change.Action(); {
		case action == "forget":
			r.Forgotten++
		case action != "no-op":
			finding := Finding{Address: change.Address, Kind: action, Importing: change.Imports()}
			finding.Differences, finding.unknown = differences(change, known)
			r.Findings = append(r.Findings, finding)
		case change.Imports():
			r.Imports++
		default:
			r.Unchanged++
			if change.PreviousAddress != "" {
				r.Moved++
			}
		}
	}
	slices.SortFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.Address, b.Address),
			cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(a.Message, b.Message),
			cmp.Compare(a.Place, b.Place),
		)
	})
}

// Headline says in a few words what is wrong.
func (f Finding) Headline() string {
	switch f.Kind {
	case Failure:
		return "the plan fails: " + f.Message
	case Duplicate:
		return f.Message
	}
	verbs := map[string]string{"create": "created", "update": "updated", "replace": "replaced", "delete": "destroyed"}
	verb := cmp.Or(verbs[f.Kind], f.Kind)
	if f.Importing {
		return "would be imported and then " + verb
	}
	return "would be " + verb
}

// Reason is the finding on one line, without its address.
func (f Finding) Reason() string {
	const most = 3
	parts := []string{f.Headline()}
	for _, difference := range f.Differences[:min(len(f.Differences), most)] {
		parts = append(parts, difference.String())
	}
	return strings.Join(parts, "; ")
}
