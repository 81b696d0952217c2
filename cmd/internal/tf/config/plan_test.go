package config_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/aws"
	"github.com/import-infra/import-infra/mappings/model"
)

// Each configuration is planned with no state and then again once applied. The instances must be the
// plan's, and each value must be the plan's: known where it is known, and unknown where it is not.
func TestEvaluationAgreesWithARealPlan(t *testing.T) {
	for _, name := range []string{"values", "modules"} {
		t.Run(name, func(t *testing.T) {
			plantest.EachTool(t, plantest.Builtin, func(t *testing.T, tool plantest.Tool) {
				dir := extractFile(t, "testdata/plans/"+name+".txtar")
				tool.Env = append(tool.Env, strings.Split(strings.TrimSpace(read(t, dir, "env")), "\n")...)
				plan := tool.Plan(t, dir, "-var-file=named.tfvars")
				wantAgreement(t, tool, dir, plan, nil)

				tool.Run(t, dir, "apply", "-var-file=named.tfvars", plan.File)
				state, err := run.ParseWholeState([]byte(read(t, dir, run.LocalState)))
				if err != nil {
					t.Fatal(err)
				}
				wantAgreement(t, tool, dir, tool.Plan(t, dir, "-var-file=named.tfvars"), run.Values(state))
			})
		})
	}
}

func wantAgreement(t *testing.T, tool plantest.Tool, dir string, plan plantest.Plan, state config.State) {
	t.Helper()
	planned := map[string]model.Object{}
	for _, change := range plan.Changes {
		after, _ := withUnknowns(change.Change.After, change.Change.Unknown).(model.Object)
		planned[change.Address] = model.Object{"input": after["input"], "triggers_replace": after["triggers_replace"]}
	}
	for _, origins := range []bool{false, true} {
		options := config.Options{
			Env: tool.Env, Binary: tool.Name, VarFiles: []string{"named.tfvars"}, Origins: origins,
		}
		root := load(t, dir, options).Evaluate(state)
		evaluated := map[string]model.Object{}
		for _, instance := range root.Instances() {
			body, _ := instance.Body().Value().UnmarkDeep()
			values, _ := toModel(body).(model.Object)
			evaluated[instance.Address.String()] = model.Object{
				"input": values["input"], "triggers_replace": values["triggers_replace"],
			}
		}
		if diff := cmp.Diff(indented(t, planned), indented(t, evaluated)); diff != "" {
			t.Errorf("with origins %t, and %d objects in the state (-plan +ours):\n%s", origins, len(state), diff)
		}
		if root.Err() != nil || len(root.Unexpanded()) > 0 {
			t.Errorf("error %v, unexpanded %v", root.Err(), root.Unexpanded())
		}
	}
}

func withUnknowns(value, mask model.Value) model.Value {
	switch mask := mask.(type) {
	case model.Bool:
		if mask {
			return unknown
		}
	case model.Object:
		object, _ := value.(model.Object)
		for name := range mask {
			object[name] = withUnknowns(object[name], mask[name])
		}
	case model.List:
		list, _ := value.(model.List)
		for i := range mask {
			list[i] = withUnknowns(list[i], mask[i])
		}
	}
	return value
}

