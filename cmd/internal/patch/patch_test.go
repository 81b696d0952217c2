package patch_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
)

const oneRecord = `resource "cloudflare_dns_record" "a" {
  zone_id = var.zone
  name    = "a"
  type    = "A"
  content = "192.0.2.1"
  ttl     = 1
}`

// serveOneRecord writes some code of the record, with its state.
func serveOneRecord(t *testing.T, dir, code string) *clitest.Cloud {
	t.Helper()
	clitest.WriteFile(t, dir, "main.tf", code)
	state := clitest.SavedState(clitest.SavedHost("cloudflare_dns_record.a", "a"))
	clitest.WriteFile(t, dir, "terraform.tfstate", state)
	return clitest.ServeZoneWith(t, clitest.LiveHost("a"))
}

func TestAFileStaysAsWindowsSavedIt(t *testing.T) {
	dir, code := t.TempDir(), "\ufeff"+strings.ReplaceAll(oneRecord, "\n", "\r\n")
	c := serveOneRecord(t, dir, code)
	c.Set(clitest.RecordsPath, "id", "a", "comment", `"x"`)
	patchBothWays(t, c.Env, dir, "--type", "dns_record")
	want := strings.TrimSuffix(code, "}") + "  comment = \"x\"\r\n}"
	clitest.WantSameTree(t, map[string]string{"main.tf": want}, dir)
}

func TestPathsApplyWhereItWasRun(t *testing.T) {
	repository := t.TempDir()
	git := exec.CommandContext(t.Context(), plantest.NeedProgram(t, "git"), "init", "-q", repository)
	if err := git.Run(); err != nil {
		t.Fatal(err)
	}
	here := filepath.Join(repository, "ops")
	c := serveOneRecord(t, filepath.Join(here, "infra"), oneRecord)
	c.Set(clitest.RecordsPath, "id", "a", "ttl", "60")
	t.Chdir(here)
	diff := clitest.Run(t, c.Env, "patch", "./infra/", "--type", "dns_record").Want(t, 2, "--- a/infra/main.tf").Stdout
	clitest.Run(t, c.Env, "patch", filepath.Join(here, "infra"), "--type", "dns_record").Want(t, 2, diff)
	gitApply(t, here, diff)
	clitest.WantText(t, "the file", clitest.ReadFile(t, here, "infra/main.tf"), "ttl = 60")
}

func TestTheDemoNeedsNoTerraform(t *testing.T) {
	demo := clitest.Run(t, nil, "patch", "--demo").Want(t, 2, "--- a/demo/imports.tf", "proxied = true", "1 added")
	clitest.WantNoText(t, "the demo", demo.Stderr, "Left for you")
	clitest.Run(t, nil, "patch", "--demo", "--write").Want(t, 1, "need a directory")
}
