package cmd_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/plantest"
)

// hostBlock is the code of the record that savedHost describes, with lines in place of its ttl.
func hostBlock(name, lines string) string {
	return fmt.Sprintf("resource \"cloudflare_dns_record\" %q {\n  zone_id = var.zone\n  name = %[1]q\n  type = \"A\"\n  content = \"192.0.2.1\"\n  %s\n}\n", name, lines)
}

// hostsBlock reads the records from a map, with lines in place of their ttl.
func hostsBlock(entries, lines string) string {
	return "locals {\n  hosts = {\n    " + entries + "\n  }\n}\n" + strings.Replace(hostBlock("all", "for_each = local.hosts\n  "+lines), `name = "all"`, "name = each.key", 1)
}

// patchCase is code for the records a and b, of which a's ttl goes from 1 to 60 unless live says otherwise.
type patchCase struct {
	code  string
	files map[string]string
	// a and b are their addresses. Without one for b, there is only a.
	a, b  string
	live  func(*cloud)
	flags []string
	// old becomes patched in the file, and nothing else changes; or refusal is listed, and nothing changes.
	file, old, patched, refusal string
}

func (pc patchCase) run(t *testing.T) {
	c, dir := serveZoneWith(t, liveHost("a")), t.TempDir()
	state := []string{savedHost(cmp.Or(pc.a, "cloudflare_dns_record.a"), "a")}
	if pc.b != "" {
		c.add(driftRecords, liveHost("b"))
		state = append(state, savedHost(pc.b, "b"))
	}
	want := map[string]string{"main.tf": pc.code}
	maps.Copy(want, pc.files)
	for name, content := range want {
		writeFile(t, dir, name, content)
	}
	writeFile(t, dir, "terraform.tfstate", savedState(state...))
	if pc.live == nil {
		c.set(driftRecords, "id", "a", "ttl", "60")
	} else {
		pc.live(c)
	}
	flags := append([]string{"--type", "dns_record"}, pc.flags...)
	if pc.old+pc.refusal == "" {
		run(t, c.env, append([]string{"patch", dir, "--write"}, flags...)...).want(t, 0, "Nothing to patch")
	} else if r := patchBothWays(t, c.env, dir, flags...).want(t, 2, pc.refusal); pc.refusal == "" {
		wantNoText(t, r.stderr, r.stderr, "Left for you")
	}
	file := cmp.Or(pc.file, "main.tf")
	want[file] = strings.Replace(want[file], pc.old, pc.patched, 1)
	if pc.old != "" && strings.Contains(pc.patched, "new") {
		want["imports.tf"] = readFile(t, dir, "imports.tf")
		wantText(t, "the imports", want["imports.tf"], `id = "`+zoneID+`/new"`)
	}
	wantSameTree(t, want, dir)
}

const (
	entryA = `cloudflare_dns_record.all["a"]`
	entryB = `cloudflare_dns_record.all["b"]`
	plainB = "cloudflare_dns_record.b"
)

func setLive(field, value string) func(*cloud) {
	return func(c *cloud) { c.set(driftRecords, "id", "a", field, value) }
}

