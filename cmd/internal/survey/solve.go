package survey

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/ask"
	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

// solveBatch is how many objects are in memory as the provider gave them. A batch solves each shape anew.
const solveBatch = 500

// solve has the provider read and configure the listed objects of the solved types, and records that in their
// bodies. What it cannot read becomes a gap. The provider is not started unless there is such an object.
func (s *Survey) solve(ctx context.Context, user *console.Console) error {
	objects, err := s.unread()
	if err != nil || len(objects) == 0 {
		return err
	}
	reader, err := s.reader()
	var gaps []discover.Gap
	if err != nil {
		_, isMissing := errors.AsType[ask.MissingBinary](err)
		for _, object := range objects {
			gaps = append(gaps, discover.Gap{
				Listing: listingOf(object), Failed: !isMissing, Cause: discover.OtherRefusal,
				Reason: "the provider reads this type, and " + err.Error(),
			})
		}
		s.Inventory.AddGaps(gaps)
		return ctx.Err()
	}
	step, done := user.Counter("The provider has read", len(objects))
	defer done()
	for batch := range slices.Chunk(objects, solveBatch) {
		found, err := s.solveAll(ctx, reader, batch, step)
		if err != nil {
			return err
		}
		gaps = append(gaps, found...)
	}
	s.Inventory.AddGaps(gaps)
	return nil
}

func listingOf(object *discover.Object) discover.Listing {
	return discover.Listing{Type: object.Type, Root: object.Root.ID}
}

// unread returns the objects for the provider to read: the user's, and any other that is to be compared.
func (s *Survey) unread() ([]*discover.Object, error) {
	managed := map[mappings.ID]bool{}
	for listing, ids := range s.Managed {
		for _, id := range ids {
			managed[mappings.ID{Type: listing.Type, ImportID: id}] = true
		}
	}
	return s.Catalog.Unread(s.Inventory, func(item *mappings.Item) bool {
		return item.NeedsReading() || managed[item.ID()]
	})
}

// solveAll reads, solves and records some objects, and returns the gaps among them.
func (s *Survey) solveAll(
	ctx context.Context, reader *reader, objects []*discover.Object, step func(),
) ([]discover.Gap, error) {
	var gaps []discover.Gap
	var read []*discover.Object
	var imported []mappings.Imported
	for i, outcome := range reader.readAll(ctx, objects) {
		if outcome.err != nil {
			gaps = append(gaps, gapFor(objects[i], outcome.err.Error()))
			step()
			continue
		}
		read = append(read, objects[i])
		imported = append(imported, outcome.object)
	}
	for i, solution := range mappings.Solve(ctx, slices.Values(imported), step) {
		isFailedCall := solution.Err != nil && !errors.Is(solution.Err, mappings.ErrNoConfiguration)
		solution = masked(solution)
		if isFailedCall {
			gaps = append(gaps, gapFor(read[i], solution.Err.Error()))
			continue
		}
		if err := s.Catalog.Record(read[i], solution); err != nil {
			return nil, fmt.Errorf("%s %s: %w", read[i].Type, read[i].ID, err)
		}
	}
	return gaps, ctx.Err()
}

// masked takes an object's secrets out of what its provider said.
func masked(solution mappings.Solution) mappings.Solution {
	secrets := report.Secrets{}
	for _, secret := range solution.Secrets {
		secrets.Add(secret)
	}
	for i, warning := range solution.Configuration.Warnings {
		solution.Configuration.Warnings[i] = secrets.Mask(warning)
	}
	if solution.Err != nil {
		solution.Err = errors.New(secrets.Mask(solution.Err.Error()))
	}
	return solution
}

// A provider's errors are only text.
var (
	denial = regexp.MustCompile(`AccessDenied|Unauthorized|NotAuthorized|AuthorizationError|StatusCode: 403\b`)
	// transient matches what may pass: a deadline, throttling, the network, and a fault that the service owns to.
	transient = regexp.MustCompile(`did not answer|no answer|Throttl|TooManyRequests|RequestLimitExceeded|` +
		`request send failed|ExpiredToken|credentials|StatusCode: (429|50[2-4])|StatusCode: 500, (api error|\w+:)`)
	requestID = regexp.MustCompile(`(RequestID|HostID): [^,]*, `)
)

// gapFor describes an object that the provider did not read, in words that are the same from run to run.
func gapFor(object *discover.Object, message string) discover.Gap {
	const longest = 400
	message = strings.Join(strings.Fields(requestID.ReplaceAllString(message, "")), " ")
	gap := discover.Gap{
		Listing: listingOf(object), Object: object.ID,
		Reason: "the provider did not read it: " + console.Shortened(message, longest),
	}
	if !denial.MatchString(message) {
		gap.Cause = discover.OtherRefusal
		gap.Failed = transient.MatchString(message)
	}
	return gap
}
