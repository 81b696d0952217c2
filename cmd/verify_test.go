package cmd_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

var verifiedRecords = flag.Int("verified-records", 30, "how many DNS records the test of a saved plan verifies")

const verifiedPath = zonePath + "/dns_records"

// serveNumbered serves a zone with the A records r0, r1 and so on, named h0, h1.
func serveNumbered(t *testing.T, count int) *cloud {
	t.Helper()
	estate, route := fixtureEstate(t, "zone"), &fake.Route{Paging: "page", MaxPage: 500}
	for i := range count {
		route.List = append(route.List, numberedRecord(i, `"ttl":300`))
	}
	estate[verifiedPath] = route
	return serve(t, estate)
}

func numberedRecord(i int, fields string) json.RawMessage {
	return fmt.Appendf(nil, `{"id":"r%d","name":"h%d.example.com","type":"A","content":"192.0.2.1","proxied":false,"settings":{},"meta":{},"tags":[],%s}`, i, i, fields)
}

func numberedAddress(i int) string {
	return fmt.Sprintf(`cloudflare_dns_record.example_com["h%d/A/192.0.2.1"]`, i)
}

// eachVerifier runs a test with each tool, an API of its own, and the arguments that generate its zone.
func eachVerifier(t *testing.T, records int, test func(t *testing.T, v verifier)) {
	t.Helper()
	plantest.EachTool(t, cloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		c := serveNumbered(t, records)
		test(t, verifier{t, c, tool.With(c.variables), newOut(t)})
	})
}

type verifier struct {
	t *testing.T
	*cloud
	tool plantest.Tool
	out  string
}

func (v verifier) generate(flags ...string) result {
	return run(v.t, v.tool.Env, append([]string{"generate", "--zone", "example.com", "--type", "zone,dns_record", "--out", v.out, "--terraform-binary", v.tool.Name}, flags...)...)
}

func (v verifier) verify(flags ...string) result {
	return run(v.t, v.tool.Env, append([]string{"verify", v.out, "--terraform-binary", v.tool.Name}, flags...)...)
}

// wantFindings compares a JSON report with the kind of finding wanted at each address.
func wantFindings(t *testing.T, report string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for _, finding := range gjson.Get(report, "directories.0.findings").Array() {
		got[finding.Get("address").Str] = finding.Get("kind").Str
	}
	if diff := cmp.Diff(want, got); diff != "" || gjson.Get(report, "format_version").Int() != 1 || gjson.Get(report, "clean").Bool() {
		t.Errorf("findings (-want +got):\n%s\n%s", diff, report)
	}
}

func TestVerifySavesAPlanThatAppliesWithoutARequest(t *testing.T) {
	eachVerifier(t, *verifiedRecords, func(t *testing.T, v verifier) {
		v.generate().want(t, 0)
		here := t.TempDir()
		t.Chdir(here)
		before := len(v.Requests())
		v.tool = v.tool.With(map[string]string{"CLOUDFLARE_API_TOKEN": "Bearer " + fake.Token + "\n"})
		v.verify("--save-plan", "import.tfplan").want(t, 0, "is imports only", fmt.Sprint(*verifiedRecords+1, " to import unchanged"))
		planned := len(v.Requests())
		if t.Logf("%d records took %d requests", *verifiedRecords, planned-before); planned-before > 20 {
			t.Error("want at most 20")
		}
		saved := filepath.Join(here, "import.tfplan")
		if mode := must(os.Stat(saved)).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("the plan has mode %o", mode)
		}
		v.tool.Run(t, v.out, "apply", "-no-color", saved)
		if requests := v.Requests()[planned:]; len(requests) > 0 {
			t.Errorf("applying made requests: %q", requests)
		}

		// What is in the state stays in the configuration, whatever the plan says of it.
		editFile(t, v.out, "dns.tf", `"h1.example.com"`, `"renamed.example.com"`)
		v.generate("--verify", "--save-plan", "import.tfplan").want(t, 2, numberedAddress(1)+": would be updated", `name: "h1.example.com" -> "renamed.example.com"`, "cannot be moved")
		for _, path := range []string{saved, filepath.Join(v.out, "review")} {
			if _, err := os.Stat(path); err == nil {
				t.Errorf("%s exists", path)
			}
		}
	})
}

