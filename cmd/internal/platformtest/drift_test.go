package platformtest_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings/model"
)

// handWrittenAWSDrift is what testdata/drift/aws_changes.txt does, as outlineOf spells it.
var handWrittenAWSDrift = []string{
	"high changed aws_iam_role.inline_role inline_policy[0].policy updated",
	"high changed aws_network_acl.acl ingress[0] removed",
	"high changed aws_route_table.gains_route route[0] added",
	"high changed aws_security_group.gains_rule ingress[1] added",
	"high changed aws_sns_topic_policy.topic_policy policy updated",
	"normal changed aws_default_route_table.default_table route[0] removed",
	"normal changed aws_route_table.loses_route route[0] removed",
	"normal changed aws_security_group.loses_rule ingress[0] removed",
	"normal changed aws_sqs_queue_policy.queue_policy policy updated",
	`normal changed aws_subnet.subnet tags["Owner"] updated`,
	`normal changed aws_vpc.vpc tags["Cost"] updated`,
	"normal missing aws_iam_policy_attachment.attachment",
	"normal missing aws_security_group_rule.revoked",
	"normal unmanaged aws_vpc_security_group_ingress_rule default/tcp/80/10.0.0.0/8", // no plan shows this one
}

func outlineOf(report *drift.Report) []string {
	var lines []string
	for _, f := range report.Findings {
		line := fmt.Sprint(f.Severity, " ", f.Status, " ", f.Address)
		if f.Address == "" {
			line += f.Type + " " + f.Key
		}
		for _, change := range f.Changes {
			line += fmt.Sprint(" ", change.Path, " ", change.Kind)
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

func TestDriftOfHandWrittenAWSCodeIsAtLeastWhatARealPlanShows(t *testing.T) {
	t.Parallel()
	tool := plantest.Need(t, "tofu", awsProvider())
	m := startMoto(t)
	tool = tool.With(m.variables)
	dir := t.TempDir()
	clitest.WriteFile(t, dir, "main.tf", clitest.ReadFile(t, "testdata/drift", "aws.tf"))
	tool.Init(t, dir)
	tool.Run(t, dir, "apply", "-auto-approve", "-no-color", "-parallelism=30")
	for _, instance := range clitest.Must(run.ReadStateFile(filepath.Join(dir, run.LocalState))).Instances {
		m.outputs[instance.Name] = model.JSON(instance.Attributes)
	}
	applied := clitest.Run(t, m.env, "drift", dir, "--managed-only").Want(t, 0)
	clitest.WantText(t, "the verdict", applied.Stdout, "No drift:", "0 managed objects not compared")

	m.call(t, clitest.ReadFile(t, "testdata/drift", "aws_changes.txt"))
	report := clitest.DriftReport(t, m.env, 2, dir)
	if diff := cmp.Diff(handWrittenAWSDrift, outlineOf(report)); diff != "" {
		t.Errorf("findings (-want +got):\n%s", diff)
	}
	planned := 0
	for _, change := range tool.Plan(t, dir).Changes {
		if change.Action() == "no-op" {
			continue
		}
		planned++
		if !slices.ContainsFunc(report.Findings, func(f drift.Finding) bool { return f.Address == change.Address }) {
			t.Errorf("drift is silent about %s", change)
		}
	}
	if want := len(handWrittenAWSDrift) - 1; planned != want {
		t.Errorf("the plan changes %d resources, want %d", planned, want)
	}
	clitest.Run(t, m.env, "drift", dir, "--type", "sqs_queue").
		Want(t, 2, `policy.Statement[0].Action[1] added: "sqs:PurgeQueue"`)
	t.Run("patch", func(t *testing.T) { patchHandWrittenAWSCode(t, m, tool, dir) })
}

// patchHandWrittenAWSCode demands that each object keeps its one owner, and that the plan then changes nothing.
func patchHandWrittenAWSCode(t *testing.T, m *moto, tool plantest.Tool, dir string) {
	patched := clitest.Run(t, m.env, "patch", dir, "--write", "--remove-missing").Want(t, 2)
	code := clitest.ConfigText(t, dir)
	clitest.WantText(t, "the code", code, `tags = { Name = "front", Owner = "ana" }`, "from_port = 3389",
		`cidr_blocks = ["10.20.0.0/16"]`, `"sqs:PurgeQueue"`, "ingress = []", "route = []",
		`route { cidr_block = "0.0.0.0/0" gateway_id = aws_internet_gateway.gateway.id }`)
	clitest.WantNoText(t, "the code", code,
		"aws_vpc_security_group_", `resource "aws_route" `, `"revoked"`, "192.0.2.0/24")
	for _, change := range tool.Plan(t, dir).Changes {
		if change.Action() != "no-op" && !strings.Contains(patched.Stderr, " "+change.Address) {
			t.Errorf("patch neither settles nor lists %s", change)
		}
	}
}

func TestAContainersNetworksAndEnvironmentAreComparedWithTheLockFile(t *testing.T) {
	f := serveDocker(t)
	out := clitest.NewOut(t)
	f.answers["/containers/json"] = `[{"Id": "c1"}]`
	f.run(t, "generate", "--out", out, "--type", "container").Want(t, 0)
	// An import reads neither the environment nor the networks.
	clitest.WriteFile(t, out, run.LocalState, clitest.SavedState(`{"mode": "managed", "type": "docker_container",
		"name": "shop", "instances": [{"attributes": {"id": "c1", "name": "shop", "image": "app:1", "memory": 64,
		"command": ["serve", "--token=argument-secret"], "network_mode": "front", "restart": "no",
		"shm_size": 0, "env": null, "networks_advanced": []}}]}`))
	f.run(t, "drift", out, "--type", "container").Want(t, 0, "docker_container.env")

	original := f.answers["/containers/c1/json"]
	for _, edit := range []struct{ old, replacement, want string }{
		{"MODE=live", "MODE=test", `"MODE=test"`},
		{`"Networks": {`, `"Networks": {"back": {"NetworkID": "n2"}, `, `added: {"name":"back"}`},
		{`"Networks": {"front"`, `"Networks": {}, "Left": {"front"`, `disconnected_from: null -> "front"`},
	} {
		f.answers["/containers/c1/json"] = strings.Replace(original, edit.old, edit.replacement, 1)
		drifted := f.run(t, "drift", out, "--type", "container").Want(t, 2, edit.want)
		clitest.WantNoText(t, "the report", drifted.Output(), "-secret", "x1y")
	}
}
