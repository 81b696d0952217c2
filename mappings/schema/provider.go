package schema

import (
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// Identity describes the attributes by which an import block may name an object in place of an id.
type Identity struct {
	Version uint64 `json:"version,omitempty"`
	// Attributes are Required or Optional as an import needs them.
	Attributes map[string]*Attribute `json:"attributes"`
}

// FromProvider describes a type as a provider does. identity may be nil. Only the
// prose is lost, and the element types of a tuple, which becomes Dynamic.
func FromProvider(described *tfjson.Schema, identity *tfjson.IdentitySchema) *Resource {
	all := attributes{}
	all.addBlock("", described.Block)
	resource := &Resource{Version: described.Version, Deprecated: described.Block.Deprecated, Attributes: all}
	if identity != nil {
		parts := attributes{}
		for name, part := range identity.Attributes {
			flags := Attribute{Required: part.RequiredForImport, Optional: part.OptionalForImport}
			parts.add(name, part.IdentityType, flags)
		}
		resource.Identity = &Identity{Version: identity.Version, Attributes: parts}
	}
	return resource
}

// attributes collects a type's attributes by dotted path.
type attributes map[string]*Attribute

func (all attributes) addBlock(prefix string, block *tfjson.SchemaBlock) {
	all.addAttributes(prefix, block.Attributes)
	for name, nested := range block.NestedBlocks {
		attribute := &Attribute{
			Type: objectsIn(nested.NestingMode), Deprecated: nested.Block.Deprecated,
			Required: nested.MinItems > 0, Optional: nested.MinItems == 0,
			Nesting: nested.NestingMode, MinItems: nested.MinItems, MaxItems: nested.MaxItems,
		}
		switch nested.NestingMode {
		case tfjson.SchemaNestingModeList:
			attribute.Type = Blocks.of(Type(Object))
		case tfjson.SchemaNestingModeSet:
			attribute.Type = BlockSet.of(Type(Object))
		}
		all[prefix+name] = attribute
		all.addBlock(prefix+name+".", nested.Block)
	}
}

func (all attributes) addAttributes(prefix string, described map[string]*tfjson.SchemaAttribute) {
	for name, a := range described {
		attribute := Attribute{
			Required: a.Required, Optional: a.Optional, Computed: a.Computed, Sensitive: a.Sensitive,
			Deprecated: a.Deprecated, WriteOnly: a.WriteOnly, NotReadBack: a.WriteOnly,
		}
		nested := a.AttributeNestedType
		if nested == nil {
			all.add(prefix+name, a.AttributeType, attribute)
			continue
		}
		attribute.Type = objectsIn(nested.NestingMode)
		attribute.NestedType = true
		attribute.MinItems, attribute.MaxItems = nested.MinItems, nested.MaxItems
		all[prefix+name] = &attribute
		all.addAttributes(prefix+name+".", nested.Attributes)
	}
}

// add adds an attribute of a plain type.
func (all attributes) add(path string, t cty.Type, attribute Attribute) {
	attribute.Type = all.spell(path, t, attribute)
	all[path] = &attribute
}

// spell returns a plain type's kinds, and adds the fields of an object type. Those
// have no flags of their own, so they are as configurable as their owner.
func (all attributes) spell(path string, t cty.Type, owner Attribute) Type {
	switch {
	case t.IsListType():
		return List.of(all.spell(path, t.ElementType(), owner))
	case t.IsSetType():
		return Set.of(all.spell(path, t.ElementType(), owner))
	case t.IsMapType():
		return Map.of(all.spell(path, t.ElementType(), owner))
	case t.IsObjectType():
		field := Attribute{Optional: owner.Optional || owner.Required, Computed: owner.Computed}
		for name, fieldType := range t.AttributeTypes() {
			all.add(path+"."+name, fieldType, field)
		}
		return Type(Object)
	case t.IsPrimitiveType():
		return Type(t.FriendlyName())
	}
	return Type(Dynamic)
}

func objectsIn(mode tfjson.SchemaNestingMode) Type {
	if mode == tfjson.SchemaNestingModeSingle || mode == tfjson.SchemaNestingModeGroup {
		return Type(Object)
	}
	return Kind(mode).of(Type(Object))
}

func (k Kind) of(element Type) Type { return Type(k) + " " + element }

// ImpliedType returns the type of the resource's state and configuration.
func (r *Resource) ImpliedType() cty.Type { return attributes(r.Attributes).implied("", Type(Object)) }

// implied returns a type whose objects have the attributes under a prefix.
func (all attributes) implied(prefix string, t Type) cty.Type {
	switch t.Kind() {
	case String:
		return cty.String
	case Number:
		return cty.Number
	case Bool:
		return cty.Bool
	case List, Blocks:
		return cty.List(all.implied(prefix, t.Element()))
	case Set, BlockSet:
		return cty.Set(all.implied(prefix, t.Element()))
	case Map:
		return cty.Map(all.implied(prefix, t.Element()))
	case Object:
		members := map[string]cty.Type{}
		for path, attribute := range all {
			name, inside := strings.CutPrefix(path, prefix)
			if inside && !strings.Contains(name, ".") {
				members[name] = all.implied(path+".", attribute.Type)
			}
		}
		return cty.Object(members)
	}
	return cty.DynamicPseudoType
}
