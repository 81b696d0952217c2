package generate_test

import (
	"path/filepath"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
)

const shownState = `{"format_version": "1.0", "values": {"root_module": {"child_modules": [{
	"address": "module.m",
	"resources": [{
		"address": "module.m.cloudflare_dns_record.a", "mode": "managed", "type": "cloudflare_dns_record", "name": "a",
		"values": {"id": "7b1d", "zone_id": "` + clitest.ZoneID + `"}
	}]
}]}}}`

func TestWhatAStateManagesIsLeftOut(t *testing.T) {
	t.Parallel()
	c := clitest.ServeZone(t)
	c.Add(clitest.RecordsPath, clitest.NewRecord)
	stateAt := func(address string) string { return clitest.SavedState(clitest.SavedResource(address, `"id": "7b1d"`)) }
	plain := stateAt("cloudflare_dns_record.a")
	const record, setting = "dns_record", "zone_setting"
	for name, s := range map[string]struct{ state, typeName, gone string }{
		"a state file": {plain, record, "192.0.2.77"},
		"UTF-16":       {clitest.AsPowerShellSavesIt(plain), record, "192.0.2.77"},
		"a BOM":        {"\ufeff" + plain, record, "192.0.2.77"},
		"in a module":  {stateAt(`module.m[0].cloudflare_dns_record.a["k"]`), record, "192.0.2.77"},
		"provider 4":   {stateAt("cloudflare_record.a[0]"), record, "192.0.2.77"},
		"an overlap":   {stateAt("cloudflare_zone_settings_override.a"), setting, "cloudflare_zone_setting"},
		"show -json":   {shownState, record, "192.0.2.77"},
	} {
		t.Run(name, func(t *testing.T) {
			out := clitest.NewOut(t)
			args := []string{"generate", "--zone", "example.com", "--type", s.typeName, "--out", out, "--state", "-"}
			clitest.RunWithInput(t, c.Env, s.state, args...).Want(t, 0, "already managed")
			clitest.WantNoText(t, "the configuration", clitest.ConfigText(t, out), s.gone)
			c.Generate(t, out).Want(t, 0)
			clitest.WantNoText(t, "the configuration after a run without --state", clitest.ConfigText(t, out), s.gone)
			c.Generate(t, out, "--no-state").Want(t, 0)
			clitest.WantText(t, "the configuration after --no-state", clitest.ConfigText(t, out), s.gone)
		})
	}
}

func TestADirectoryWhoseStateCannotBeReadIsExplained(t *testing.T) {
	t.Parallel()
	c := clitest.ServeZone(t)
	remote := t.TempDir()
	clitest.WriteFile(t, filepath.Join(remote, ".terraform"), "terraform.tfstate", `{"backend": {}}`)
	c.Generate(t, clitest.NewOut(t), "--zone", "example.com", "--state", remote).
		Want(t, 1, "neither tofu nor terraform")
	c.Generate(t, clitest.NewOut(t), "--zone", "example.com", "--state", t.TempDir()).Want(t, 1, "not initialised")
}

func TestAFlagBeatsTheEnvironmentWhichBeatsTheFile(t *testing.T) {
	t.Parallel()
	c := clitest.ServeZone(t)
	settings := clitest.AsPowerShellSavesIt("zones = [\"example.com\"]\ntypes = [\"page_rule\", \"zone\"]\n")
	args := []string{
		"generate",
		"--dry-run",
		"--config",
		clitest.WriteFile(t, t.TempDir(), "import-infra.hcl", settings),
	}
	clitest.Run(t, c.Env, args...).Want(t, 0, "page_rule")

	env := c.Env.With(map[string]string{"IMPORT_INFRA_TYPE": "workers_route"})
	summary := clitest.Run(t, env, args...).Want(t, 0, "workers_route").Stdout
	clitest.WantNoText(t, "the summary", summary, "page_rule")

	summary = clitest.Run(t, env, append(args, "--all-zones", "--type", "dns_record")...).Want(t, 0).Stdout
	clitest.WantNoText(t, "the summary", summary, "workers_route")
}