func TestPatchFollowsAnAttributeToItsLiteral(t *testing.T) {
	const guard = "ttl = 1\n  lifecycle {\n    precondition {\n      condition = length(setsubtract(keys(each.value), [\"x\"])) == 0\n    }\n  }"
	windows := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for name, pc := range map[string]patchCase{
		"an argument":   {code: hostBlock("a", "ttl =   1 # auto"), old: "1 # auto", patched: "60 # auto"},
		"a local":       {code: "locals { t = { a = (1), b = 1 } }\n" + hostBlock("a", "ttl = local.t.a") + hostBlock("b", `ttl = local.t["b"]`), b: plainB, old: "(1)", patched: "(60)"},
		"an entry":      {code: hostsBlock("a = { t = 1 }\n    b = { t = 1 }", "ttl = each.value.t"), a: entryA, b: entryB, old: "t = 1", patched: "t = 60"},
		"a whole entry": {code: hostsBlock("a = 1\n    b = 1", "ttl = each.value"), a: entryA, b: entryB, old: "a = 1", patched: "a = 60"},
		"by the key": {
			code: "locals { t = { a = 1, b = 1 } }\n" + hostsBlock("a = {}\n    b = {}", "ttl = local.t[each.key]"), a: entryA, b: entryB, old: "a = 1", patched: "a = 60",
		},
		"past a default": {
			code: hostsBlock("a = { x = 1 }\n    b = {}", `ttl = lookup(each.value, "ttl", 1)`), a: entryA, b: entryB, old: "{ x = 1 }", patched: "{ ttl = 60, x = 1 }",
		},
		"not passed on": {
			code: hostsBlock("a = { x = 1 }\n    b = {}", guard), a: entryA, b: entryB, live: setLive("comment", `"${x}"`),
			old:     hostsBlock("a = { x = 1 }\n    b = {}", guard),
			patched: hostsBlock("a = { comment = \"$${x}\", x = 1 }\n    b = {}", strings.NewReplacer("ttl = 1", "ttl = 1\n  comment = lookup(each.value, \"comment\", null)", `"x"`, `"x", "comment"`).Replace(guard)),
		},
		"the user's spelling": {code: hostBlock("a", "ttl = 1"), live: setLive("name", `"z.example.com"`), old: `name = "a"`, patched: `name = "z.example.com"`},
		"an absent default":   {code: hostBlock("a", "ttl = 1"), live: setLive("proxied", "true"), old: "  ttl", patched: "  proxied = true\n  ttl"},
		"a nested object": {
			code: hostBlock("a", "ttl = 1"), live: setLive("settings", `{"ipv4_only": true}`), old: "ttl = 1", patched: "ttl = 1\n  settings = { ipv4_only = true }",
		},
		"windows": {
			code: "\ufeff" + windows(strings.TrimSpace(hostBlock("a", "ttl = 1"))), live: setLive("comment", `"x"`), old: "ttl = 1", patched: "ttl = 1\r\n  comment = \"x\"",
		},
		"a module": {
			code: `module "m" { source = "./my dns" }`, files: map[string]string{"my dns/a.tf": hostBlock("a", "ttl = 1")}, a: "module.m.cloudflare_dns_record.a",
			file: "my dns/a.tf", old: "ttl = 1", patched: "ttl = 60",
		},
		"moved and not applied": {
			code: hostBlock("a", "ttl = 1") + "moved {\n  from = cloudflare_dns_record.x[0]\n  to = cloudflare_dns_record.a\n}\n", a: "cloudflare_dns_record.x[0]", old: "ttl = 1", patched: "ttl = 60",
		},
		"beside another change": {code: hostBlock("a", "ttl = 1\n  comment = \"soon\""), old: "ttl = 1", patched: "ttl = 60"},
		"already copied":        {code: hostBlock("a", "ttl = 2 * 30")},
		"ignored":               {code: hostBlock("a", "ttl = 1\n  lifecycle { ignore_changes = [ttl] }")},
		"an ignore rule":        {code: hostBlock("a", "ttl = 1"), files: map[string]string{"import-infra.hcl": "ignore {\n  attribute = \"ttl\"\n  reason = \"tuned\"\n}\n"}},
	} {
		t.Run(name, pc.run)
	}
}

