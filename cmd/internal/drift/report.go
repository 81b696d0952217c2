// Package drift compares what is live with a baseline, and reports the findings. It
// claims only what it has seen: what it cannot know, it counts as unknown or as not checked.
//
// A Check makes expectations of the baseline, compares each with the live object, looks
// for unmanaged objects, and gives a Report, of which there is one file for each format.
package drift

import (
	"cmp"
	"slices"
	"time"
)

// formatVersion is the version of the JSON report, which docs/drift.schema.json describes.
const formatVersion = 1

// Report is the result of a Check. It holds no secret in any field that is serialised.
type Report struct {
	FormatVersion int       `json:"format_version"`
	CheckedAt     time.Time `json:"checked_at"`
	Platform      string    `json:"platform"`
	Scope         string    `json:"scope"`
	Baseline      Origin    `json:"baseline"`
	Summary       Summary   `json:"summary"`
	// Since is set if an earlier report was given.
	Since *Trend `json:"since,omitempty"`
	// Incomplete says that something which had to be read was not, or that nothing was compared.
	Incomplete bool      `json:"incomplete"`
	Findings   []Finding `json:"findings"`
	// NotChecked counts the objects that were not compared, and NotCompared those with an attribute that was not.
	NotChecked  []Tally `json:"not_checked"`
	NotCompared []Tally `json:"attributes_not_checked"`
	// NotRead counts the listings that were refused or failed.
	NotRead []Tally `json:"not_read"`
	// Ignored counts the objects with a finding or a change that an ignore rule hid.
	Ignored  []Tally  `json:"ignored"`
	Warnings []string `json:"warnings"`
	// Census is set on a platform that has one.
	Census *Census `json:"census,omitempty"`

	// settled tells whether the absence of a finding means that all is well with its object.
	settled func(Finding) bool
}

// Origin names a baseline.
type Origin struct {
	// Kind is "state", "plan", "snapshot" or "demo".
	Kind    string   `json:"kind"`
	Sources []string `json:"sources"`
}

// Summary counts objects.
type Summary struct {
	InSync    int `json:"in_sync"`
	Changed   int `json:"changed"`
	Missing   int `json:"missing"`
	Unmanaged int `json:"unmanaged"`
	Unknown   int `json:"unknown"`
	// High counts the findings of that severity, and Leftover the known leftovers among the unmanaged.
	High     int `json:"high"`
	Leftover int `json:"leftover"`
	// NotCompared counts the managed objects that were not compared, the unknown ones among them.
	NotCompared int `json:"not_compared"`
}

func (s *Summary) of(status Status) *int {
	switch status {
	case Changed:
		return &s.Changed
	case Missing:
		return &s.Missing
	case Unmanaged:
		return &s.Unmanaged
	}
	return &s.Unknown
}

func (s *Summary) count(f *Finding) {
	*s.of(f.Status)++
	switch {
	case f.Status == Unknown:
		s.NotCompared++
	case f.Leftover:
		s.Leftover++
	case f.Severity == High:
		s.High++
	}
}

// Tally counts the cases of one type that have one reason.
type Tally struct {
	Type      string `json:"type"`
	Attribute string `json:"attribute,omitempty"`
	Reason    string `json:"reason"`
	// Unavailable marks a listing that is not in the account's plan, or is not switched on.
	Unavailable bool `json:"unavailable,omitempty"`
	Count       int  `json:"count"`
}

// tallies counts under a Tally whose own Count is zero.
type tallies map[Tally]int

func (t tallies) sorted() []Tally {
	list := make([]Tally, 0, len(t))
	for tally, count := range t {
		tally.Count = count
		list = append(list, tally)
	}
	slices.SortFunc(list, func(a, b Tally) int {
		return cmp.Or(
			cmp.Compare(a.Type, b.Type),
			cmp.Compare(a.Attribute, b.Attribute),
			cmp.Compare(a.Reason, b.Reason),
		)
	})
	return list
}

func total(list []Tally) int {
	sum := 0
	for _, tally := range list {
		sum += tally.Count
	}
	return sum
}

// Drifted reports whether there is drift that neither generate nor an earlier report knew of.
func (r *Report) Drifted() bool { return slices.ContainsFunc(r.Findings, Finding.isNews) }

// DriftedHigh is Drifted for the findings of high severity.
func (r *Report) DriftedHigh() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.isNews() && f.Severity == High })
}

// sort puts first what most needs a reader, so that a report can be cut short. The two of a pair stay together.
func (r *Report) sort() {
	ages := []Age{New, Known}
	leader := func(f *Finding) *Finding {
		if f.Twin != nil && f.Status == Unmanaged {
			return f.Twin
		}
		return f
	}
	order := make([]*Finding, len(r.Findings))
	for i := range order {
		order[i] = &r.Findings[i]
	}
	slices.SortStableFunc(order, func(x, y *Finding) int {
		a, b := leader(x), leader(y)
		return cmp.Or(
			cmp.Compare(x.section(), y.section()),
			cmp.Compare(a.Root.Name, b.Root.Name),
			cmp.Compare(slices.Index(ages, x.Since), slices.Index(ages, y.Since)),
			cmp.Compare(slices.Index(statuses, a.Status), slices.Index(statuses, b.Status)),
			cmp.Compare(a.Type, b.Type),
			cmp.Compare(a.Address, b.Address),
			cmp.Compare(a.Key, b.Key),
			cmp.Compare(a.ID, b.ID),
			cmp.Compare(x.Status, y.Status),
		)
	})
	sorted := make([]Finding, len(order))
	for i, f := range order {
		sorted[i] = *f
	}
	r.Findings = sorted
}
