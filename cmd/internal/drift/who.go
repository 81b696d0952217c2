package drift

import (
	"cmp"
	"context"
	"errors"
	"path"
	"regexp"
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

// auditSubject identifies a finding's object among the entries of the log. A singleton has no id but its path.
func (f *Finding) auditSubject() string {
	id := path.Base(f.ID)
	item := cmp.Or(f.Item, f.was)
	if item != nil && item.Type.Endpoint.List == "" {
		id = path.Base(item.Type.Endpoint.Get)
	}
	return subjectIn(f.Root.ID, id)
}

// randomID matches the ids that are unique everywhere. Another, such as a setting's, is so only within its root.
var randomID = regexp.MustCompile(`^[0-9a-f-]{32,36}$`)

func subjectIn(root, id string) string {
	if randomID.MatchString(id) {
		return id
	}
	return root + "/" + id
}

func subjectsOf(event discover.Event) []string {
	var subjects []string
	for _, root := range event.Roots {
		for _, id := range event.IDs {
			subjects = append(subjects, subjectIn(root, id))
		}
	}
	return subjects
}
