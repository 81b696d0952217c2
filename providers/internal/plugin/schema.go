package plugin

import (
	"fmt"
	"iter"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

func decodeBlock(m message) (*tfjson.SchemaBlock, error) {
	attributes, err := decodeAttributes(m)
	if err != nil {
		return nil, err
	}
	block := &tfjson.SchemaBlock{
		Attributes:   attributes,
		NestedBlocks: map[string]*tfjson.SchemaBlockType{},
		Deprecated:   m.flag("deprecated"),
	}
	for nested := range m.each("block_types") {
		inner, err := decodeBlock(nested.inner("block"))
		if err != nil {
			return nil, err
		}
		block.NestedBlocks[nested.text("type_name")] = &tfjson.SchemaBlockType{
			NestingMode: decodeNesting(nested),
			Block:       inner,
			MinItems:    uint64(nested.number("min_items")),
			MaxItems:    uint64(nested.number("max_items")),
		}
	}
	return block, nil
}

func decodeNesting(m message) tfjson.SchemaNestingMode {
	return tfjson.SchemaNestingMode(strings.ToLower(m.choice("nesting")))
}

func decodeAttributes(owner message) (map[string]*tfjson.SchemaAttribute, error) {
	attributes := map[string]*tfjson.SchemaAttribute{}
	for m := range owner.each("attributes") {
		attribute := &tfjson.SchemaAttribute{
			Required:   m.flag("required"),
			Optional:   m.flag("optional"),
			Computed:   m.flag("computed"),
			Sensitive:  m.flag("sensitive"),
			Deprecated: m.flag("deprecated"),
			WriteOnly:  m.flag("write_only"),
		}
		var err error
		if m.has("nested_type") {
			nested := m.inner("nested_type")
			attribute.AttributeNestedType = &tfjson.SchemaNestedAttributeType{NestingMode: decodeNesting(nested)}
			attribute.AttributeNestedType.Attributes, err = decodeAttributes(nested)
		} else {
			attribute.AttributeType, err = ctyjson.UnmarshalType(m.bytes("type"))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.text("name"), err)
		}
		attributes[m.text("name")] = attribute
	}
	return attributes, nil
}

func decodeIdentity(m message) (*tfjson.IdentitySchema, error) {
	identity := &tfjson.IdentitySchema{
		Version:    uint64(m.number("version")),
		Attributes: map[string]*tfjson.IdentityAttribute{},
	}
	for attribute := range m.each("identity_attributes") {
		ty, err := ctyjson.UnmarshalType(attribute.bytes("type"))
		if err != nil {
			return nil, err
		}
		identity.Attributes[attribute.text("name")] = &tfjson.IdentityAttribute{
			IdentityType:      ty,
			RequiredForImport: attribute.flag("required_for_import"),
			OptionalForImport: attribute.flag("optional_for_import"),
		}
	}
	return identity, nil
}

// identityBlock describes an identity as the object that an import block gives.
func identityBlock(identity *tfjson.IdentitySchema) *tfjson.SchemaBlock {
	block := &tfjson.SchemaBlock{Attributes: map[string]*tfjson.SchemaAttribute{}}
	for name, attribute := range identity.Attributes {
		block.Attributes[name] = &tfjson.SchemaAttribute{
			AttributeType: attribute.IdentityType,
			Required:      attribute.RequiredForImport,
			Optional:      !attribute.RequiredForImport,
		}
	}
	return block
}

// member is an attribute or a nested block.
type member struct {
	// attribute is nil for a block, and block for an attribute.
	attribute *tfjson.SchemaAttribute
	block     *tfjson.SchemaBlockType
	// inner describes the objects that the member holds. It is nil for a plain attribute.
	inner   *tfjson.SchemaBlock
	nesting tfjson.SchemaNestingMode
}

func members(block *tfjson.SchemaBlock) iter.Seq2[string, member] {
	return func(yield func(string, member) bool) {
		for name, attribute := range block.Attributes {
			m := member{attribute: attribute}
			if nested := attribute.AttributeNestedType; nested != nil {
				m.inner = &tfjson.SchemaBlock{Attributes: nested.Attributes}
				m.nesting = nested.NestingMode
			}
			if !yield(name, m) {
				return
			}
		}
		for name, nested := range block.NestedBlocks {
			if !yield(name, member{block: nested, inner: nested.Block, nesting: nested.NestingMode}) {
				return
			}
		}
	}
}

func (m member) computed() bool { return m.attribute != nil && m.attribute.Computed }

func (m member) single() bool {
	return m.nesting == tfjson.SchemaNestingModeSingle || m.nesting == tfjson.SchemaNestingModeGroup
}

func (m member) impliedType() cty.Type {
	if m.inner == nil {
		return m.attribute.AttributeType
	}
	element := impliedType(m.inner)
	switch {
	case m.single():
		return element
	case m.nesting == tfjson.SchemaNestingModeSet:
		return cty.Set(element)
	case m.block != nil && element.HasDynamicTypes(): // its elements may differ in type
		return cty.DynamicPseudoType
	case m.nesting == tfjson.SchemaNestingModeMap:
		return cty.Map(element)
	}
	return cty.List(element)
}

// impliedType is the type by which a block's values are encoded.
func impliedType(block *tfjson.SchemaBlock) cty.Type {
	types := map[string]cty.Type{}
	for name, m := range members(block) {
		types[name] = m.impliedType()
	}
	return cty.Object(types)
}
