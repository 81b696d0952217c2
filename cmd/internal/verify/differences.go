package verify

import (
	"encoding/json"
	"regexp"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Difference is a value that a plan would change.
type Difference struct {
	Path string `json:"path"`
	// Before is the live value and After the planned one, as JSON.
	Before json.RawMessage `json:"before"`
	After  json.RawMessage `json:"after"`
	// Sensitive says that both values are masked.
	Sensitive bool `json:"sensitive,omitempty"`
	// Unknown says that After is null only because the plan cannot know it.
	Unknown bool `json:"unknown,omitempty"`
}

func (d Difference) String() string {
	before := console.Shortened(string(d.Before), longestValue)
	after := console.Shortened(string(d.After), longestValue)
	if d.Sensitive {
		before, after = report.Masked, report.Masked
	}
	if d.Unknown {
		after = "(known after apply)"
	}
	return d.Path + ": " + before + " -> " + after
}

const longestValue = 200

// plannedChange is the two values of a resource in a plan, and the places that the plan marks.
type plannedChange struct {
	before, after model.Object
	unknown       []model.Path
	// sensitive are the places that either side marks, and remarked those of them that only one does.
	sensitive, remarked []model.Path
}

func plannedChangeOf(change run.ResourceChange) plannedChange {
	was, is := change.Change.BeforeSensitive, change.Change.AfterSensitive
	planned := plannedChange{
		before:    change.Change.Before,
		after:     change.Change.After,
		unknown:   model.MarkedPaths(change.Change.Unknown),
		sensitive: slices.Concat(model.MarkedPaths(was), model.MarkedPaths(is)),
	}
	for _, path := range planned.sensitive {
		if len(path) > 0 && path.In(planned.before) != nil && !model.Equal(path.In(was), path.In(is)) {
			planned.remarked = append(planned.remarked, path)
		}
	}
	return planned
}

// differences returns what an update or a replacement changes. One real change
// makes most computed values unknown, so those are given only if there is no other.
func differences(change run.ResourceChange, known report.Secrets) (found []Difference, unknownAttributes []string) {
	planned := plannedChangeOf(change)
	if planned.before == nil || planned.after == nil {
		return nil, nil
	}
	secret := planned.secretFields(known)
	var unknown []Difference
	for _, path := range planned.changedPaths() {
		difference := planned.differenceAt(path, secret, known)
		if difference.Unknown {
			unknown = append(unknown, difference)
			unknownAttributes = append(unknownAttributes, path[0].Name)
		} else {
			found = append(found, difference)
		}
	}
	if len(found) == 0 {
		found = unknown
	}
	return found, unknownAttributes
}

// changedPaths returns the places that change, in order and none within another. A sensitive value changes as a whole.
func (c plannedChange) changedPaths() []model.Path {
	paths := slices.Concat(c.unknown, c.remarked)
	for _, change := range mappings.Differences(c.before, c.after) {
		paths = append(paths, change.Path)
	}
	for i := range paths {
		for _, marked := range c.sensitive {
			if len(marked) > 0 && paths[i].Within(marked) {
				paths[i] = marked
			}
		}
	}
	slices.SortFunc(paths, model.Path.Compare)
	var outermost []model.Path
	for _, path := range paths {
		if len(path) > 0 && (outermost == nil || !path.Within(outermost[len(outermost)-1])) {
			outermost = append(outermost, path)
		}
	}
	return outermost
}

// eachLeaf visits the scalars of both values, at a path and within it.
func (c plannedChange) eachLeaf(path model.Path, visit func(at model.Path, leaf model.Value)) {
	for _, side := range []model.Value{c.before, c.after} {
		model.MapLeaves(path.In(side), path, func(at model.Path, leaf model.Value) model.Value {
			visit(at, leaf)
			return nil
		})
	}
}

// secretFields finds the dotted fields that hold a secret on either side: the live value of one
// that was rotated equals no variable, and positions shift when a list changes.
func (c plannedChange) secretFields(known report.Secrets) map[string]bool {
	secret := map[string]bool{}
	for _, path := range c.sensitive {
		secret[path.Dotted()] = true
	}
	c.eachLeaf(nil, func(at model.Path, leaf model.Value) {
		if known.Within(model.Text(leaf)) {
			secret[at.Dotted()] = true
		}
	})
	return secret
}

func (c plannedChange) differenceAt(path model.Path, secret map[string]bool, known report.Secrets) Difference {
	d := Difference{
		Path:      known.Mask(spell(path)),
		Unknown:   slices.ContainsFunc(c.unknown, path.Within),
		Sensitive: secret[""] || slices.ContainsFunc(c.sensitive, path.Overlaps),
	}
	c.eachLeaf(path, func(at model.Path, _ model.Value) {
		for i := len(path) - 1; i < len(at); i++ {
			d.Sensitive = d.Sensitive || secret[at[:i+1].Dotted()] || known.Within(at[i].Name)
		}
	})
	before, after := path.In(c.before), path.In(c.after)
	if d.Sensitive {
		before, after = model.String(report.Masked), model.String(report.Masked)
	}
	d.Before, d.After = json.RawMessage(model.JSON(before)), json.RawMessage(model.JSON(after))
	return d
}

var attributeName = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)

// spell writes each name that can be an attribute as one: a plan does not tell those from a map's keys.
func spell(path model.Path) string {
	path = slices.Clone(path)
	for i, step := range path {
		path[i].Key = !step.IsIndex() && !attributeName.MatchString(step.Name)
	}
	return path.String()
}
