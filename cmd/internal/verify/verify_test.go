package verify_test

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
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

var verifiedRecords = flag.Int("verified-records", 30, "how many DNS records the test of a saved plan verifies")

func TestMain(m *testing.M) { clitest.Main(m) }

func TestScripts(t *testing.T) { clitest.Scripts(t, "testdata/script") }

// verifier runs commands on one directory, with a real tool and an API of its own.
type verifier struct {
	t *testing.T
	*clitest.Cloud
	tool plantest.Tool
	out  string
}

// newVerifier serves a zone with the A records r0, r1 and so on, named h0, h1.
func newVerifier(t *testing.T, tool plantest.Tool, records int) verifier {
	t.Helper()
	route := &fake.Route{Paging: "page", MaxPage: 500}
	for i := range records {
		route.List = append(route.List, json.RawMessage(fmt.Sprintf(`{"id": "r%d", "name": "h%[1]d.example.com",
			"type": "A", "content": "192.0.2.1", "proxied": false, "settings": {}, "meta": {}, "tags": [],
			"ttl": 300}`, i)))
	}
	estate := clitest.FixtureEstate(t, "zone")
	estate[clitest.RecordsPath] = route
	cloud := clitest.Serve(t, estate)
	return verifier{t, cloud, tool.With(cloud.Variables), clitest.NewOut(t)}
}

func eachVerifier(t *testing.T, records int, test func(t *testing.T, v verifier)) {
	t.Helper()
	plantest.EachTool(t, clitest.CloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		test(t, newVerifier(t, tool, records))
	})
}

func (v verifier) run(args, flags []string) clitest.Result {
	args = append(args, "--terraform-binary", v.tool.Name)
	return clitest.Run(v.t, v.tool.Env, append(args, flags...)...)
}

func (v verifier) generate(flags ...string) clitest.Result {
	return v.run([]string{"generate", "--zone", "example.com", "--type", "zone,dns_record", "--out", v.out}, flags)
}

func (v verifier) verify(flags ...string) clitest.Result {
	return v.run([]string{"verify", v.out}, flags)
}

// write puts the files of one of an archive's directories into the verifier's.
func (v verifier) write(archive, dir string) {
	fill := strings.NewReplacer("{zone}", clitest.ZoneID, "{token}", fake.Token)
	for _, file := range clitest.Must(txtar.ParseFile("testdata/plans/" + archive + ".txtar")).Files {
		if name, inDir := strings.CutPrefix(file.Name, dir+"/"); inDir {
			clitest.WriteFile(v.t, v.out, name, fill.Replace(string(file.Data)))
		}
	}
}

// wantFindings compares the findings of a JSON report that a query selects with the kind wanted at each record.
func wantFindings(t *testing.T, report, query string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for _, finding := range gjson.Get(report, "directories.0.findings"+query).Array() {
		got[strings.TrimPrefix(finding.Get("address").Str, "cloudflare_dns_record.")] = finding.Get("kind").Str
	}
	diff := cmp.Diff(want, got)
	if diff != "" || gjson.Get(report, "format_version").Int() != 1 || gjson.Get(report, "clean").Bool() {
		t.Errorf("findings (-want +got):\n%s\n%s", diff, report)
	}
}

func TestVerifySavesAPlanThatAppliesWithoutARequest(t *testing.T) {
	eachVerifier(t, *verifiedRecords, func(t *testing.T, v verifier) {
		v.generate().Want(t, 0)
		here := t.TempDir()
		t.Chdir(here)
		before := len(v.Requests())
		v.tool = v.tool.With(map[string]string{"CLOUDFLARE_API_TOKEN": "Bearer " + fake.Token + "\n"})
		v.verify("--save-plan", "import.tfplan").
			Want(t, 0, "is imports only", fmt.Sprint(*verifiedRecords+1, " to import unchanged"))
		planned := len(v.Requests())
		t.Logf("%d records took %d requests", *verifiedRecords, planned-before)
		if planned-before > 20 {
			t.Error("want at most 20")
		}
		saved := filepath.Join(here, "import.tfplan")
		if mode := clitest.Must(os.Stat(saved)).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("the plan has mode %o", mode)
		}
		v.tool.Run(t, v.out, "apply", "-no-color", saved)
		if requests := v.Requests()[planned:]; len(requests) > 0 {
			t.Errorf("applying made requests: %q", requests)
		}

		// What is in the state stays in the configuration, whatever the plan says of it.
		clitest.EditFile(t, v.out, "dns.tf", `"h1.example.com"`, `"renamed.example.com"`)
		v.generate("--verify", "--save-plan", "import.tfplan").Want(t, 2,
			`cloudflare_dns_record.example_com["h1/A/192.0.2.1"]: would be updated`,
			`name: "h1.example.com" -> "renamed.example.com"`, "cannot be moved")
		clitest.WantAbsent(t, saved)
		clitest.WantAbsent(t, filepath.Join(v.out, "review"))
	})
}

