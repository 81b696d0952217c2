package cloudflare

import (
	"context"
	"errors"
	"net/http"
	"path"
	"slices"

	"github.com/import-infra/import-infra/discover"
)

// managedIDs returns the ids that a state or a lock file names in a listing. It takes
// import ids too, whose last part is the object's own.
func (s *source) managedIDs(in discover.Object) []string {
	var ids []string
	for _, id := range s.managed[discover.Listing{Type: in.Type, Root: in.Root.ID}] {
		if own := path.Base(id); own != "*" { // a wildcard claims the whole listing, and names nothing
			ids = append(ids, own)
		}
	}
	return ids
}

// listWithKnown adds to a listing the known and the managed ids that it lacks, and
// does without the listing if the API has withdrawn it.
func (s *source) listWithKnown(
	ctx context.Context, endpoint *discover.Endpoint, in discover.Object,
) ([]*discover.Object, error) {
	var objects []*discover.Object
	var listingErr error
	if endpoint.List != "" {
		objects, listingErr = s.listed(ctx, endpoint, in)
	}
	if listingErr != nil && !mayBeWithdrawn(listingErr) {
		return nil, listingErr
	}
	missing := s.unlisted(endpoint, in, objects)
	if is(listingErr, missingPermission) {
		// One more request tells a missing permission from a withdrawn listing, and saves all the others.
		first := *missing[0]
		_, err := s.readOne(ctx, endpoint, &first)
		if is(err, missingPermission) {
			return nil, listingErr
		}
	}
	probed, err := s.probeAll(ctx, endpoint, missing)
	if err != nil {
		return nil, err
	}
	objects = append(objects, probed...)
	if slices.ContainsFunc(objects, func(o *discover.Object) bool { return o.Refused == "" }) {
		return objects, nil
	}
	return nothingRead(endpoint, objects, listingErr)
}

// mayBeWithdrawn reports whether a listing's error is one that a retired path might give.
func mayBeWithdrawn(err error) bool {
	return discover.IsRefusal(err) ||
		hasStatus(err, http.StatusBadRequest, http.StatusMethodNotAllowed, http.StatusNotImplemented)
}

// unlisted returns an object without a body for each known or managed id that is not listed.
func (s *source) unlisted(
	endpoint *discover.Endpoint, in discover.Object, listed []*discover.Object,
) []*discover.Object {
	seen := map[string]bool{}
	for _, object := range listed {
		seen[object.ID] = true
	}
	managed := s.managedIDs(in)
	var missing []*discover.Object
	for _, id := range slices.Concat(endpoint.Known, managed) {
		if seen[id] {
			continue
		}
		seen[id] = true
		object := in
		object.ID = id
		object.Guessed = !slices.Contains(managed, id)
		missing = append(missing, &object)
	}
	return missing
}

// probeAll reads objects by id, and returns those that are not absent. A read that fails costs only itself.
func (s *source) probeAll(
	ctx context.Context, endpoint *discover.Endpoint, objects []*discover.Object,
) ([]*discover.Object, error) {
	absent, err := forEach(ctx, objects, func(ctx context.Context, object *discover.Object) (bool, error) {
		found, err := s.readOne(ctx, endpoint, object)
		if is(err, passingFault) && ctx.Err() == nil {
			markUnread(object, err)
			object.Guessed = false // another run might find it, so this one is incomplete
			return true, nil
		}
		return found, err
	})
	return slices.DeleteFunc(objects, func(o *discover.Object) bool { return absent[o.ID] }), err
}

// nothingRead is the result of listWithKnown when no object could be read. Without a
// listing that answered, the refusal of every guess is the refusal of the type.
func nothingRead(
	endpoint *discover.Endpoint, unread []*discover.Object, listingErr error,
) ([]*discover.Object, error) {
	hasFailed := func(o *discover.Object) bool { return o.Cause == discover.Unexplained }
	switch {
	case len(unread) == 0 || (endpoint.List != "" && listingErr == nil):
		return unread, listingErr
	case slices.ContainsFunc(unread, hasFailed):
		return nil, errors.New(unread[slices.IndexFunc(unread, hasFailed)].Refused)
	case listingErr != nil && !is(listingErr, noRoute, notFound):
		return nil, listingErr
	}
	return nil, &discover.Refusal{Reason: unread[0].Refused, Cause: unread[0].Cause}
}
