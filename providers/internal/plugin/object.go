package plugin

import (
	"context"
	"errors"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Object is one object as its provider describes it. It does not change.
type Object struct {
	resource *Resource
	state    cty.Value
	// private and identity are the provider's own, and are passed on from call to call.
	private, identity []byte
}

// Type is the name of the object's resource type.
func (o *Object) Type() string { return o.resource.Name }

// Schema is the schema of the object's resource type.
func (o *Object) Schema() *tfjson.Schema { return o.resource.Schema }

// State holds every attribute, secrets too.
func (o *Object) State() cty.Value { return o.state }

// Read returns the object as it is now, or nil if the provider finds that it is gone.
func (o *Object) Read(ctx context.Context) (*Object, error) {
	r := o.resource
	encoded, err := msgpack.Marshal(o.state, r.ty)
	if err != nil {
		return nil, err
	}
	response, err := succeeded(r.provider.exchange(ctx, readResource, func(request message) {
		request.setText("type_name", r.Name)
		request.setValue("current_state", encoded)
		request.setBytes("private", o.private)
		request.setIdentity("current_identity", o.identity)
		request.setCapabilities()
	}))
	if err != nil {
		return nil, err
	}
	state, err := response.value("new_state", r.ty)
	if err != nil || state.IsNull() {
		return nil, err
	}
	if !state.IsWhollyKnown() {
		return nil, errors.New("the provider read a value that is unknown")
	}
	read := &Object{resource: r, state: withEmptyBlocks(state, r.Schema.Block), private: response.bytes("private")}
	read.identity = response.identity("new_identity")
	return read, nil
}

// Validate returns what Terraform or the provider has against the arguments of a resource
// block. They are given as Provider.Configure takes them. The error is for a call that failed.
func (o *Object) Validate(ctx context.Context, arguments cty.Value) ([]mappings.Diagnostic, error) {
	r := o.resource
	config, err := conform(arguments, r.Schema.Block, nil)
	if err != nil {
		return argumentErrors(err), nil
	}
	encoded, err := msgpack.Marshal(config, r.ty)
	if err != nil {
		return nil, err
	}
	response, err := only(r.provider.exchange(ctx, validateResource, func(request message) {
		request.setText("type_name", r.Name)
		request.setValue("config", encoded)
		request.setCapabilities()
	}))
	if err != nil {
		return nil, err
	}
	return response.diagnostics("diagnostics"), nil
}

// Plan plans valid arguments against the object, with the paths in ignore_changes.
func (o *Object) Plan(ctx context.Context, arguments cty.Value, ignored []model.Path) (mappings.Plan, error) {
	block := o.resource.Schema.Block
	config, err := conform(arguments, block, nil)
	if err != nil {
		return mappings.Plan{}, err
	}
	if len(ignored) > 0 {
		config = withoutComputed(ignoreChanges(config, o.state, ignored), block)
	}
	plan, err := o.plan(ctx, config)
	if err != nil || len(plan.Errors) > 0 {
		return plan, err
	}
	if plan.Legacy { // such a plan may hold a default in spite of ignore_changes
		plan.State = ignoreChanges(plan.State, o.state, ignored)
	}
	var replace []model.Path
	for _, path := range plan.Replace {
		if differsAt(path, o.state, plan.State) {
			replace = append(replace, path)
		}
	}
	plan.Replace = replace
	return plan, nil
}

func differsAt(path model.Path, prior, planned cty.Value) bool {
	before, _ := valueAt(prior, path)
	after, _ := valueAt(planned, path)
	return !before.RawEquals(after) && (!before.IsNull() || !after.IsNull())
}

// PlanCreate plans valid arguments as if the object did not exist.
func (o *Object) PlanCreate(ctx context.Context, arguments cty.Value) (mappings.Plan, error) {
	config, err := conform(arguments, o.resource.Schema.Block, nil)
	if err != nil {
		return mappings.Plan{}, err
	}
	absent := &Object{resource: o.resource, state: cty.NullVal(o.resource.ty)}
	return absent.plan(ctx, config)
}

func (o *Object) plan(ctx context.Context, config cty.Value) (mappings.Plan, error) {
	r := o.resource
	var encoded [3][]byte
	for i, v := range []cty.Value{o.state, propose(r.Schema.Block, o.state, config), config} {
		var err error
		encoded[i], err = msgpack.Marshal(v, r.ty)
		if err != nil {
			return mappings.Plan{}, err
		}
	}
	response, err := only(r.provider.exchange(ctx, planResource, func(request message) {
		request.setText("type_name", r.Name)
		request.setValue("prior_state", encoded[0])
		request.setValue("proposed_new_state", encoded[1])
		request.setValue("config", encoded[2])
		request.setBytes("prior_private", o.private)
		request.setIdentity("prior_identity", o.identity)
		request.setCapabilities()
	}))
	if err != nil {
		return mappings.Plan{}, err
	}
	plan := mappings.Plan{Errors: response.diagnostics("diagnostics"), Legacy: response.flag("legacy_type_system")}
	if len(plan.Errors) > 0 {
		return plan, nil
	}
	for path := range response.each("requires_replace") {
		plan.Replace = append(plan.Replace, path.path())
	}
	plan.State, err = response.value("planned_state", r.ty)
	if plan.Legacy && err == nil {
		plan.State = withEmptyBlocks(plan.State, r.Schema.Block)
	}
	return plan, err
}
