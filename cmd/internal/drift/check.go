package drift

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

// Check is one comparison of a survey that has been read with a baseline.
type Check struct {
	Survey   *survey.Survey
	Baseline *Baseline
	// Keys holds key templates by type.
	Keys  map[string]string
	Rules []Rule
	// ChosenKeys says that --match was given for this run, and so narrows the
	// baseline too. The lock file's does not: a renamed object is still managed.
	ChosenKeys bool
	Now        time.Time
}

// Result is a report with the live objects that it was made from.
type Result struct {
	*Report
	// Items are all the live objects, skipped ones too, each once.
	Items []*mappings.Item
}

type checker struct {
	*Check
	holdings
	report   *Report
	selected map[string]bool
	whole    map[discover.Listing]bool
	gaps     map[discover.Listing]discover.Gap

	notChecked, notCompared, ignored tallies
	// hushed are the objects of which an ignore rule hid something.
	hushed map[mappings.ID]bool
}

const reasonOutside = "it is outside the scope or the filter"

// Run compares. It asks the platform only for the managed objects that no listing showed.
func (check *Check) Run() (*Result, error) {
	c := check.start()
	if c.Baseline.Snapshot != nil {
		if err := c.holdSnapshot(); err != nil {
			return nil, err
		}
	}
	c.holdResources()
	items, err := c.Survey.ItemsWithProof(c.Keys, c.held())
	if err != nil {
		return nil, err
	}
	c.whole = c.Survey.Inventory.WholeSet()
	for _, gap := range slices.Backward(c.Survey.Inventory.Gaps) {
		c.gaps[gap.Listing] = gap
	}
	live := make(map[mappings.ID]*mappings.Item, len(items))
	for _, item := range items {
		if known := live[item.ID()]; known == nil || known.Skip.Class == mappings.Deleted {
			live[item.ID()] = item
		}
	}
	for _, m := range c.managed {
		if err := c.checkManaged(m, live[m.id]); err != nil {
			return nil, err
		}
	}
	items = mappings.Deduplicate(items, c.claims)
	for _, item := range items {
		c.checkLive(item)
	}
	c.finish()
	return &Result{Report: c.report, Items: items}, nil
}

func (check *Check) start() *checker {
	s := check.Survey
	c := &checker{
		Check: check, holdings: holdings{claimed: map[mappings.ID]bool{}, inhabited: map[string]bool{}},
		selected: map[string]bool{}, gaps: map[discover.Listing]discover.Gap{},
		notChecked: tallies{}, notCompared: tallies{}, ignored: tallies{}, hushed: map[mappings.ID]bool{},
		report: &Report{
			FormatVersion: formatVersion, CheckedAt: check.Now.UTC().Truncate(time.Second), Platform: s.Platform.Name,
			Scope: survey.Describe(s.Inventory.Roots), Baseline: check.Baseline.Origin, Findings: []Finding{}, Warnings: []string{},
		},
	}
	for _, t := range s.Selection.Types {
		c.selected[t.Name] = true
	}
	return c
}

func (c *checker) checkManaged(m managed, item *mappings.Item) error {
	finding := Finding{Type: m.id.Type, ID: m.id.ImportID, Key: m.key, Root: m.root, Item: item}
	if r := m.resource; r != nil {
		finding.Address, finding.Source, finding.Instance, finding.Dir = r.Address, r.Source, &r.Instance, r.Dir
	}
	if item == nil {
		c.checkAbsent(m, finding)
		return nil
	}
	switch finding.Key, finding.Root = item.Identity, item.Root; {
	case c.outsideKeys(cmp.Or(item.Identity, item.Root.Name), item.Identity+"-"+mappings.Digest(item.ImportID), m.key):
		c.notChecked[Tally{Type: m.id.Type, Reason: reasonOutside}]++
		return nil
	case item.Skip.Class == mappings.Deleted:
		finding.Status, finding.Reason, finding.Item = Missing, item.Skip.Reason, nil
		c.add(finding)
		return nil
	}
	comparison, err := c.Survey.Catalog.Compare(m.expected, item)
	c.noteUnchecked(m.id.Type, comparison)
	for _, change := range comparison.Changes {
		finding.Changes = append(finding.Changes, newChange(change))
	}
	if finding.Status = Changed; len(finding.Changes) == 0 {
		c.report.Summary.InSync++
	} else {
		c.add(finding)
	}
	return err
}

func (c *checker) noteUnchecked(typeName string, comparison mappings.Comparison) {
	noted := map[string]bool{}
	for _, path := range comparison.Unchecked {
		if name := path.Dotted(); !noted[name] {
			noted[name] = true
			c.notCompared[Tally{Type: typeName, Attribute: name, Reason: "one side does not hold its value, or ignore_changes names it"}]++
		}
	}
}

// outsideKeys reports whether the user's --match takes none of an object's names.
func (c *checker) outsideKeys(names ...string) bool {
	return c.ChosenKeys && !slices.ContainsFunc(c.Survey.Request.Match, func(pattern string) bool {
		return slices.ContainsFunc(names, mappings.Glob(pattern).MatchString)
	})
}

