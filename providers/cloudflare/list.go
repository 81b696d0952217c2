package cloudflare

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/import-infra/import-infra/discover"
)

// List reads the objects that the request's endpoint describes.
func (s *source) List(ctx context.Context, request discover.Request) ([]*discover.Object, error) {
	endpoint := request.Kind.Endpoint
	in := discover.Object{Root: request.Root, Parent: request.Parent, Body: "{}"}
	if endpoint.Variants.Field == "" {
		return s.list(ctx, endpoint, in)
	}
	var all []*discover.Object
	for i, value := range endpoint.Variants.Values {
		objects, err := s.listVariant(ctx, endpoint, in, value)
		if err != nil && (i == 0 || !discover.IsRefusal(err)) {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}

func (s *source) listVariant(ctx context.Context, endpoint *discover.Endpoint, in discover.Object, value string) (_ []*discover.Object, err error) {
	if in.Body, err = sjson.Set(in.Body, endpoint.Variants.Field, value); err != nil {
		return nil, err
	}
	return s.list(ctx, endpoint, in)
}

// list reads one listing. in holds the root, the parent and the variant.
func (s *source) list(ctx context.Context, endpoint *discover.Endpoint, in discover.Object) ([]*discover.Object, error) {
	switch {
	case len(endpoint.Known) > 0:
		return s.listWithKnown(ctx, endpoint, in)
	case endpoint.List == "":
		return s.singleton(ctx, endpoint, in)
	}
	objects, err := s.listed(ctx, endpoint, in)
	if err != nil {
		return nil, err
	}
	return s.completeAll(ctx, endpoint, in, objects)
}

func (s *source) listed(ctx context.Context, endpoint *discover.Endpoint, in discover.Object) ([]*discover.Object, error) {
	entries, err := s.entries(ctx, endpoint, &in)
	entries = slices.DeleteFunc(entries, func(entry gjson.Result) bool { return endpoint.Except.Holds(entry.Raw) })
	objects := make([]*discover.Object, len(entries))
	for i, entry := range entries {
		object := in
		if object.ID, object.Body = idOf(entry, endpoint), entry.Raw; object.ID == "" {
			return nil, fmt.Errorf("an entry of the listing has no %q", cmp.Or(endpoint.ID, "id"))
		}
		if !entry.IsObject() {
			object.Body = "{}"
		}
		if object.Body, err = withVariant(object.Body, endpoint, &in); err != nil {
			return nil, err
		}
		objects[i] = &object
	}
	return objects, err
}

// withVariant records in a body which variant it came from: the API may not say.
func withVariant(body string, endpoint *discover.Endpoint, from *discover.Object) (string, error) {
	field := endpoint.Variants.Field
	if field == "" {
		return body, nil
	}
	return sjson.Set(body, field, from.Expand("{"+field+"}", escape))
}

// singleton reads the one object of a root or a parent, whose id it takes.
// One that answers 404, or with nothing, is not configured.
func (s *source) singleton(ctx context.Context, endpoint *discover.Endpoint, in discover.Object) ([]*discover.Object, error) {
	in.ID = in.Root.ID
	if in.Parent != nil {
		in.ID = in.Parent.ID
	}
	found, err := s.readOne(ctx, endpoint, &in)
	if !found || err != nil {
		return nil, err
	}
	return []*discover.Object{&in}, s.addParts(ctx, endpoint, &in)
}

// listWithKnown adds to a listing the known ids that it lacks, and does without
// the listing if the API has withdrawn it.
func (s *source) listWithKnown(ctx context.Context, endpoint *discover.Endpoint, in discover.Object) (objects []*discover.Object, err error) {
	if endpoint.List != "" {
		objects, err = s.listed(ctx, endpoint, in)
	}
	if err != nil && !discover.IsRefusal(err) && !hasStatus(err, http.StatusBadRequest, http.StatusMethodNotAllowed, http.StatusNotImplemented) {
		return nil, err
	}
	listingErr := err
	missing := slices.DeleteFunc(slices.Clone(endpoint.Known), func(id string) bool {
		return slices.ContainsFunc(objects, func(o *discover.Object) bool { return o.ID == id })
	})
	probed, err := s.probeAll(ctx, endpoint, in, missing)
	if err != nil {
		return nil, err
	}
	objects = append(objects, probed...)
	if slices.ContainsFunc(objects, func(o *discover.Object) bool { return o.Refused == "" }) {
		return objects, nil
	}
	if listingErr == nil && len(objects) > 0 {
		return nil, &discover.Refusal{Reason: objects[0].Refused}
	}
	return nil, listingErr
}

func (s *source) probeAll(ctx context.Context, endpoint *discover.Endpoint, in discover.Object, ids []string) ([]*discover.Object, error) {
	objects := make([]*discover.Object, len(ids))
	for i, id := range ids {
		object := in
		object.ID, object.Guessed = id, true
		objects[i] = &object
	}
	absent, err := forEach(ctx, objects, func(ctx context.Context, object *discover.Object) (bool, error) {
		return s.readOne(ctx, endpoint, object)
	})
	return slices.DeleteFunc(objects, func(o *discover.Object) bool { return absent[o.ID] }), err
}
