package platformtest_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
)

func TestDockerIsAdoptedAndRebuilt(t *testing.T) {
	plantest.EachTool(t, dockerProvider(), func(t *testing.T, tool plantest.Tool) {
		engine := startDocker(t)
		out := clitest.NewOut(t)
		tool = tool.With(engine.variables)
		engine.populate(t)
		originals := engine.inspections(t)

		generated := clitest.Run(t, engine.env, "generate", "--platform", "docker", "--out", out).Want(t, 0)
		clitest.WantNoText(t, "the output", generated.Output(), dockerSecrets...)
		wantDockerConfiguration(t, out)
		tool.Lint(t, out)
		if plan := tool.Adopt(t, out); plan.Imports() != dockerContainers+dockerNetworks+dockerVolumes {
			t.Fatalf("%d clean imports among %d changes", plan.Imports(), len(plan.Changes))
		}

		env := tool.Env // for the commands that run the tool
		clitest.Run(t, env, "drift", out).Want(t, 0, "No drift", "not checked")

		rebuildContainers(t, tool, engine, out)
		differences := differingSettings("", originals, engine.inspections(t))
		// What the provider cannot spell as the original did. docs/docker.md lists these.
		expected := []string{
			`locked.HostConfig.CapAdd: ["CHOWN"] -> ["CAP_CHOWN"]`,
			`shop-api-1.HostConfig.NetworkMode: "front" -> "bridge"`,
			`shop-api-1.HostConfig.RestartPolicy: null -> {"Name":"no"}`,
			`web.HostConfig.NetworkMode: "front" -> "bridge"`,
		}
		if !engine.isVersion20(t) { // a later engine spells some of them alike
			expected = slices.DeleteFunc(expected, func(known string) bool {
				return !slices.Contains(differences, known)
			})
		}
		if !slices.Equal(differences, expected) {
			t.Errorf("the rebuilt containers differ:\n%s", strings.Join(differences, "\n"))
		}
		tool.Plan(t, out).WantNoChanges(t)
		clitest.Run(t, env, "drift", out).Want(t, 0, "No drift")

		// Every container has a new id, at its old address.
		clitest.Run(t, env, "generate", "--out", out).Want(t, 0)
		clitest.WantText(t, "containers.tf", clitest.ReadFile(t, out, "containers.tf"), `"docker_container" "web" {`,
			"var.container_web_db_password")
		tool.Plan(t, out).WantNoChanges(t)
	})
}

// smallEstate is a container with a secret, a port, a network and a volume, and one beside it.
func smallEstate(t *testing.T) (*dockerEngine, plantest.Tool) {
	t.Helper()
	tool := plantest.Need(t, "tofu", dockerProvider())
	engine := startDocker(t)
	engine.docker(t, "network create front")
	engine.docker(t,
		"run -d --name web --network front -p 18090:80 -p 9000 -v data:/data -e DB_PASSWORD=hunter2 --memory "+
			"64m base:1")
	engine.docker(t, "run -d --name worker --mount src=data,dst=/data,volume-label=owner=worker base:1")
	return engine, tool.With(engine.variables)
}

func TestDockerIsVerifiedAndItsDriftIsSeen(t *testing.T) {
	engine, tool := smallEstate(t)
	out := clitest.NewOut(t)
	env := tool.Env
	clitest.Run(t, env, "generate", "--platform", "docker", "--out", out).Want(t, 0)
	clitest.Run(t, env, "verify", out).Want(t, 0, "4 to import unchanged")
	tool.Adopt(t, out)

	engine.docker(t, "restart --time 0 web") // which picks another port
	clitest.Run(t, env, "drift", out).Want(t, 0, "No drift: 4 in sync", "docker_container.env")
	engine.docker(t, "update --memory 96m --cpus 1.5 --restart always web")
	engine.docker(t, "rm --force worker")
	engine.docker(t, "create --name worker base:1")
	drifted := clitest.Run(t, env, "drift", out).
		Want(t, 2, "memory: 64 -> 96", `"1.5"`, `restart: "no" -> "always"`, "1 changed, 1 missing, 1 unmanaged")
	clitest.WantNoText(t, "the report",
		drifted.Output()+clitest.Run(t, env, "verify", out).Want(t, 2, "memory").Output(), "hunter2")

	clitest.Run(t, env, "generate", "--out", out).Want(t, 0)
	tool.Plan(t, out).WantImports(t, 1)
}