func TestVerifyReportsEachKindOfFindingWithoutSecrets(t *testing.T) {
	t.Parallel()
	eachVerifier(t, 9, func(t *testing.T, v verifier) {
		secrets := []string{"hush-planned", "hush-live", "hush-marked"}
		v.tool = v.tool.With(map[string]string{"CLOUDFLARE_API_TOKEN": "the-provider-block-wins"})
		v.write("findings", "adopted")
		v.tool.Adopt(t, v.out)

		v.Set(clitest.RecordsPath, "id", "r4", "comment", `"hush-live"`)
		v.write("findings", "changed")
		changed := v.verify("--format", "json").Want(t, 2, `"moved": 1`, `"forgotten": 1`,
			`"before": "A", "after": "TXT"`, `"path": "comment", "before": "(sensitive)"`)
		wantFindings(t, changed.Stdout, "", map[string]string{
			`twin["a"]`: "duplicate", `again["a"]`: "duplicate", "dropped": "delete", "unmarked": "update",
			"marked": "update", "replaced": "replace", "created": "create",
		})
		clitest.WantNoText(t, "the report", changed.Output(), secrets...)

		v.write("findings", "failing")
		failed := v.verify("--format", "json", "--no-cache", "--", "-var", "hidden=hush-live").Want(t, 2, "(sensitive)")
		wantFindings(t, failed.Stdout, `.#(kind=="error")#`,
			map[string]string{`missing["k"]`: "error", "invalid": "error"})
		clitest.WantNoText(t, "the report", failed.Output(), secrets...)
	})
}

// rejectingOverride stands in for a provider that the mappings have not seen: it gives an
// update, a validation error with an address, and an error with only a line.
const rejectingOverride = `resource "cloudflare_dns_record" "example_com" {
  comment = null
  type    = each.value.ttl == 600 ? "UNHEARD" : each.value.type
  ttl     = each.value.ttl == 900 ? "long" : each.value.ttl
}`

func TestGenerateVerifyMovesWhatThePlanRejectsToReview(t *testing.T) {
	t.Parallel()
	eachVerifier(t, 5, func(t *testing.T, v verifier) {
		v.generate().Want(t, 0)
		v.Set(clitest.RecordsPath, "id", "r1", "comment", `"lost"`)
		v.Set(clitest.RecordsPath, "id", "r2", "ttl", `600`)
		v.Set(clitest.RecordsPath, "id", "r4", "ttl", `900`)
		refusal := &fake.Error{Status: 400, Code: 1004, Message: "Cannot be read"}
		v.Route(clitest.RecordsPath+"/r3", &fake.Route{Error: refusal})
		clitest.WriteFile(t, v.out, "dns_override.tf", rejectingOverride)
		v.generate("--verify", "--no-cache", "--save-plan", filepath.Join(t.TempDir(), "plan")).
			Want(t, 0, "Held for review: 4", "2 to import unchanged", "Saved the plan")
		settled := clitest.ReadTree(t, v.out)
		reasons := []string{`comment: "lost" -> null`, "UNHEARD", "Cannot be read", "a number is required"}
		for i, reason := range reasons {
			text := settled[fmt.Sprintf("review/cloudflare_dns_record.example_com_h%d_a_192_0_2_1.tf", i+1)]
			clitest.WantText(t, "the file in review", strings.ReplaceAll(text, "#", ""), reason)
		}
		v.generate().Want(t, 0, "Held for review: 4")
		clitest.WantSameTree(t, settled, v.out)

		v.Route(clitest.RecordsPath+"/r3", nil)
		clitest.WriteFile(t, v.out, "dns_override.tf", "")
		v.generate("--verify").Want(t, 0, "6 to import unchanged")
		clitest.WantNoText(t, "the configuration", clitest.ConfigText(t, v.out), "moved {", "Held for review")
	})
}

