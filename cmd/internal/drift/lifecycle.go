package drift

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/cmd/internal/terraform"
	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings/model"
)

// ignoreChanges holds the entries of ignore_changes by block, as in "dns.records.cloudflare_dns_record.www",
// where the names of module calls lead to the type.
type ignoreChanges map[string][]model.Path

func (all ignoreChanges) of(instance run.Instance) []model.Path {
	var names []string
	if len(all) > 0 && instance.Module != "" {
		for i, name := range terraform.NamesIn(terraform.ParsePath(instance.Module)) {
			if i%2 == 1 { // every other name is "module"
				names = append(names, name)
			}
		}
	}
	return all[strings.Join(append(names, instance.Type, instance.Name), ".")]
}

type lifecycleReader struct {
	found ignoreChanges
	// installed holds the directory of each module that init fetched, by the names of its calls.
	installed map[string]string
}

// readIgnoreChanges reads a root module, its local modules and those that init has installed.
func readIgnoreChanges(dir string) (ignoreChanges, error) {
	if dir == "" {
		return nil, nil
	}
	r := lifecycleReader{found: ignoreChanges{}, installed: map[string]string{}}
	manifest, _ := textfile.Read(filepath.Join(dir, ".terraform", "modules", "modules.json")) // there is none without modules
	for _, module := range gjson.GetBytes(manifest, "Modules").Array() {
		r.installed[module.Get("Key").Str] = filepath.Join(dir, module.Get("Dir").Str)
	}
	return r.found, r.module("", []string{filepath.Clean(dir)})
}

var lifecycleOwners = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "resource", LabelNames: []string{"type", "name"}}, {Type: "module", LabelNames: []string{"name"}},
}}

// module reads the last of a chain of directories, each of which calls the next.
func (r lifecycleReader) module(prefix string, chain []string) error {
	dir := chain[len(chain)-1]
	names, err := terraform.ConfigFiles(dir)
	for _, name := range names {
		body, err := terraform.ParseFile(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		content, _, _ := body.PartialContent(lifecycleOwners)
		for _, block := range content.Blocks {
			key := prefix + strings.Join(block.Labels, ".")
			if block.Type == "resource" {
				r.resource(key, block.Body)
			} else if err := r.call(key, block.Body, chain); err != nil {
				return err
			}
		}
	}
	return err
}

func (r lifecycleReader) call(key string, body hcl.Body, chain []string) error {
	dir := r.installed[key]
	if source := terraform.LiteralText(terraform.Argument(body, "source")); terraform.IsLocalSource(source) {
		dir = filepath.Join(chain[len(chain)-1], source)
	}
	if dir == "" || slices.Contains(chain, dir) {
		return nil
	}
	return r.module(key+".", append(slices.Clip(chain), dir))
}

func (r lifecycleReader) resource(key string, body hcl.Body) {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "lifecycle"}}})
	for _, lifecycle := range content.Blocks {
		list := terraform.Argument(lifecycle.Body, "ignore_changes")
		if hcl.ExprAsKeyword(list) == "all" {
			r.found[key] = append(r.found[key], model.Path{})
		}
		entries, _ := hcl.ExprList(list)
		for _, entry := range entries {
			steps, diags := hcl.RelTraversalForExpr(entry)
			path := terraform.PathOf(steps)
			if diags.HasErrors() { // the quoted form of Terraform 0.11, which is still accepted
				path = terraform.ParsePath(terraform.LiteralText(entry))
			}
			if len(path) > 0 {
				r.found[key] = append(r.found[key], path)
			}
		}
	}
}
