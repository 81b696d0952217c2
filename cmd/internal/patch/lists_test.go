package patch_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/mappings/model"
)

// savedAs writes a state that holds the first live object of a type, under the name "this".
func savedAs(t *testing.T, env console.Env, dir string, request survey.Request) {
	t.Helper()
	s := clitest.Must(survey.Take(t.Context(), &console.Console{Env: env, Quiet: true}, request))
	defer s.Close()
	item := clitest.Must(s.Items(nil))[0]
	const resource = `{"mode": "managed", "type": %q, "name": "this", "instances": [{"attributes": %s}]}`
	state := clitest.SavedState(fmt.Sprintf(resource, item.Type.Name, model.JSON(item.Values)))
	clitest.WriteFile(t, dir, "terraform.tfstate", state)
}

func TestRearrangesRulesInAnyLayout(t *testing.T) {
	rule := func(name string) string {
		const text = `{"id": "%032x", "ref": "%032[1]x", "action": "block", "expression": "%s\n", "enabled": true}`
		return fmt.Sprintf(text, name[:1], name)
	}
	const (
		a = `action = "block", expression = "a\n"`
		b = `action = "block", expression = "b\n"`
		c = `action = "block", expression = "c\n"`
	)
	tall := func(name string) string {
		return "{\n    action = \"block\"\n    expression = <<-EOT\n      " + name + "\n    EOT\n  }"
	}
	for name, test := range map[string]struct {
		rules, patched, refusal string
		live                    []string
	}{
		"on one line": {
			rules: "[{ " + a + " }, { " + b + " }]", live: []string{"b", "a"},
			patched: "[{ " + b + " }, { " + a + " }]",
		},
		"cuddled": {
			rules: "[" + tall("a") + ", " + tall("b") + "]", live: []string{"b ${x}", "a"},
			patched: "[" + tall("b $${x}") + ", " + tall("a") + "]",
		},
		"the last one": {
			rules: "[\n{ " + a + " }, # first\n{ " + b + " }\n]", live: []string{"a"},
			patched: "[\n{ " + a + " }, # first\n]",
		},
		"a variable moves": {
			rules: "[\nlocal.a,\n{ action = \"block\", expression = var.b },\n]", live: []string{"b", "a"},
			patched: "[\n{ action = \"block\", expression = var.b },\nlocal.a,\n]",
		},
		"a comment within a line": {
			rules: "[{ " + a + " }, /* why */ { " + b + " }]", live: []string{"b"}, refusal: "cannot be edited safely",
		},
		"a rule not applied yet": {
			rules: "[{ " + a + " }, { " + c + " }, { " + b + " }]", live: []string{"a"}, refusal: "conflict",
		},
		"a rule being edited": {
			rules: "[{ " + a + " }, { " + b + ", enabled = false }]", live: []string{"a"}, refusal: "conflict",
		},
		"concatenated": {
			rules: "concat([local.a], var.more)", live: []string{"a"}, refusal: "it comes from a variable, var.more",
		},
	} {
		t.Run(name, func(t *testing.T) {
			api, dir := clitest.ServeZoneWith(t), t.TempDir()
			setRules(api, rule("a"), rule("b"))
			savedAs(t, api.Env, dir, survey.Request{
				Scope: map[string][]string{"zone": {clitest.ZoneID}}, Filter: survey.Filter{Types: []string{"ruleset"}},
			})
			code := "locals { a = { " + a + " } }\n" +
				"resource \"cloudflare_ruleset\" \"this\" {\n  rules =  " + test.rules + "\n}\n"
			clitest.WriteFile(t, dir, "main.tf", code)
			var live []string
			for _, name := range test.live {
				live = append(live, rule(name))
			}
			setRules(api, live...)
			patchBothWays(t, api.Env, dir, "--type", "ruleset").Want(t, 2, test.refusal)
			if test.refusal == "" {
				code = strings.Replace(code, test.rules, test.patched, 1)
			}
			clitest.WantSameTree(t, map[string]string{"main.tf": code}, dir)
		})
	}
}

