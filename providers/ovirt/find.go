package ovirt

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/import-infra/import-infra/discover"
)

// collections are the names in an object's path, each followed by one part of its reference.
var collections = map[string][]string{
	"ovirt_vm":              {"vms"},
	"ovirt_vm_start":        {"vms"},
	"ovirt_template":        {"templates"},
	"ovirt_disk":            {"disks"},
	"ovirt_disk_attachment": {"vms", "diskattachments"},
	"ovirt_nic":             {"vms", "nics"},
}

// Find reads one object at its own path. The object comes without a body.
func (s *source) Find(ctx context.Context, lookup discover.Lookup) (*discover.Object, error) {
	names := collections[lookup.Kind.Type]
	if names == nil {
		return nil, errors.ErrUnsupported
	}
	ids := strings.Split(lookup.Reference, "/")
	var path string
	for i, name := range names {
		if len(ids) != len(names) || ids[i] == "" {
			return nil, fmt.Errorf("%q does not name one object", lookup.Reference)
		}
		path += "/" + name + "/" + url.PathEscape(ids[i])
	}
	exists, err := s.exists(ctx, path)
	if !exists || err != nil {
		return nil, err
	}
	return &discover.Object{ID: ids[len(ids)-1]}, nil
}

// exists takes a 404 for absence, unless it is the HTML page of a proxy or of an engine that is still starting.
func (s *source) exists(ctx context.Context, path string) (bool, error) {
	response, err := s.fetch(ctx, path)
	if err != nil {
		return false, err
	}
	if response.Status == http.StatusNotFound && !isHTML(response.Body) {
		return false, nil
	}
	_, err = bodyOf(response)
	return err == nil, err
}
