package cmd_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
)

// No plan is run here, as no mirror has oVirt's provider.
func TestModuleOfOvirtTakesItsPlacesAsInputs(t *testing.T) {
	dirs := writeModule(t, clitest.StartOvirt(t).Env, "--platform", "ovirt")
	module, adoption := configText(t, dirs.module), configText(t, dirs.adopt)
	for _, text := range []string{module, adoption} {
		if _, diags := hclsyntax.ParseConfig([]byte(text), "all.tf", hcl.InitialPos); diags.HasErrors() {
			t.Error(diags)
		}
	}
	wantText(t, "the module", module, `cluster_id = var.external_ids["cluster_`, "ignore_changes", "prevent_destroy = true")
	wantText(t, "the adoption", adoption, `provider "ovirt"`, `variable "ovirt_password"`, "to = module.ovirt.ovirt_vm.")
	for _, id := range anyID.FindAllString(moduleText(t, dirs.module), -1) {
		if strings.Trim(id, "01f-") != "" { // the blank template, a stand-in, or a sample
			t.Errorf("the module holds the id %s", id)
		}
	}
}
