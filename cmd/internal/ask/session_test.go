package ask

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
)

const installedAt = ".terraform/providers/registry.opentofu.org/acme/thing/1.2.0/" + runtime.GOOS + "_" + runtime.GOARCH

// open writes files into a directory, and opens it.
func open(t *testing.T, dir string, files map[string]string) *Session {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	session, err := Open(&console.Console{Quiet: true}, Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	return session
}

func locking(version, hash string) map[string]string {
	return map[string]string{".terraform.lock.hcl": "provider \"registry.opentofu.org/acme/thing\" {\n" +
		"  version = \"" + version + "\"\n  hashes = [\"" + hash + "\"]\n}\n"}
}

func TestOnlyWhatTheLockFileVouchesForIsRun(t *testing.T) {
	dir := t.TempDir()
	open(t, dir, map[string]string{
		"main.tf": "", installedAt + "/LICENSE": "", installedAt + "/terraform-provider-thing_v1.2.0": "program",
	})
	hash, err := dirhash.HashDir(filepath.Join(dir, installedAt), "", dirhash.Hash1)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ source, version, hash, want string }{
		{"acme/thing", "1.2.0", hash, "terraform-provider-thing_v1.2.0"},
		{"acme/thing", "1.2.0", "h1:other", "matches no checksum in the dependency lock file"},
		{"acme/thing", "1.3.0", hash, "acme/thing 1.3.0 is not installed"},
		{"acme/other", "1.2.0", hash, "acme/other is not in the dependency lock file"},
		{"terraform.io/builtin/terraform", "1.2.0", hash, "built into Terraform"},
	} {
		got, err := open(t, dir, locking(c.version, c.hash)).executable(c.source)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestInitIsNeededForABackendOrAModule(t *testing.T) {
	for code, want := range map[string]bool{
		"":                                      true,
		"terraform {\n  backend \"s3\" {}\n}\n": false,
		"module \"a\" {\n  source = \"acme/net/aws\"\n}\n": false,
	} {
		if got := open(t, t.TempDir(), map[string]string{"main.tf": code}).initialised(nil); got != want {
			t.Errorf("%q: got %t", code, got)
		}
	}
}

func TestAResourceIsReadByTheProviderThatItsBlockNames(t *testing.T) {
	session := open(t, t.TempDir(), map[string]string{
		"main.tf": `
			provider "thing" { alias = "west" }
			resource "thing_a" "plain" {}
			resource "thing_a" "aliased" { provider = thing.west }
			module "m" {
			  source    = "./m"
			  providers = { thing = thing.west }
			}`,
		"m/main.tf": `resource "thing_a" "inner" {}`,
	})
	for address, want := range map[string]string{
		"thing_a.plain": "thing", "thing_a.aliased": "thing.west", "module.m.thing_a.inner": "thing.west",
	} {
		if got := session.providerOf(run.Instance{Address: address, Type: "thing_a"}).Ref.String(); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
	_, err := session.kindOf(t.Context(), run.Instance{Address: "thing_a.orphan", Type: "thing_a"})
	if err == nil || !strings.Contains(err.Error(), "does not declare it") {
		t.Errorf("got %v for a resource without a block", err)
	}
}

func TestAFailedInitIsOneLine(t *testing.T) {
	output := "\n\nError: Failed to query\n\nCould not\nconnect.\n\nError: Second\n\nMore.\n"
	printed := errors.New("exit status 1" + output)
	const want = "tofu init failed: Failed to query: Could not connect"
	if got := firstError(&run.Binary{Path: "tofu"}, printed); got != want {
		t.Errorf("got %q", got)
	}
}
