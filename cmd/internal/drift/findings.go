package drift

import (
	"maps"
	"slices"
	"time"

	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file turns a checker's findings into its report.

// add keeps what the ignore rules leave of a finding.
func (c *checker) add(finding *Finding) {
	if c.applyRules(finding) {
		c.findings = append(c.findings, finding)
	}
}

// addMissing adds a finding with the values that its object had.
func (c *checker) addMissing(finding *Finding) error {
	e := finding.expectation
	finding.Status = Missing
	finding.was = e.earlier
	var sensitive []model.Path
	if e.resource != nil {
		var err error
		gone := &mappings.Item{Type: c.Survey.Catalog.Type(e.id.Type), Root: finding.Root}
		finding.was, err = c.Survey.Catalog.Recorded(gone, withoutUnknowns(e.attributes()))
		if err != nil {
			return err
		}
		sensitive = e.resource.Sensitive
	}
	finding.Values = shownValues(finding.was, sensitive)
	if e.part != nil && e.part.Element != nil && len(sensitive) == 0 {
		finding.Values, _ = e.part.Element.(model.Object)
	}
	c.add(finding)
	return nil
}

func withoutUnknowns(attributes model.Object) model.Object {
	known := maps.Clone(attributes)
	maps.DeleteFunc(known, func(_ string, v model.Value) bool { return model.Holds[model.Keyword](v) })
	return known
}

func (c *checker) report() *Report {
	s := c.Survey
	r := &Report{
		FormatVersion: formatVersion,
		CheckedAt:     c.Now.UTC().Truncate(time.Second),
		Platform:      s.Platform.Name,
		Scope:         c.describeAsked(survey.Describe(s.Inventory.Roots)),
		Baseline:      c.Baseline.Origin,
		Summary:       Summary{InSync: c.inSync},
		Findings:      make([]Finding, 0, len(c.findings)),
		NotCompared:   c.attributes.sorted(),
		NotRead:       c.notRead().sorted(),
		Ignored:       c.ignored.sorted(),
		Warnings:      append([]string{}, c.expiredRules()...),
		Census:        censusOf(s),
		settled:       c.settled,
	}
	for _, f := range c.findings {
		c.describe(f)
	}
	for _, f := range c.findings {
		r.Findings = append(r.Findings, *f)
		r.Summary.count(f)
	}
	r.Summary.NotCompared += total(c.notChecked.sorted())
	maps.Copy(c.unlisted, c.notChecked)
	r.NotChecked = c.unlisted.sorted()
	r.Incomplete = r.Summary.Unknown > 0 || c.lacksManagedListing() || c.lacksInlineList()
	if c.inSync+r.Summary.Changed+r.Summary.Missing+c.comparedAndHidden == 0 {
		r.Incomplete = true
		r.Warnings = append(r.Warnings, c.whyNothingWasCompared())
	}
	r.sort()
	return r
}

// describe gives a finding what a reader needs in order to act on it.
func (c *checker) describe(f *Finding) {
	catalog := c.Survey.Catalog
	f.Risk = f.risk()
	f.Severity = Normal
	if f.Risk != "" {
		f.Severity = High
	}
	if f.Next == "" {
		f.Next = c.nextStep(f)
	}
	if f.Changes == nil {
		f.Changes = []Change{}
	}
	if f.Item != nil {
		f.ChangedAt = catalog.ChangedAt(f.Item)
	}
	if f.Status == Unmanaged && f.ChangedAt.IsZero() {
		f.ChangedAt = catalog.CreatedAt(f.Item)
	}
	if t := catalog.Type(f.Type); t != nil && catalog.Drift.Page != nil {
		f.Link = catalog.Drift.Page(t, f.Root, f.attributes())
	}
}

// risk says how a finding opens access or weakens protection, or returns "". The two of a pair share one.
func (f *Finding) risk() string {
	switch {
	case f.Status == Unknown || f.Leftover || f.asked:
		return ""
	case f.Status == Changed:
		return f.difference.risk(f.Item, f.Changes)
	case f.Status == Missing && f.Twin != nil:
		return f.difference.risk(f.Twin.Item, f.Changes)
	case f.Status == Missing:
		return riskOf(f.was.Type, mappings.Transition{Root: f.Root, Key: f.Key, Before: f.attributes()})
	case f.Twin != nil:
		return f.Twin.risk()
	}
	return riskOf(f.Item.Type, mappings.Transition{Root: f.Root, Key: f.Key, After: f.attributes()})
}

// attributes returns the object's values as they are, or else as they were. They hold its secrets.
func (f *Finding) attributes() model.Object {
	switch {
	case f.Item != nil:
		return withWatched(f.Item)
	case f.was != nil:
		return withWatched(f.was)
	case f.Instance != nil:
		return f.Instance.Attributes
	}
	return nil
}

func (c *checker) notRead() tallies {
	notRead := tallies{}
	for _, gap := range c.Survey.Gaps() {
		switch {
		case gap.Guessed:
		case gap.Unavailable():
			notRead[Tally{Type: gap.Type, Reason: gap.Reason, Unavailable: true}]++
		default:
			notRead[Tally{Type: gap.Type, Reason: gap.Reason}]++
		}
	}
	return notRead
}

// lacksManagedListing reports whether a listing failed, or one was refused that --type or the lock file names.
func (c *checker) lacksManagedListing() bool {
	written := map[discover.Listing]bool{}
	for _, lock := range c.Baseline.Locks {
		for _, entry := range lock.Objects {
			if entry.Status == workspace.Managed && !c.hidden[entry.ID()] {
				written[discover.Listing{Type: entry.Type, Root: entry.Root}] = true
			}
		}
	}
	return c.Survey.Incomplete(func(gap discover.Gap) bool { return gap.Object == "" && written[gap.Listing] })
}

func (c *checker) lacksInlineList() bool {
	return slices.ContainsFunc(c.findings, func(f *Finding) bool {
		return f.difference != nil && f.difference.unread != ""
	})
}

func (c *checker) whyNothingWasCompared() string {
	if len(c.all)+len(c.untranslated)+len(c.answers) == 0 {
		return "the baseline holds no " + c.Survey.Platform.Name +
			" object that can be compared; if the imports are not applied yet, apply them first"
	}
	return "nothing was compared: each managed object is unknown, or is outside the scope or the filter"
}

// settled tells whether the absence of an earlier finding means that all is well with its object.
func (c *checker) settled(f Finding) bool {
	if c.answeredInSync[f.subject()] {
		return true
	}
	listing := discover.Listing{Type: f.Type, Root: f.Root.ID}
	if c.ManagedOnly && f.Status == Unmanaged {
		return false
	}
	name := f.Key
	if name == "" {
		name = f.Root.Name
	}
	return c.selected[f.Type] && (c.whole[listing] || f.Root.ID == "") &&
		!c.hidden[mappings.ID{Type: f.Type, ImportID: f.ID}] && !c.outsideKeys(name)
}

func (c *checker) nextStep(f *Finding) string {
	switch {
	case f.Status == Unknown:
		return "Mend the cause and run again; `import-infra permissions` lists what each type needs."
	case c.Baseline.Snapshot != nil:
		return "If this was meant, take a new snapshot as the baseline; if not, undo it."
	case f.Twin != nil:
		return "Run `import-infra patch` to give the resource the new id. An apply would make a duplicate."
	case f.Status == Changed:
		return nextAfterChange(f.Changes[0])
	case f.Status == Missing && f.ID == "":
		return "Apply the plan to create it, or import it if it exists under another id."
	case f.Status == Missing:
		return "To make it again, apply; if it should stay gone, remove it from the code."
	case f.Leftover:
		return "The directory's README.md says why each was left out."
	case f.Item.Skipped():
		return "It cannot be imported: make it anew with Terraform, delete it, or add an ignore rule."
	case f.Item.Held():
		return "Import it knowingly with `import-infra generate --include-review " + f.Type +
			"`, delete it, or add an ignore rule."
	}
	return "Import it with `import-infra patch` or `generate`, delete it, or add an ignore rule."
}

func nextAfterChange(change Change) string {
	switch {
	case change.Outside:
		return "No plan shows this. To undo it, change it back by hand; to accept it, run `import-infra generate`."
	case change.Sensitive:
		return "To keep the change, put it in the code and the secret in its variable; to undo it, apply."
	}
	return "To keep the change, run `import-infra patch`. " +
		"To undo it, apply, or change it back if the plan does not show it."
}