const handWrittenHead = `
terraform {
  required_providers {
    cloudflare = { source = "cloudflare/cloudflare" }
  }
}
provider "cloudflare" { api_token = "` + fake.Token + `" }
variable "hidden" { sensitive = true }
`

// handWrittenRecord has the name of record i. With an id it is imported.
func handWrittenRecord(label string, i int, id, arguments string) string {
	text := fmt.Sprintf("resource \"cloudflare_dns_record\" %q {\nzone_id = %q\nname = \"h%d.example.com\"\ncontent = \"192.0.2.1\"\nttl = 300\n%s\n}\n", label, zoneID, i, arguments)
	if id != "" {
		text += fmt.Sprintf("import {\nto = cloudflare_dns_record.%s\nid = \"%s/%s\"\n}\n", label, zoneID, id)
	}
	return text
}

func TestVerifyReportsEachKindOfFindingWithoutSecrets(t *testing.T) {
	t.Parallel()
	eachVerifier(t, 9, func(t *testing.T, v verifier) {
		const plain, at = `type = "A"`, "cloudflare_dns_record."
		secrets := []string{"hush-planned", "hush-live", "hush-marked"}
		v.tool = v.tool.With(map[string]string{"CLOUDFLARE_API_TOKEN": "the-provider-block-wins"})
		writeFile(t, v.out, "secrets.auto.tfvars", `hidden = "hush-planned"`)
		kept := handWrittenHead + handWrittenRecord("twin_a", 0, "r0", plain) + handWrittenRecord("twin_b", 0, "r0", plain)
		writeFile(t, v.out, "main.tf", kept+handWrittenRecord("dropped", 1, "r1", plain)+handWrittenRecord("old", 2, "r2", plain)+handWrittenRecord("forgotten", 3, "r3", plain))
		v.tool.Adopt(t, v.out)

		v.set(verifiedPath, "id", "r4", "comment", `"hush-live"`)
		writeFile(t, v.out, "child/main.tf", "") // a new module makes .terraform stale
		writeFile(t, v.out, "main.tf", kept+`module "child" { source = "./child" }`+"\n"+
			handWrittenRecord("new", 2, "", plain)+"moved {\nfrom = "+at+"old\nto = "+at+"new\n}\n"+
			"removed {\nfrom = "+at+"forgotten\nlifecycle { destroy = false }\n}\n"+
			handWrittenRecord("unmarked", 4, "r4", plain+"\ncomment = nonsensitive(var.hidden)")+
			handWrittenRecord("marked", 5, "r5", plain+"\ncomment = sensitive(\"hush-marked\")")+
			handWrittenRecord("replaced", 6, "r6", `type = "TXT"`)+handWrittenRecord("created", 7, "", plain)+
			handWrittenRecord("again_a", 8, "r8", plain)+handWrittenRecord("again_b", 8, "r8", plain))
		changed := v.verify("--format", "json").want(t, 2, `"moved": 1`, `"forgotten": 1`, `"before": "A", "after": "TXT"`, `"path": "comment", "before": "(sensitive)"`)
		wantFindings(t, changed.stdout, map[string]string{
			at + "twin_a": "duplicate", at + "again_a": "duplicate", at + "dropped": "delete", at + "unmarked": "update",
			at + "marked": "update", at + "replaced": "replace", at + "created": "create",
		})
		wantNoText(t, "the report", changed.output(), secrets...)

		writeFile(t, v.out, "main.tf", handWrittenHead+handWrittenRecord("missing", 1, "nowhere", plain)+handWrittenRecord("invalid", 4, "r4", "type = nonsensitive(var.hidden)"))
		failed := v.verify("--format", "json", "--no-cache", "--", "-var", "hidden=hush-live").want(t, 2, "(sensitive)")
		wantFindings(t, gjson.Get(failed.stdout, `{format_version,clean,"directories":[{"findings":directories.0.findings.#(kind=="error")#}]}`).Raw,
			map[string]string{at + "missing": "error", at + "invalid": "error"})
		wantNoText(t, "the report", failed.output(), secrets...)
	})
}

