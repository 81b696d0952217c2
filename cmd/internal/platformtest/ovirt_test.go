package platformtest_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/encoding/unicode"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings/ovirt"
)

// ovirtAttributes is provider 2.2.0 as its source has it, written apart from the
// product's table. "*" marks what is required, "!" what forces replacement, and
// "-" what an import does not read back.
var ovirtAttributes = map[string]string{
	"ovirt_vm": `name* comment cluster_id*! template_id*! os_type! placement_policy_affinity! placement_policy_host_ids!
		cpu_cores!- cpu_sockets!- cpu_threads!- cpu_mode!- vm_type!- maximum_memory!- memory_ballooning!-
			serial_console!-
		soundcard_enabled!- huge_pages!- initialization_custom_script!- initialization_hostname!- initialization_nic!-
		memory- instance_type_id-`,
	"ovirt_disk":            `alias format*! size*! sparse! storage_domain_id*!-`,
	"ovirt_disk_attachment": `vm_id*! disk_id*! disk_interface*! bootable! active!`,
	"ovirt_nic":             `vm_id*! name*! vnic_profile_id*!`,
	"ovirt_template":        `name*! description! vm_id*!-`,
	"ovirt_vm_start":        `vm_id*! status! stop_behavior- force_stop-`,
}

func resourceBlocks(t *testing.T, dir string) (blocks []*hclsyntax.Block) {
	t.Helper()
	for _, name := range clitest.Must(config.Files(dir)) {
		body, _ := clitest.Must(config.Parse([]byte(clitest.ReadFile(t, dir, name)), name)).(*hclsyntax.Body)
		isOther := func(b *hclsyntax.Block) bool { return b.Type != "resource" }
		blocks = append(blocks, slices.DeleteFunc(body.Blocks, isOther)...)
	}
	return blocks
}

// writtenAndIgnored returns the attributes that a block sets, and those in its ignore_changes.
func writtenAndIgnored(block *hclsyntax.Block) (written, ignored map[string]bool) {
	written = map[string]bool{}
	ignored = map[string]bool{}
	for name := range block.Body.Attributes {
		written[name] = true
	}
	for _, nested := range block.Body.Blocks {
		written[nested.Type] = true
		if list := nested.Body.Attributes["ignore_changes"]; list != nil {
			entries, _ := hcl.ExprList(list.Expr)
			for _, entry := range entries {
				ignored[hcl.ExprAsKeyword(entry)] = true
			}
		}
	}
	delete(written, "for_each")
	delete(written, "lifecycle")
	return written, ignored
}

func TestEveryOvirtBlockFitsTheProvidersAttributes(t *testing.T) {
	if err := clitest.Must(ovirt.Catalog()).Validate(); err != nil {
		t.Error(err)
	}
	out, r := clitest.StartOvirt(t).Generate(t, "--type", "*,vm_start")
	r.Want(t, 0, "3 disk, 3 nic, 2 disk_attachment, 2 template, 2 vm, 1 vm_start")
	for _, block := range resourceBlocks(t, out) {
		written, ignored := writtenAndIgnored(block)
		for _, entry := range strings.Fields(ovirtAttributes[block.Labels[0]]) {
			name := strings.TrimRight(entry, "*!-")
			unread := strings.Contains(entry, "-")
			switch {
			case strings.Contains(entry, "*") && !written[name]:
				t.Errorf("%s lacks the required %s", block.Labels, name)
			case unread && written[name] && !ignored[name]:
				t.Errorf("%s would plan a change for %s (a replacement: %t)", block.Labels, name,
					strings.Contains(entry, "!"))
			case ignored[name] && !unread:
				t.Errorf("%s ignores %s, which the provider can track", block.Labels, name)
			}
			delete(written, name)
		}
		if len(written) > 0 {
			t.Errorf("%s sets %v, which the provider lacks", block.Labels, slices.Collect(maps.Keys(written)))
		}
	}
}

