package drift

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/import-infra/import-infra/discover"
)

// auditWindow is how far back the audit log is read for a finding that has no time of its own.
const auditWindow = 30 * 24 * time.Hour

// AddActors gives each finding the actor of the last entry about its object in the platform's audit
// log. If the log cannot be read, the report gets a warning. The only error is the context's.
func (check *Check) AddActors(ctx context.Context, r *Report) error {
	waiting := map[string][]*Finding{}
	since := check.Now.Add(-auditWindow)
	for i := range r.Findings {
		f := &r.Findings[i]
		if !f.isNews() && f.Since != Known {
			continue
		}
		subject := f.auditSubject()
		waiting[subject] = append(waiting[subject], f)
		if !f.ChangedAt.IsZero() && f.ChangedAt.Before(since) {
			since = f.ChangedAt.Add(-time.Minute)
		}
	}
	if len(waiting) == 0 {
		return nil
	}
	err := check.Survey.Audit(ctx, since, check.Now, func(event discover.Event) bool {
		for _, subject := range subjectsOf(event) {
			for _, f := range waiting[subject] {
				f.ChangedBy = event.Actor
				f.ChangedAt = cmp.Or(f.ChangedAt, event.Time.UTC().Truncate(time.Second))
			}
			delete(waiting, subject)
		}
		return len(waiting) > 0
	})
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		r.Warnings = append(r.Warnings, "--who needs a live audit log, and there is none here; findings have no actor")
	case err != nil:
		r.Warnings = append(r.Warnings, "the audit log could not be read, so findings may have no actor: "+err.Error())
	}
	return ctx.Err()
}

// auditSubject identifies a finding's object among the entries of the log. An id such
// as a setting's is unique only within its root, and a singleton has none but its path.
func (f *Finding) auditSubject() string {
	id := f.ID[strings.LastIndex(f.ID, "/")+1:]
	item := cmp.Or(f.Item, f.was)
	if item != nil && item.Type.Endpoint.List == "" {
		path := item.Type.Endpoint.Get
		id = path[strings.LastIndex(path, "/")+1:]
	}
	return f.Root.ID + "/" + id
}

func subjectsOf(event discover.Event) []string {
	var subjects []string
	for _, root := range event.Roots {
		for _, id := range event.IDs {
			subjects = append(subjects, root+"/"+id)
		}
	}
	return subjects
}
