package solve

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/mappings/model"
)

// fakeType plans as SDKv2 does: a zero in the state is quiet when its attribute is absent, unless that has a default.
type fakeType struct {
	name string
	// attributes holds entries such as "size number optional computed". An entry "cache block" is a block of nothing.
	attributes []string
	defaults   string
	// refuse, if set, returns a message for arguments that are not valid.
	refuse func(arguments model.Object) string
	// normalise, if set, returns the value that the provider stores for one that is written.
	normalise func(name string, v model.Value) model.Value
	// createError, if set, ends each plan to create.
	createError error
	calls       atomic.Int64
}

type fakeObject struct {
	*fakeType
	state model.Object
}

func parse(text string) model.Object {
	v, _ := model.ParseJSON(text)
	object, _ := v.(model.Object)
	return object
}

func (t *fakeType) object(state string) fakeObject {
	values := parse(state)
	for name := range t.Schema().Block.Attributes {
		if _, given := values[name]; !given {
			values[name] = nil
		}
	}
	return fakeObject{t, values}
}

func (t *fakeType) Type() string { return t.name }

func (t *fakeType) Schema() *tfjson.Schema {
	types := map[string]cty.Type{"string": cty.String, "number": cty.Number, "bool": cty.Bool}
	block := &tfjson.SchemaBlock{
		Attributes:   map[string]*tfjson.SchemaAttribute{},
		NestedBlocks: map[string]*tfjson.SchemaBlockType{},
	}
	for _, entry := range t.attributes {
		words := strings.Fields(entry)
		has := func(flag string) bool { return slices.Contains(words[2:], flag) }
		if words[1] == "block" {
			nested := &tfjson.SchemaBlockType{NestingMode: tfjson.SchemaNestingModeList, Block: &tfjson.SchemaBlock{}}
			block.NestedBlocks[words[0]] = nested
			continue
		}
		block.Attributes[words[0]] = &tfjson.SchemaAttribute{
			AttributeType: types[words[1]], Required: has("required"), Optional: has("optional"),
			Computed: has("computed"), Sensitive: has("sensitive"), Deprecated: has("deprecated"),
		}
	}
	return &tfjson.Schema{Block: block}
}

func (o fakeObject) State() cty.Value { return model.ToCty(o.state) }

func (o fakeObject) Validate(_ context.Context, arguments cty.Value) ([]Diagnostic, error) {
	o.calls.Add(1)
	values, _ := model.FromCty(arguments).(model.Object)
	if o.refuse == nil || o.refuse(values) == "" {
		return nil, nil
	}
	return []Diagnostic{{Message: o.refuse(values)}}, nil
}

func (o fakeObject) Plan(_ context.Context, arguments cty.Value, ignored []model.Path) (Plan, error) {
	planned := o.plan(arguments, func(name string, computed bool) model.Value {
		isZero := model.Text(o.state[name]) != "" && model.IsZero(o.state[name])
		if computed || isZero || model.IsEmpty(o.state[name]) {
			return o.state[name]
		}
		return nil
	})
	for _, path := range ignored {
		planned[path[0].Name] = o.state[path[0].Name]
	}
	return Plan{State: model.ToCty(planned), Legacy: true}, nil
}

func (o fakeObject) PlanCreate(_ context.Context, arguments cty.Value) (Plan, error) {
	planned := o.plan(arguments, func(_ string, computed bool) model.Value {
		if computed {
			return model.Unknown
		}
		return nil
	})
	return Plan{State: model.ToCty(planned), Legacy: true}, o.createError
}

// plan takes each attribute from the arguments, or else from the defaults, or else from absent.
func (o fakeObject) plan(arguments cty.Value, absent func(name string, computed bool) model.Value) model.Object {
	o.calls.Add(1)
	written, _ := model.FromCty(arguments).(model.Object)
	defaults := parse(o.defaults)
	attributes := o.Schema().Block.Attributes
	planned := model.Object{}
	for name := range o.state {
		switch {
		case written[name] != nil && o.normalise != nil:
			planned[name] = o.normalise(name, written[name])
		case written[name] != nil:
			planned[name] = written[name]
		case defaults[name] != nil:
			planned[name] = defaults[name]
		default:
			planned[name] = absent(name, attributes[name] != nil && attributes[name].Computed)
		}
	}
	return planned
}
