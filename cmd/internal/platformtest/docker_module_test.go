package platformtest_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
)

// startFiveContainers runs what a small site would.
func startFiveContainers(t *testing.T) *dockerEngine {
	t.Helper()
	engine := startDocker(t)
	for _, line := range []string{
		"network create front",
		"network create back --internal",
		"run -d --name proxy --network front -p 18080:80 -p 18443:443 -v /etc/ssl:/certs:ro --restart always base:1",
		"run -d --name web --network front -e MODE=live -e DB_PASSWORD=hunter2 --label tier=front --memory 64m app:1",
		"network connect back web",
		"run -d --name worker --network back -e QUEUE=jobs --restart on-failure:3 app:1 9998",
		"run -d --name db --network back -v data:/var/lib/db -e POSTGRES_PASSWORD=hunter2 --health-cmd true base:1",
		"run -d --name cache --network back --memory 32m base:1",
	} {
		engine.docker(t, line)
	}
	return engine
}

func TestADockerModuleWritesWhatItsSourceSets(t *testing.T) {
	tool := plantest.Need(t, "tofu", dockerProvider())
	engine := startFiveContainers(t)
	tool = tool.With(engine.variables)
	dir := t.TempDir()
	module := filepath.Join(dir, "module")
	live := filepath.Join(dir, "live")
	clitest.Run(t, engine.env, "module", "--platform", "docker", "--out", module, "--adopt", live).Want(t, 0)
	tool.Plan(t, live).WantImports(t, 8)

	// With every attribute of the provider's schema in each block, it would have 1,153.
	const mostLines = 576
	config := clitest.ConfigText(t, module)
	if lines := strings.Count(config, "\n"); lines > mostLines {
		t.Errorf("the module has %d lines, want at most %d:\n%s", lines, mostLines, config)
	}
	clitest.WantNoText(t, "the module", config, "cpu_shares", "ulimit", "hunter2")

	// What the module would not pass on is refused, and not dropped.
	for change, refusal := range map[string]string{
		`cache = { cpu_shares = 512 }`:            "no attributes but these",
		`cache = { ports = [{ internal = 80 }] }`: "does not pass on",
	} {
		caller := filepath.Join(dir, "caller")
		clitest.WriteFile(t, caller, "main.tf", `module "copy" {
			source     = "../module"
			containers = { `+change+` }
		}`)
		clitest.WantText(t, "the errors", strings.Join(tool.TryPlan(t, caller).Errors, "\n"), refusal)
	}
}

func TestADockerModuleThatAdoptsNothingTakesEdits(t *testing.T) {
	tool := plantest.Need(t, "tofu", dockerProvider())
	dir := t.TempDir()
	module := filepath.Join(dir, "module")
	clitest.Run(t, startFiveContainers(t).env, "module", "--platform", "docker", "--out", module).Want(t, 0)

	tool = tool.With(startDocker(t).variables)
	caller := filepath.Join(dir, "caller")
	clitest.WriteFile(t, caller, "main.tf", `module "copy" {
		source     = "../module"
		secrets    = { container_web_db_password = "a", container_db_postgres_password = "b" }
		containers = {}
	}`)
	tool.Init(t, caller)
	tool.Run(t, caller, "apply", "-auto-approve", "-no-color")
	clitest.EditFile(t, caller, "main.tf", "{}", `{ worker = { env = ["QUEUE=mail"] } }`)
	var changed []string
	for _, change := range tool.Plan(t, caller).Changes {
		if change.Action() != "no-op" {
			changed = append(changed, change.Address)
		}
	}
	if len(changed) != 1 || changed[0] != `module.copy.docker_container.this["worker"]` {
		t.Errorf("an edit of one container's env changes %v", changed)
	}
}
