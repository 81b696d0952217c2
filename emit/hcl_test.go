package emit_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(strings.TrimPrefix(want, "\n"), got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

var provider = model.Provider{Name: "acme", Prefix: "acme"}

func TestABlockIsLaidOutAsFmtWould(t *testing.T) {
	rule := model.Object{"action": model.String("allow"), "expression": model.String(strings.Repeat("x", 60))}
	resource := &model.Resource{
		Address:  model.Address{Type: "acme_policy", Name: "main"},
		Comments: []string{"Text from\nthe platform."},
		Attributes: model.Object{
			"name":     model.String("${x}"),
			"priority": model.Int(-1),
			"document": model.Call{Function: "jsonencode", Arguments: model.List{model.List{rule}}},
			"options":  model.Blocks{model.Object{}},
		},
		Lifecycle: model.Lifecycle{Ignored: []model.Ignored{{Path: model.PathTo("key"), Reason: "Not read back."}}},
	}
	blocks := []emit.Block{emit.ResourceBlock(resource, provider), emit.ImportBlockTo(`module.a["b"].c.d`, "1")}
	wantText(t, string(emit.HCL.Document("A header.", append(blocks, emit.RemovedBlock("a.b")))), `
# A header.

# Text from the platform.
resource "acme_policy" "main" {
  name     = "$${x}"
  priority = -1

  document = jsonencode([
    {
      action     = "allow"
      expression = "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"
    },
  ])

  options {}

  lifecycle {
    ignore_changes = [
      # Not read back.
      key,
    ]
  }
}

import {
  to = module.a["b"].c.d
  id = "1"
}

removed {
  from = a.b

  lifecycle {
    destroy = false
  }
}
`)
}

func TestForEachBlocksSortRowsAndAvoidAReservedName(t *testing.T) {
	record := func(key string) *model.Resource {
		address := model.Address{Type: "acme_record", Name: "this", Key: key}
		return &model.Resource{Address: address, Attributes: model.Object{"ttl": model.Int(1)}}
	}
	records := []*model.Resource{record("www"), record("é")}
	blocks := emit.ForEachBlocks(append(records, record("a")), provider, map[string]bool{"records": true})
	wantText(t, string(emit.HCL.Document("", blocks)), `
# Each key is an address in the state: edit the values, never the key.
locals {
  records_2 = {
    "a"   = { ttl = 1 }
    "www" = { ttl = 1 }
    "é"   = { ttl = 1 }
  }
}

resource "acme_record" "this" {
  for_each = local.records_2

  ttl = lookup(each.value, "ttl", null)

  lifecycle {
    precondition {
      condition     = length(setsubtract(keys(each.value), ["ttl"])) == 0
      error_message = "${each.key} sets an attribute that this block does not pass on."
    }
  }
}
`)
}

func TestSuccessiveBlocksKeepTheirOwnValuesAndAlignment(t *testing.T) {
	aliased := model.Provider{Name: "acme", Alias: "eu"}
	blocks := []emit.Block{
		emit.ImportBlockTo("a.a", "1"),
		emit.ImportBlockTo("a.b", "x = ${2}"),
		emit.ImportBlockTo("a.c", "3").Through(aliased),
		emit.MovedBlock("a.d", "a.e"),
	}
	wantText(t, string(emit.HCL.Document("", blocks)), `
import {
  to = a.a
  id = "1"
}

import {
  to = a.b
  id = "x = $${2}"
}

import {
  to       = a.c
  id       = "3"
  provider = acme.eu
}

moved {
  from = a.d
  to   = a.e
}
`)
}

func TestAnExampleIsCommentedOut(t *testing.T) {
	backend := emit.Block{Type: "backend", Labels: []string{"s3"}}
	backend.Groups, _ = emit.Arguments(model.Object{"bucket": model.String("b"), "key": model.String("a\nb")}, nil)
	blocks := []emit.Block{{Type: "terraform", Blocks: []emit.Block{backend}}}
	wantText(t, string(emit.Example("For example:", blocks)), `
# For example:
#
# terraform {
#   backend "s3" {
#     bucket = "b"
#     key    = "a\nb"
#   }
# }
`)
}

func TestValuesAreSortedAndAligned(t *testing.T) {
	wantText(t, string(emit.Values("Secrets.", map[string]string{"token": `"`, "a": "1"})), `
# Secrets.
a     = "1"
token = "\""
`)
}
