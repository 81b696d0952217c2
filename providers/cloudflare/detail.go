package cloudflare

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"golang.org/x/sync/errgroup"

	"github.com/import-infra/import-infra/discover"
)

// completeAll makes the detail calls of a listing. An object whose detail is not
// found may have been deleted a moment ago, which a second listing shows; if it is
// still listed, it counts as a failure.
func (s *source) completeAll(
	ctx context.Context, endpoint *discover.Endpoint, in discover.Object, objects []*discover.Object,
) ([]*discover.Object, error) {
	if !endpoint.Detail && len(endpoint.Parts) == 0 {
		return objects, nil
	}
	absent, err := forEach(ctx, objects, func(ctx context.Context, object *discover.Object) (bool, error) {
		return s.complete(ctx, endpoint, object)
	})
	if err != nil {
		return nil, err
	}
	if len(absent) == 0 {
		return objects, nil
	}
	again, err := s.listed(ctx, endpoint, in)
	if err != nil {
		return nil, errors.New("listing again: " + err.Error()) // not wrapped: a second listing's refusal is a failure
	}
	stillListed := map[string]bool{}
	for _, object := range again {
		stillListed[object.ID] = true
	}
	objects = slices.DeleteFunc(objects, func(o *discover.Object) bool { return absent[o.ID] && !stillListed[o.ID] })
	for _, object := range objects {
		if absent[object.ID] {
			markUnread(object, errors.New("it is listed, but its details are not found"))
		}
	}
	return objects, nil
}

// markUnread records why one object could not be read, and returns the object.
func markUnread(object *discover.Object, err error) *discover.Object {
	object.Refused = err.Error()
	object.Cause = discover.CauseOf(err)
	return object
}

// forEach reads objects side by side. It marks those that the API will not give, and
// returns the ids of those that are not found. A fault that outlasted its retries
// ends all the reads, as it would most likely meet them too.
func forEach(
	ctx context.Context, objects []*discover.Object, read func(context.Context, *discover.Object) (bool, error),
) (map[string]bool, error) {
	var mu sync.Mutex
	absent := map[string]bool{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(discover.Concurrency)
	for _, object := range objects {
		group.Go(func() error {
			found, err := read(ctx, object)
			switch {
			case is(err, passingFault):
				return fmt.Errorf("reading %s: %w", object.ID, err)
			case err != nil:
				markUnread(object, err)
			case !found:
				mu.Lock()
				defer mu.Unlock()
				absent[object.ID] = true
			}
			return nil
		})
	}
	return absent, group.Wait()
}

func (s *source) complete(
	ctx context.Context, endpoint *discover.Endpoint, object *discover.Object,
) (found bool, err error) {
	if endpoint.Shallow.Holds(object.Body) {
		return true, nil
	}
	if endpoint.Detail {
		found, err = s.readOne(ctx, endpoint, object)
		if !found || err != nil {
			return found, err
		}
	}
	err = s.addParts(ctx, endpoint, object)
	if is(err, notFound) {
		return false, nil
	}
	return true, err
}

// readOne replaces the object's body by the answer to Get. An answer that is a
// bare list becomes {"items": [...]}.
func (s *source) readOne(
	ctx context.Context, endpoint *discover.Endpoint, object *discover.Object,
) (found bool, err error) {
	result, err := s.document(ctx, endpoint, object)
	switch {
	case err != nil || result.Type == gjson.Null:
		return false, err
	case result.IsArray():
		result.Raw = `{"items":` + result.Raw + `}`
	case !result.IsObject():
		return false, errors.New("the answer is not an object")
	}
	object.Body, err = withVariant(result.Raw, endpoint, object)
	return true, err
}

// document is the result at an endpoint's Get, or null if there is none.
func (s *source) document(
	ctx context.Context, endpoint *discover.Endpoint, in *discover.Object,
) (result gjson.Result, err error) {
	path := in.Expand(endpoint.Get, escape)
	header := headers(endpoint, in)
	if endpoint.Raw {
		result, err = s.files(ctx, path, header)
	} else {
		result, err = s.get(ctx, path, header)
		result = resultOf(result)
	}
	if isAbsent(err, endpoint) {
		return gjson.Result{}, nil
	}
	if inner := result.Get(endpoint.Single); endpoint.Single != "" && inner.Exists() {
		result = inner
	}
	return result, err
}

func (s *source) addParts(ctx context.Context, endpoint *discover.Endpoint, object *discover.Object) error {
	for _, part := range endpoint.Parts {
		text, err := s.part(ctx, &part.From, &discover.Object{Root: object.Root, Parent: object})
		if err == nil && text != "" {
			object.Body, err = sjson.SetRaw(object.Body, part.Field, text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *source) part(ctx context.Context, endpoint *discover.Endpoint, in *discover.Object) (string, error) {
	if endpoint.List == "" {
		result, err := s.document(ctx, endpoint, in)
		return result.Raw, err
	}
	entries, err := s.entries(ctx, endpoint, in)
	texts := make([]string, len(entries))
	for i, entry := range entries {
		texts[i] = entry.Raw
	}
	slices.Sort(texts) // a snapshot must not depend on the API's order
	return listOf(texts), err
}

// listOf joins JSON values in one copy, as a list may have half a million. It changes texts.
func listOf(texts []string) string {
	if len(texts) == 0 {
		return "[]"
	}
	texts[0] = "[" + texts[0]
	texts[len(texts)-1] += "]"
	return strings.Join(texts, ",")
}
