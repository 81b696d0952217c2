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
	"slices"

	"github.com/containerd/errdefs"
	"github.com/moby/moby/client"
	"golang.org/x/sync/errgroup"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/model"
)

const (
	rootKind = "engine"
	// inspectors is how many objects of one type are inspected at a time.
	inspectors = 8
)

type source struct {
	api  *client.Client
	root discover.Root
	// defaults are what the engine gives a container that does not say otherwise.
	defaults model.Object
	images   memo
}

// Open connects to the engine that DOCKER_HOST names, or else to the local one.
func Open(ctx context.Context, access discover.Access) (discover.Source, error) {
	api, err := connect(ctx, access)
	if err != nil {
		return nil, err
	}
	answer, err := api.Info(ctx, client.InfoOptions{})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("the Docker engine at %s does not describe itself; it must allow GET /info: %w", api.DaemonHost(), err), api.Close())
	}
	info := answer.Info
	cgroupNamespace := "host"
	if slices.Contains(info.SecurityOptions, "name=cgroupns") {
		cgroupNamespace = "private"
	}
	return &source{
		api: api,
		// The engine's own id, so that another engine's listing never shows this one's objects as deleted.
		root: discover.Root{Kind: rootKind, ID: cmp.Or(info.ID, rootKind), Name: cmp.Or(info.Name, rootKind)},
		defaults: model.Object{
			"APIVersion": model.String(api.ClientVersion()), "Hostname": model.String(info.Name), "CgroupnsMode": model.String(cgroupNamespace),
			"LogDriver": model.String(info.LoggingDriver), "Runtime": model.String(info.DefaultRuntime),
		},
	}, nil
}

// Roots is the one engine.
func (s *source) Roots() []discover.Root { return []discover.Root{s.root} }

// Confirm checks that the engine still answers.
func (s *source) Confirm(ctx context.Context) error {
	_, err := s.api.Ping(ctx, client.PingOptions{})
	return err
}

// Close drops idle connections.
func (s *source) Close() error { return s.api.Close() }

// List returns every container, network or volume.
func (s *source) List(ctx context.Context, request discover.Request) (objects []*discover.Object, err error) {
	switch request.Kind.Type {
	case "docker_container":
		objects, err = inspectAll(ctx, s.containerIDs, s.container)
	case "docker_network":
		objects, err = inspectAll(ctx, s.networkIDs, s.network)
	case "docker_volume":
		objects, err = inspectAll(ctx, s.volumeNames, s.volume)
	default:
		err = fmt.Errorf("a Docker engine has no listing of %s", request.Kind.Type)
	}
	if isDenied(err) {
		return nil, &discover.Refusal{Reason: err.Error()}
	}
	return objects, err
}

func isDenied(err error) bool { return errdefs.IsPermissionDenied(err) || errdefs.IsUnauthorized(err) }

// inspectAll inspects what a listing names, and drops what has gone in between.
func inspectAll(ctx context.Context, list func(context.Context) ([]string, error), inspect func(context.Context, string) (model.Object, error)) ([]*discover.Object, error) {
	ids, err := list(ctx)
	if err != nil {
		return nil, err
	}
	objects := make([]*discover.Object, len(ids))
	var group errgroup.Group
	group.SetLimit(inspectors)
	for i, id := range ids {
		group.Go(func() error {
			body, err := inspect(ctx, id)
			if err == nil {
				objects[i] = &discover.Object{ID: id, Body: model.JSON(body)}
			} else if !errdefs.IsNotFound(err) {
				return fmt.Errorf("inspecting %s: %w", id, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(objects, func(object *discover.Object) bool { return object == nil }), nil
}

// parse takes the results of an inspection.
func parse(raw []byte, err error) (model.Object, error) {
	if err != nil {
		return nil, err
	}
	var body model.Object
	if err := body.UnmarshalJSON(raw); err != nil || body == nil {
		return nil, cmp.Or(err, errors.New("the engine's answer is empty"))
	}
	return body, nil
}

func without(body model.Object, names ...string) model.Object {
	for _, name := range names {
		delete(body, name)
	}
	return body
}

func (s *source) networkIDs(ctx context.Context) (ids []string, err error) {
	listed, err := s.api.NetworkList(ctx, client.NetworkListOptions{})
	for _, network := range listed.Items {
		ids = append(ids, network.ID)
	}
	return ids, err
}

func (s *source) network(ctx context.Context, id string) (model.Object, error) {
	answer, err := s.api.NetworkInspect(ctx, id, client.NetworkInspectOptions{})
	body, err := parse(answer.Raw, err)
	return without(body, "Created", "Containers", "Peers", "Services", "Status"), err
}

func (s *source) volumeNames(ctx context.Context) (names []string, err error) {
	listed, err := s.api.VolumeList(ctx, client.VolumeListOptions{})
	if len(listed.Warnings) > 0 { // a driver did not answer, so its volumes are missing
		return nil, fmt.Errorf("the engine could not list every volume: %s", listed.Warnings[0])
	}
	for _, volume := range listed.Items {
		names = append(names, volume.Name)
	}
	return names, err
}

func (s *source) volume(ctx context.Context, name string) (model.Object, error) {
	answer, err := s.api.VolumeInspect(ctx, name, client.VolumeInspectOptions{})
	body, err := parse(answer.Raw, err)
	return without(body, "CreatedAt", "Status", "UsageData"), err
}