func indented(t *testing.T, values map[string]model.Object) string {
	t.Helper()
	text, err := json.MarshalIndent(values, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Each resource's input changes after the apply. The plan is quiet where the merged lifecycle ignores that.
func TestOverriddenLifecyclesAgreeWithARealPlan(t *testing.T) {
	plantest.EachTool(t, plantest.Builtin, func(t *testing.T, tool plantest.Tool) {
		dir := extractFile(t, "testdata/plans/lifecycles.txtar")
		tool.Run(t, dir, "apply", "-auto-approve", "-var", "input=before")
		loaded := load(t, dir, config.Options{Binary: tool.Name})
		plan := tool.Plan(t, dir, "-var", "input=after")
		for _, change := range plan.Changes {
			ignored := loaded.Resource(address(t, change.Address)).IgnoreChanges
			if slices.ContainsFunc(ignored, model.PathTo("input").Within) != (change.Action() == "no-op") {
				t.Errorf("%s, and we find that it ignores %q", change, ignored)
			}
		}
		if len(plan.Changes) != len(loaded.Root.Resources) {
			t.Errorf("%d resources were planned", len(plan.Changes))
		}
	})
}

// A module from an archive is installed as one from a registry is, and needs no network.
func TestInstalledModulesAndImportsAgreeWithARealPlan(t *testing.T) {
	plantest.EachTool(t, plantest.Builtin, func(t *testing.T, tool plantest.Tool) {
		dir := extractFile(t, "testdata/plans/installed.txtar")
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		if err := errors.Join(archive.AddFS(os.DirFS(filepath.Join(dir, "package"))), archive.Close()); err != nil {
			t.Fatal(err)
		}
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write(packed.Bytes()) // init reports what is cut short
		}))
		defer server.Close()
		write(t, dir, "override.tf", fmt.Sprintf(`module "remote" { source = "%s/package.zip//sub" }`, server.URL))
		tool = tool.With(map[string]string{"TF_DATA_DIR": t.TempDir()})
		tool.Run(t, dir, "init")
		tool.Run(t, dir, "workspace", "new", "staging")
		plan := tool.Plan(t, dir)
		wantAgreement(t, tool, dir, plan, nil)

		planned, evaluated := map[string]string{}, map[string]string{}
		for _, change := range plan.Changes {
			if change.Imports() {
				planned[change.Address] = change.Change.Importing.ID
			}
		}
		for _, block := range load(t, dir, config.Options{Env: tool.Env}).Evaluate(nil).Imports() {
			evaluated[block.To.String()] = block.ID.AsString()
		}
		if diff := cmp.Diff(planned, evaluated); diff != "" || len(planned) != 2 {
			t.Errorf("%d imports (-plan +ours):\n%s", len(planned), diff)
		}
	})
}

// terraform_data has no nested blocks and no provider block, so these need a real provider.
// It plans to create these resources without a request.
func TestDynamicBlocksAndProvidersAgreeWithARealPlan(t *testing.T) {
	catalog, err := aws.Catalog()
	if err != nil {
		t.Fatal(err)
	}
	provider := plantest.Provider{Source: catalog.Table.Source, Version: catalog.Table.Version}
	plantest.EachTool(t, provider, func(t *testing.T, tool plantest.Tool) {
		server := httptest.NewServer(http.NotFoundHandler())
		defer server.Close()
		tool = tool.With(map[string]string{"AWS_ENDPOINT_URL": server.URL, "HTTPS_PROXY": server.URL})
		dir := extractFile(t, "testdata/plans/blocks.txtar")
		root := load(t, dir, config.Options{}).Evaluate(nil)
		plan := tool.Plan(t, dir)
		for _, change := range plan.Changes {
			instance := root.Instance(address(t, change.Address))
			ours, _ := toModel(instance.Body().Value()).(model.Object)
			settings, _ := toModel(instance.Provider().Body.Value()).(model.Object)
			ours["region"] = settings["region"]
			ours["tags_all"] = settings.Objects("default_tags")[0]["tags"]
			for _, difference := range mappings.Differences(change.Change.After, ours) {
				if difference.Live != nil || difference.Path[len(difference.Path)-1].IsIndex() {
					t.Errorf("%s: %+v", change.Address, difference) // what is not set is the provider's to fill in
				}
			}
			if len(ours.List("ordered_placement_strategy")) == 0 {
				t.Errorf("%s has no nested blocks", change.Address)
			}
		}
		if len(plan.Changes) != len(root.Instances()) {
			t.Errorf("%d resources were planned", len(plan.Changes))
		}
	})
}

// extractFile is extract for an archive on disk, which starts with a comment.
func extractFile(t testing.TB, path string) string {
	t.Helper()
	archive := read(t, ".", path)
	_, files, _ := strings.Cut(archive, "\n-- ")
	return extract(t, "\n-- "+files)
}

func read(t testing.TB, dir, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
