package cmd_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

const recordsPath = zonePath + "/dns_records"

// serveZone serves the fixtures of the zone and of a few of its types.
func serveZone(t testing.TB, wrappers ...func(http.Handler) http.Handler) *cloud {
	t.Helper()
	return serve(t, fixtureEstate(t, "dns_record", "zone_setting", "page_rule", "workers_route", "ruleset"), wrappers...)
}

func (c *cloud) generate(t testing.TB, out string, flags ...string) result {
	t.Helper()
	return run(t, c.env, append([]string{"generate", "--out", out}, flags...)...)
}

func (c *cloud) generateZone(t testing.TB, flags ...string) (out string) {
	t.Helper()
	out = newOut(t)
	c.generate(t, out, append([]string{"--zone", "example.com"}, flags...)...).want(t, 0)
	return out
}

func wantAbsent(t testing.TB, path string) {
	t.Helper()
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%s exists", path)
	}
}

// failing makes the requests whose target holds some text fail, with no wait between retries.
func failing(text string) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.Contains(r.URL.RequestURI(), text) {
				next.ServeHTTP(w, r)
				return
			}
			w.Header().Set("Retry-After", "0")
			http.Error(w, "<html>Bad gateway</html>", http.StatusBadGateway)
		})
	}
}

func TestBadInputGetsOneLineWithTheRemedyAndWritesNothing(t *testing.T) {
	c := serveZone(t)
	zone := "--zone example.com "
	for name, bad := range map[string]struct {
		env          console.Env
		args, remedy string
	}{
		"no token":         {c.env.With(map[string]string{"CLOUDFLARE_API_TOKEN": ""}), zone, "set CLOUDFLARE_API_TOKEN"},
		"wrong token":      {c.env.With(map[string]string{"CLOUDFLARE_API_TOKEN": "wrong"}), zone, "check that the token"},
		"no scope":         {c.env, "", "--zone example.com"},
		"unknown zone":     {c.env, "--zone example.org", "check its spelling"},
		"unknown account":  {c.env, "--account Sample", `such as "Example"`},
		"former type":      {c.env, zone + "--type cloudflare_record", "did you mean cloudflare_dns_record"},
		"misspelt type":    {c.env, zone + "--exclude-type rulset", "did you mean cloudflare_ruleset"},
		"unknown layout":   {c.env, zone + "--layout tree", "for_each|flat"},
		"unknown settings": {c.env, zone + "--settings some", "all, changed"},
		"unknown platform": {c.env, "--platform azure", "cloudflare"},
		"bad version":      {c.env, zone + "--provider-version newest", "5.22.0"},
	} {
		t.Run(name, func(t *testing.T) {
			out := filepath.Join(newOut(t), "nested")
			r := run(t, bad.env, append([]string{"generate", "--out", out}, strings.Fields(bad.args)...)...).want(t, 1, bad.remedy)
			if strings.Count(r.output(), "\n") != 1 {
				t.Errorf("not one line:\n%s", r.output())
			}
			wantAbsent(t, filepath.Dir(out))
		})
	}
}

func TestATypeThatDoesNotArriveWholeIsLeftOutWhole(t *testing.T) {
	for text, lost := range map[string]string{"dns_records?page=2": "cloudflare_dns_record", "/rulesets/": "cloudflare_ruleset"} {
		out := newOut(t)
		serveZone(t, failing(text)).generate(t, out, "--zone", "example.com", "--quiet").want(t, 3, "Not read", "HTTP 502")
		wantNoText(t, "the configuration", configText(t, out), lost)
		wantText(t, "the configuration", configText(t, out), "cloudflare_page_rule")
		wantText(t, "the README", readFile(t, out, "README.md"), "`"+lost+"` | failed")
	}
}

func TestARefusedTypeIsIncompleteOnlyWhenItWasAskedFor(t *testing.T) {
	c := serveZone(t)
	c.refuse(zonePath + "/pagerules")
	zone := []string{"--zone", "example.com"}
	c.generate(t, newOut(t), zone...).want(t, 0, "page_rule: Authentication error (HTTP 403, code 10000); needs Page Rules Read")
	c.generate(t, newOut(t), append(zone, "--type", "page_rule,dns_record")...).want(t, 3)
	c.generate(t, newOut(t), append(zone, "--strict", "--exclude-type", "ruleset")...).want(t, 3)
	c.generate(t, newOut(t), append(zone, "--strict", "--type", "ruleset")...).want(t, 3, "Held for review")
	c.generate(t, newOut(t), append(zone, "--strict", "--type", "dns_record")...).want(t, 0)
}

