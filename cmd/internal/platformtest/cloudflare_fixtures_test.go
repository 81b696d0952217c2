package cmd_test

import (
	"flag"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

var onlyFixtures = flag.String("fixtures", "", "plan only the Cloudflare fixtures whose type matches this regular expression")

// fixtureScope reads the types of the fixtures, opt-in ones too, in the fixtures' account.
func fixtureScope(fixtures []fixture) []string {
	args := []string{"--account", accountID, "--all-zones"}
	for _, f := range fixtures {
		args = append(args, "--type", f.Type)
	}
	return args
}

func generateFixtures(t *testing.T, c *cloud, fixtures []fixture, flags ...string) string {
	t.Helper()
	out := newOut(t)
	run(t, c.env, slices.Concat([]string{"generate", "--out", out}, fixtureScope(fixtures), flags)...).want(t, 0)
	return out
}

func chosenFixtures(t *testing.T) []fixture {
	t.Helper()
	pattern := regexp.MustCompile(*onlyFixtures)
	return slices.DeleteFunc(loadFixtures(t), func(f fixture) bool { return !pattern.MatchString(f.Type) })
}

// fixtureItems converts every object of the fixtures.
func fixtureItems(t *testing.T, c *cloud) []*mappings.Item {
	t.Helper()
	request := survey.Request{Scope: discover.Scope{"account": {accountID}, "all-zones": {"true"}}}
	for _, f := range loadFixtures(t) {
		request.Types = append(request.Types, f.Type)
	}
	s := must(survey.Take(t.Context(), &console.Console{Env: c.env, Quiet: true}, request))
	defer s.Close()
	for _, gap := range s.Gaps() {
		t.Errorf("not read: %+v", gap)
	}
	return mappings.Deduplicate(must(s.Items(nil)), func(*mappings.Item) bool { return false })
}

func TestEveryCloudflareTypeIsDeclaredSoundlyAndHasAFixture(t *testing.T) {
	catalog, fixtures := cloudflareCatalog(), loadFixtures(t)
	if err := catalog.Validate(); err != nil {
		t.Error(err)
	}
	for _, declared := range catalog.Types {
		i := slices.IndexFunc(fixtures, func(f fixture) bool { return f.Type == declared.Name })
		importable := !must(catalog.Table.Resource(declared.Name)).NoImporter && declared.BrokenImporter == ""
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
	c, fixtures := serve(t, fixtureEstate(t)), loadFixtures(t)
	items, text := fixtureItems(t, c), configText(t, generateFixtures(t, c, fixtures))
	for _, f := range fixtures {
		got := fixture{}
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
			if !strings.Contains(squeeze(text), squeeze(wanted)) {
				t.Errorf("%s: the output lacks %q", f.Type, wanted)
			}
		}
	}
}

func TestCloudflareSecretsStayInTheirFileAndOutOfSnapshots(t *testing.T) {
	t.Parallel()
	c, fixtures := serve(t, fixtureEstate(t)), loadFixtures(t)
	live := readTree(t, generateFixtures(t, c, fixtures))
	snapshot := run(t, c.env, append([]string{"snapshot", "--verbose", "--output", "-"}, fixtureScope(fixtures)...)...).want(t, 0)
	delete(live, workspace.SecretsFile)
	for _, f := range fixtures {
		wantNoText(t, "the snapshot", snapshot.output(), f.Secrets...)
		for path, content := range live {
			wantNoText(t, path, content, f.Secrets...)
		}
	}

	offline := newOut(t)
	saved := writeFile(t, t.TempDir(), "snapshot.json", snapshot.stdout)
	run(t, nil, append([]string{"generate", "--out", offline, "--snapshot", saved}, fixtureScope(fixtures)...)...).want(t, 0)
	again := readTree(t, offline)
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
	c, fixtures := serve(t, fixtureEstate(t)), chosenFixtures(t)
	plantest.EachTool(t, cloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		out := generateFixtures(t, c, fixtures)
		plan := tool.With(c.variables).Plan(t, out)
		plan.WantImports(t, len(readLock(t, out).Objects))
		wantStatesRecognised(t, cloudflareCatalog(), plan)
		if *onlyFixtures == "" {
			tool.Lint(t, out)
		}
	})
}

// wantStatesRecognised checks that the attributes which a provider stores lead
// back to the import id: --state and drift depend on it.
func wantStatesRecognised(t *testing.T, catalog *mappings.Catalog, plan plantest.Plan) {
	t.Helper()
	for _, change := range plan.Changes {
		if importing := change.Change.Importing; importing != nil {
			if id := catalog.Type(change.Type).ImportID(change.Change.Before); id != importing.ID {
				t.Errorf("%s was imported as %q, but its state gives %q", change.Address, importing.ID, id)
			}
		}
	}
}

// An error stops a whole plan, so the types that it names count as shown, and the rest are planned again.
func TestHeldCloudflareFixturesWouldNotPlanClean(t *testing.T) {
	t.Parallel()
	c, tool := serve(t, fixtureEstate(t)), plantest.Need(t, "tofu", cloudflareProvider())
	fixtures := slices.DeleteFunc(chosenFixtures(t), func(f fixture) bool { return f.Held == 0 })
	for len(fixtures) > 0 {
		out := generateFixtures(t, c, fixtures, "--include-review", "*", "--layout", "flat")
		plan := tool.With(c.variables).TryPlan(t, out)
		if len(plan.Errors) == 0 {
			wantHeldToChange(t, readLock(t, out), plan)
			return
		}
		failures, before := strings.Join(plan.Errors, "\n"), len(fixtures)
		t.Log(failures)
		fixtures = slices.DeleteFunc(fixtures, func(f fixture) bool { return regexp.MustCompile(f.Type + `[."]`).MatchString(failures) })
		if len(fixtures) == before {
			t.Fatal("the plan failed, and names no type that is held")
		}
	}
}

func wantHeldToChange(t *testing.T, lock *workspace.Lock, plan plantest.Plan) {
	t.Helper()
	for _, entry := range lock.Objects {
		i := slices.IndexFunc(plan.Changes, func(change plantest.Change) bool { return change.Address == entry.Address })
		if len(entry.Holds) > 0 && (i < 0 || plan.Changes[i].IsCleanImport()) {
			t.Errorf("%s is held for %q, but plans clean", entry.Address, entry.Holds)
		}
	}
}
