package run_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
)

const emptyState = `{"version": 4, "resources": []}`

// stateOf spells a state whose one object is terraform_data.NAME.
func stateOf(name string) string {
	return fmt.Sprintf(`{"version": 4, "terraform_version": "1.7.0", "serial": 1, "lineage": "l", "resources": [{
		"mode": "managed", "type": "terraform_data", "name": %q,
		"provider": "provider[\"terraform.io/builtin/terraform\"]",
		"instances": [{"attributes": {"id": "1"}}]}]}`, name)
}

func write(t *testing.T, dir string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// wantRead demands that reading a source gives the addresses in want, or an error that contains it.
func wantRead(t *testing.T, reader run.StateReader, source, want string) {
	t.Helper()
	states, err := reader.ReadAll(t.Context(), []string{source})
	got := fmt.Sprint(err)
	if err == nil {
		got = fmt.Sprint(addressesOf(states[0].Instances))
	}
	if !strings.Contains(got, want) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func addressesOf(instances []run.Instance) []string {
	var addresses []string
	for _, instance := range instances {
		addresses = append(addresses, instance.Address)
	}
	return addresses
}

func TestADirectorysStateIsNeverTheWrongOne(t *testing.T) {
	const local, prod = "terraform.tfstate", "terraform.tfstate.d/prod/terraform.tfstate"
	type files = map[string]string
	for name, test := range map[string]struct {
		files     files
		env, want string
	}{
		"a plain file": {files{local: stateOf("a")}, "", "[terraform_data.a]"},
		"an empty one": {files{local: emptyState}, "", "[]"},
		"none":         {files{"main.tf": ""}, "", "not initialised"},
		"the selected workspace": {
			files{local: stateOf("a"), prod: stateOf("p"), ".terraform/environment": "prod"}, "", "[terraform_data.p]",
		},
		"selected in another data directory": {
			files{local: stateOf("a"), prod: stateOf("p"), "data/environment": "prod\n"}, "TF_DATA_DIR=data",
			"[terraform_data.p]",
		},
		"TF_WORKSPACE": {files{local: stateOf("a"), prod: stateOf("p")}, "TF_WORKSPACE=prod", "[terraform_data.p]"},
		"an empty default workspace": {
			files{local: emptyState, prod: stateOf("p")}, "",
			`"default" is empty, and the workspace "prod" has 1 object`,
		},
		"no default workspace": {files{prod: stateOf("p")}, "", `the workspace "prod" has 1 object`},
		"a misspelt workspace": {files{local: stateOf("a")}, "TF_WORKSPACE=prd", `the workspace "default" has 1`},
		"a stale file beside a backend": {
			files{local: stateOf("a"), "b.tf": "terraform {\n  backend \"s3\" {}\n}"}, "", "backend block at b.tf:2",
		},
		"a stale file beside a cloud block": {
			files{local: stateOf("a"), "b.tf.json": `{"terraform": {"cloud": {}}}`}, "", "cloud block at b.tf.json:1",
		},
		"a local backend with another path": {
			files{local: stateOf("a"), "b.tf": "terraform {\n  backend \"local\" { path = \"x\" }\n}"}, "", "tofu init",
		},
		"a backend that an override makes local": {files{
			local: stateOf("a"), "b.tf": "terraform {\n  cloud {}\n}",
			"override.tf": "terraform {\n backend \"local\" {}\n}",
		}, "", "[terraform_data.a]"},
		"a backend in a comment": {
			files{local: stateOf("a"), "b.tf": "# terraform {\n#  backend \"s3\" {}\n# }"}, "", "[terraform_data.a]",
		},
		"a backend that only init recorded": {
			files{local: stateOf("a"), ".terraform/terraform.tfstate": "{}"}, "", "neither tofu nor terraform",
		},
	} {
		t.Run(name, func(t *testing.T) {
			reader := run.StateReader{User: &console.Console{Env: console.Env{test.env}}}
			wantRead(t, reader, write(t, t.TempDir(), test.files), test.want)
		})
	}
}

func TestABackendsStateIsPulled(t *testing.T) {
	plantest.EachTool(t, plantest.Builtin, func(t *testing.T, tool plantest.Tool) {
		dir := write(t, t.TempDir(), map[string]string{"main.tf": `terraform {
  backend "local" {
    path          = "states/default"
    workspace_dir = "states/others"
  }
}`})
		reader := run.StateReader{User: &console.Console{Env: tool.Env}, Binary: tool.Name}
		tool.Run(t, dir, "init")
		wantRead(t, reader, dir, "[]")

		write(t, dir, map[string]string{run.LocalState: stateOf("stale")})
		wantRead(t, reader, dir, "its backend has no objects")

		write(t, dir, map[string]string{"states/others/prod/terraform.tfstate": stateOf("prod")})
		wantRead(t, reader, dir, `the workspace "prod" has 1 object`)

		write(t, dir, map[string]string{"states/default": stateOf("current")})
		wantRead(t, reader, dir, "[terraform_data.current]")

		// The block says s3, and the directory was last initialised without it.
		write(t, dir, map[string]string{"main.tf": "terraform {\n  backend \"s3\" {}\n}"})
		if err := os.Remove(filepath.Join(dir, ".terraform", run.LocalState)); err != nil {
			t.Fatal(err)
		}
		wantRead(t, reader, dir, "state failed")
	})
}

func TestObjectsAreSortedByWhatManagesThem(t *testing.T) {
	for _, text := range []string{
		`{"version": 4, "resources": [
			{"module": "module.m[0]", "mode": "managed", "type": "t", "name": "a", "instances": [
				{"index_key": "k", "attributes": {"n": 12345678901234567890},
					"sensitive_attributes": [[{"type": "get_attr", "value": "n"}]]},
				{"index_key": "k", "deposed": "00000001", "attributes": {}}]},
			{"mode": "data", "type": "t", "name": "d", "instances": [{"attributes": {}}]}]}`,
		`{"format_version": "1.0", "values": {"root_module": {
			"resources": [{"address": "data.t.d", "mode": "data"}],
			"child_modules": [{"address": "module.m[0]", "resources": [
				{"address": "module.m[0].t.a[\"k\"]", "mode": "managed", "values": {"n": 12345678901234567890},
					"sensitive_values": {"n": true}},
				{"address": "module.m[0].t.a[\"k\"]", "mode": "managed", "deposed_key": "00000001"}]}]}}}`,
	} {
		state, err := run.ParseWholeState([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		current := state.Instances[0]
		got := fmt.Sprint(addressesOf(state.Managed()), len(state.Deposed), addressesOf(state.Data),
			current.Sensitive, run.Values(state)[current.Addr()])
		const want = `[module.m[0].t.a["k"] module.m[0].t.a["k"]] 1 [data.t.d] [n] map[n:12345678901234567890]`
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAStateOverALimitSaysSo(t *testing.T) {
	deep := strings.Repeat("[", 300) + strings.Repeat("]", 300)
	dir := write(t, t.TempDir(), map[string]string{
		"deep": `{"version": 4, "resources": [{"instances": [{"attributes": {"a": ` + deep + `}}]}]}`,
		"huge": "",
	})
	if err := os.Truncate(filepath.Join(dir, "huge"), textfile.MaxSize+1); err != nil {
		t.Fatal(err)
	}
	reader := run.StateReader{User: &console.Console{}}
	wantRead(t, reader, filepath.Join(dir, "deep"), "nested too deeply at line 1 (the limit is 200 levels)")
	wantRead(t, reader, filepath.Join(dir, "huge"), "larger than the limit of 1 GiB")
}
