package generate_test

import (
	"bytes"
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd"
	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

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
	t.Parallel()
	c := clitest.ServeZone(t)
	zone := "--zone example.com "
	withToken := func(token string) console.Env { return c.Env.With(map[string]string{"CLOUDFLARE_API_TOKEN": token}) }
	for name, bad := range map[string]struct {
		env          console.Env
		args, remedy string
	}{
		"no token":         {withToken(""), zone, "set CLOUDFLARE_API_TOKEN"},
		"wrong token":      {withToken("wrong"), zone, "check that the token"},
		"no scope":         {c.Env, "", "--zone example.com"},
		"unknown zone":     {c.Env, "--zone example.org", "check its spelling"},
		"unknown account":  {c.Env, "--account Sample", `such as "Example"`},
		"former type":      {c.Env, zone + "--type cloudflare_record", "did you mean cloudflare_dns_record"},
		"misspelt type":    {c.Env, zone + "--exclude-type rulset", "did you mean cloudflare_ruleset"},
		"unknown layout":   {c.Env, zone + "--layout tree", "for_each|flat"},
		"unknown settings": {c.Env, zone + "--settings some", "all, changed"},
		"unknown platform": {c.Env, "--platform azure", "cloudflare"},
		"bad version":      {c.Env, zone + "--provider-version newest", "5.22.0"},
	} {
		t.Run(name, func(t *testing.T) {
			out := filepath.Join(clitest.NewOut(t), "nested")
			r := clitest.Run(t, bad.env, append([]string{"generate", "--out", out}, strings.Fields(bad.args)...)...).
				Want(t, 1, bad.remedy)
			if strings.Count(r.Output(), "\n") != 1 {
				t.Errorf("not one line:\n%s", r.Output())
			}
			clitest.WantAbsent(t, filepath.Dir(out))
		})
	}
}

func TestATypeThatDoesNotArriveWholeIsLeftOutWhole(t *testing.T) {
	t.Parallel()
	lostTypes := map[string]string{"dns_records?page=2": "cloudflare_dns_record", "/rulesets/": "cloudflare_ruleset"}
	for text, lost := range lostTypes {
		out := clitest.NewOut(t)
		clitest.ServeZone(t, failing(text)).
			Generate(t, out, "--zone", "example.com", "--type", "dns_rec*,rulese*,page_rul*", "--quiet").
			Want(t, 3, "Not read", "HTTP 502")
		clitest.WantNoText(t, "the configuration", clitest.ConfigText(t, out), lost)
		clitest.WantText(t, "the configuration", clitest.ConfigText(t, out), "cloudflare_page_rule")
		clitest.WantText(t, "the README", clitest.ReadFile(t, out, "README.md"), "`"+lost+"` | failed")
	}
}

func TestSecretsGoToAPrivateFileOrNowhere(t *testing.T) {
	t.Parallel()
	c := clitest.ServeZone(t)
	const secret = "origin-token-5d1c9e77"
	out := c.GenerateZone(t)
	clitest.WantText(t, "the secrets", clitest.ReadFile(t, out, workspace.SecretsFile), secret)
	clitest.WantText(t, "the rules", clitest.ReadFile(t, out, "rulesets.tf"),
		"value = nonsensitive(var.ruleset_example_com_")
	if mode := clitest.Must(os.Stat(filepath.Join(out, workspace.SecretsFile))).Mode(); mode != 0o600 {
		t.Errorf("the secrets have mode %s", mode)
	}
	for path, content := range clitest.ReadTree(t, c.GenerateZone(t, "--no-secrets")) {
		clitest.WantNoText(t, path, content, secret)
	}
}

func TestWhatIsPrinted(t *testing.T) {
	t.Parallel()
	c, out := clitest.ServeZone(t), clitest.NewOut(t)
	c.Route(clitest.ZonePath+"/workers/routes", &fake.Route{
		Error: &fake.Error{Status: http.StatusForbidden, Code: 1, Message: "\x1b[2J<b>\nno"},
	})
	r := c.Generate(t, out, "--zone", "example.com", "--dry-run", "--verbose").
		Want(t, 0, "Would write", "GET /client/v4"+clitest.RecordsPath, `\x1b[2J<b>\nno`)
	clitest.WantNoText(t, "the output", r.Output(), fake.Token, "\x1b")
	clitest.WantAbsent(t, out)
	if r := c.Generate(t, out, "--zone", "example.com", "--quiet").Want(t, 0); r.Output() != "" {
		t.Errorf("--quiet printed:\n%s", r.Output())
	}
	clitest.WantNoText(t, "the README", clitest.ReadFile(t, out, "README.md"), "<b>", "\x1b")
}

func TestAnInterruptedRunWritesNothing(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	c := clitest.ServeZone(t, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/dns_records") {
				interrupt()
			}
			next.ServeHTTP(w, r)
		})
	})
	out, printed := clitest.NewOut(t), &bytes.Buffer{}
	if code := cmd.Run(ctx, []string{"generate", "--zone", "example.com", "--out", out}, c.Env, nil, printed,
		printed); code != 1 {
		t.Errorf("exit code %d", code)
	}
	clitest.WantText(t, "the output", printed.String(), "interrupted")
	clitest.WantAbsent(t, out)
}

func TestASecondRunOnOneDirectoryIsRefused(t *testing.T) {
	t.Parallel()
	out := clitest.NewOut(t)
	first := clitest.Must(workspace.Open(out))
	clitest.Run(t, nil, "generate", "--demo", "--out", out).Want(t, 1, "another import-infra run")
	first.Close()
	clitest.Run(t, nil, "generate", "--demo", "--out", out).Want(t, 0)
}