func TestVerifyPlansEachPartOfASplitDemo(t *testing.T) {
	t.Parallel()
	tool := plantest.Need(t, "tofu", clitest.CloudflareProvider())
	out := clitest.NewOut(t)
	clitest.Run(t, tool.Env, "generate", "--demo", "--zone", "example.com", "--zone", "example.org",
		"--type", "dns_record", "--split", "zone", "--verify", "--out", out).
		Want(t, 0, "example.com is imports only", "example.org is imports only")
	clitest.Run(t, tool.Env, "verify", out, "--save-plan", filepath.Join(out, "import.tfplan")).
		Want(t, 0, "import.zones-example.com.tfplan", "import.zones-example.org.tfplan")
}

func TestVerifyFailsWhereNoObjectIsToBlame(t *testing.T) {
	t.Parallel()
	v := newVerifier(t, plantest.Need(t, "tofu", clitest.CloudflareProvider()), 1)
	v.generate().Want(t, 0)
	v.tool = v.tool.With(map[string]string{"CLOUDFLARE_API_TOKEN": "expired"})
	v.verify().Want(t, 1, "the API refused every read")
	clitest.WriteFile(t, v.out, "more.tf", "locals { a = }")
	v.verify().Want(t, 1, "more.tf:1")
	clitest.WriteFile(t, v.out, "more.tf", `module "m" { source = "./nowhere" }`)
	v.verify().Want(t, 1, "tofu init failed")
}

// OpenTofu needs the variable to read the plan; Terraform refuses it there.
func TestVariablesReachEveryCommandThatNeedsThem(t *testing.T) {
	t.Parallel()
	plantest.EachTool(t, plantest.Builtin, func(t *testing.T, tool plantest.Tool) {
		v := newVerifier(t, tool, 0)
		v.write("encrypted", "clean")
		saved := filepath.Join(t.TempDir(), "plan")
		const passphrase = "passphrase=sixteen characters or more"
		v.verify("--save-plan", saved, "--", "-var", passphrase).Want(t, 0, "Saved the plan")
		encrypted := gjson.Valid(clitest.ReadFile(t, filepath.Dir(saved), "plan"))
		if encrypted != (tool.Name == "tofu") {
			t.Errorf("the plan is encrypted: %t", encrypted)
		}

		v.write("encrypted", "changed")
		v.verify("--save-plan", saved, "--", "-var-file=passphrase.tfvars").Want(t, 2, "would be created")
		clitest.WantAbsent(t, saved)

		// A state is no stale plan, though encrypted it looks much like one.
		v.tool.Run(t, v.out, "apply", "-auto-approve", "-var", passphrase)
		clitest.DeleteFile(t, v.out, "new.tf")
		state := clitest.ReadFile(t, v.out, "terraform.tfstate")
		v.verify("--save-plan", filepath.Join(v.out, "terraform.tfstate"), "--", "-var", passphrase).Want(t, 2)
		if clitest.ReadFile(t, v.out, "terraform.tfstate") != state {
			t.Error("the state changed")
		}
	})
}

func TestVerifyNeedsATool(t *testing.T) {
	v := newVerifier(t, plantest.Tool{}, 0)
	dir := filepath.Dir(clitest.WriteFile(t, t.TempDir(), "main.tf", ""))
	clitest.Run(t, v.Env, "verify", dir).Want(t, 1, "neither tofu nor terraform")
	clitest.Run(t, v.Env, "generate", "--demo", "--out", v.out, "--verify").Want(t, 1, "neither tofu nor terraform")
	clitest.WantAbsent(t, v.out)
}