func TestOvirtOutputHoldsTheWholeTruthAndNoSecret(t *testing.T) {
	e := clitest.StartOvirt(t)
	out, r := e.Generate(t, "--verbose")
	r.Want(t, 0)
	clitest.WantText(t, "the configuration", clitest.ConfigText(t, out),
		`comment = "Front & $${back}" cluster_id = local.cluster_default
		template_id = ovirt_template.debian.id cpu_cores = 2 cpu_mode = "host_passthrough"`,
		"huge_pages = 2048", "memory_ballooning = false", "soundcard_enabled = false",
		"placement_policy_host_ids = []", `ipv4 { address = "192.0.2.5"`,
		`"web/nic1" = { vm_id = ovirt_vm.web.id, vnic_profile_id = local.vnic_profile_ovirtmgmt`,
		`vnic_profile_ovirtmgmt_2 = "`,
		`"web/system" = { disk_id = ovirt_disk.system-`, `resource "ovirt_template" "debian_v2"`,
		"prevent_destroy = true", "password = var.ovirt_password",
		`tls_ca_bundle = file("${path.module}/files/ovirt-ca.pem")`)
	clitest.WantNoText(t, "the configuration", clitest.ConfigText(t, out), `os_type = "other"`, "ovirt_vm_start",
		"vnet0", "tls_insecure", "script-pass")
	clitest.WantText(t, "the script", clitest.ReadFile(t, out, "files/vm/web.yaml"), "packages: [nginx]")
	clitest.WantText(t, "the README", clitest.ReadFile(t, out, "README.md"), "no hugepages", "first cloud-init network",
		"hosted engine", "direct LUN", "no total size", "OVF store", "memory volume", "Blank template",
		"without a vNIC profile")

	snapshot := clitest.Run(t, e.Env, "snapshot", "--platform", "ovirt", "--output", "-").Want(t, 0)
	clitest.WantNoText(t, "the snapshot", snapshot.Output(), clitest.OvirtPassword, "root-pass", "script-pass")
	for path, content := range clitest.ReadTree(t, out) {
		clitest.WantNoText(t, path, content+r.Output(), clitest.OvirtPassword, "root-pass", "token-1")
	}
	offline := clitest.NewOut(t)
	clitest.Run(t, nil, "generate", "--snapshot", clitest.WriteFile(t, t.TempDir(), "s.json", snapshot.Stdout), "--out",
		offline).
		Want(t, 0)
	for _, name := range clitest.Must(config.Files(out)) {
		if clitest.ReadFile(t, out, name) != clitest.ReadFile(t, offline, name) {
			t.Errorf("the snapshot gives another %s", name)
		}
	}
}

func TestAnOvirtLoginIsRenewedAndRevoked(t *testing.T) {
	e := clitest.StartOvirt(t)
	calm, _ := e.Generate(t)
	e.TokenLife = 12
	e.Logins = 0
	out, r := e.Generate(t)
	r.Want(t, 0)
	if diff := cmp.Diff(clitest.ReadTree(t, calm), clitest.ReadTree(t, out)); diff != "" {
		t.Errorf("renewing the login changed the output:\n%s", diff)
	}
	if e.Logins < 2 || e.LiveTokens() > 0 {
		t.Errorf("%d logins, and %d tokens left alive", e.Logins, e.LiveTokens())
	}
}

func TestAClusterNarrowsOvirtWithoutDroppingAnything(t *testing.T) {
	e := clitest.StartOvirt(t)
	lab, r := e.Generate(t, "--cluster", "LAB")
	r.Want(t, 0, "1 disk, 1 disk_attachment, 1 nic, 1 vm")
	clitest.Run(t, e.Env, "generate", "--platform", "ovirt", "--out", lab).Want(t, 0, "2 vm")
	before := clitest.ReadFile(t, lab, "vms.tf")
	e.Edit("vms", "<name>db</name>", "<name>database</name>")
	clitest.Run(t, e.Env, "generate", "--cluster", "lab", "--out", lab).Want(t, 0, "kept as they were")
	if got := clitest.ReadFile(t, lab, "vms.tf"); got != strings.Replace(before, `= "db"`, `= "database"`, 1) {
		t.Errorf("more than the name changed:\n%s", got)
	}
}

func TestBadOvirtInputNamesTheCause(t *testing.T) {
	e := clitest.StartOvirt(t)
	generate := func(variables map[string]string, flags ...string) clitest.Result {
		return clitest.Run(
			t,
			e.Env.With(variables),
			append([]string{"generate", "--platform", "ovirt", "--out", clitest.NewOut(t)}, flags...)...)
	}
	generate(map[string]string{"OVIRT_PASSWORD": "wrong"}).Want(t, 1, "refused the login", "OVIRT_PASSWORD")
	if e.Logins != 1 {
		t.Errorf("a wrong password was tried %d times", e.Logins)
	}
	generate(map[string]string{"OVIRT_USERNAME": ""}).Want(t, 1, "set OVIRT_URL, OVIRT_USERNAME")
	generate(map[string]string{"OVIRT_CAFILE": ""}).Want(t, 1, "not trusted", "OVIRT_CAFILE")
	generate(map[string]string{"OVIRT_CAFILE": ""}, "--insecure").Want(t, 0)
	generate(map[string]string{"OVIRT_CAFILE": clitest.RepositoryPath("testdata/ovirt/vms.xml")}).Want(t, 1,
		"holds no certificate")
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	authority := clitest.Must(utf16.String(clitest.ReadFile(t, "", e.Env.Get("OVIRT_CAFILE"))))
	generate(map[string]string{"OVIRT_CAFILE": clitest.WriteFile(t, t.TempDir(), "ca.pem", authority)}).Want(t, 0)
	generate(nil, "--cluster", "prod").Want(t, 1, "Default, lab")
	generate(nil, "--zone", "example.com").Want(t, 1, "--zone does not apply to ovirt")
	host := strings.TrimSuffix(e.Env.Get("OVIRT_URL"), "/ovirt-engine/api")
	for _, address := range []string{
		host, host + "/ovirt-engine/", host + "/ovirt-engine/webadmin/#vms", strings.TrimPrefix(host, "https://"),
	} {
		generate(map[string]string{"OVIRT_URL": address}).Want(t, 0, "2 vm")
	}
	e.LoginPage = true
	generate(nil).Want(t, 1, "HTML page")
}