func TestPatchListsWhatItCannotEditSafely(t *testing.T) {
	module := map[string]string{"dns/a.tf": hostBlock("a", "ttl = 1")}
	const inModule = "module.m.cloudflare_dns_record.a"
	for name, pc := range map[string]patchCase{
		"a variable":     {code: hostBlock("a", "ttl = var.ttl"), refusal: "main.tf:6: changed cloudflare_dns_record.a: ttl it comes from a variable, var.ttl live: 60"},
		"computed":       {code: hostBlock("a", "ttl = max(1, 0)"), refusal: "computed expression"},
		"a conflict":     {code: hostBlock("a", "ttl = 300"), refusal: "conflict"},
		"a shared local": {code: "locals { t = 1 }\n" + hostBlock("a", "ttl = local.t") + hostBlock("b", "ttl = local.t"), b: plainB, refusal: "main.tf:14 reads it too"},
		"a shared entry": {code: "locals { x = { t = 1 } }\n" + hostsBlock("a = local.x\n    b = local.x", "ttl = each.value.t"), a: entryA, b: entryB, refusal: "shared"},
		"used twice":     {code: hostsBlock("a = { t = 1 }", "ttl = each.value.t\n  comment = each.value.t > 1 ? \"slow\" : null"), a: entryA, refusal: "shared"},
		"read by others": {code: hostBlock("a", "ttl = 1") + hostBlock("b", "ttl = cloudflare_dns_record.a.ttl"), b: plainB, refusal: "reads this attribute"},
		"a reference":    {code: hostBlock("a", "ttl = cloudflare_dns_record.b.ttl") + hostBlock("b", "ttl = 1"), b: plainB, refusal: "a reference"},
		"for_each":       {code: hostsBlock("a = {}\n    b = {}", "ttl = 1"), a: entryA, b: entryB, refusal: "every instance"},
		"the key":        {code: hostsBlock("a = {}", "ttl = 1"), a: entryA, live: setLive("name", `"z.example.com"`), refusal: "its address"},
		"a stray member": {code: hostsBlock("a = {}\n    b = { comment = \"x\" }", "ttl = 1"), a: entryA, b: entryB, live: setLive("comment", `"y"`), refusal: "might change"},
		"count":          {code: hostBlock("a", "count = 2\n  ttl = 1"), a: "cloudflare_dns_record.a[0]", b: "cloudflare_dns_record.a[1]", refusal: "every instance"},
		"a cycle":        {code: "locals { t = local.t }\n" + hostBlock("a", "ttl = local.t"), refusal: "computed"},
		"called twice":   {code: "module \"m\" { source = \"./dns\" }\nmodule \"n\" { source = \"./dns/\" }\n", files: module, a: inModule, refusal: "more than once"},
		"remote":         {code: `module "m" { source = "acme/dns/cloudflare" }`, a: inModule, refusal: "main.tf:1: changed " + inModule + ": ttl it is in a remote module"},
		"overridden":     {code: hostBlock("a", "ttl = 1"), files: map[string]string{"override.tf": hostBlock("a", "ttl = 1")}, refusal: "override"},
		"json":           {files: map[string]string{"a.tf.json": `{"resource": {"cloudflare_dns_record": {"a": {"ttl": 1}}}}`}, refusal: ".tf.json file is not editable"},
		"read from json": {
			code: "locals { t = 1 }\n" + hostBlock("a", "ttl = local.t"), files: map[string]string{"b.tf.json": `{"locals": {"u": "${local.t}"}}`}, refusal: "shared",
		},
		"an escape": {code: hostBlock("a", "ttl = 1\n  comment = var.c"), live: setLive("comment", `"\u001b[2J\u202e"`), refusal: `live: "\u001b[2J\u202e"`},
	} {
		t.Run(name, pc.run)
	}
}

