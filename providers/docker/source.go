// Package docker lists containers, networks and volumes from a Docker engine.
// A body is what the engine's inspection returns, less whatever changes by
// itself. A container's body also says what the image and the engine supplied.
//
// Listings are never filtered here: an object that a filter hid would look deleted.
package docker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/containerd/errdefs"
	"golang.org/x/sync/errgroup"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/model"
)

const (
	rootKind = "engine"
	// inspectors is how many objects of one type are inspected at a time.
	inspectors = 8
)

// collection says where the engine keeps the objects of one type.
type collection struct {
	// list is the path of the listing, and entries the field that holds it, if any does.
	list, entries string
	// inspect is the format of one object's path, and id the field that identifies it.
	inspect, id string
}

var (
	containers = collection{list: "/containers/json?all=1", inspect: "/containers/%s/json", id: "Id"}
	networks   = collection{list: "/networks", inspect: "/networks/%s", id: "Id"}
	volumes    = collection{list: "/volumes", entries: "Volumes", inspect: "/volumes/%s", id: "Name"}

	collections = map[string]collection{
		"docker_container": containers, "docker_network": networks, "docker_volume": volumes,
	}
)

type source struct {
	engine *engine
	root   discover.Root
	// defaults are what the engine gives a container that does not say otherwise.
	defaults model.Object
	images   memo
}

// Open connects to the engine that DOCKER_HOST names, or else to the local one.
func Open(ctx context.Context, access discover.Access) (discover.Source, error) {
	e, err := connect(ctx, access)
	if err != nil {
		return nil, err
	}
	info, err := e.object(ctx, "/info")
	if err != nil {
		e.http.CloseIdleConnections()
		return nil, fmt.Errorf("the Docker engine at %s does not describe itself; it must allow GET /info: %w",
			e.host, err)
	}
	cgroupNamespace := "host"
	if slices.Contains(info.List("SecurityOptions"), model.Value(model.String("name=cgroupns"))) {
		cgroupNamespace = "private"
	}
	return &source{
		engine: e,
		// The engine's own id, so that another engine's listing never shows this one's objects as deleted.
		root: discover.Root{
			Kind: rootKind, ID: cmp.Or(info.Text("ID"), rootKind), Name: cmp.Or(info.Text("Name"), rootKind),
		},
		defaults: model.Object{
			"APIVersion":   model.String(e.version),
			"Hostname":     model.String(info.Text("Name")),
			"CgroupnsMode": model.String(cgroupNamespace),
			"LogDriver":    model.String(info.Text("LoggingDriver")),
			"Runtime":      model.String(info.Text("DefaultRuntime")),
		},
	}, nil
}

// Roots is the one engine.
func (s *source) Roots() []discover.Root { return []discover.Root{s.root} }

// Confirm checks that the engine still answers.
func (s *source) Confirm(ctx context.Context) error {
	_, _, err := s.engine.fetch(ctx, "/_ping")
	return err
}

// Close drops idle connections.
func (s *source) Close() error {
	s.engine.http.CloseIdleConnections()
	return nil
}

// List returns every container, network or volume. One that cannot be inspected
// costs only itself, and one that has gone since the listing is left out.
func (s *source) List(ctx context.Context, request discover.Request) ([]*discover.Object, error) {
	c, known := collections[request.Kind.Type]
	if !known {
		return nil, fmt.Errorf("a Docker engine has no listing of %s", request.Kind.Type)
	}
	ids, err := s.ids(ctx, c)
	if isDenied(err) {
		return nil, &discover.Refusal{Reason: err.Error()}
	}
	if err != nil {
		return nil, err
	}
	objects := make([]*discover.Object, len(ids))
	var group errgroup.Group
	group.SetLimit(inspectors)
	for i, id := range ids {
		group.Go(func() error {
			objects[i] = s.read(ctx, c, id)
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(objects, func(object *discover.Object) bool { return object == nil }), nil
}

// Find inspects one object. It comes without a body.
func (s *source) Find(ctx context.Context, lookup discover.Lookup) (*discover.Object, error) {
	c, known := collections[lookup.Kind.Type]
	if !known {
		return nil, errors.ErrUnsupported
	}
	_, err := s.inspect(ctx, c, lookup.Reference)
	if errdefs.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &discover.Object{ID: lookup.Reference}, nil
}

// ids takes nothing but the ids from a listing.
func (s *source) ids(ctx context.Context, c collection) ([]string, error) {
	answer, err := s.engine.get(ctx, c.list)
	if err != nil {
		return nil, err
	}
	if warning := answer.Get("Warnings.0"); warning.Exists() { // a driver did not answer, so its volumes are missing
		return nil, fmt.Errorf("the engine could not list every volume: %s", warning.Str)
	}
	entries := answer.Get(cmp.Or(c.entries, "@this"))
	isEmptyField := c.entries != "" && entries.Raw == "null" // how some engines say that they have no volumes
	if !entries.IsArray() && !isEmptyField {
		return nil, errors.New("the engine's answer is not a list")
	}
	var ids []string
	for _, entry := range entries.Array() {
		ids = append(ids, entry.Get(c.id).Str)
	}
	if slices.Contains(ids, "") {
		return nil, errors.New("an entry of the listing has no id")
	}
	return ids, nil
}

// read returns nil for an object that is gone.
func (s *source) read(ctx context.Context, c collection, id string) *discover.Object {
	body, err := s.body(ctx, c, id)
	switch {
	case errdefs.IsNotFound(err):
		return nil
	case isDenied(err):
		return &discover.Object{ID: id, Refused: err.Error()}
	case err != nil:
		return &discover.Object{ID: id, Refused: err.Error(), Cause: discover.Unexplained}
	}
	return &discover.Object{ID: id, Body: model.JSON(body)}
}

func (s *source) body(ctx context.Context, c collection, id string) (model.Object, error) {
	if c == containers {
		return s.container(ctx, id)
	}
	body, err := s.inspect(ctx, c, id)
	for _, changing := range []string{"Created", "CreatedAt", "Containers", "Peers", "Services", "Status",
		"UsageData"} {
		delete(body, changing)
	}
	return body, err
}

// inspect is an object's primary read. A container that is being removed counts as not found.
func (s *source) inspect(ctx context.Context, c collection, id string) (model.Object, error) {
	body, err := s.engine.object(ctx, fmt.Sprintf(c.inspect, url.PathEscape(id)))
	switch {
	case err != nil:
		return nil, err
	case body.Text(c.id) == "":
		return nil, errors.New("the engine's answer lacks the object")
	case body.Text("State.Status") == "removing":
		return nil, errdefs.ErrNotFound
	}
	return body, nil
}
