package survey

import (
	"context"
	"errors"
	"time"

	"github.com/import-infra/import-infra/discover"
)

// Audit visits the changes in the platform's audit log, the newest first. The
// error is errors.ErrUnsupported for a snapshot, and for a platform without one.
func (s *Survey) Audit(ctx context.Context, since, before time.Time, visit func(discover.Event) bool) error {
	auditor, keepsLog := s.source.(discover.Auditor)
	if !keepsLog {
		return errors.ErrUnsupported
	}
	return auditor.Audit(ctx, since, before, visit)
}
