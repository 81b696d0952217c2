package patch

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/verify"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings/model"
)

// Planner plans one root module of the job's directory, as it would be after some changes.
type Planner func(changes []workspace.Change, module string) (*verify.Result, error)

// Verdict is what real plans say of the edits that are left.
type Verdict struct {
	// Verified counts the patched objects for which the plan has no change.
	Verified int
	// Unrefreshed names the attributes that the plan still updates only because the provider does not read them back.
	Unrefreshed []string
	// Partly names the patched objects whose other attributes the plan changes, as it did before.
	Partly []string
	// Others counts the other objects that the plan changes, as it did before.
	Others int
	// Withdrawn counts the objects whose edits a plan refuted. They are among the refusals.
	Withdrawn int
}

// verifier compares the plans before and after a patch.
type verifier struct {
	*Job
	plan   Planner
	before map[string]*verify.Result
}

// faults holds why a plan refutes the edits of some objects. Under nil is what it refutes without naming one.
type faults map[*drift.Finding]string

// Verify withdraws from a result each object whose edits give the plan a create, an update or a destroy that
// it did not have before, or leave one on the object itself or its parent. It returns what is left.
func (j *Job) Verify(result *Result, plan Planner) (*Result, Verdict, error) {
	v := &verifier{Job: j, plan: plan, before: map[string]*verify.Result{}}
	withdrawn := withdrawals{}
	for {
		verdict, found, err := v.judge(result)
		if err != nil || len(found) == 0 {
			verdict.Withdrawn = len(withdrawn)
			return result, verdict, err
		}
		if len(found) > 1 {
			delete(found, nil) // it may go with the others
		}
		if found[nil] != "" {
			found, err = v.bisect(result.Patched, withdrawn, found[nil])
		}
		count := len(withdrawn)
		for finding, why := range found {
			withdrawn[finding] = "not verified: " + why
		}
		if err == nil && len(withdrawn) == count {
			err = errors.New("the plan refutes an edit that cannot be withdrawn")
		}
		if err == nil {
			result, err = j.build(withdrawn)
		}
		if err != nil {
			return nil, Verdict{}, err
		}
	}
}

// bisect finds an object whose edits cause a fault that names none.
func (v *verifier) bisect(patched []Patched, withdrawn withdrawals, why string) (faults, error) {
	suspects := patched
	for len(suspects) > 1 {
		half := suspects[:len(suspects)/2]
		without := maps.Clone(withdrawn)
		for _, object := range suspects[len(half):] {
			without[object.finding] = "it is set aside"
		}
		result, err := v.build(without)
		if err != nil {
			return nil, err
		}
		_, found, err := v.judge(result)
		if err != nil {
			return nil, err
		}
		if found[nil] == "" {
			suspects = suspects[len(half):]
			continue
		}
		suspects = half
		withdrawn = without
		why = found[nil]
	}
	return faults{suspects[0].finding: why}, nil
}

func (v *verifier) judge(result *Result) (Verdict, faults, error) {
	byModule := map[string][]Patched{}
	for _, object := range result.Patched {
		byModule[object.Module] = append(byModule[object.Module], object)
	}
	verdict := Verdict{Verified: len(result.Patched)}
	found := faults{}
	for _, module := range slices.Sorted(maps.Keys(byModule)) {
		after, failure := v.plan(result.Changes, module)
		if failure == nil && after.Clean() {
			continue
		}
		before, err := v.planBefore(module)
		if err != nil {
			return verdict, nil, err
		}
		if failure != nil {
			found[nil] = failure.Error()
			continue
		}
		c := &planComparison{verdict: &verdict, found: found, patched: byModule[module], before: before}
		for _, finding := range after.Findings {
			if err := c.weigh(finding); err != nil {
				return verdict, nil, err
			}
		}
	}
	verdict.Verified -= len(verdict.Partly)
	return verdict, found, nil
}

