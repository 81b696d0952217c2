package platformtest_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

func TestMain(m *testing.M) { clitest.Main(m) }

func TestCloudflareScripts(t *testing.T) {
	clitest.Scripts(t, "testdata/cloudflare", map[string]clitest.Command{
		"use-account-token": func(script *testscript.TestScript, _ bool, _ []string) {
			script.Setenv("CLOUDFLARE_API_TOKEN", fake.AccountToken)
		},
	})
}
