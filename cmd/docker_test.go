package cmd_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/plantest"
)

func TestDockerIsAdoptedAndRebuilt(t *testing.T) {
	plantest.EachTool(t, dockerProvider(), func(t *testing.T, tool plantest.Tool) {
		engine, out := startDocker(t), newOut(t)
		tool = tool.With(engine.variables)
		engine.populate(t)
		originals := engine.inspections(t)

		generated := run(t, engine.env, "generate", "--platform", "docker", "--out", out).want(t, 0)
		wantNoText(t, "the output", generated.output(), dockerSecrets...)
		wantDockerConfiguration(t, out)
		tool.Lint(t, out)
		if plan := tool.Adopt(t, out); plan.Imports() != dockerContainers+dockerNetworks+dockerVolumes {
			t.Fatalf("%d clean imports among %d changes", plan.Imports(), len(plan.Changes))
		}

		rebuildContainers(t, tool, engine, out)
		differences := differingSettings("", originals, engine.inspections(t))
		// What the provider cannot spell as the original did. docs/docker.md lists these.
		expected := []string{
			`locked.HostConfig.CapAdd: ["CHOWN"] -> ["CAP_CHOWN"]`,
			`shop-api-1.HostConfig.NetworkMode: "front" -> "bridge"`,
			`shop-api-1.HostConfig.RestartPolicy: null -> {"Name":"no"}`,
			`web.HostConfig.NetworkMode: "front" -> "bridge"`,
		}
		if !slices.Equal(differences, expected) {
			t.Errorf("the rebuilt containers differ:\n%s", strings.Join(differences, "\n"))
		}
		tool.Plan(t, out).WantNoChanges(t)
	})
}

func wantDockerConfiguration(t *testing.T, out string) {
	t.Helper()
	config := configText(t, out)
	wantText(t, "the configuration", config,
		`resource "docker_container" "plain" { name = "plain" image = "base:1" network_mode = "default" lifecycle {`,
		`network_mode = docker_network.back.name`, `name = docker_network.front.name`,
		`volume_name = docker_volume.data.name`, `source = docker_volume.this["cache"].name`,
		`"container:${docker_container.plain.`, `"${docker_container.web.name}:ro"`,
		`"DB_URL=postgres://app:${nonsensitive(var.container_web_db_url)}@db/app"`, `"KEY_FILE=/run/k"`, "prevent_destroy = true")
	wantNoText(t, "the configuration", config, "PATH=", "LICENCE_TOKEN", "acme", "json-file", "runc")
	files := readTree(t, out)
	wantText(t, "the secrets", files["secrets.auto.tfvars"], dockerSecrets...)
	wantText(t, "the README", files["README.md"], "-replace", "built into the engine", "an anonymous volume")
	for name, content := range files {
		if name != "secrets.auto.tfvars" {
			wantNoText(t, name, content, dockerSecrets...)
		}
	}
}

// rebuildContainers has the tool destroy every container, and make it again.
func rebuildContainers(t *testing.T, tool plantest.Tool, engine *dockerEngine, out string) {
	t.Helper()
	if err := os.Remove(filepath.Join(out, "imports.tf")); err != nil {
		t.Fatal(err)
	}
	destroy := []string{"destroy", "-auto-approve", "-no-color", "-refresh=false"}
	for _, entry := range readLock(t, out).Objects {
		if entry.Type == "docker_container" {
			destroy = append(destroy, "-target="+entry.Address)
		}
	}
	tool.Run(t, out, destroy...)
	if left := engine.docker(t, "ps --all --quiet"); left != "" {
		t.Fatalf("containers are left: %s", left)
	}
	tool.Run(t, out, "apply", "-auto-approve", "-no-color", "-refresh=false")
}
