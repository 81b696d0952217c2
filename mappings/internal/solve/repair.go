package solve

import (
	"context"
	"fmt"
	"slices"

	"github.com/import-infra/import-infra/mappings/model"
)

const (
	// patience is how many trials in a row may bring no gain before the search ends.
	patience = 60
	// mostFailures is how many trials may crash the provider, or go unanswered.
	mostFailures = 2
)

// branch is a trial, with the changes to it that have not been tried.
type branch struct {
	*trial
	untried [][]move
}

// repair searches for a configuration that is valid and quiet, and leaves the best that it finds.
// It always goes on from the best trial that has anything left to try: so it descends while it
// can, and gets past a fault whose cure only brings the next one to light.
func (s *solver) repair(ctx context.Context) error {
	var err error
	s.best, err = s.try(ctx, s.tree.start())
	if err != nil {
		return err
	}
	open := []*branch{{s.best, s.remedies(s.best)}}
	seen := map[string]bool{fmt.Sprint(s.best.settings): true}
	for idle, failures := 0, 0; !s.best.quiet && idle < patience && failures < mostFailures; {
		open = slices.DeleteFunc(open, func(b *branch) bool { return len(b.untried) == 0 })
		if len(open) == 0 {
			break
		}
		from := slices.MinFunc(open, func(a, b *branch) int { return a.compare(b.trial) })
		next := from.settings.with(from.untried[0]...)
		from.untried = from.untried[1:]
		key := fmt.Sprint(next)
		if seen[key] {
			continue
		}
		seen[key] = true
		tried, err := s.try(ctx, next)
		if err != nil {
			failures++
			continue
		}
		open = append(open, &branch{tried, s.remedies(tried)})
		idle++
		if tried.compare(s.best) < 0 {
			s.best = tried
			idle = 0
		}
	}
	return ctx.Err()
}

// remedies lists the changes that may mend a trial, the most promising first.
func (s *solver) remedies(t *trial) [][]move {
	if len(t.errors) > 0 {
		var each [][]move
		for _, diagnostic := range t.errors {
			each = append(each, s.cures(t.settings, diagnostic))
		}
		return togetherThenAlone(each)
	}
	// A default of false or 0 looks like an echo. At the top it rarely is one.
	var changes, defaults, echoes [][]move
	for _, d := range t.changes {
		changes = append(changes, s.quieteners(t.settings, d.field))
	}
	for _, d := range t.echoes {
		if d.field.parent == nil && d.field.value == nil && model.Text(d.planned) != "" {
			defaults = append(defaults, s.quieteners(t.settings, d.field))
		} else if d.field.zero() {
			echoes = append(echoes, s.quieteners(t.settings, d.field))
		}
	}
	return slices.Concat(togetherThenAlone(changes), togetherThenAlone(defaults), togetherThenAlone(echoes))
}

// togetherThenAlone takes the moves for each of several faults. It returns the first
// of each at once, and then every move by itself, earlier ones first.
func togetherThenAlone(each [][]move) [][]move {
	var all [][]move
	for round := 0; ; round++ {
		var moves []move
		for _, candidates := range each {
			if round < len(candidates) {
				moves = append(moves, candidates[round])
			}
		}
		if len(moves) == 0 {
			return all
		}
		if round == 0 {
			all = append(all, moves)
		}
		all = slices.AppendSeq(all, slices.Chunk(moves, 1))
	}
}

// quieteners lists the moves that may keep a field from changing. None of them leaves
// out a value that is neither zero nor computed, or ignores one that is not zero.
func (s *solver) quieteners(all settings, f *field) []move {
	if !f.configurable() {
		return nil
	}
	var moves []move
	for outer := f; outer != nil; outer = outer.parent {
		if all[outer.index].form == absent && outer.value != nil && (!outer.block || !outer.zero()) {
			moves = append(moves, move{outer, setting{form: live}})
		}
	}
	current := all[f.index]
	if f.zero() && !f.inSet && !current.ignored {
		ignoring := setting{form: current.form, fake: current.fake, innerFakes: current.innerFakes, ignored: true}
		moves = append(moves, move{f, ignoring})
	}
	if outer := f.emptyOuter(); outer != nil && outer.Computed { // written, it would take the defaults within it
		moves = append(moves, move{outer, setting{}})
	}
	if current.form == absent {
		return moves
	}
	for _, inner := range s.tree.all { // a set whose elements could not be paired
		if inner.within(f) && inner.configurable() && inner.value != nil && all[inner.index].form == absent {
			moves = append(moves, move{inner, setting{form: live}})
		}
	}
	moves = append(moves, respellings(f)...)
	if !f.Required && (model.IsZero(f.value) || f.Computed) {
		moves = append(moves, move{f, setting{}})
	}
	if outer := f.emptyOuter(); outer != nil {
		moves = append(moves, move{outer, setting{ignored: !outer.inSet}})
	}
	return moves
}

func respellings(f *field) []move {
	var moves []move
	for _, spelling := range spellings {
		to := setting{form: spelling}
		if !f.sensitive && !model.Equal(f.as(to), f.value) {
			moves = append(moves, move{f, to})
		}
	}
	return moves
}
