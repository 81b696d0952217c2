package solve

import (
	"context"
	"slices"

	"github.com/import-infra/import-infra/mappings/model"
)

// adopt makes as many of the moves as it can. It tries them at once, and by halves
// where that fails. keep is asked of each trial that is as good as the best.
func (s *solver) adopt(ctx context.Context, moves []move, keep func(*trial) (bool, error)) error {
	if len(moves) == 0 {
		return nil
	}
	tried, err := s.try(ctx, s.best.settings.with(moves...))
	if err != nil {
		return err
	}
	kept := tried.asGoodAs(s.best)
	if kept && keep != nil {
		kept, err = keep(tried)
	}
	if kept {
		s.best = tried
	}
	if err != nil || kept || len(moves) == 1 {
		return err
	}
	half := len(moves) / 2
	if err := s.adopt(ctx, moves[:half], keep); err != nil {
		return err
	}
	return s.adopt(ctx, moves[half:], keep)
}

// unignore takes back each entry of ignore_changes, and each zero, that the repair did not need.
func (s *solver) unignore(ctx context.Context) error {
	var moves []move
	for _, f := range s.tree.all {
		current := s.best.settings[f.index]
		needless := current.ignored || (current.form != absent && ((f.zero() && !f.Computed) || f.isBlankBlock()))
		if needless && !f.Required && s.best.settings.reaches(f) {
			moves = append(moves, move{f, setting{}})
		}
	}
	return s.adopt(ctx, moves, nil)
}

// isBlankBlock holds for a block of which the import has no value at all. Written, it would get its defaults.
func (f *field) isBlankBlock() bool {
	hasValue := func(inner *field) bool { return inner.value != nil && (!inner.block || !inner.zero()) }
	isSet := func(e element) bool { return len(e.fields) == 0 || slices.ContainsFunc(e.fields, hasValue) }
	return f.block && len(f.elements) > 0 && !slices.ContainsFunc(f.elements, isSet)
}

// create plans to create the object from a valid configuration. The state is nil if there are errors.
func (s *solver) create(ctx context.Context, all settings) (model.Object, []Diagnostic, error) {
	ctx, cancel := s.limited(ctx)
	defer cancel()
	plan, err := s.object.PlanCreate(ctx, s.tree.arguments(all))
	if err != nil || len(plan.Errors) > 0 {
		sortDiagnostics(plan.Errors)
		return nil, plan.Errors, err
	}
	state, _ := model.FromCty(plan.State).(model.Object)
	return state, nil, nil
}

// creatable is a test for adopt. It takes a trial that can be created, and that test accepts the plan of.
func (s *solver) creatable(ctx context.Context, test func(created model.Object) bool) func(*trial) (bool, error) {
	return func(t *trial) (bool, error) {
		created, _, err := s.create(ctx, t.settings)
		if created == nil || (test != nil && !test(created)) {
			return false, err
		}
		s.created = created
		s.createErrors = nil
		return true, nil
	}
}

// makeCreatable plans to create the object. Some checks run only then, and refuse
// a value that the platform chose: it goes, if that is all that it takes.
func (s *solver) makeCreatable(ctx context.Context) error {
	var err error
	s.created, s.createErrors, err = s.create(ctx, s.best.settings)
	if err != nil || s.created != nil {
		return err
	}
	var each [][]move
	for _, diagnostic := range s.createErrors {
		named, _ := s.suspects(s.best.settings, diagnostic)
		for _, f := range named {
			if s.best.settings.written(f) && f.Computed {
				each = append(each, []move{{f, setting{}}})
			}
		}
	}
	candidates := togetherThenAlone(each)
	for i := len(candidates) - 1; i >= 0 && s.created == nil && err == nil; i-- { // alone before together
		err = s.adopt(ctx, candidates[i], s.creatable(ctx, nil))
	}
	return err
}

// restore writes what is quiet when absent, and would come out otherwise in a new object.
func (s *solver) restore(ctx context.Context) error {
	var moves []move
	for _, d := range s.lost() {
		f := d.field
		current := s.best.settings[f.index]
		unknown := d.planned == model.Value(model.Unknown)
		if current == (setting{}) && s.best.settings.reaches(f) && (!f.Deprecated || !unknown) {
			moves = append(moves, move{f, setting{form: live}})
		}
	}
	return s.adopt(ctx, moves, s.creatable(ctx, nil))
}

// lost returns the configurable fields that the plan to create does not give their live value.
func (s *solver) lost() []difference {
	if s.created == nil {
		return nil
	}
	var lost []difference
	for _, d := range s.tree.differences(s.created) {
		f := d.field
		unknown := model.Holds[model.Code](d.planned)
		switch {
		case !f.configurable() || f.value == nil || alike(f.value, d.planned, s.best.legacy):
		case f.isBlankBlock():
		case unknown && s.best.settings.written(f):
		case unknown && s.best.legacy && model.IsZero(f.value):
		case document(f.value) != nil && model.Equal(document(f.value), document(d.planned)):
		default:
			lost = append(lost, d)
		}
	}
	return lost
}

// minimise drops the values that the provider would fill in by itself: first
// plain attributes, and then nested ones, which may have a default as a whole.
func (s *solver) minimise(ctx context.Context) error {
	if s.created == nil {
		return nil
	}
	for _, nested := range []bool{false, true} {
		optional := s.tree.where(func(f *field) bool {
			form := s.best.settings[f.index].form
			return s.best.settings.written(f) && form == live && !f.Required && !f.block && (f.inner != nil) == nested
		})
		if err := s.probe(ctx, optional); err != nil {
			return err
		}
		before := s.created
		current := s.tree.valuesIn(before)
		var moves []move
		for _, f := range optional {
			if fallback, known := s.defaults[f]; known && alike(fallback, current[f], s.best.legacy) {
				moves = append(moves, move{f, setting{redundant: true}})
			}
		}
		same := func(created model.Object) bool { return alike(created, before, s.best.legacy) }
		if err := s.adopt(ctx, moves, s.creatable(ctx, same)); err != nil {
			return err
		}
	}
	return nil
}

// probe learns the defaults of fields from a plan to create that leaves them out: all at once where that is valid.
func (s *solver) probe(ctx context.Context, fields []*field) error {
	if len(fields) == 0 {
		return nil
	}
	without := s.best.settings.with()
	for _, f := range fields {
		without[f.index] = setting{}
	}
	refusals, err := s.object.Validate(ctx, s.tree.arguments(without))
	var created model.Object
	if err == nil && len(refusals) == 0 {
		created, _, err = s.create(ctx, without)
	}
	if err != nil {
		return err
	}
	values := s.tree.valuesIn(created)
	var rest []*field
	for _, f := range fields {
		if v, placed := values[f]; created == nil || !placed {
			rest = append(rest, f)
		} else if !model.Holds[model.Code](v) {
			s.defaults[f] = v
		}
	}
	if len(fields) == 1 {
		return nil
	}
	half := len(rest) / 2
	if err := s.probe(ctx, rest[:half]); err != nil {
		return err
	}
	return s.probe(ctx, rest[half:])
}

// encodeJSON writes JSON text as a call of jsonencode, where a plan agrees that it is the same.
func (s *solver) encodeJSON(ctx context.Context) error {
	var moves []move
	for _, f := range s.tree.all {
		isLive := s.best.settings.written(f) && s.best.settings[f.index].form == live
		if isLive && f.isText() && !f.sensitive && document(f.value) != nil {
			moves = append(moves, move{f, setting{form: encoded}})
		}
	}
	return s.adopt(ctx, moves, nil)
}