func TestGenerateVerifyMovesWhatThePlanRejectsToReview(t *testing.T) {
	t.Parallel()
	eachVerifier(t, 5, func(t *testing.T, v verifier) {
		v.generate().want(t, 0)
		v.set(verifiedPath, "id", "r1", "comment", `"lost"`)
		v.set(verifiedPath, "id", "r2", "ttl", `600`)
		v.set(verifiedPath, "id", "r4", "ttl", `900`)
		v.route(verifiedPath+"/r3", &fake.Route{Error: &fake.Error{Status: 400, Code: 1004, Message: "Cannot be read"}})
		// The override stands in for a provider that the mappings have not seen: an
		// update, a validation error with an address, and an error with only a line.
		writeFile(t, v.out, "dns_override.tf", `resource "cloudflare_dns_record" "example_com" {
  comment = null
  type    = each.value.ttl == 600 ? "UNHEARD" : each.value.type
  ttl     = each.value.ttl == 900 ? "long" : each.value.ttl
}`)
		saved := filepath.Join(t.TempDir(), "plan")
		v.generate("--verify", "--no-cache", "--save-plan", saved).want(t, 0, "Held for review: 4", "2 to import unchanged", "Saved the plan")
		settled := readTree(t, v.out)
		for i, reason := range map[int]string{1: `comment: "lost" -> null`, 2: "UNHEARD", 3: "Cannot be read", 4: "a number is required"} {
			text := settled[fmt.Sprintf("review/cloudflare_dns_record.example_com_h%d_a_192_0_2_1.tf", i)]
			wantText(t, "the file in review", strings.ReplaceAll(text, "#", ""), reason)
		}
		v.generate().want(t, 0, "Held for review: 4")
		if diff := cmp.Diff(settled, readTree(t, v.out)); diff != "" {
			t.Errorf("a plain generate changed files:\n%s", diff)
		}

		v.route(verifiedPath+"/r3", nil)
		writeFile(t, v.out, "dns_override.tf", "")
		v.generate("--verify").want(t, 0, "6 to import unchanged")
		wantNoText(t, "the configuration", configText(t, v.out), "moved {", "Held for review")
	})
}

func TestVerifyPlansEachPartOfASplitDemo(t *testing.T) {
	t.Parallel()
	tool, out := plantest.Need(t, "tofu", cloudflareProvider()), newOut(t)
	run(t, tool.Env, "generate", "--demo", "--zone", "example.com", "--zone", "example.org", "--type", "dns_record", "--split", "zone", "--verify", "--out", out).
		want(t, 0, "example.com is imports only", "example.org is imports only")
	run(t, tool.Env, "verify", out, "--save-plan", filepath.Join(out, "import.tfplan")).want(t, 0, "import.zones-example.com.tfplan", "import.zones-example.org.tfplan")
}

func TestVerifyFailsWhereNoObjectIsToBlame(t *testing.T) {
	c := serveNumbered(t, 1)
	v := verifier{t, c, plantest.Need(t, "tofu", cloudflareProvider()).With(c.variables), newOut(t)}
	v.generate().want(t, 0)
	v.tool = v.tool.With(map[string]string{"CLOUDFLARE_API_TOKEN": "expired"})
	v.verify().want(t, 1, "the API refused every read")
	writeFile(t, v.out, "more.tf", "locals { a = }")
	v.verify().want(t, 1, "more.tf:1")
	writeFile(t, v.out, "more.tf", `module "m" { source = "./nowhere" }`)
	v.verify().want(t, 1, "tofu init failed")
}

func TestVerifyRefusesBadUsageBeforeAnythingIsWritten(t *testing.T) {
	dir, out := t.TempDir(), newOut(t)
	env := console.Env{"PATH=" + dir}.With(serveNumbered(t, 1).variables)
	run(t, env, "verify").want(t, 1, "name one directory")
	run(t, env, "verify", out).want(t, 1, "is not a directory")
	run(t, env, "verify", dir).want(t, 1, "holds no .tf files")
	writeFile(t, dir, "main.tf", "")
	run(t, env, "verify", dir).want(t, 1, "neither tofu nor terraform")
	run(t, env, "verify", dir, "--", "-out=plan").want(t, 1, "use --save-plan")
	run(t, env, "verify", dir, "--save-plan", filepath.Join(out, "plan")).want(t, 1, "there is no directory")
	run(t, env, "generate", "--demo", "--out", out, "--verify").want(t, 1, "neither tofu nor terraform")
	run(t, env, "generate", "--demo", "--out", out, "--verify", "--dry-run").want(t, 1, "drop one")
	run(t, env, "generate", "--demo", "--out", out, "--no-cache").want(t, 1, "add --verify")
	if _, err := os.Stat(out); err == nil {
		t.Error("something was written")
	}
}
