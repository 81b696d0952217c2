package config_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
)

func TestATerragruntUnitRunsItsSourceWithItsInputs(t *testing.T) {
	dir := extract(t, `
-- root.hcl --
locals { team = "web" }
inputs = { inherited = path_relative_to_include(), replaced = "root", deep = { a = 1 } }
-- live/env.hcl --
locals { stage = "prod" }
-- live/dns/terragrunt.hcl --
include "root" {
  path           = find_in_parent_folders("root.hcl")
  expose         = true
  merge_strategy = "deep"
}
locals { env = read_terragrunt_config(find_in_parent_folders("env.hcl")) }
terraform {
  source = "${get_parent_terragrunt_dir()}/modules//dns"
  extra_arguments "more" {
    optional_var_files = ["${get_terragrunt_dir()}/more.tfvars", "absent.tfvars"]
  }
}
inputs = {
  replaced = "${include.root.locals.team}-${local.env.locals.stage}"
  deep     = { b = yamldecode(file("b.yaml")) }
  from_env = "input"
  in_file  = "input"
  foreign  = dependency.zone.outputs.id
}
-- live/dns/b.yaml --
2
-- live/dns/more.tfvars --
in_file = "file"
-- modules/dns/main.tf --
variable "inherited" {}
variable "replaced" {}
variable "deep" {}
variable "from_env" {}
variable "in_file" {}
variable "foreign" { default = "wrong" }
variable "unset" { default = "default" }
locals { files = [trimspace(file("own.txt")), trimspace(file("${path.module}/b.yaml"))] }
-- modules/dns/own.txt --
the source's
`)
	options := config.Options{Env: console.Env{"TF_VAR_from_env=environment"}}
	wantValues(t, load(t, filepath.Join(dir, "live/dns"), options).Evaluate(nil), map[string]string{
		`[var.inherited, var.replaced, var.deep]`:             `["live/dns","web-prod",{"a":1,"b":2}]`,
		`[var.from_env, var.in_file, var.foreign, var.unset]`: `["environment","file","?","default"]`,
		`local.files`: `["the source's","2"]`,
	})
}

func TestWhatIsEncryptedIsUnknown(t *testing.T) {
	loaded := load(t, extract(t, `
variable "a" { default = "wrong" }
locals { b = try(yamldecode(file("b.yaml")), "wrong") }
-- terraform.tfvars --
$ANSIBLE_VAULT;1.1;AES256
-- b.yaml --
ip: ENC[AES256_GCM,data:aGVsbG8=,type:str]
`), config.Options{})
	wantValues(t, loaded.Evaluate(nil), map[string]string{`[var.a, local.b]`: `["?","?"]`})
	if got := loaded.Encrypted(); !slices.Equal(got, []string{"b.yaml", "terraform.tfvars"}) {
		t.Errorf("the encrypted files are %q", got)
	}
}
