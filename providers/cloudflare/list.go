package cloudflare

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/import-infra/import-infra/discover"
)

// List reads the objects that the request's endpoint describes.
func (s *source) List(ctx context.Context, request discover.Request) ([]*discover.Object, error) {
	endpoint := request.Kind.Endpoint
	in := discover.Object{Type: request.Kind.Type, Root: request.Root, Parent: request.Parent, Body: "{}"}
	if err := s.checkSwitch(ctx, endpoint.Switch, in); err != nil {
		return nil, err
	}
	if endpoint.Variants.Field != "" {
		return s.listVariants(ctx, endpoint, in)
	}
	objects, err := s.list(ctx, endpoint, in)
	if request.Parent != nil && is(err, failure) {
		// The children of other parents are still read.
		return []*discover.Object{markUnread(&discover.Object{ID: request.Parent.ID}, err)}, nil
	}
	return objects, err
}

// listVariants lists each variant. Most accounts are refused all but the first, which
// means that they have nothing there, unless it is a permission that is missing. A
// refusal of the first is that of the type, unless another variant has objects.
func (s *source) listVariants(
	ctx context.Context, endpoint *discover.Endpoint, in discover.Object,
) ([]*discover.Object, error) {
	var found, unread []*discover.Object
	var firstRefusal error
	field := endpoint.Variants.Field
	for i, value := range endpoint.Variants.Values {
		body, err := sjson.Set("{}", field, value)
		if err != nil {
			return nil, err
		}
		in.Body = body
		objects, err := s.list(ctx, endpoint, in)
		variant := &discover.Object{ID: field + " " + value, Guessed: i > 0}
		switch {
		case err == nil:
			found = append(found, objects...)
		case i == 0 && discover.IsRefusal(err):
			firstRefusal = err
			unread = append(unread, markUnread(variant, err))
		case is(err, missingPermission):
			unread = append(unread, markUnread(variant, err))
		case i == 0, !discover.IsRefusal(err) && !rejectsField(err, field):
			return nil, err
		}
	}
	if firstRefusal != nil && len(found) == 0 {
		return nil, firstRefusal
	}
	return append(found, unread...), nil
}

// rejectsField reports whether err is a bad request that blames a field.
func rejectsField(err error, field string) bool {
	return hasStatus(err, http.StatusBadRequest) && strings.Contains(strings.ToLower(err.Error()), field)
}

// list reads one listing. in holds the type, the root, the parent and the variant.
func (s *source) list(
	ctx context.Context, endpoint *discover.Endpoint, in discover.Object,
) ([]*discover.Object, error) {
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

// listed returns the entries of a listing as objects, without their details.
func (s *source) listed(
	ctx context.Context, endpoint *discover.Endpoint, in discover.Object,
) ([]*discover.Object, error) {
	entries, err := s.entries(ctx, endpoint, &in)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(entry gjson.Result) bool { return endpoint.Except.Holds(entry.Raw) })
	objects := make([]*discover.Object, len(entries))
	for i, entry := range entries {
		object := in
		object.ID = idOf(entry, endpoint)
		if object.ID == "" {
			return nil, fmt.Errorf("an entry of the listing has no %q", cmp.Or(endpoint.ID, "id"))
		}
		body := "{}"
		if entry.IsObject() {
			body = entry.Raw
		}
		object.Body, err = withVariant(body, endpoint, &in)
		if err != nil {
			return nil, err
		}
		objects[i] = &object
	}
	return objects, nil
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
func (s *source) singleton(
	ctx context.Context, endpoint *discover.Endpoint, in discover.Object,
) ([]*discover.Object, error) {
	in.ID = in.Root.ID
	if in.Parent != nil {
		in.ID = in.Parent.ID
	}
	read := s.readOne
	if s.switches.includes(endpoint.Get) {
		read = s.readSwitch
	}
	found, err := read(ctx, endpoint, &in)
	if !found || err != nil {
		return nil, err
	}
	return []*discover.Object{&in}, s.addParts(ctx, endpoint, &in)
}
