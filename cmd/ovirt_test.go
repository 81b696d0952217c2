package cmd_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/terraform"
	"github.com/import-infra/import-infra/mappings/ovirt"
)

// ovirtAttributes is provider 2.2.0 as its source has it, written apart from the
// product's table. "*" marks what is required, "!" what forces replacement, and
// "-" what an import does not read back.
var ovirtAttributes = map[string]string{
	"ovirt_vm": `name* comment cluster_id*! template_id*! os_type! placement_policy_affinity! placement_policy_host_ids!
		cpu_cores!- cpu_sockets!- cpu_threads!- cpu_mode!- vm_type!- maximum_memory!- memory_ballooning!- serial_console!-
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
	for _, name := range must(terraform.ConfigFiles(dir)) {
		body, _ := must(terraform.ParseFile(filepath.Join(dir, name))).(*hclsyntax.Body)
		blocks = append(blocks, slices.DeleteFunc(body.Blocks, func(b *hclsyntax.Block) bool { return b.Type != "resource" })...)
	}
	return blocks
}

// writtenAndIgnored returns the attributes that a block sets, and those in its ignore_changes.
func writtenAndIgnored(block *hclsyntax.Block) (written, ignored map[string]bool) {
	written, ignored = map[string]bool{}, map[string]bool{}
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
	if err := must(ovirt.Catalog()).Validate(); err != nil {
		t.Error(err)
	}
	out, r := startOvirt(t).generate(t, "--type", "*,vm_start")
	r.want(t, 0, "3 disk, 3 nic, 2 disk_attachment, 2 template, 2 vm, 1 vm_start")
	for _, block := range resourceBlocks(t, out) {
		written, ignored := writtenAndIgnored(block)
		for _, entry := range strings.Fields(ovirtAttributes[block.Labels[0]]) {
			name, unread := strings.TrimRight(entry, "*!-"), strings.Contains(entry, "-")
			switch {
			case strings.Contains(entry, "*") && !written[name]:
				t.Errorf("%s lacks the required %s", block.Labels, name)
			case unread && written[name] && !ignored[name]:
				t.Errorf("%s would plan a change for %s (a replacement: %t)", block.Labels, name, strings.Contains(entry, "!"))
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
	e := startOvirt(t)
	out, r := e.generate(t, "--verbose")
	r.want(t, 0)
	wantText(t, "the configuration", configText(t, out),
		`comment = "Front & $${back}" cluster_id = local.cluster_default template_id = ovirt_template.debian.id cpu_cores = 2 cpu_mode = "host_passthrough"`,
		"huge_pages = 2048", "memory_ballooning = false", "soundcard_enabled = false", "placement_policy_host_ids = []", `ipv4 { address = "192.0.2.5"`,
		`"web/nic1" = { vm_id = ovirt_vm.web.id, vnic_profile_id = local.vnic_profile_ovirtmgmt`, `vnic_profile_ovirtmgmt_2 = "`,
		`"web/system" = { disk_id = ovirt_disk.system-`, `resource "ovirt_template" "debian_v2"`, "prevent_destroy = true",
		"password = var.ovirt_password", `tls_ca_bundle = file("${path.module}/files/ovirt-ca.pem")`)
	wantNoText(t, "the configuration", configText(t, out), `os_type = "other"`, "ovirt_vm_start", "vnet0", "tls_insecure", "script-pass")
	wantText(t, "the script", readFile(t, out, "files/vm/web.yaml"), "packages: [nginx]")
	wantText(t, "the README", readFile(t, out, "README.md"), "no hugepages", "first cloud-init network", "hosted engine", "direct LUN",
		"no total size", "OVF store", "memory volume", "Blank template", "without a vNIC profile")

	snapshot := run(t, e.env, "snapshot", "--platform", "ovirt", "--output", "-").want(t, 0)
	wantNoText(t, "the snapshot", snapshot.output(), enginePassword, "root-pass", "script-pass")
	for path, content := range readTree(t, out) {
		wantNoText(t, path, content+r.output(), enginePassword, "root-pass", "token-1")
	}
	offline := newOut(t)
	run(t, nil, "generate", "--snapshot", writeFile(t, t.TempDir(), "s.json", snapshot.stdout), "--out", offline).want(t, 0)
	for _, name := range must(terraform.ConfigFiles(out)) {
		if readFile(t, out, name) != readFile(t, offline, name) {
			t.Errorf("the snapshot gives another %s", name)
		}
	}
}

func TestAnOvirtLoginIsRenewedAndRevoked(t *testing.T) {
	e := startOvirt(t)
	calm, _ := e.generate(t)
	e.tokenLife, e.logins = 12, 0
	out, r := e.generate(t)
	r.want(t, 0)
	wantSameTree(t, readTree(t, calm), out)
	if e.logins < 2 || len(e.uses) > 0 {
		t.Errorf("%d logins, and %d tokens left alive", e.logins, len(e.uses))
	}
}

func TestAClusterNarrowsOvirtWithoutDroppingAnything(t *testing.T) {
	e := startOvirt(t)
	lab, r := e.generate(t, "--cluster", "LAB")
	r.want(t, 0, "1 disk, 1 disk_attachment, 1 nic, 1 vm")
	run(t, e.env, "generate", "--platform", "ovirt", "--out", lab).want(t, 0, "2 vm")
	before := readFile(t, lab, "vms.tf")
	e.edit("vms", "<name>db</name>", "<name>database</name>")
	run(t, e.env, "generate", "--cluster", "lab", "--out", lab).want(t, 0, "kept as they were")
	if got := readFile(t, lab, "vms.tf"); got != strings.Replace(before, `= "db"`, `= "database"`, 1) {
		t.Errorf("more than the name changed:\n%s", got)
	}
}

func TestBadOvirtInputNamesTheCause(t *testing.T) {
	e := startOvirt(t)
	generate := func(variables map[string]string, flags ...string) result {
		return run(t, e.env.With(variables), append([]string{"generate", "--platform", "ovirt", "--out", newOut(t)}, flags...)...)
	}
	generate(map[string]string{"OVIRT_PASSWORD": "wrong"}).want(t, 1, "refused the login", "OVIRT_PASSWORD")
	if e.logins != 1 {
		t.Errorf("a wrong password was tried %d times", e.logins)
	}
	generate(map[string]string{"OVIRT_USERNAME": ""}).want(t, 1, "set OVIRT_URL, OVIRT_USERNAME")
	generate(map[string]string{"OVIRT_CAFILE": ""}).want(t, 1, "not trusted", "OVIRT_CAFILE")
	generate(map[string]string{"OVIRT_CAFILE": ""}, "--insecure").want(t, 0)
	generate(map[string]string{"OVIRT_CAFILE": "../testdata/ovirt/vms.xml"}).want(t, 1, "holds no certificate")
	generate(map[string]string{"OVIRT_CAFILE": writeFile(t, t.TempDir(), "ca.pem", asPowerShellSavesIt(readFile(t, "", e.env.Get("OVIRT_CAFILE"))))}).want(t, 0)
	generate(nil, "--cluster", "prod").want(t, 1, "Default, lab")
	generate(nil, "--zone", "example.com").want(t, 1, "--zone does not apply to ovirt")
	host := strings.TrimSuffix(e.env.Get("OVIRT_URL"), "/ovirt-engine/api")
	for _, address := range []string{host, host + "/ovirt-engine/", host + "/ovirt-engine/webadmin/#vms", strings.TrimPrefix(host, "https://")} {
		generate(map[string]string{"OVIRT_URL": address}).want(t, 0, "2 vm")
	}
	e.loginPage = true
	generate(nil).want(t, 1, "HTML page")
}

func TestOvirtPlansAsImportsOnly(t *testing.T) {
	catalog := must(ovirt.Catalog())
	plantest.EachTool(t, plantest.Provider{Source: catalog.Table.Source, Version: catalog.Table.Version}, func(t *testing.T, tool plantest.Tool) {
		e := startOvirt(t)
		out, r := e.generate(t, "--type", "*,vm_start")
		r.want(t, 0)
		tool = tool.With(map[string]string{"TF_VAR_ovirt_password": enginePassword})
		tool.Lint(t, out)
		plan := tool.Adopt(t, out)
		if wantStatesRecognised(t, catalog, plan); plan.Imports() != len(readLock(t, out).Objects) {
			t.Errorf("%d clean imports", plan.Imports())
		}
		run(t, e.env, "drift", out).want(t, 2, "cached")
	})
}

func TestOvirtDriftComesFromTheSharedEngine(t *testing.T) {
	e := startOvirt(t)
	// What the provider stores on import: no CPU, no memory, and an empty storage domain.
	state := writeFile(t, t.TempDir(), "s.tfstate", `{"version": 4, "resources": [
		{"mode": "managed", "type": "ovirt_vm", "name": "db", "instances": [{"attributes": {
			"id": "00000002-0000-4000-8000-000000000000", "name": "db", "comment": "", "cluster_id": "000000c2-0000-4000-8000-000000000000",
			"template_id": "00000000-0000-0000-0000-000000000000", "os_type": null, "memory": null, "cpu_cores": null, "initialization_nic": [],
			"placement_policy_affinity": "migratable", "placement_policy_host_ids": [], "template_disk_attachment_override": []}}]},
		{"mode": "managed", "type": "ovirt_disk", "name": "system", "instances": [{"attributes": {
			"id": "000000d2-0000-4000-8000-000000000000", "alias": "system", "format": "cow", "size": 10737418240, "sparse": false, "storage_domain_id": ""}}]}]}`)
	drift := []string{"drift", "--state", state, "--cluster", "lab", "--type", "vm,disk"}
	run(t, e.env, drift...).want(t, 0)
	e.edit("vms", "<comment></comment>", "<comment>by hand</comment>")
	run(t, e.env, drift...).want(t, 2, "ovirt_vm.db", "by hand")
}
