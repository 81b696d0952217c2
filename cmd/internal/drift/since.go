package drift

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/mappings/model"
)

// Age places a finding against an earlier report.
type Age string

const (
	// New findings were not in the earlier report, or have gained a change since.
	New Age = "new"
	// Known findings were.
	Known Age = "known"
	// Resolved findings are the earlier report's that are known to hold no longer.
	Resolved Age = "resolved"
)

// Trend counts findings by age.
type Trend struct {
	Source   string `json:"source"`
	New      int    `json:"new"`
	Known    int    `json:"known"`
	Resolved int    `json:"resolved"`
}

// ReadReport reads what the JSON format wrote.
func ReadReport(path string) (*Report, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the report %s: %w; on a first run, leave --since out", path, err)
	}
	var report Report
	err = json.Unmarshal(data, &report)
	hasOddStatus := func(f Finding) bool { return !slices.Contains(statuses, f.Status) }
	switch {
	case report.FormatVersion > formatVersion:
		err = fmt.Errorf("it has format %d, from a newer import-infra; upgrade to read it", report.FormatVersion)
	case err != nil || report.FormatVersion < 1 || report.Findings == nil ||
		slices.ContainsFunc(report.Findings, hasOddStatus):
		err = errors.New("it is cut short or is not a drift report; pass what `drift --format json` wrote")
	default:
		return &report, nil
	}
	return nil, fmt.Errorf("cannot read the report %s: %w", path, err)
}

// subject identifies a finding's object from run to run, wherever its address moves.
type subject struct{ typeName, id string }

func (f Finding) subject() subject { return subject{typeName: f.Type, id: cmp.Or(f.ID, f.Address)} }

// MarkSince gives each finding its Age, and adds those that are resolved. A
// finding whose object this run did not look at is not resolved.
func (r *Report) MarkSince(earlier *Report, source string) {
	r.Since = &Trend{Source: source}
	before := map[subject][]Finding{} // several resources may each manage a part of one object
	for _, f := range earlier.Findings {
		if f.Since != Resolved {
			before[f.subject()] = append(before[f.subject()], f)
		}
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		if slices.ContainsFunc(before[f.subject()], func(old Finding) bool { return old.covers(*f) }) {
			f.Since = Known
			r.Since.Known++
		} else {
			f.Since = New
			r.Since.New++
		}
	}
	for _, f := range r.Findings {
		delete(before, f.subject())
	}
	for _, f := range slices.Concat(slices.Collect(maps.Values(before))...) {
		if r.settled(f) {
			f.Since = Resolved
			f.Severity = cmp.Or(f.Severity, Normal)
			f.Next = "Nothing is left to do."
			r.Findings = append(r.Findings, f)
			r.Since.Resolved++
		}
	}
	r.sort()
}

// covers reports whether an earlier finding says all that a later one about its object does.
func (f Finding) covers(later Finding) bool {
	sameValues := f.Values == nil || model.Equal(f.Values, later.Values)
	return f.Status == later.Status && sameValues && (later.Leftover || !f.Leftover) &&
		!slices.ContainsFunc(later.Changes, f.lacks)
}

func (f Finding) lacks(change Change) bool {
	live, _ := model.ParseJSON(string(change.Live))
	return !slices.ContainsFunc(f.Changes, func(known Change) bool {
		was, _ := model.ParseJSON(string(known.Live)) // it was read as JSON
		return known.Path == change.Path && known.Kind == change.Kind && model.Equal(was, live)
	})
}
