package config

import (
	"iter"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
)

// Instance is one instance of a resource or a data source.
type Instance struct {
	Address  addrs.Address
	Resource *Resource
	Module   *ModuleInstance
	// Each is each.value, or null.
	Each cty.Value

	keyValue cty.Value
	// attributes holds what references to the instance have asked for.
	attributes memo[string]
}

// Body is an evaluated block.
type Body struct {
	// Block is its syntax. For a block that a dynamic block makes, that is the content block.
	Block *Block
	// Type is the block's type, or the label of the dynamic block that makes it.
	Type string
	// Values holds the arguments that are set, other than meta-arguments. One that is in error is unknown.
	Values map[string]cty.Value
	// Blocks holds the nested blocks in order, with dynamic blocks expanded.
	Blocks []*Body
	// Dynamic is the dynamic block that makes this one, or nil. Each is then its iterator's value.
	Dynamic *Block
	Each    cty.Value
	// Unknown says that Dynamic's for_each is unknown: this body stands for any number of blocks.
	Unknown bool
}

var (
	resourceMetaArguments = []string{
		"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection",
	}
	providerMetaArguments = []string{"alias", "version", "for_each"}
)

func (i *Instance) scope() scope {
	return i.Module.scope().repeated(repetition{key: i.Address.Key, keyValue: i.keyValue, value: i.Each})
}

// Value evaluates an expression as if it stood in the instance's block.
func (i *Instance) Value(expr hcl.Expression) cty.Value { return i.scope().value(expr) }

// Body evaluates the instance's block. The result is not kept, so that many instances stay small.
func (i *Instance) Body() *Body { return i.scope().body(i.Resource.Block, nil, resourceMetaArguments) }

// Members gives those of Body().Value(), in no order. It is for going through many instances: it builds no
// object where it need not, and its values may lack their Missing clues.
func (i *Instance) Members() iter.Seq2[string, cty.Value] {
	isOwn := func(nested *Block) bool { return !slices.Contains(resourceMetaArguments, nested.Type) }
	if slices.ContainsFunc(i.Resource.Blocks, isOwn) {
		return maps.All(i.Body().Value().AsValueMap())
	}
	s := i.scope()
	s.sparesClues = true
	return s.arguments(i.Resource.Block, resourceMetaArguments)
}

// Provider returns the configuration of the instance's provider.
func (i *Instance) Provider() *Provider { return i.Module.Provider(i.Resource.Provider) }

func (s scope) body(block, dynamic *Block, metaArguments []string) *Body {
	body := &Body{Block: block, Type: block.Type, Dynamic: dynamic}
	body.Values = make(map[string]cty.Value, len(block.Attributes))
	maps.Insert(body.Values, s.arguments(block, metaArguments))
	for _, nested := range block.Blocks {
		switch {
		case slices.Contains(metaArguments, nested.Type):
		case nested.generates() != nested.Type:
			body.Blocks = append(body.Blocks, s.expandDynamic(nested)...)
		default:
			body.Blocks = append(body.Blocks, s.body(nested, nil, nil))
		}
	}
	return body
}

func (s scope) arguments(block *Block, metaArguments []string) iter.Seq2[string, cty.Value] {
	return func(yield func(string, cty.Value) bool) {
		for name, attribute := range block.Attributes {
			if !slices.Contains(metaArguments, name) && !yield(name, s.value(attribute.Expr)) {
				return
			}
		}
	}
}

func (s scope) expandDynamic(dynamic *Block) []*Body {
	content := dynamic.Nested("content")
	if content == nil {
		return nil
	}
	iterator := dynamic.generates()
	if named := traversalOf(dynamic.Expr("iterator")); len(named) > 0 {
		iterator = named.RootName()
	}
	elements, known := elementsOf(s.value(dynamic.Expr("for_each")))
	if !known {
		elements = []repetition{{keyValue: cty.DynamicVal, value: cty.DynamicVal}}
	}
	bodies := make([]*Body, len(elements))
	for i, element := range elements {
		bodies[i] = s.with(iterator, element.object()).body(content, dynamic, nil)
		bodies[i].Type = dynamic.generates()
		bodies[i].Each = element.value
		bodies[i].Unknown = !known
	}
	return bodies
}

// Value returns the body as an object, in which the nested blocks of each type are a tuple of objects.
func (b *Body) Value() cty.Value {
	values := make(map[string]cty.Value, len(b.Values))
	blocks := map[string][]cty.Value{}
	for _, nested := range b.Blocks {
		blocks[nested.Type] = append(blocks[nested.Type], nested.Value())
	}
	for blockType, objects := range blocks {
		values[blockType] = cty.TupleVal(objects)
	}
	for _, nested := range b.Blocks {
		if nested.Unknown {
			values[nested.Type] = cty.DynamicVal.WithMarks(leafMarks(blocks[nested.Type]...))
		}
	}
	for name, value := range b.Values {
		values[name] = value
	}
	return cty.ObjectVal(values)
}
