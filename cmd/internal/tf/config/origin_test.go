package config_test

import (
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/tf/config"
)

func TestAValueKnowsWhereItWasWritten(t *testing.T) {
	loaded := load(t, extract(t, `
variable "unset" {}
variable "defaulted" { default = { a = "d" } }
variable "in_json" {}
variable "rows" { type = set(object({ name = string, ttl = optional(number, 1), note = optional(string) })) }
locals {
  list  = [{ name = "a", ttl = 10 }, { name = "b", ttl = -20 }]
  keyed = { for row in local.list : row.name => row if row.ttl != 0 }
  names = toset(["y", "x"])
}
module "m" {
  source   = "./m"
  for_each = local.names
  name     = each.key
}
-- m/main.tf --
variable "name" { type = string }
output "o" { value = var.name }
-- terraform.tfvars --
rows = [{ name = "p", ttl = 5 }, { name = "q" }]
-- a.auto.tfvars.json --
{"in_json": {"a": [true]}}
-- a.yaml --
records: [{ttl: 1}, {ttl: 2}]
-- a.csv --
name
n
-- a.tftpl --
key: ${value}
`), config.Options{Origins: true})
	root := loaded.Evaluate(nil)
	for expr, want := range map[string]string{
		`local.keyed.b.ttl`:                                      `main.tf:-20`,
		`merge({}, local.keyed, { c = 1 }).a.ttl`:                `main.tf:10`,
		`lookup(tomap(local.keyed), "a", null).name`:             `main.tf:"a"`,
		`element(flatten([local.list]), 1).name`:                 `main.tf:"b"`,
		`reverse(concat([], local.list))[0].ttl`:                 `main.tf:-20`,
		`zipmap(["k", "l"], values(local.keyed)).k.ttl`:          `main.tf:10`,
		`distinct(local.list)[1].ttl`:                            `main.tf:-20`,
		`local.list[0].ttl > 1 ? local.list[0].name : "z"`:       `main.tf:"a"`,
		`(true ? local.keyed : {}).a.ttl`:                        `main.tf:10`,
		`coalesce(null, local.list[0]).ttl`:                      `main.tf:10`,
		`upper(local.list[0].name)`:                              `main.tf:"a"`,
		`"${var.unset}${local.list[0].ttl}"`:                     `main.tf:10`,
		`sort(local.names)[0]`:                                   `main.tf:"x"`,
		`flatten([local.names])[1]`:                              `main.tf:"y"`,
		`one(toset([local.list[0]])).ttl`:                        `main.tf:10`,
		`setproduct(["s"], local.list)[1][1].ttl`:                `main.tf:-20`,
		`[for key, value in local.names : key][1]`:               `main.tf:"y"`,
		`module.m["x"].o`:                                        `main.tf:"x"`,
		`var.defaulted.a`:                                        `main.tf:"d" default of defaulted`,
		`var.in_json.a[0]`:                                       `a.auto.tfvars.json:true`,
		`{ for row in var.rows : row.name => row }.p.ttl`:        `terraform.tfvars:5`,
		`{ for row in var.rows : row.name => row }.q.ttl`:        `main.tf default of rows`,
		`tolist(var.rows)[0].note`:                               `main.tf default of rows`,
		`yamldecode(file("a.yaml")).records[1].ttl`:              `a.yaml yaml ["records"][1]["ttl"]`,
		`csvdecode(file("a.csv"))[0].name`:                       `a.csv csv [0]["name"]`,
		`file("a.csv")`:                                          `a.csv`,
		`templatefile("a.tftpl", { value = local.list[0].ttl })`: `a.tftpl, main.tf:10`,
	} {
		var got []string
		for _, origin := range config.Origins(root.Value(expression(t, expr))) {
			got = append(got, describe(loaded, origin))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s comes from %q, want %s", expr, got, want)
		}
	}
}

func describe(loaded *config.Config, origin *config.Origin) string {
	text := origin.File
	if origin.Expr != nil {
		text += ":" + string(origin.Expr.Range().SliceBytes(loaded.Source(origin.File)))
	}
	if origin.Format != "" {
		text += " " + origin.Format + " " + origin.Path.String()
	}
	if origin.Default != nil {
		text += " default of " + origin.Default.Name
	}
	return text
}
