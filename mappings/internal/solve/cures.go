package solve

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
)

// harm ranks the ways to cure an error, by what each costs the configuration.
type harm int

const (
	dropsZero harm = iota
	addsValue
	dropsDeprecated
	respells
	addsZero
	dropsComputed
	addsStandIn
	dropsValue
	// guess is added for a field that the diagnostic does not name.
	guess
)

type cure struct {
	move
	harm harm
}

// cures lists the moves that may end an error, the least harmful first. Conflicts between
// attributes are not in the schema, so it goes by the names in the message, never by its wording.
func (s *solver) cures(all settings, diagnostic Diagnostic) []move {
	named, near := s.suspects(all, diagnostic)
	written := 0
	for _, f := range named {
		if all.written(f) && !f.zero() {
			written++
		}
	}
	var found []cure
	for _, f := range named {
		found = append(found, curesOf(f, all[f.index], diagnostic, written > 1)...)
	}
	for _, f := range near {
		for _, c := range curesOf(f, all[f.index], diagnostic, false) {
			if c.to.form == absent || f.holdsObjects() {
				found = append(found, cure{c.move, c.harm + guess})
			}
		}
	}
	// Of two sides of a conflict, the one goes that is named after the other (name_prefix), or else that says less.
	derived := func(f *field) bool {
		return slices.ContainsFunc(named, func(other *field) bool { return strings.HasPrefix(f.name, other.name+"_") })
	}
	slices.SortStableFunc(found, func(a, b cure) int {
		return cmp.Or(
			cmp.Compare(a.harm, b.harm),
			cmp.Compare(size(a.field.value), size(b.field.value)),
			cmp.Compare(rank(!derived(a.field)), rank(!derived(b.field))),
			cmp.Compare(len(model.JSON(a.field.value)), len(model.JSON(b.field.value))),
		)
	})
	moves := make([]move, len(found))
	for i, c := range found {
		moves[i] = c.move
	}
	return moves
}

func curesOf(f *field, current setting, diagnostic Diagnostic, conflict bool) []cure {
	var found []cure
	switch {
	case current.form == absent && !f.zero():
		return []cure{{move{f, setting{form: live}}, addsValue}}
	case current.form == absent && f.value != nil && !f.block:
		found = append(found, cure{move{f, setting{form: live}}, addsZero})
	case current.form != absent && !f.Required:
		found = append(found, cure{move{f, setting{duplicate: conflict}}, harmOfDropping(f)})
	}
	if outer := f.emptyOuter(); outer != nil {
		found = append(found, cure{move{outer, setting{ignored: !outer.inSet}}, dropsComputed})
	}
	if f.zero() && current.form == standIn {
		for _, text := range slices.Concat(standIns, choicesIn(diagnostic.Message)) {
			next := f.standingIn(text)
			if at := diagnostic.Path; len(at) > len(f.path) && at.Within(f.path) {
				next = current.withInnerFake(at[len(at)-1].Name, text)
			}
			found = append(found, cure{move{f, next}, respells})
		}
	} else if f.zero() {
		found = append(found, cure{move{f, f.standingIn(standIns[0])}, addsStandIn})
	}
	if current.form != absent && !conflict {
		for _, m := range respellings(f) {
			found = append(found, cure{m, respells})
		}
	}
	return found
}

func harmOfDropping(f *field) harm {
	switch {
	case f.zero():
		return dropsZero
	case f.Deprecated:
		return dropsDeprecated
	case f.Computed || model.IsZero(f.value):
		return dropsComputed
	}
	return dropsValue
}

var (
	word   = regexp.MustCompile(`[A-Za-z0-9_]+`)
	listed = regexp.MustCompile(`\[\s*"([^"]+)"`)
)

// choicesIn returns the first of each quoted list in a message, such as the values that a validator accepts.
func choicesIn(message string) []string {
	var choices []string
	for _, match := range listed.FindAllStringSubmatch(message, -1) {
		choices = append(choices, match[1])
	}
	return choices
}

// plain lets an attribute's name match the API's, such as KmsKeyId.
func plain(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// suspects returns the fields that a diagnostic names, and those that are only around or within them.
func (s *solver) suspects(all settings, diagnostic Diagnostic) (named, near []*field) {
	words := map[string]bool{}
	for _, text := range word.FindAllString(diagnostic.Message, -1) {
		words[plain(text)] = true
	}
	var at *field // the innermost field on the diagnostic's path
	for _, f := range s.tree.all {
		if diagnostic.Path.Within(f.path) {
			at = f
		}
	}
	usable := s.tree.where(func(f *field) bool { return f.configurable() && all.reaches(f) })
	for _, f := range usable {
		if f == at || (words[plain(f.name)] && related(f, at, words)) {
			named = append(named, f)
		}
	}
	for _, f := range usable {
		around := func(other *field) bool { return other.within(f) || f.within(other) }
		cheap := harmOfDropping(f) <= dropsComputed
		if !slices.Contains(named, f) && (slices.ContainsFunc(named, around) || (at == nil && cheap)) {
			near = append(near, f)
		}
	}
	// A message spells out the path to its attribute, which does not put the blame on the blocks on the way.
	for _, f := range slices.Clone(named) {
		if slices.ContainsFunc(named, func(inner *field) bool { return inner.within(f) }) && f != at {
			named = slices.DeleteFunc(named, func(other *field) bool { return other == f })
			near = append(near, f)
		}
	}
	return named, near
}

// related reports whether a field whose name is in a message can be the one that is meant.
func related(f, at *field, words map[string]bool) bool {
	if at == nil || f.parent == nil || f.within(at) || at.path.Within(f.path[:len(f.path)-1]) {
		return true
	}
	for outer := f.parent; outer != nil; outer = outer.parent {
		if !words[plain(outer.name)] || len(outer.elements) > 1 {
			return false
		}
	}
	return true
}