func TestEditsWithinJSONEncode(t *testing.T) {
	const keys = "/accounts/" + clitest.AccountID + "/storage/kv/namespaces/be6640de3059855037463824f3402dd4/keys"
	c := clitest.Serve(t, clitest.FixtureEstate(t, "workers_kv", "workers_kv_namespace"))
	c.Set(keys, "name", "flags/home page", "metadata", `{"alt": "Logo", "old": 1, "sizes": [1, 2, 3]}`)
	dir := generateApplied(t, c.Env, "--account", clitest.AccountID, "--type", "workers_kv", "--layout", "flat")
	name := clitest.ReadLock(t, dir).Objects[0].Name.File + ".tf"
	clitest.EditFile(t, dir, name, `{ alt = "Logo", old = 1, sizes = [1, 2, 3] }`,
		"{\n    sizes = [1, 2, 3] # small first\n    old = 1\n    alt = \"Logo\"\n  }")
	edits := strings.NewReplacer("Logo", "Mark", "1, 2", "1, 9, 2", "    old = 1\n", "")
	want := edits.Replace(clitest.ReadFile(t, dir, name))
	c.Set(keys, "name", "flags/home page", "metadata", `{"alt": "Mark", "sizes": [1, 9, 2, 3]}`)
	patchBothWays(t, c.Env, dir)
	if got := clitest.ReadFile(t, dir, name); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// containerSnapshot is an engine with one container, which has some host settings.
func containerSnapshot(t *testing.T, settings string) string {
	t.Helper()
	return clitest.WriteFile(t, t.TempDir(), "engine.json", `{"format_version": 1, "platform": "docker", "scope": {},
		"roots": [{"kind": "engine", "id": "e", "name": "e"}],
		"read": [{"type": "docker_container", "root": "e"}], "not_read": [],
		"objects": [{"type": "docker_container", "root": "e", "id": "0123456789abcdef", "body": {
			"Id": "0123456789abcdef", "Name": "/app", "Image": "sha256:1", "NamedImage": "sha256:1",
			"State": {"Running": true}, "Config": {"Image": "app:1", "Hostname": "0123456789ab"},
			"ImageConfig": {}, "EngineDefaults": {"APIVersion": "1.47"},
			"HostConfig": {"NetworkMode": "bridge", `+settings+`}, "NetworkSettings": {"Networks": {"bridge": {}}}}}]}`)
}

func TestEditsNestedBlocks(t *testing.T) {
	before := containerSnapshot(t, `"RestartPolicy": {"Name": "always"},
		"ExtraHosts": ["db:192.0.2.1", "old:192.0.2.2"], "CapAdd": ["CAP_CHOWN"]`)
	after := containerSnapshot(t, `"RestartPolicy": {"Name": "unless-stopped"},
		"ExtraHosts": ["db:192.0.2.9", "mail:192.0.2.3"], "Ulimits": [{"Name": "nofile", "Soft": 1, "Hard": 2}]`)
	out, fresh := clitest.NewOut(t), clitest.NewOut(t)
	clitest.Run(t, nil, "generate", "--snapshot", before, "--type", "container", "--out", out).Want(t, 0)
	clitest.Run(t, nil, "generate", "--snapshot", after, "--type", "container", "--out", fresh).Want(t, 0)
	s := clitest.Must(survey.Take(t.Context(), &console.Console{Quiet: true}, survey.Request{Snapshot: before}))
	importedState(t, out, clitest.Must(s.Items(nil)))
	commentEverywhere(t, out)
	commentEverywhere(t, fresh)
	patchBothWays(t, nil, out, "--snapshot", after).Want(t, 2, "1 changed")
	got, want := clitest.ReadFile(t, out, "containers.tf"), clitest.ReadFile(t, fresh, "containers.tf")
	if got != want {
		t.Errorf("the patched container is not as generate writes it:\n%s\n%s", got, want)
	}
}
