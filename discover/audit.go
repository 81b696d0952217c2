package discover

import (
	"context"
	"time"
)

// Auditor is a Source whose platform keeps a log of who changed what.
type Auditor interface {
	// Audit visits the successful changes between two times, the newest first, until visit returns false.
	Audit(ctx context.Context, since, before time.Time, visit func(Event) bool) error
}

// Event is one entry of an audit log.
type Event struct {
	Time  time.Time
	Actor string
	// Roots are the ids of the roots that the change was made in, and IDs the ids and names that it mentions.
	Roots, IDs []string
}
