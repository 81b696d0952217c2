package config_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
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

// extractFile is extract for an archive on disk, which starts with a comment.
func extractFile(t testing.TB, path string) string {
	t.Helper()
	archive := read(t, ".", path)
	return extract(t, archive[strings.Index(archive, "\n-- "):])
}

func read(t testing.TB, dir, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
