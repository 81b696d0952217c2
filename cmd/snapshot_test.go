package cmd_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
)

func prettyPrinting(api http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := httptest.NewRecorder()
		api.ServeHTTP(reply, r)
		body := reply.Body
		var indented bytes.Buffer
		if json.Indent(&indented, body.Bytes(), "", "   ") == nil {
			body = &indented
		}
		maps.Copy(w.Header(), reply.Header())
		w.Header().Del("Content-Length")
		w.WriteHeader(reply.Code)
		_, _ = body.WriteTo(w)
	})
}

// serveJSONTexts serves, pretty-printed, the fixtures of types that keep JSON as text.
func serveJSONTexts(t *testing.T) (*clitest.Cloud, []clitest.Fixture) {
	t.Helper()
	types := []string{"cloudflare_account_token", "cloudflare_stream_live_input", "cloudflare_workers_script"}
	fixtures := slices.DeleteFunc(clitest.LoadFixtures(t), func(f clitest.Fixture) bool {
		return !slices.Contains(types, f.Type)
	})
	return clitest.Serve(t, clitest.FixtureEstate(t), prettyPrinting), fixtures
}

func codeIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := clitest.ReadTree(t, dir)
	maps.DeleteFunc(files, func(name, _ string) bool { return !strings.HasSuffix(name, ".tf") })
	return files
}

func TestASnapshotOfAPrettyPrintingAPIGivesTheSameCode(t *testing.T) {
	t.Parallel()
	c, fixtures := serveJSONTexts(t)
	scope := clitest.FixtureScope(fixtures)
	live := clitest.GenerateFixtures(t, c, fixtures)
	if text := clitest.ConfigText(t, live); !strings.Contains(text, `   \"com.cloudflare.api`) {
		t.Errorf("the code does not keep the API's white space:\n%s", text)
	}
	snapshot := clitest.Run(t, c.Env, append([]string{"snapshot", "--output", "-"}, scope...)...).Want(t, 0)
	saved := clitest.WriteFile(t, t.TempDir(), "snapshot.json", snapshot.Stdout)
	out := clitest.NewOut(t)
	clitest.Run(t, nil, append([]string{"generate", "--out", out, "--snapshot", saved}, scope...)...).Want(t, 0)
	if diff := cmp.Diff(codeIn(t, live), codeIn(t, out)); diff != "" {
		t.Errorf("(-live +snapshot):\n%s", diff)
	}
}

func TestCodeFromAPrettyPrintingAPIPlansAsImportsOnly(t *testing.T) {
	t.Parallel()
	c, fixtures := serveJSONTexts(t)
	tool := plantest.Need(t, "tofu", clitest.CloudflareProvider()).With(c.Variables)
	out := clitest.GenerateFixtures(t, c, fixtures)
	tool.Plan(t, out).WantImports(t, len(clitest.ReadLock(t, out).Objects))
}
