package survey

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/import-infra/import-infra/cmd/internal/ask"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/providers"
)

// mostTimeouts is how many objects of a listing may pass their deadline before the rest are given up.
const mostTimeouts = 3

// reader is the platform's provider, running, which reads the objects of the solved types.
type reader struct {
	catalog *mappings.Catalog
	source  discover.Delegator
	plugin  *providers.Plugin

	mu       sync.Mutex
	kinds    map[string]*providers.PluginResource
	timeouts map[discover.Listing]int
}

// startReader gets the provider, and gives it the source's settings.
func (s *Survey) startReader(ctx context.Context, user *console.Console) (*reader, error) {
	source, delegates := s.source.(discover.Delegator)
	if !delegates {
		return nil, errors.New("the platform cannot say how to run it")
	}
	provider := s.Catalog.Provider(s.Inventory)
	path, err := ask.Pinned(ctx, user, s.Terraform, provider)
	if err != nil {
		return nil, err
	}
	settings, err := source.ProviderSettings(ctx)
	if err != nil {
		return nil, err
	}
	arguments := model.Object{}
	for name, value := range settings {
		arguments[name] = model.String(value)
	}
	user.Trace("Starting " + path)
	s.plugin, err = providers.StartPlugin(ctx, providers.PluginOptions{Path: path, Env: s.Env})
	if err == nil {
		err = s.plugin.Configure(ctx, model.ToCty(arguments))
	}
	if err != nil {
		return nil, fmt.Errorf("it did not start: %w", err)
	}
	return &reader{
		catalog: s.Catalog, source: source, plugin: s.plugin,
		kinds: map[string]*providers.PluginResource{}, timeouts: map[discover.Listing]int{},
	}, nil
}

// imported is what came of reading one listed object.
type imported struct {
	object *providers.PluginObject
	err    error
}

func (r *reader) readAll(ctx context.Context, objects []*discover.Object) []imported {
	all := make([]imported, len(objects))
	var group errgroup.Group
	group.SetLimit(ask.Parallelism)
	for i, object := range objects {
		group.Go(func() error {
			all[i].object, all[i].err = r.read(ctx, object)
			return nil
		})
	}
	_ = group.Wait() // each error is its object's
	return all
}

func (r *reader) read(ctx context.Context, listed *discover.Object) (*providers.PluginObject, error) {
	if r.countTimeouts(listingOf(listed), 0) >= mostTimeouts {
		return nil, errors.New("it was not asked, having given no answer for others of the type")
	}
	object, err := r.importByID(ctx, listed.Type, r.catalog.Type(listed.Type).Solved.ImportID(listed))
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		r.countTimeouts(listingOf(listed), 1)
		return nil, err
	case err != nil:
		return nil, err
	case object == nil:
		return nil, errors.New("it is listed, and the provider does not find it")
	}
	return object, r.source.Supplement(ctx, listed)
}

// countTimeouts adds to a listing's count, and returns it.
func (r *reader) countTimeouts(listing discover.Listing, more int) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.timeouts[listing] += more
	return r.timeouts[listing]
}

func (r *reader) importByID(ctx context.Context, typeName, id string) (*providers.PluginObject, error) {
	kind, err := r.kind(typeName)
	if err != nil {
		return nil, err
	}
	return kind.Import(ctx, id)
}

func (r *reader) kind(typeName string) (*providers.PluginResource, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if kind := r.kinds[typeName]; kind != nil {
		return kind, nil
	}
	kind, err := r.plugin.Resource(typeName)
	if err == nil && kind == nil {
		err = errors.New("it has no such type")
	}
	r.kinds[typeName] = kind
	return kind, err
}

// notFound matches the errors of the importers that read their object, where a plain read would return nothing.
var notFound = regexp.MustCompile(`NotFound|NoSuchEntity|couldn't find resource|empty result`)

// findSolved is a Finder's Find for a solved type.
func (s *Survey) findSolved(ctx context.Context, lookup discover.Lookup) (*discover.Object, error) {
	if s.Catalog.Type(lookup.Kind.Type).Solved.ListOnly {
		return nil, errors.ErrUnsupported
	}
	reader, err := s.reader()
	if err != nil {
		return nil, err
	}
	object, err := reader.importByID(ctx, lookup.Kind.Type, lookup.Reference)
	switch {
	case err != nil && !notFound.MatchString(err.Error()):
		return nil, err
	case object == nil:
		return nil, nil
	}
	return &discover.Object{ID: lookup.Reference}, nil
}
