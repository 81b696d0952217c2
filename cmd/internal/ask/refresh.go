package ask

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/providers"
)

// ErrBuiltIn is the error for a resource such as terraform_data.
var ErrBuiltIn = errors.New("it is built into Terraform, and has no live object")

// Refreshed is a managed object, before and after its provider has read it.
type Refreshed struct {
	// Err says, on one line and without secrets, why it was not read.
	Err  error
	Type *mappings.ProviderType
	// Stored is its state, in the provider's own version of the schema. Live is nil if the object is gone.
	Stored, Live model.Object
}

// Refresh has the providers read objects of the session's root module, as a plan does first. It
// writes no state. The error is for a directory that cannot be used: the rest are in the results.
func (s *Session) Refresh(ctx context.Context, instances []run.Instance) ([]Refreshed, error) {
	var sources []string
	for _, instance := range instances {
		if source := s.providerOf(instance).Source; !isBuiltIn(source) {
			sources = append(sources, source)
		}
	}
	slices.Sort(sources)
	if err := s.Prepare(ctx, slices.Compact(sources)); err != nil {
		return nil, err
	}
	all := make([]Refreshed, len(instances))
	kinds := make([]*providers.PluginResource, len(instances))
	types := map[*providers.PluginResource]*mappings.ProviderType{}
	for i, instance := range instances {
		kinds[i], all[i].Err = s.kindOf(ctx, instance)
		if kind := kinds[i]; kind != nil && types[kind] == nil {
			types[kind] = mappings.NewProviderType(kind.Schema)
		}
		all[i].Type = types[kinds[i]]
	}

	step, done := s.user.Counter("Asked about", len(instances))
	defer done()
	var readers errgroup.Group
	readers.SetLimit(Parallelism)
	for i, instance := range instances {
		readers.Go(func() error {
			defer step()
			if all[i].Err == nil {
				all[i].Err = all[i].read(ctx, kinds[i], instance)
			}
			return nil
		})
	}
	_ = readers.Wait() // each error is its object's
	for i := range all {
		s.maskError(&all[i], instances[i])
	}
	return all, ctx.Err()
}

func isBuiltIn(source string) bool { return strings.HasPrefix(source, "terraform.io/builtin/") }

// providerOf returns the provider that a resource's block names. Without a block, it is the default one.
func (s *Session) providerOf(instance run.Instance) *config.Provider {
	address := s.Config.Moved(instance.Addr())
	name, _, _ := strings.Cut(instance.Type, "_")
	ref := config.ProviderRef{Name: name}
	if block := s.Config.Resource(address); block != nil {
		ref = block.Provider
	}
	if module := s.Root.ModuleAt(address.Module); module != nil {
		return module.Provider(ref)
	}
	return s.Root.Provider(config.ProviderRef{Name: name})
}

// kindOf returns a resource's type in its running provider.
func (s *Session) kindOf(ctx context.Context, instance run.Instance) (*providers.PluginResource, error) {
	provider := s.providerOf(instance)
	address := s.Config.Moved(instance.Addr())
	switch {
	case isBuiltIn(provider.Source):
		return nil, ErrBuiltIn
	case s.Config.Resource(address) == nil || s.Root.ModuleAt(address.Module) == nil:
		// The wrong region or account would say that the object is gone.
		return nil, errors.New("the code does not declare it, or not knowably, so its provider block is not known")
	}
	plugin, err := s.Plugin(ctx, provider)
	if err != nil {
		return nil, err
	}
	kind, err := plugin.Resource(instance.Type)
	if kind == nil && err == nil {
		err = fmt.Errorf("%s %s has no such type", provider.Source, s.Config.Locks[provider.Source].Version)
	}
	return kind, err
}

func (r *Refreshed) read(ctx context.Context, kind *providers.PluginResource, instance run.Instance) error {
	private, err := base64.StdEncoding.DecodeString(instance.Private)
	if err != nil {
		return fmt.Errorf("its private data in the state is damaged: %w", err)
	}
	stored, err := kind.Upgrade(ctx, instance.SchemaVersion, []byte(model.JSON(instance.Attributes)), private)
	if err != nil {
		return err
	}
	r.Stored, _ = model.FromCty(stored.State()).(model.Object)
	live, err := stored.Read(ctx)
	if live != nil {
		r.Live, _ = model.FromCty(live.State()).(model.Object)
	}
	return err
}

// maskError takes out of a provider's message the secrets that it was given.
func (s *Session) maskError(r *Refreshed, instance run.Instance) {
	if r.Err == nil || r.Type == nil {
		return
	}
	own := report.Secrets{}
	for _, secret := range r.Type.Secrets(instance.Attributes) {
		own.Add(secret)
	}
	for _, path := range instance.Sensitive {
		own.AddCty(model.ToCty(path.In(instance.Attributes)))
	}
	r.Err = errors.New(s.Secrets.Mask(own.Mask(r.Err.Error())))
}
