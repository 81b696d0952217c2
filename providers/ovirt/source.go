// Package ovirt lists objects from the REST API of an oVirt or zVirt engine.
package ovirt

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/discover/rest"
)

// The flags that qualify a scope.
const (
	ClusterFlag  = "cluster"
	InsecureFlag = "insecure"
)

type source struct {
	connection
	session *session
	client  *rest.Client
	// narrowed says that --cluster was given.
	narrowed bool
	// names gives the name of each cluster, storage domain and vNIC profile by id.
	names map[string]string

	vms       memo[[]virtualMachine]
	templates memo[[]template]
	disks     memo[[]disk]
	// attachments holds a *memo[[]attachment] for each path of a VM or a template.
	attachments sync.Map
}

// Open logs in to the engine that OVIRT_URL names.
func Open(ctx context.Context, access discover.Access) (discover.Source, error) {
	c, err := connectionFrom(access)
	if err != nil {
		return nil, err
	}
	s := &source{connection: c, session: newSession(c), names: map[string]string{}}
	s.narrowed = len(access.Scope[ClusterFlag]) > 0
	header := http.Header{"Accept": {"application/xml"}, "Version": {"4"}, "User-Agent": {"import-infra"}}
	s.client, err = rest.New(rest.Options{BaseURL: c.engine + "/api", Header: header, TLS: c.tls, Trace: access.Trace})
	if err != nil {
		return nil, err
	}
	if err := s.readNames(ctx, access.Scope[ClusterFlag]); err != nil {
		_ = s.Close() // the first error is the one to report
		return nil, err
	}
	return s, nil
}

// readNames also proves the connection, and checks the clusters asked for. A name
// that may not be read only makes a local value's name less telling.
func (s *source) readNames(ctx context.Context, wantedClusters []string) error {
	for _, named := range []struct{ path, element string }{
		{"/clusters", "clusters"}, {"/storagedomains", "storage_domains"}, {"/vnicprofiles", "vnic_profiles"},
	} {
		links, err := readList[link](ctx, s, named.path, named.element)
		if err != nil && !discover.IsRefusal(err) {
			return err
		}
		for _, l := range links {
			s.names[l.ID] = l.Name
		}
		if named.element == "clusters" {
			if err := checkClusters(wantedClusters, links); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkClusters(wanted []string, clusters []link) error {
	var names []string
	for _, cluster := range clusters {
		names = append(names, cluster.Name)
	}
	for _, typed := range wanted {
		if !slices.ContainsFunc(clusters,
			func(l link) bool { return l.ID == typed || strings.EqualFold(l.Name, typed) }) {
			return fmt.Errorf("cluster %q was not found; give --cluster one that the user may see: %s", typed,
				strings.Join(names, ", "))
		}
	}
	return nil
}

// Roots is the one engine.
func (s *source) Roots() []discover.Root {
	return []discover.Root{{Kind: "engine", ID: s.host, Name: s.host}}
}

// Confirm has nothing to ask: a lapsed login is a failure at once, never a refusal.
func (s *source) Confirm(context.Context) error { return nil }

// Close revokes the token.
func (s *source) Close() error {
	s.client.Close()
	return s.session.revoke()
}

// List reads one type.
func (s *source) List(ctx context.Context, request discover.Request) ([]*discover.Object, error) {
	switch request.Kind.Type {
	case "ovirt_vm":
		return objectsOf(s.listVMs(ctx))
	case "ovirt_template":
		return objectsOf(s.listTemplates(ctx))
	case "ovirt_disk":
		return objectsOf(s.listDisks(ctx))
	case "ovirt_disk_attachment":
		return objectsOf(s.listAttachments(ctx, request.Parent.ID))
	case "ovirt_nic":
		return objectsOf(s.listNICs(ctx, request.Parent.ID))
	case "ovirt_vm_start":
		return []*discover.Object{{ID: request.Parent.ID, Body: "{}"}}, nil // all there is to know is in the VM
	}
	return nil, errors.New("there is no listing for this type")
}

func objectsOf[T entity](entities []T, err error) ([]*discover.Object, error) {
	if err != nil {
		return nil, err
	}
	objects := make([]*discover.Object, len(entities))
	for i, e := range entities {
		body, err := json.Marshal(e)
		if err != nil {
			return nil, err
		}
		objects[i] = &discover.Object{ID: e.identifier(), Body: string(body)}
	}
	return objects, nil
}
