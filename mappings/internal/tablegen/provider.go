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
			delete(resource.Block.NestedBlocks, "timeouts") // Terraform's own, and no part of the object
			resources[name] = schema.FromProvider(resource, described.ResourceIdentitySchemas[name])
		}
	}
	return resources, nil
}

func initialise(ctx context.Context, dir, provider, version string) (*tfexec.Terraform, error) {
	binary, err := exec.LookPath("tofu")
	if err != nil {
		binary, err = exec.LookPath("terraform")
	}
	if err != nil {
		return nil, errors.New("neither tofu nor terraform is on PATH")
	}
	const format = `{"terraform":{"required_providers":{%q:{"source":%q,"version":%q}}}}`
	requirement := fmt.Appendf(nil, format, path.Base(provider), provider, version)
	if err := os.WriteFile(filepath.Join(dir, "main.tf.json"), requirement, 0o600); err != nil {
		return nil, err
	}
	terraform, err := tfexec.NewTerraform(dir, binary)
	if err != nil {
		return nil, err
	}
	return terraform, terraform.Init(ctx)
}

// attributes are a type's, by dotted path.
type attributes map[string]*schema.Attribute
