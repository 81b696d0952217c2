package starter

import (
	"fmt"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/discover"
)

// Sources describes what the module was made from.
func (m *Module) Sources() string {
	return survey.Describe(slices.DeleteFunc(slices.Clone(m.survey.Inventory.Roots), func(root discover.Root) bool {
		return m.subject != nil && root.Kind != m.subject.Kind
	}))
}

// Held counts the objects that are left out because they are held for review.
func (m *Module) Held() (count int) {
	for item := range m.leftOut {
		if item.Held() {
			count++
		}
	}
	return count
}

// Summary says what became of the sources' objects, a line to each outcome.
func (m *Module) Summary() []string {
	var baseline, owned, differing int
	for _, g := range m.groups {
		if g.whole != nil {
			continue
		}
		baseline += len(g.baseline)
		for _, e := range g.entries {
			if e.owned != "" {
				owned++
			} else if g.baseline[e.key] == nil {
				differing++
			}
		}
	}
	lines := []string{console.Count(baseline, "object") + " in the baseline"}
	for _, outcome := range []struct {
		count      int
		noun, what string
	}{
		{differing, "object", "that the sources do not share, in examples/"},
		{owned, "object", "of the source's owner, not carried over"},
		{len(m.usedOf(origin)), "origin", "in var.origins, defaulting to the source's"},
		{len(m.usedOf(external)), "outside id", "in var.external_ids; what needs one is off without it"},
		{len(m.usedOf(secret)), "secret", "in var.secrets; what needs one is off without it"},
		{len(m.leftOut), "object", "left out; the README says why"},
	} {
		if outcome.count > 0 {
			lines = append(lines, fmt.Sprintf("%s %s", console.Count(outcome.count, outcome.noun), outcome.what))
		}
	}
	return lines
}