// checkAbsent settles a managed object that was not seen. It is missing only if
// every listing that could have shown it was read whole.
func (c *checker) checkAbsent(m managed, finding Finding) {
	roots := c.possibleRoots(m)
	if len(roots) == 0 || !c.selected[m.id.Type] || c.outsideKeys(m.key) {
		c.notChecked[Tally{Type: m.id.Type, Reason: reasonOutside}]++
		return
	}
	if finding.Status = Missing; len(roots) == 1 {
		finding.Root = roots[0]
	}
	if m.creates() {
		finding.ID, finding.Reason = "", "the plan would create it"
	}
	for _, root := range roots {
		listing := discover.Listing{Type: m.id.Type, Root: root.ID}
		if !c.whole[listing] && !c.Survey.ProvedGone(m.id, root.ID) {
			finding.Status, finding.Reason = Unknown, cmp.Or(c.gaps[listing].Reason, "its type was not read")
		}
	}
	c.add(finding)
}

// possibleRoots returns the roots of the scope in which an object would have been
// seen. There are none if its state ought to name its root and does not.
func (c *checker) possibleRoots(m managed) []discover.Root {
	t := c.Survey.Catalog.Type(m.id.Type)
	anywhere := m.root.ID == "" && (!t.NamesRoot() || m.creates())
	return slices.DeleteFunc(slices.Clone(c.Survey.Inventory.Roots), func(root discover.Root) bool {
		return !slices.Contains(t.Roots, root.Kind) || (!anywhere && !strings.EqualFold(root.ID, m.root.ID))
	})
}

// checkLive reports a live object if it is a person's work that nothing manages.
func (c *checker) checkLive(item *mappings.Item) {
	switch {
	case c.claims(item), item.Skipped() && item.Skip.Class != mappings.Unimportable:
	case c.inhabited[item.Root.ID] && c.Survey.Catalog.IsRoot(item.Type, item.Root.Kind): // configuration may only refer to its zone
	case item.Untouched():
	case c.seen != nil && !c.seen[discover.Listing{Type: item.Type.Name, Root: item.Root.ID}] && !c.isNewRoot(item):
		c.notChecked[Tally{Type: item.Type.Name, Reason: "the snapshot does not hold its type"}]++
	default:
		finding := Finding{Status: Unmanaged, Type: item.Type.Name, ID: item.ImportID, Key: item.Identity, Root: item.Root, Item: item}
		if finding.Reason = item.Skip.Reason; item.Held() {
			finding.Reason = "generate holds it for review, as an import would plan a change"
		}
		c.add(finding)
	}
}

// isNewRoot reports whether an item is in a root that the snapshot's own scope would have taken in, had it existed.
func (c *checker) isNewRoot(item *mappings.Item) bool {
	earlier := c.Baseline.Snapshot
	return earlier.Scope.Equal(c.Survey.Inventory.Scope) && earlier.Root(item.Root.ID).Kind == "" &&
		slices.ContainsFunc(earlier.Whole, func(listing discover.Listing) bool { return listing.Type == item.Type.Name })
}

func (c *checker) add(finding Finding) {
	if finding, kept := c.applyRules(finding); kept {
		if finding.Next = c.nextStep(finding); finding.Changes == nil {
			finding.Changes = []Change{}
		}
		c.report.Findings = append(c.report.Findings, finding)
		*c.report.Summary.of(finding.Status)++
	}
}

func (c *checker) finish() {
	r, notRead := c.report, tallies{}
	for _, gap := range c.Survey.Gaps() {
		if !gap.Guessed {
			notRead[Tally{Type: gap.Type, Reason: gap.Reason}]++
		}
	}
	held := map[discover.Listing]bool{}
	for _, lock := range c.Baseline.Locks {
		for _, entry := range lock.Objects {
			listing := discover.Listing{Type: entry.Type, Root: entry.Root}
			held[listing] = held[listing] || (entry.Status == workspace.Managed && !c.hushed[entry.ID()])
		}
	}
	r.Incomplete = r.Summary.Unknown > 0 || c.Survey.Incomplete(func(gap discover.Gap) bool { return gap.Object == "" && held[gap.Listing] })
	r.NotChecked, r.NotCompared, r.NotRead, r.Ignored = c.notChecked.sorted(), c.notCompared.sorted(), notRead.sorted(), c.ignored.sorted()
	r.Warnings = append(r.Warnings, c.expiredRules()...)
	if len(c.managed) == 0 {
		r.Warnings = append(r.Warnings, "the baseline holds no "+r.Platform+" object that can be compared; if the imports are not applied yet, apply them first")
	}
	r.settled = c.settled
	r.sort()
}

func (c *checker) settled(f Finding) bool {
	listing := discover.Listing{Type: f.Type, Root: f.Root.ID}
	return c.selected[f.Type] && (c.whole[listing] || f.Root.ID == "") &&
		!c.hushed[mappings.ID{Type: f.Type, ImportID: f.ID}] && !c.outsideKeys(cmp.Or(f.Key, f.Root.Name))
}