func TestFiltersNarrowWhatIsWritten(t *testing.T) {
	c := serveZone(t)
	text := configText(t, c.generateZone(t, "--type", "dns_rec*,zone_setting", "--match", "api/*", "--match", "ssl"))
	wantText(t, "the configuration", text, `"api/A/192.0.2.10"`, `setting_id = "ssl"`, `zone_id = "`+zoneID+`"`)
	wantNoText(t, "the configuration", text, "www", "min_tls_version", "cloudflare_ruleset")

	changed := configText(t, c.generateZone(t, "--settings", "changed"))
	wantText(t, "the configuration", changed, "min_tls_version")
	wantNoText(t, "the configuration", changed, "challenge_ttl")
}

func TestHeldObjectsGoToReviewUntilTheyAreIncluded(t *testing.T) {
	c := serveZone(t)
	const file = "review/cloudflare_ruleset.example_com_phase_of_the_future.tf"
	out := c.generateZone(t)
	wantText(t, file, readFile(t, out, file), `phase: the provider refuses "phase_of_the_future"`, "import {")
	wantNoText(t, "imports.tf", readFile(t, out, "imports.tf"), "phase_of_the_future")
	c.generate(t, out, "--include-review", "rule*").want(t, 0, "taken from review")
	wantText(t, "imports.tf", readFile(t, out, "imports.tf"), "phase_of_the_future")
	wantAbsent(t, filepath.Join(out, "review"))
}

func TestSecretsGoToAPrivateFileOrNowhere(t *testing.T) {
	c := serveZone(t)
	const secret = "origin-token-5d1c9e77"
	out := c.generateZone(t)
	wantText(t, "the secrets", readFile(t, out, workspace.SecretsFile), secret)
	wantText(t, "the rules", readFile(t, out, "rulesets.tf"), "value = nonsensitive(var.ruleset_example_com_")
	if mode := must(os.Stat(filepath.Join(out, workspace.SecretsFile))).Mode(); mode != 0o600 {
		t.Errorf("the secrets have mode %s", mode)
	}
	for path, content := range readTree(t, c.generateZone(t, "--no-secrets")) {
		wantNoText(t, path, content, secret)
	}
}

func TestADirectoryThatIsNotEmptyNeedsForceAndKeepsItsFiles(t *testing.T) {
	c, out := serveZone(t), t.TempDir()
	writeFile(t, out, "README.md", "mine")
	c.generate(t, out, "--zone", "example.com").want(t, 1, "is not empty", "--force")
	if len(c.Requests()) > 0 || len(readTree(t, out)) != 1 {
		t.Error("a refused run asked the API, or wrote something")
	}
	c.generate(t, out, "--zone", "example.com", "--force").want(t, 0)
	if readFile(t, out, "README.md") != "mine" {
		t.Error("the user's README was overwritten")
	}
	wantText(t, "the generated README", readFile(t, out, "imported_README.md"), "## Written")
}

func TestWhatIsPrinted(t *testing.T) {
	c, out := serveZone(t), newOut(t)
	c.route(zonePath+"/workers/routes", &fake.Route{Error: &fake.Error{Status: http.StatusForbidden, Code: 1, Message: "\x1b[2J<b>\nno"}})
	r := c.generate(t, out, "--zone", "example.com", "--dry-run", "--verbose").want(t, 0, "Would write", "GET /client/v4"+recordsPath, `\x1b[2J<b>\nno`)
	wantNoText(t, "the output", r.output(), fake.Token, "\x1b")
	wantAbsent(t, out)
	if r := c.generate(t, out, "--zone", "example.com", "--quiet").want(t, 0); r.output() != "" {
		t.Errorf("--quiet printed:\n%s", r.output())
	}
	wantNoText(t, "the README", readFile(t, out, "README.md"), "<b>", "\x1b")
}

func TestAnInterruptedRunWritesNothing(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	c := serveZone(t, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/dns_records") {
				interrupt()
			}
			next.ServeHTTP(w, r)
		})
	})
	out, printed := newOut(t), &bytes.Buffer{}
	if code := cmd.Run(ctx, []string{"generate", "--zone", "example.com", "--out", out}, c.env, nil, printed, printed); code != 1 {
		t.Errorf("exit code %d", code)
	}
	wantText(t, "the output", printed.String(), "interrupted")
	wantAbsent(t, out)
}

func TestASecondRunOnOneDirectoryIsRefused(t *testing.T) {
	out := newOut(t)
	first := must(workspace.Open(out))
	run(t, nil, "generate", "--demo", "--out", out).want(t, 1, "another import-infra run")
	first.Close()
	run(t, nil, "generate", "--demo", "--out", out).want(t, 0)
}
