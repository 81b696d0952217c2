package starter

import (
	"cmp"
	"embed"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/report/markdown"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

//go:embed templates
var templates embed.FS

var prose = report.MustParse(templates, "templates/*.tmpl")

// readmeData fills README.md.tmpl.
type readmeData struct {
	Name, Platform string
	Sources        int
	// Call and Removal are HCL: the smallest call, and an argument that removes an entry.
	Call, Removal               string
	IgnoresChanges, OffersAll   bool
	TakesPrefix                 bool
	Origins, Externals, Secrets []*placeholder
	// Disputes, Owned, LeftOut and NotRead are rows of a table, as Markdown.
	Disputes, Owned, LeftOut, NotRead []string
	Variables                         []variable
	Outputs                           []output
	Baseline                          []baselineRow
}

// baselineRow lists the keys of one group's baseline.
type baselineRow struct {
	Variable  string
	Singleton bool
	Keys      []string
	// Off holds the keys of the entries that wait for an external id or a secret.
	Off map[string]bool
}

func (m *Module) readme(name string) ([]byte, error) {
	ignores := func(b *block) bool { return len(b.lifecycle.Ignored) > 0 }
	data := readmeData{
		Name: name, Platform: m.catalog.Prefix, Sources: len(m.sources),
		Call:           string(emit.Formatted("", []emit.Block{m.basicCall("./" + name)})),
		IgnoresChanges: slices.ContainsFunc(m.switchableBlocks(), ignores),
		Origins:        m.used[originKind], Externals: m.used[externalKind], Secrets: m.used[secretKind],
		OffersAll: m.catalog.Starter.OffersAll, TakesPrefix: m.takesPrefix(),
		Disputes: m.disputeRows(), Owned: m.ownedRows(), LeftOut: m.leftOutRows(), NotRead: m.notReadRows(),
		Variables: m.variables(), Outputs: m.outputs(), Baseline: m.baselineRows(),
	}
	if b, key := m.removable(); b != nil {
		oneLine := emit.Inline(model.Object{key: nil}, nil)
		data.Removal = emit.Attribute(argument(b.variable, model.Code(oneLine)))
	}
	return prose.Render("README.md.tmpl", data)
}

// rows is a set of a table's rows, as Markdown.
type rows map[string]bool

func (r rows) add(cells ...string) { r["| "+strings.Join(cells, " | ")+" |"] = true }

func (r rows) sorted() []string { return slices.Sorted(maps.Keys(r)) }

func (m *Module) disputeRows() []string {
	disputes := rows{}
	for _, g := range m.groups {
		for _, d := range g.disputes {
			outcome := "not in the baseline"
			if d.attribute != "" {
				outcome = markdown.Code(d.attribute) + " is not a majority's"
			}
			disputes.add(markdown.Code(g.variable), markdown.Code(cmp.Or(d.key, g.variable)), outcome)
		}
	}
	return disputes.sorted()
}

func (m *Module) ownedRows() []string {
	owned := rows{}
	for _, g := range m.groups {
		for _, e := range g.entries {
			if e.ownedBecause != "" {
				reason := e.src.anonymise(e.ownedBecause)
				owned.add(markdown.Code(g.variable), markdown.Code(e.key), markdown.Text(reason))
			}
		}
	}
	return owned.sorted()
}

func (m *Module) leftOutRows() []string {
	type cause struct{ typeName, reason string }
	counts := map[cause]int{}
	anonymous := map[string]string{}
	for item, reason := range m.leftOut {
		if anonymous[reason] == "" {
			anonymous[reason] = m.anonymise(reason)
		}
		counts[cause{item.Type.Name, anonymous[reason]}]++
	}
	leftOut := rows{}
	for c, count := range counts {
		leftOut.add(markdown.Code(c.typeName), strconv.Itoa(count), markdown.Text(c.reason))
	}
	return leftOut.sorted()
}

func (m *Module) notReadRows() []string {
	byReason := map[string][]string{}
	for _, gap := range m.survey.Gaps() {
		byReason[gap.Reason] = append(byReason[gap.Reason], markdown.Code(gap.Type))
	}
	notRead := rows{}
	for reason, types := range byReason {
		slices.Sort(types)
		notRead.add(strings.Join(slices.Compact(types), ", "), markdown.Text(m.anonymise(reason)))
	}
	return notRead.sorted()
}

// anonymise takes the domains and ids of all sources out of a message.
func (m *Module) anonymise(message string) string {
	for _, src := range m.sources {
		message = src.anonymise(message)
	}
	return message
}

func (m *Module) baselineRows() (all []baselineRow) {
	for _, g := range m.groups {
		row := baselineRow{g.variable, g.singleton, slices.Sorted(maps.Keys(g.baseline)), map[string]bool{}}
		for key, e := range g.baseline {
			row.Off[key] = !m.isEnabled(e.id(), false)
		}
		if len(row.Keys) > 0 {
			all = append(all, row)
		}
	}
	return all
}

// Written says where a run put a module, and what it put beside it.
type Written struct {
	Dir string
	// Adoption is nil unless one was written, to AdoptDir. FromState says that it was given a state.
	Adoption  *Adoption
	AdoptDir  string
	FromState bool
}

// summaryData fills summary.tmpl.
type summaryData struct {
	Written
	Sources                             string
	Baseline, Differing, Owned, LeftOut int
	Origins, Externals, Secrets         int
	Inputs                              []string
	Disputes                            int
}

// Summary says what became of the sources' objects, and what to do next. A line that is not indented is a heading.
func (m *Module) Summary(written Written) ([]byte, error) {
	roots := m.survey.Inventory.Roots
	if m.subject != nil {
		roots = m.rootsOfKind(m.subject.Kind)
	}
	data := summaryData{
		Written: written, Sources: survey.Describe(roots), LeftOut: len(m.leftOut),
		Origins: len(m.used[originKind]), Externals: len(m.used[externalKind]), Secrets: len(m.used[secretKind]),
	}
	for _, p := range m.used[inputKind] {
		data.Inputs = append(data.Inputs, p.Name)
	}
	for _, g := range m.groups {
		data.Disputes += len(g.disputes)
		if g.parent != nil {
			continue
		}
		data.Baseline += len(g.baseline)
		for _, e := range g.entries {
			if e.ownedBecause != "" {
				data.Owned++
			} else if g.baseline[e.key] == nil {
				data.Differing++
			}
		}
	}
	return prose.Render("summary.tmpl", data)
}

// HoldsForReview reports whether any object is left out because it is held for review.
func (m *Module) HoldsForReview() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(m.leftOut)), (*mappings.Item).Held)
}