func TestPatchAddsAndRemovesObjects(t *testing.T) {
	created, deleted := func(c *cloud) { c.add(driftRecords, liveHost("new")) }, func(c *cloud) { c.remove(driftRecords, "id", "a") }
	remove, plain := []string{"--remove-missing"}, hostBlock("a", "ttl = 1")
	const directives = "\nimport {\n  to = cloudflare_dns_record.a\n  id = \"x\"\n}\n\nmoved {\n  from = cloudflare_dns_record.x\n  to = cloudflare_dns_record.a\n}\n"
	const block = "\nresource \"cloudflare_dns_record\" \"example_com_new_a_192_0_2_1\" {\n  zone_id = var.zone\n  name    = \"new.example.com\"\n  type    = \"A\"\n  content = \"192.0.2.1\"\n  ttl     = 1\n}\n"
	for name, pc := range map[string]patchCase{
		"a block": {code: plain + "locals {}\n", live: created, old: "}\n", patched: "}\n" + block},
		"an entry under its name": {
			code: hostsBlock("a = 1", "ttl = each.value"), a: entryA, live: created, old: "a = 1", patched: "a = 1\n    \"new.example.com\" = 1",
		},
		"no entry that would differ": {
			code: strings.Replace(hostsBlock("a = {}", "ttl = 1"), `"A"`, `"AAAA"`, 1), a: entryA, live: created, old: "ttl = 1\n}\n", patched: "ttl = 1\n}\n" + block,
		},
		"copied without an import": {code: plain + hostBlock("new", "ttl = 1"), live: created, refusal: "cloudflare_dns_record.new seems to declare it"},
		"missing":                  {code: plain, live: deleted, refusal: "--remove-missing"},
		"removed":                  {code: hostBlock("b", "ttl = 1") + "\n" + plain + directives, b: plainB, live: deleted, flags: remove, old: "\n" + plain + directives},
		"an entry removed":         {code: hostsBlock("a = {}\n    b = {}", "ttl = 1"), a: entryA, b: entryB, live: deleted, flags: remove, old: "    a = {}\n"},
		"referred to":              {code: plain + `output "a" { value = cloudflare_dns_record.a.id }`, live: deleted, flags: remove, refusal: "main.tf:8 refers to it"},
		"an entry referred to":     {code: hostsBlock("a = {}", "ttl = 1") + `output "a" { value = local.hosts.a }`, a: entryA, live: deleted, flags: remove, refusal: "refers to its entry"},
	} {
		t.Run(name, pc.run)
	}
}

func TestPatchStopsAtAFileThatDoesNotParse(t *testing.T) {
	c, dir := serveZoneWith(t, liveHost("a")), t.TempDir()
	writeFile(t, dir, "main.tf", hostBlock("a", "ttl = 1"))
	writeFile(t, dir, "other.tf", "locals {\n  x = \n")
	writeFile(t, dir, "terraform.tfstate", savedState(savedHost("cloudflare_dns_record.a", "a")))
	c.set(driftRecords, "id", "a", "ttl", "60")
	before := readTree(t, dir)
	run(t, c.env, "patch", dir, "--write").want(t, 1, "other.tf:2")
	wantSameTree(t, before, dir)
	run(t, c.env, "patch", t.TempDir()).want(t, 1, "holds no .tf files")

	writeFile(t, dir, "other.tf", "")
	c.refuse(driftRecords)
	run(t, c.env, "patch", dir, "--type", "dns_record").want(t, 3, "cloudflare_dns_record.a was not read")
}

func TestPatchPathsApplyWhereItWasRun(t *testing.T) {
	c, repository := serveZoneWith(t, liveHost("a")), t.TempDir()
	if err := exec.CommandContext(t.Context(), plantest.NeedProgram(t, "git"), "init", "-q", repository).Run(); err != nil {
		t.Fatal(err)
	}
	here := filepath.Join(repository, "ops")
	writeFile(t, here, "infra/main.tf", hostBlock("a", "ttl = 1"))
	writeFile(t, here, "infra/terraform.tfstate", savedState(savedHost("cloudflare_dns_record.a", "a")))
	c.set(driftRecords, "id", "a", "ttl", "60")
	t.Chdir(here)
	diff := run(t, c.env, "patch", "./infra/", "--type", "dns_record").want(t, 2, "--- a/infra/main.tf").stdout
	run(t, c.env, "patch", filepath.Join(must(os.Getwd()), "infra"), "--type", "dns_record").want(t, 2, diff)
	gitApply(t, here, diff)
	wantText(t, "the file", readFile(t, here, "infra/main.tf"), "ttl = 60")
}

func TestPatchDemoNeedsNoTerraform(t *testing.T) {
	run(t, nil, "patch", "--demo").want(t, 2, "--- a/demo/imports.tf", "proxied = true", "1 added")
	run(t, nil, "patch", "--demo", "--write").want(t, 1, "need a directory")
}