func TestOvirtPlansAsImportsOnly(t *testing.T) {
	catalog := clitest.Must(ovirt.Catalog())
	plantest.EachTool(
		t,
		plantest.Provider{Source: catalog.Table.Source, Version: catalog.Table.Version},
		func(t *testing.T, tool plantest.Tool) {
			e := clitest.StartOvirt(t)
			out, r := e.Generate(t, "--type", "*,vm_start")
			r.Want(t, 0)
			tool = tool.With(map[string]string{"TF_VAR_ovirt_password": clitest.OvirtPassword})
			tool.Lint(t, out)
			plan := tool.Adopt(t, out)
			wantStatesRecognised(t, catalog, plan)
			if plan.Imports() != len(clitest.ReadLock(t, out).Objects) {
				t.Errorf("%d clean imports", plan.Imports())
			}
			clitest.Run(t, e.Env, "drift", out).Want(t, 2, "cached")
		},
	)
}

func TestOvirtDriftComesFromTheSharedEngine(t *testing.T) {
	e := clitest.StartOvirt(t)
	// What the provider stores on import: no CPU, no memory, and an empty storage domain.
	state := clitest.WriteFile(t, t.TempDir(), "s.tfstate", `{"version": 4, "resources": [
		{"mode": "managed", "type": "ovirt_vm", "name": "db", "instances": [{"attributes": {
			"id": "00000002-0000-4000-8000-000000000000", "name": "db", "comment": "",
				"cluster_id": "000000c2-0000-4000-8000-000000000000",
			"template_id": "00000000-0000-0000-0000-000000000000", "os_type": null, "memory": null,
				"cpu_cores": null, "initialization_nic": [],
			"placement_policy_affinity": "migratable", "placement_policy_host_ids": [],
				"template_disk_attachment_override": []}}]},
		{"mode": "managed", "type": "ovirt_disk", "name": "system", "instances": [{"attributes": {
			"id": "000000d2-0000-4000-8000-000000000000", "alias": "system", "format": "cow", "size": 10737418240,
				"sparse": false, "storage_domain_id": ""}}]}]}`)
	drift := []string{"drift", "--state", state, "--cluster", "lab", "--type", "vm,disk"}
	clitest.Run(t, e.Env, drift...).Want(t, 0)
	e.Edit("vms", "<comment></comment>", "<comment>by hand</comment>")
	clitest.Run(t, e.Env, drift...).Want(t, 2, "ovirt_vm.db", "by hand")
}

func TestAnOvirtListingThatContradictsItselfFails(t *testing.T) {
	for want, disks := range map[string]string{
		"which is attached": "<disks/>",
		"has no id":         "<disks><disk><alias>data</alias></disk></disks>",
		"not <disks>":       "<fault/>",
	} {
		e := clitest.StartOvirt(t, func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if strings.HasSuffix(r.URL.Path, "/disks") {
					fmt.Fprint(w, disks)
					return
				}
				next.ServeHTTP(w, r)
			})
		})
		_, r := e.Generate(t, "--type", "disk")
		r.Want(t, 3, want)
	}
}

func TestAShortOvirtPageBeforeTheLastLosesNothing(t *testing.T) {
	e := clitest.StartOvirt(t, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/vms") && strings.HasSuffix(r.FormValue("search"), "page 1") {
				fmt.Fprint(w, `<vms><vm id="9"><name>lone</name><origin>hosted_engine</origin></vm></vms>`)
				return
			}
			next.ServeHTTP(w, r)
		})
	})
	out, r := e.Generate(t, "--type", "vm")
	r.Want(t, 0)
	clitest.WantText(t, "vms.tf", clitest.ReadFile(t, out, "vms.tf"), `name = "web"`, `name = "db"`)
}
