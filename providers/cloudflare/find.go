package cloudflare

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/import-infra/import-infra/discover"
)

// Find reads one object at its own path. Only an error that means "there is none"
// proves it absent. A success without a result does not: the provider would keep
// such an object in its state, and plan to destroy it.
func (s *source) Find(ctx context.Context, lookup discover.Lookup) (*discover.Object, error) {
	endpoint := lookup.Kind.Endpoint
	if endpoint.Get == "" && len(endpoint.Parts) == 0 {
		return nil, errors.ErrUnsupported
	}
	object, err := locate(lookup)
	if err != nil {
		return nil, err
	}
	if endpoint.Get == "" {
		return s.findByPart(ctx, &endpoint.Parts[0].From, object)
	}
	result, found, err := s.lookUp(ctx, endpoint, object)
	if !found || err != nil {
		return nil, err
	}
	if inner := result.Get(endpoint.Single); endpoint.Single != "" && inner.Exists() {
		result = inner
	}
	switch {
	case endpoint.Except.Holds(result.Raw): // it has become an object of another type
		return nil, nil
	case !result.IsObject():
		object.Body = ""
		return object, nil
	}
	object.Body, err = withVariant(result.Raw, endpoint, object)
	return object, err
}

// findByPart is for a type without a path of its own, such as a Worker. The object comes without a body.
func (s *source) findByPart(
	ctx context.Context, part *discover.Endpoint, object *discover.Object,
) (*discover.Object, error) {
	_, found, err := s.lookUp(ctx, part, &discover.Object{Root: object.Root, Parent: object})
	if !found || err != nil {
		return nil, err
	}
	return &discover.Object{ID: object.ID}, nil
}

// lookUp returns the result at an endpoint's Get. That of a Raw endpoint is not kept.
func (s *source) lookUp(
	ctx context.Context, endpoint *discover.Endpoint, in *discover.Object,
) (result gjson.Result, found bool, err error) {
	path := in.Expand(endpoint.Get, escape)
	if strings.Contains(path+"/", "//") { // the path needs a field that only the listing gives
		return result, false, errors.ErrUnsupported
	}
	if endpoint.Raw {
		_, err = s.fetch(ctx, path, headers(endpoint, in))
	} else {
		result, err = s.get(ctx, path, headers(endpoint, in))
		result = resultOf(result)
	}
	switch {
	case isAbsent(err, endpoint):
		return result, false, nil
	case err == nil && !endpoint.Raw && result.Type == gjson.Null:
		return result, false, errors.New("the answer is a success without a result")
	}
	return result, err == nil, err
}

// locate takes a reference apart. After the root it names the parent, the object and
// the variant, each only if the type has one.
func locate(lookup discover.Lookup) (*discover.Object, error) {
	endpoint := lookup.Kind.Endpoint
	object := &discover.Object{Root: lookup.Root, ID: lookup.Root.ID, Body: "{}"}
	var fields []*string
	if lookup.Kind.Parent != "" {
		object.Parent = &discover.Object{Root: lookup.Root, Body: "{}"}
		fields = append(fields, &object.Parent.ID)
	}
	isCollection := endpoint.List != "" || len(endpoint.Known) > 0
	if isCollection {
		fields = append(fields, &object.ID)
	}
	var variant string
	if endpoint.Variants.Field != "" {
		fields = append(fields, &variant)
	}
	parts := strings.Split(lookup.Reference, "/")
	if len(parts) < len(fields) || slices.Contains(parts[len(parts)-len(fields):], "") {
		return nil, fmt.Errorf("%q does not name one object", lookup.Reference)
	}
	for i, part := range parts[len(parts)-len(fields):] {
		value, err := url.PathUnescape(part)
		if err != nil {
			return nil, err
		}
		*fields[i] = value
	}
	if !isCollection && object.Parent != nil {
		object.ID = object.Parent.ID
	}
	var err error
	if variant != "" {
		object.Body, err = sjson.Set(object.Body, endpoint.Variants.Field, variant)
	}
	return object, err
}
