package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings/model"
)

func wantValues(t *testing.T, module *config.ModuleInstance, want map[string]string) {
	t.Helper()
	for expr, value := range want {
		if got := show(module.Value(expression(t, expr))); got != value {
			t.Errorf("%s is %s, want %s", expr, got, value)
		}
	}
}

func TestWhatCannotBeKnownIsUnknown(t *testing.T) {
	root := load(t, extract(t, `
variable "unset" {}
variable "wrong" {
  type    = number
  default = "text"
}
locals {
  left  = local.right
  right = "${local.left}!"
}
resource "t" "by_unknown" { for_each = var.unset }
resource "t" "by_list" { for_each = ["a"] }
resource "t" "by_itself" { count = length(t.by_itself) }
resource "t" "too_many" { count = 1e12 }
resource "t" "new" { name = t.new.name }
`), config.Options{}).Evaluate(nil)
	wantValues(t, root, map[string]string{
		`[1, var.unset, var.wrong, var.undeclared, local.left]`:                    `[1,"?","?","?","?"]`,
		`[timestamp(), uuid(), provider::aws::arn_parse("a"), file("~/a")]`:        `["?","?","?","?"]`,
		`[try(timestamp(), 1), try(var.unset.a, 1), can(var.unset.a)]`:             `["?","?","?"]`,
		`[t.new.name, t.new.id, t.by_unknown["a"].id, data.t.none.id, self.id]`:    `["?","?","?","?","?"]`,
		`[keys(t.new), length(t.new), [for k, v in t.new : k], jsonencode(t.new)]`: `["?","?","?","?"]`,
		`[for r in [t.new] : [try(r.id, 1), lookup(r, "id", 1), can(r["id"])]]`:    `[["?","?","?"]]`,
		`[var.unset ? 1 : 2, [for v in toset([var.unset, "a"]) : 1]]`:              `["?","?"]`,
		`[for v in [{ a = var.unset, b = 1 }] : try(v, null)]`:                     `[{"a":"?","b":1}]`,
		`"a${null}"`:  `"?"`,
		`0 / 0`:       `"?"`,
		`sum([null])`: `"?"`,
	})
	if got := fmt.Sprint(root.Unexpanded()); got != "[t.by_itself t.by_list t.by_unknown t.too_many]" {
		t.Errorf("unexpanded: %s", got)
	}
}

func TestALongChainOfReferencesIsNoCrash(t *testing.T) {
	var text strings.Builder
	for i := range 25_000 {
		fmt.Fprintf(&text, "a%d = local.a%d\n", i, i+1)
	}
	root := load(t, extract(t, "locals {\n"+text.String()+"a25000 = 1\n}"), config.Options{}).Evaluate(nil)
	if got := show(root.Local("a24000")) + show(root.Local("a0")); got != `1"?"` {
		t.Errorf("got %s", got)
	}
}

func TestReferencesReadTheConfigurationAndThenTheState(t *testing.T) {
	loaded := load(t, extract(t, `
resource "t" "renamed" {
  ttl     = "60"
  ignored = "configured"
  nested  = { a = 1 }
  lifecycle { ignore_changes = [ignored] }
}
moved {
  from = t.old
  to   = t.renamed
}
resource "t" "counted" { count = 1 }
data "t" "read" {}
`), config.Options{})
	root := loaded.Evaluate(config.State{
		address(t, "t.old"): {
			"id": model.String("1"), "ttl": model.Int(300), "ignored": model.String("live"), "unset": nil,
			"nested": model.Object{"a": model.Int(1), "computed": model.Int(2)},
		},
		address(t, "t.counted"):   {"id": model.String("2")},
		address(t, "data.t.read"): {"id": model.String("3")},
	})
	wantValues(t, root, map[string]string{
		`t.renamed`: `{"id":"1","ignored":"live","nested":{"a":1,"computed":2},"ttl":60,"unset":null}`,
		`[t.counted[0].id, t.counted[*].id, data.t.read.id, t.renamed.newer]`: `["2",["2"],"3","?"]`,
	})
}

func TestNestedAndDynamicBlocks(t *testing.T) {
	root := load(t, extract(t, `
variable "unset" {}
resource "t" "a" {
  for_each   = { k = { x = [1, 2] } }
  depends_on = []
  rule { name = "first" }
  dynamic "rule" {
    for_each = each.value
    content {
      name = "${each.key}/${rule.key}"
      dynamic "port" {
        for_each = rule.value
        iterator = p
        content { number = p.key * 10 + p.value }
      }
    }
  }
  dynamic "maybe" {
    for_each = var.unset
    content {}
  }
  replaced { a = 1 }
  lifecycle { create_before_destroy = true }
}
-- override.tf.json --
{"resource": {"t": {"a": {"dynamic": {"replaced": {"for_each": [2], "content": {"b": "${replaced.value}"}}}}}}}
`), config.Options{}).Evaluate(nil)
	want := `{"maybe":"?","replaced":[{"b":2}],` +
		`"rule":[{"name":"first"},{"name":"k/x","port":[{"number":1},{"number":12}]}]}`
	if got := show(root.Instance(address(t, `t.a["k"]`)).Body().Value()); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestProvidersArePassedAndInherited(t *testing.T) {
	root := load(t, extract(t, `
locals { team = "dns" }
provider "aws" {
  default_tags {
    tags = { team = local.team }
  }
}
provider "aws" {
  alias  = "west"
  region = "us-west-2"
}
resource "aws_vpc" "aliased" { provider = aws.west }
resource "docker_image" "no_block" {}
module "inherits" { source = "./m" }
module "is_passed" {
  source    = "./m"
  providers = { amazon = aws.west }
}
-- m/main.tf --
terraform {
  required_providers {
    amazon = { source = "hashicorp/aws" }
  }
}
resource "aws_vpc" "a" { provider = amazon }
`), config.Options{}).Evaluate(nil)
	var got []string
	for _, instance := range root.Instances() {
		provider := instance.Provider()
		got = append(got, fmt.Sprint(instance.Address, provider.Ref, " ", provider.Source, " ",
			show(provider.Body.Value())))
	}
	want := []string{
		`aws_vpc.aliased aws.west hashicorp/aws {"region":"us-west-2"}`,
		`docker_image.no_block docker hashicorp/docker {}`,
		`module.inherits.aws_vpc.a aws hashicorp/aws {"default_tags":[{"tags":{"team":"dns"}}]}`,
		`module.is_passed.aws_vpc.a aws.west hashicorp/aws {"region":"us-west-2"}`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestImportBlocks(t *testing.T) {
	root := load(t, extract(t, `
variable "unset" {}
import {
  for_each = { a = 1, b = 2 }
  to       = module.m[each.key].t.x[each.value]
  id       = each.value
}
import {
  to       = t.identified
  identity = { name = "n" }
  provider = t.other
}
import {
  for_each = var.unset
  to       = t.any[each.key]
  id       = each.value
}
-- more.tf.json --
{"import": [{"for_each": ["p"], "to": "t.json[each.value]", "id": "id-${each.key}"}]}
`), config.Options{}).Evaluate(nil)
	var got []string
	for _, block := range root.Imports() {
		got = append(got, fmt.Sprintf("%s %s %s %s %t",
			block.To, show(block.ID), show(block.Identity), block.Provider, block.Unknown))
	}
	want := []string{
		`module.m["a"].t.x[1] "1" null  false`,
		`module.m["b"].t.x[2] "2" null  false`,
		`t.identified null {"name":"n"} t.other false`,
		`t.any "?" null  true`,
		`t.json["p"] "id-0" null  false`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
