package platformtest_test

import (
	"flag"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
)

var onlyFixtures = flag.String("fixtures", "",
	"plan only the Cloudflare fixtures whose type matches this regular expression")

func chosenFixtures(t *testing.T) []clitest.Fixture {
	t.Helper()
	pattern := regexp.MustCompile(*onlyFixtures)
	chosen := slices.DeleteFunc(clitest.LoadFixtures(t), func(f clitest.Fixture) bool {
		return !pattern.MatchString(f.Type)
	})
	if len(chosen) == 0 {
		t.Fatalf("-fixtures %q matches the type of no fixture", *onlyFixtures)
	}
	return chosen
}

func TestEveryCloudflareTypeIsDeclaredSoundlyAndHasAFixture(t *testing.T) {
	catalog := clitest.CloudflareCatalog()
	fixtures := clitest.LoadFixtures(t)
	if err := catalog.Validate(); err != nil {
		t.Error(err)
	}
	for _, declared := range catalog.Types {
		i := slices.IndexFunc(fixtures, func(f clitest.Fixture) bool { return f.Type == declared.Name })
		importable := !clitest.Must(catalog.Table.Resource(declared.Name)).NoImporter && declared.BrokenImporter == ""
		if i < 0 || (importable && fixtures[i].Written+fixtures[i].Held == 0) {
			t.Errorf("%s has no fixture with an object to plan", declared.Name)
		}
		for _, kind := range declared.Roots {
			if len(catalog.PermissionsOf(declared, kind)) == 0 {
				t.Errorf("%s names no permission for a %s", declared.Name, kind)
			}
		}
	}
}

func TestCloudflareFixturesAreWrittenHeldOrSkippedAsTheySay(t *testing.T) {
	t.Parallel()
	c := clitest.Serve(t, clitest.FixtureEstate(t))
	fixtures := clitest.LoadFixtures(t)
	items := clitest.FixtureItems(t, c)
	text := clitest.ConfigText(t, clitest.GenerateFixtures(t, c, fixtures))
	for _, f := range fixtures {
		got := clitest.Fixture{}
		var notes []string
		for _, item := range items {
			switch {
			case item.Type.Name != f.Type:
				continue
			case item.Skipped():
				got.Skipped++
			case item.Held():
				got.Held++
			default:
				got.Written++
			}
			notes = append(notes, item.Identity+": "+item.Skip.Reason+strings.Join(item.Holds, "; "))
		}
		if got.Written != f.Written || got.Held != f.Held || got.Skipped != f.Skipped {
			t.Errorf("%s: %d written, %d held, %d skipped; want %d, %d, %d\n%s",
				f.Type, got.Written, got.Held, got.Skipped, f.Written, f.Held, f.Skipped, strings.Join(notes, "\n"))
		}
		for _, wanted := range f.Contains {
			if !strings.Contains(clitest.Squeeze(text), clitest.Squeeze(wanted)) {
				t.Errorf("%s: the output lacks %q", f.Type, wanted)
			}
		}
	}
}

func TestCloudflareSecretsStayInTheirFileAndOutOfSnapshots(t *testing.T) {
	t.Parallel()
	c := clitest.Serve(t, clitest.FixtureEstate(t))
	fixtures := clitest.LoadFixtures(t)
	live := clitest.ReadTree(t, clitest.GenerateFixtures(t, c, fixtures))
	snapshot := clitest.Run(t, c.Env,
		append([]string{"snapshot", "--verbose", "--output", "-"}, clitest.FixtureScope(fixtures)...)...).Want(t, 0)
	delete(live, workspace.SecretsFile)
	for _, f := range fixtures {
		clitest.WantNoText(t, "the snapshot", snapshot.Output(), f.Secrets...)
		for path, content := range live {
			clitest.WantNoText(t, path, content, f.Secrets...)
		}
	}

	offline := clitest.NewOut(t)
	saved := clitest.WriteFile(t, t.TempDir(), "snapshot.json", snapshot.Stdout)
	clitest.Run(t, nil, append([]string{"generate", "--out", offline, "--snapshot", saved},
		clitest.FixtureScope(fixtures)...)...).Want(t, 0)
	again := clitest.ReadTree(t, offline)
	delete(live, "README.md") // it tells which variables still need values
	delete(again, "README.md")
	delete(live, workspace.LockFile) // it holds the README's hash
	delete(again, workspace.LockFile)
	if diff := cmp.Diff(live, again); diff != "" {
		t.Errorf("the snapshot generates other files (-live +snapshot):\n%s", diff)
	}
}

func TestCloudflareFixturesPlanAsImportsOnly(t *testing.T) {
	t.Parallel()
	c := clitest.Serve(t, clitest.FixtureEstate(t))
	fixtures := chosenFixtures(t)
	plantest.EachTool(t, clitest.CloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		out := clitest.GenerateFixtures(t, c, fixtures)
		plan := tool.With(c.Variables).Plan(t, out)
		plan.WantImports(t, len(clitest.ReadLock(t, out).Objects))
		wantStatesRecognised(t, clitest.CloudflareCatalog(), plan)
		if *onlyFixtures == "" {
			tool.Lint(t, out)
		}
	})
}

// An error stops a whole plan, so the types that it names count as shown, and the rest are planned again.
func TestHeldCloudflareFixturesWouldNotPlanClean(t *testing.T) {
	t.Parallel()
	c := clitest.Serve(t, clitest.FixtureEstate(t))
	tool := plantest.Need(t, "tofu", clitest.CloudflareProvider())
	fixtures := slices.DeleteFunc(chosenFixtures(t), func(f clitest.Fixture) bool { return f.Held == 0 })
	for len(fixtures) > 0 {
		out := clitest.GenerateFixtures(t, c, fixtures, "--include-review", "*", "--layout", "flat")
		plan := tool.With(c.Variables).TryPlan(t, out)
		if len(plan.Errors) == 0 {
			wantHeldToChange(t, clitest.ReadLock(t, out), plan)
			return
		}
		failures := strings.Join(plan.Errors, "\n")
		before := len(fixtures)
		t.Log(failures)
		fixtures = slices.DeleteFunc(fixtures, func(f clitest.Fixture) bool {
			return regexp.MustCompile(f.Type + `[."]`).MatchString(failures)
		})
		if len(fixtures) == before {
			t.Fatal("the plan failed, and names no type that is held")
		}
	}
}

func wantHeldToChange(t *testing.T, lock *workspace.Lock, plan plantest.Plan) {
	t.Helper()
	for _, entry := range lock.Objects {
		i := slices.IndexFunc(plan.Changes, func(change plantest.Change) bool {
			return change.Address == entry.Address
		})
		if len(entry.Holds) > 0 && (i < 0 || plan.Changes[i].IsCleanImport()) {
			t.Errorf("%s is held for %q, but plans clean", entry.Address, entry.Holds)
		}
	}
}
