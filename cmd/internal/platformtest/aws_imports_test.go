package platformtest_test

import (
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
)

// pendingLogGroups imports two log groups by ids that leave the region to the provider, and one by a whole id.
const pendingLogGroups = `provider "aws" {
  region = "eu-west-1"
}

variable "groups" {
  type = set(string)
}

resource "aws_cloudwatch_log_group" "mine" {
  for_each = var.groups
  name     = each.key
}

import {
  for_each = var.groups
  to       = aws_cloudwatch_log_group.mine[each.key]
  id       = each.key
}

resource "aws_cloudwatch_log_group" "far" {
  region = "us-east-1"
  name   = "audit"
}

import {
  to = aws_cloudwatch_log_group.far
  id = "audit@us-east-1"
}
`

func TestAWSOutputFitsTheUsersImportsAndProvider(t *testing.T) {
	t.Parallel()
	m := startMoto(t)
	for _, name := range []string{"app", "web", "audit"} {
		m.call(t, `logs.CreateLogGroup {"LogGroupName": "`+name+`"}`)
		m.call(t, `logs.CreateLogGroup@us-east-1 {"LogGroupName": "`+name+`"}`)
	}
	plantest.EachTool(t, awsProvider(), func(t *testing.T, tool plantest.Tool) {
		out := t.TempDir()
		clitest.WriteFile(t, out, map[string]string{"tofu": "imports.tofu", "terraform": "imports.tf"}[tool.Name],
			pendingLogGroups)
		values := clitest.WriteFile(t, t.TempDir(), "groups.tfvars", `groups = ["app", "web"]`)
		flags := []string{"--out", out, "--type", "cloudwatch_log_group", "--no-state", "--var-file", values}
		clitest.Run(t, m.env, awsScope("generate", flags...)...).Want(t, 0, "3 cloudwatch_log_group: already managed")
		clitest.WantText(t, "the imports", clitest.ReadFile(t, out, "imported_imports.tf"),
			`"audit@eu-west-1"`, `"app@us-east-1"`, `"web@us-east-1"`)
		tool.With(m.variables).Plan(t, out, "-var-file="+values).WantImports(t, 6)
	})
	m.reset(t)
	t.Run("default_tags", func(t *testing.T) { wantDefaultTagsPlannedClean(t, m) })
}