func TestDockerIsPatched(t *testing.T) {
	engine, tool := smallEstate(t)
	out := clitest.NewOut(t)
	clitest.Run(t, tool.Env, "generate", "--platform", "docker", "--out", out).Want(t, 0)
	tool.Adopt(t, out)
	clitest.EditFile(t, out, "containers.tf", "resource ", "# ours\nresource ")

	engine.docker(t, "update --memory 96m --restart always web")
	engine.docker(t, "run -d --name cache --network front -v data:/data -e MODE=lru base:1")
	clitest.Run(t, tool.Env, "patch", out, "--write").Want(t, 2, "1 changed, 1 added")
	clitest.WantText(t, "containers.tf", clitest.ReadFile(t, out, "containers.tf"), "# ours", "MODE=lru")
	tool.Plan(t, out).WantImports(t, 1)
}

func TestADockerModuleAdoptsItsSourceAndFillsAnEmptyEngine(t *testing.T) {
	engine, tool := smallEstate(t)
	dir := t.TempDir()
	module := filepath.Join(dir, "module")
	live := filepath.Join(dir, "live")
	elsewhere := filepath.Join(dir, "elsewhere")
	clitest.Run(t, tool.Env, "module", "--platform", "docker", "--out", module, "--adopt", live).Want(t, 0)
	clitest.WantNoText(t, "the module", clitest.ConfigText(t, module), "hunter2")
	tool.Plan(t, live).WantImports(t, 4)

	empty := startDocker(t)
	tool = tool.With(empty.variables)
	clitest.WriteFile(t, elsewhere, "main.tf", `module "copy" {
		source  = "../module"
		secrets = { container_web_db_password = "hunter2" }
	}`)
	tool.Init(t, elsewhere)
	tool.Run(t, elsewhere, "apply", "-auto-approve", "-no-color")
	const settings = "{{.State.Running}} {{.Config.Env}} {{.HostConfig.Memory}} {{.HostConfig.NetworkMode}} {{range " +
		".Mounts}}{{.Name}}{{end}}"
	if got, want := empty.docker(t, "inspect web worker --format", settings),
		engine.docker(t, "inspect web worker --format", settings); got != want {
		t.Errorf("the copy has\n%s\nwant\n%s", got, want)
	}
}

func TestModuleOfADockerHostAdoptsIt(t *testing.T) {
	tool := plantest.Need(t, "tofu", dockerProvider())
	engine := startDocker(t)
	engine.populate(t)
	tool = tool.With(engine.variables)
	dir := t.TempDir()
	module := filepath.Join(dir, "modules", "host")
	live := filepath.Join(dir, "live")
	clitest.Run(t, engine.env, "module", "--platform", "docker", "--out", module, "--adopt", live).Want(t, 0)
	for name, content := range clitest.ReadTree(t, module) {
		clitest.WantNoText(t, name, content, dockerSecrets...)
	}
	plan := tool.Plan(t, live)
	plan.WantNoChanges(t)
	want := strings.Count(clitest.ReadFile(t, live, "imports.tf"), "import {")
	if plan.Imports() != want || len(plan.Changes) != want {
		t.Errorf("%d clean imports among %d changes, want %d", plan.Imports(), len(plan.Changes), want)
	}
	tool.Lint(t, module)
	clitest.WantText(t, "the module's tests", string(tool.Run(t, module, "test", "-no-color")), "passed, 0 failed")
}

func wantDockerConfiguration(t *testing.T, out string) {
	t.Helper()
	// Which older engines need.
	config := strings.ReplaceAll(clitest.Squeeze(clitest.ConfigText(t, out)), ` network_mode = "default"`, "")
	clitest.WantText(t, "the configuration", config,
		`resource "docker_container" "plain" { name = "plain" image = "base:1" lifecycle {`,
		`network_mode = docker_network.back.name`, `name = docker_network.front.name`,
		`volume_name = docker_volume.data.name`, `source = docker_volume.this["cache"].name`,
		`"container:${docker_container.plain.`, `"${docker_container.web.name}:ro"`,
		`"DB_URL=postgres://app:${nonsensitive(var.container_web_db_url)}@db/app"`, `"KEY_FILE=/run/k"`,
		"prevent_destroy = true")
	clitest.WantNoText(t, "the configuration", config, "PATH=", "LICENCE_TOKEN", "acme", "json-file", "runc")
	files := clitest.ReadTree(t, out)
	clitest.WantText(t, "the secrets", files["secrets.auto.tfvars"], dockerSecrets...)
	clitest.WantText(t, "the README", files["README.md"], "take it off that list",
		"built into the engine", "an anonymous volume")
	for name, content := range files {
		if name != "secrets.auto.tfvars" {
			clitest.WantNoText(t, name, content, dockerSecrets...)
		}
	}
}

// rebuildContainers has the tool destroy every container, and make it again.
func rebuildContainers(t *testing.T, tool plantest.Tool, engine *dockerEngine, out string) {
	t.Helper()
	clitest.DeleteFile(t, out, "imports.tf")
	destroy := []string{"destroy", "-auto-approve", "-no-color", "-refresh=false"}
	for _, entry := range clitest.ReadLock(t, out).Objects {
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
