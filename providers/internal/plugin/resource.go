package plugin

import (
	"context"
	"errors"
	"fmt"
	"math"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/import-infra/import-infra/mappings/model"
)

// Resource is one of a provider's resource types.
type Resource struct {
	Name   string
	Schema *tfjson.Schema
	// Identity is nil for a type that is imported by id alone.
	Identity *tfjson.IdentitySchema

	provider *Provider
	ty       cty.Type
}

// Resource returns a type, the same each time. It is nil if the provider has no such type.
func (p *Provider) Resource(name string) (*Resource, error) {
	if !p.resources.has(name) {
		return nil, nil
	}
	p.decoding.Lock()
	defer p.decoding.Unlock()
	if p.decoded[name] == nil {
		r, err := p.decodeResource(name)
		if err != nil {
			return nil, fmt.Errorf("the schema of %s: %w", name, err)
		}
		p.decoded[name] = r
	}
	return p.decoded[name], nil
}

func (p *Provider) decodeResource(name string) (*Resource, error) {
	m, err := p.resources.decode(name)
	if err != nil {
		return nil, err
	}
	block, err := decodeBlock(m.inner("block"))
	if err != nil {
		return nil, err
	}
	r := &Resource{Name: name, provider: p, ty: impliedType(block)}
	r.Schema = &tfjson.Schema{Version: uint64(m.number("version")), Block: block}
	if identity, ok := p.identities[name]; ok {
		r.Identity, err = decodeIdentity(identity)
	}
	return r, err
}

// Import imports the object with an id, and reads it. The result is nil if there is no such object.
func (r *Resource) Import(ctx context.Context, id string) (*Object, error) {
	return r.importAndRead(ctx, func(request message) { request.setText("id", id) })
}

// ImportByIdentity is Import for the identity that an import block or List gives.
func (r *Resource) ImportByIdentity(ctx context.Context, identity cty.Value) (*Object, error) {
	if r.Identity == nil {
		return nil, fmt.Errorf("%s has no identity in this version of the provider, and is imported by id", r.Name)
	}
	block := identityBlock(r.Identity)
	conformed, err := conform(identity, block, model.PathTo("identity"))
	if err != nil {
		return nil, asError(argumentErrors(err))
	}
	encoded, err := msgpack.Marshal(conformed, impliedType(block))
	if err != nil {
		return nil, err
	}
	return r.importAndRead(ctx, func(request message) { request.setIdentity("identity", encoded) })
}

func (r *Resource) importAndRead(ctx context.Context, name func(request message)) (*Object, error) {
	response, err := succeeded(r.provider.exchange(ctx, importResource, func(request message) {
		request.setText("type_name", r.Name)
		request.setCapabilities()
		name(request)
	}))
	if err != nil {
		return nil, err
	}
	var found []message
	for imported := range response.each("imported_resources") {
		found = append(found, imported)
	}
	if len(found) > 1 {
		return nil, errors.New("the provider imports several resources for this id, which an import block cannot take")
	}
	if len(found) == 0 {
		return nil, nil
	}
	state, err := found[0].value("state", r.ty)
	if err != nil || state.IsNull() {
		return nil, err
	}
	imported := &Object{resource: r, state: state, private: found[0].bytes("private")}
	imported.identity = found[0].identity("identity")
	return imported.Read(ctx)
}

// Upgrade returns the object that a state file holds, as JSON of some version of the schema, in
// the provider's own version. It makes no request of the platform.
func (r *Resource) Upgrade(ctx context.Context, version uint64, attributes, private []byte) (*Object, error) {
	if version > r.Schema.Version {
		return nil, errors.New("a newer version of the provider wrote its state")
	}
	response, err := succeeded(r.provider.exchange(ctx, upgradeResource, func(request message) {
		request.setText("type_name", r.Name)
		request.setNumber("version", int64(version))
		request.open("raw_state").setBytes("json", attributes)
	}))
	if err != nil {
		return nil, err
	}
	state, err := response.value("upgraded_state", r.ty)
	if err != nil {
		return nil, err
	}
	if state.IsNull() {
		return nil, errors.New("the provider made nothing of its state")
	}
	return &Object{resource: r, state: withEmptyBlocks(state, r.Schema.Block), private: private}, nil
}

// Listed is one object of a list.
type Listed struct {
	Identity cty.Value
	// Name is for display only.
	Name string
}

// Listable reports whether the provider has a list resource for the type.
func (r *Resource) Listable() bool { return r.provider.lists.has(r.Name) && r.Identity != nil }

// List lists the type's objects, with the arguments of a list block's config. An error anywhere
// in the stream fails it. A list may be partial all the same: absence from it proves nothing.
func (r *Resource) List(ctx context.Context, arguments cty.Value) ([]Listed, error) {
	if !r.Listable() {
		return nil, fmt.Errorf("the provider cannot list %s", r.Name)
	}
	described, err := r.provider.lists.decode(r.Name)
	if err != nil {
		return nil, err
	}
	block, err := decodeBlock(described.inner("block"))
	if err != nil {
		return nil, err
	}
	config, err := conform(arguments, block, nil)
	if err != nil {
		return nil, asError(argumentErrors(err))
	}
	encoded, err := msgpack.Marshal(config, impliedType(block))
	if err != nil {
		return nil, err
	}
	events, err := r.provider.exchange(ctx, listResource, func(request message) {
		request.setText("type_name", r.Name)
		request.setValue("config", encoded)
		request.setNumber("limit", math.MaxInt32)
	})
	if err != nil {
		return nil, err
	}
	return r.listed(events)
}

func (r *Resource) listed(events []message) ([]Listed, error) {
	var all []Listed
	ty := impliedType(identityBlock(r.Identity))
	for _, event := range events {
		if err := asError(event.diagnostics("diagnostic")); err != nil {
			return nil, err
		}
		identity, err := event.inner("identity").value("identity_data", ty)
		if err != nil {
			return nil, err
		}
		if !identity.IsNull() { // an event may carry only a warning
			all = append(all, Listed{Identity: identity, Name: event.text("display_name")})
		}
	}
	return all, nil
}
