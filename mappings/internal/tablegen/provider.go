package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/mappings/schema"
)

// readProviderSchema asks the real provider for its names, types and flags.
func readProviderSchema(ctx context.Context, provider, version string) (map[string]*schema.Resource, error) {
	dir, err := os.MkdirTemp("", "tablegen")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	terraform, err := initialise(ctx, dir, provider, version)
	if err != nil {
		return nil, err
	}
	schemas, err := terraform.ProvidersSchema(ctx)
	if err != nil {
		return nil, err
	}
	resources := map[string]*schema.Resource{}
	for _, described := range schemas.Schemas {
		for name, resource := range described.ResourceSchemas {
			resources[name] = describe(resource.Block)
		}
	}
	return resources, nil
}

func initialise(ctx context.Context, dir, provider, version string) (*tfexec.Terraform, error) {
	binary, err := exec.LookPath("tofu")
	if err != nil {
		if binary, err = exec.LookPath("terraform"); err != nil {
			return nil, errors.New("neither tofu nor terraform is on PATH")
		}
	}
	requirement := fmt.Appendf(nil, `{"terraform":{"required_providers":{%q:{"source":%q,"version":%q}}}}`, path.Base(provider), provider, version)
	if err := os.WriteFile(filepath.Join(dir, "main.tf.json"), requirement, 0o600); err != nil {
		return nil, err
	}
	terraform, err := tfexec.NewTerraform(dir, binary)
	if err != nil {
		return nil, err
	}
	return terraform, terraform.Init(ctx)
}

// attributes collects a type's attributes by dotted path.
type attributes map[string]*schema.Attribute

func describe(block *tfjson.SchemaBlock) *schema.Resource {
	all := attributes{}
	all.addBlock("", block)
	return &schema.Resource{Deprecated: block.Deprecated, Attributes: all}
}

func (all attributes) addBlock(prefix string, block *tfjson.SchemaBlock) {
	all.addAttributes(prefix, block.Attributes)
	for name, nested := range block.NestedBlocks {
		if name == "timeouts" { // Terraform's own, and no part of the object
			continue
		}
		kind := schema.Blocks
		if nested.NestingMode == tfjson.SchemaNestingModeSet {
			kind = schema.BlockSet
		}
		all[prefix+name] = &schema.Attribute{
			Type: holding(kind, schema.Type(schema.Object)), Deprecated: nested.Block.Deprecated,
			Required: nested.MinItems > 0, Optional: nested.MinItems == 0,
		}
		all.addBlock(prefix+name+".", nested.Block)
	}
}

func (all attributes) addAttributes(prefix string, described map[string]*tfjson.SchemaAttribute) {
	for name, a := range described {
		attribute := &schema.Attribute{
			Required: a.Required, Optional: a.Optional, Computed: a.Computed,
			Sensitive: a.Sensitive, Deprecated: a.Deprecated, NotReadBack: a.WriteOnly,
		}
		all[prefix+name] = attribute
		if a.AttributeNestedType == nil {
			attribute.Type = all.addType(prefix+name, a.AttributeType, attribute)
			continue
		}
		attribute.Type = schema.Type(schema.Object)
		if mode := a.AttributeNestedType.NestingMode; mode != tfjson.SchemaNestingModeSingle {
			attribute.Type = holding(schema.Kind(mode), attribute.Type)
		}
		all.addAttributes(prefix+name+".", a.AttributeNestedType.Attributes)
	}
}

// addType spells a plain type. The fields of an object type have no flags of
// their own, so they are as configurable as their owner.
func (all attributes) addType(at string, t cty.Type, owner *schema.Attribute) schema.Type {
	switch {
	case t.IsListType():
		return holding(schema.List, all.addType(at, t.ElementType(), owner))
	case t.IsSetType():
		return holding(schema.Set, all.addType(at, t.ElementType(), owner))
	case t.IsMapType():
		return holding(schema.Map, all.addType(at, t.ElementType(), owner))
	case t.IsObjectType():
		for name, fieldType := range t.AttributeTypes() {
			field := &schema.Attribute{Optional: owner.Optional || owner.Required, Computed: owner.Computed}
			field.Type = all.addType(at+"."+name, fieldType, field)
			all[at+"."+name] = field
		}
		return schema.Type(schema.Object)
	case t.IsPrimitiveType():
		return schema.Type(t.FriendlyName())
	}
	return schema.Type(schema.Dynamic)
}

func holding(kind schema.Kind, element schema.Type) schema.Type {
	return schema.Type(kind) + " " + element
}