func (v *verifier) planBefore(module string) (*verify.Result, error) {
	if v.before[module] != nil {
		return v.before[module], nil
	}
	planned, err := v.plan(nil, module)
	v.before[module] = planned
	return planned, err
}

// planComparison weighs the findings of one module's plan.
type planComparison struct {
	verdict *Verdict
	found   faults
	patched []Patched
	before  *verify.Result
}

func (c *planComparison) weigh(finding verify.Finding) error {
	text := strings.TrimSpace(finding.Address + " " + finding.Reason())
	var earlier *verify.Finding
	isRepeated := func(old verify.Finding) bool { return isRepeat(old, finding) }
	if i := slices.IndexFunc(c.before.Findings, isRepeated); i >= 0 {
		earlier = &c.before.Findings[i]
	}
	if i := slices.IndexFunc(c.patched, func(object Patched) bool { return names(finding, object.Address) }); i >= 0 {
		if !c.excuses(c.patched[i], finding, earlier) {
			c.found[c.patched[i].finding] = text
		}
		return nil
	}
	isParent := false
	for _, object := range c.patched {
		if object.parent != "" && object.parent == finding.Address {
			c.found[object.finding] = "its parent " + text
			isParent = true
		}
	}
	switch {
	case isParent:
	case finding.Kind == verify.Failure && earlier != nil:
		return fmt.Errorf("the plan fails without the patch too: %s", text)
	case earlier == nil,
		slices.ContainsFunc(finding.Differences, func(d verify.Difference) bool { return !has(earlier, d) }):
		c.found[nil] = text
	default:
		c.verdict.Others++
	}
	return nil
}

func names(finding verify.Finding, address string) bool {
	return finding.Address == address || slices.Contains(finding.Others, address)
}

func isRepeat(old, finding verify.Finding) bool {
	return old.Address == finding.Address && old.Kind == finding.Kind && old.Message == finding.Message
}

// has reports whether a finding, which may be nil, gives a place the same value as a difference.
func has(finding *verify.Finding, difference verify.Difference) bool {
	return finding != nil && slices.ContainsFunc(finding.Differences, func(own verify.Difference) bool {
		return own.Path == difference.Path && (own.Unknown || string(own.After) == string(difference.After))
	})
}

// excuses reports whether a plan's change to a patched object says nothing against the edits: it is to what was
// left alone, or to what the provider has not read back, and evaluation has shown to be the live value.
func (c *planComparison) excuses(object Patched, finding verify.Finding, earlier *verify.Finding) bool {
	if object.Status != drift.Changed || len(finding.Differences) == 0 {
		return false
	}
	var unrefreshed []string
	isPartly := false
	for _, difference := range finding.Differences {
		path := model.ParsePath(difference.Path)
		switch {
		case len(path) == 0:
			return false
		case finding.Kind == "update" && object.isUnrefreshed(path, difference):
			unrefreshed = append(unrefreshed, object.Address+"."+difference.Path)
		case earlier != nil && (slices.ContainsFunc(object.left, path[:1].Overlaps) ||
			(has(earlier, difference) && !slices.ContainsFunc(object.settled, path[:1].Overlaps))):
			isPartly = true
		default:
			return false
		}
	}
	c.verdict.Unrefreshed = append(c.verdict.Unrefreshed, unrefreshed...)
	if isPartly {
		c.verdict.Partly = append(c.verdict.Partly, object.Address)
	}
	return true
}

// isUnrefreshed reports whether a plan goes from what the state had before its refresh to what drift saw live.
func (object Patched) isUnrefreshed(path model.Path, difference verify.Difference) bool {
	before, _ := model.ParseJSON(string(difference.Before)) // both were written as JSON
	after, _ := model.ParseJSON(string(difference.After))
	isSettled := slices.ContainsFunc(object.settled, path.Overlaps) && !slices.ContainsFunc(object.left, path.Overlaps)
	return isSettled && !difference.Unknown && !isSame(before, after) &&
		isSame(before, path.In(object.finding.Instance.Attributes)) &&
		isSame(after, path.In(object.finding.Item.Values))
}
