package platformtest_test

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

// estate is a fake platform behind a mutator.
type estate struct {
	mutator
	env   console.Env
	scope []string
	// delete really deletes one object, and returns a part of its import id.
	delete func() string
}

var estates = map[string]func(*testing.T, *estate){
	"cloudflare": func(t *testing.T, e *estate) {
		e.spared = regexp.MustCompile(`/verify |/zones(\?.*)? `)
		types := []string{"zone", "dns_record", "ruleset", "page_rule", "waiting_room", "waiting_room_event",
			"waiting_room_rules", "url_normalization_settings"}
		c := clitest.Serve(t, clitest.FixtureEstate(t, types...), e.wrap)
		c.Add(clitest.RecordsPath, clitest.LiveHost("doomed"))
		e.env = c.Env
		e.scope = []string{"--zone", "example.com", "--type", strings.Join(types, ",")}
		e.delete = func() string {
			c.Remove(clitest.RecordsPath, "id", "doomed")
			return "doomed"
		}
	},
	"aws": func(t *testing.T, e *estate) {
		e.spared = regexp.MustCompile(`GetCallerIdentity|DescribeRegions`)
		e.byID = regexp.MustCompile(`SubnetId\.1=`)
		account := serveAccount(t, e.wrap)
		e.env = account.env.With(map[string]string{"AWS_MAX_ATTEMPTS": "1"})
		e.scope = []string{"--platform", "aws", "--region", "eu-west-1", "--type", accountTypes}
		e.delete = func() string {
			account.delete("subnet-b")
			return "subnet-b"
		}
	},
	"docker": func(t *testing.T, e *estate) {
		e.spared = regexp.MustCompile(`/_ping|/info`)
		f := serveDocker(t, e.wrap)
		e.env = f.env
		e.scope = []string{"--platform", "docker"}
		e.delete = func() string {
			f.answers["/containers/json"] = `[{"Id": "c1"}]`
			delete(f.answers, "/containers/c2/json")
			return "c2"
		}
	},
	"ovirt": func(t *testing.T, e *estate) {
		e.spared = regexp.MustCompile(`/clusters|/storagedomains|/vnicprofiles`)
		engine := clitest.StartOvirt(t, e.wrap)
		e.env = engine.Env
		e.scope = []string{"--platform", "ovirt"}
		e.delete = func() string {
			const db = "00000002-0000-4000-8000-000000000000"
			engine.Delete("vms", db)
			engine.Edit("nics", db, "none")
			engine.Edit("diskattachments", db, "none")
			return db
		}
	},
}

func TestNoSpoiltReplyDropsAnObjectThatExists(t *testing.T) {
	const rounds = 25
	for name, start := range estates {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := &estate{}
			start(t, e)
			first := clitest.NewOut(t)
			clitest.Run(t, e.env, append([]string{"generate", "--out", first}, e.scope...)...).Want(t, 0)
			snapshot := clitest.Run(t, e.env, append([]string{"snapshot", "--output", "-"}, e.scope...)...).Want(t, 0)
			baseline := clitest.WriteFile(t, t.TempDir(), "baseline.json", snapshot.Stdout)
			deleted := e.delete()

			caught := 0
			for seed := range uint64(rounds + 1) {
				e.seed.Store(seed)
				dropped, output := rerun(t, e.env, first)
				missing := missingSince(t, e.env, baseline)
				exists := func(id string) bool { return !strings.Contains(id, deleted) }
				if slices.ContainsFunc(slices.Concat(dropped, missing), exists) {
					t.Errorf("seed %d: some still exist: dropped %q, missing %q\n%s", seed, dropped, missing, output)
				}
				if seed == 0 && (len(dropped) == 0 || len(missing) == 0) {
					t.Fatalf("with true replies the deletion was not seen:\n%s", output)
				}
				if strings.Contains(output, "which still exists") {
					caught++
				}
			}
			if caught == 0 {
				t.Error("no listing was caught by a read by id, so the mutations test nothing")
			}
		})
	}
}

// rerun generates again in a copy of a directory, and returns the objects that left their addresses.
func rerun(t *testing.T, env console.Env, dir string) (dropped []string, output string) {
	t.Helper()
	again := clitest.NewOut(t)
	if err := os.CopyFS(again, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	result := clitest.Run(t, env, "generate", "--out", again)
	if result.Code != 0 && result.Code != 3 {
		t.Fatalf("exit code %d\n%s", result.Code, result.Output())
	}
	after := addressesByID(t, again)
	for id, address := range addressesByID(t, dir) {
		if after[id] != address {
			dropped = append(dropped, id)
		}
	}
	return dropped, result.Output()
}

func missingSince(t *testing.T, env console.Env, baseline string) []string {
	t.Helper()
	result := clitest.Run(t, env, "drift", "--baseline", baseline, "--format", "json")
	if !gjson.Get(result.Stdout, "findings").Exists() {
		t.Fatalf("no report:\n%s", result.Output())
	}
	var missing []string
	for _, finding := range gjson.Get(result.Stdout, `findings.#(status=="missing")#`).Array() {
		missing = append(missing, finding.Get("type").Str+" "+finding.Get("id").Str)
	}
	return missing
}

// lookups can read by id each object that a platform had when they were made.
type lookups struct {
	finder discover.Finder
	all    []discover.Lookup
}

func lookupsOf(t *testing.T, env console.Env, request survey.Request) lookups {
	t.Helper()
	s := clitest.Must(survey.Take(t.Context(), &console.Console{Env: env, Quiet: true}, request))
	t.Cleanup(s.Close)
	access := discover.Access{Scope: request.Scope, Kinds: s.Catalog.Kinds(s.Selection.Types), Getenv: env.Get}
	source := clitest.Must(s.Platform.Open(t.Context(), access))
	t.Cleanup(func() { _ = source.Close() })
	finder, isFinder := source.(discover.Finder)
	if !isFinder {
		t.Fatalf("%s cannot read by id", s.Platform.Name)
	}
	l := lookups{finder: finder}
	for _, item := range clitest.Must(s.Items(nil)) {
		if !item.Skipped() {
			kind := s.Catalog.Kinds([]*mappings.Type{item.Type})[0]
			l.all = append(l.all, discover.Lookup{Kind: kind, Root: item.Root, Reference: item.ImportID})
		}
	}
	return l
}

// want checks that every object exists, or that none does. It returns the types that cannot be read by id.
func (l lookups) want(t *testing.T, exists bool) (unsupported []string) {
	t.Helper()
	for _, lookup := range l.all {
		object, err := l.finder.Find(t.Context(), lookup)
		switch {
		case errors.Is(err, errors.ErrUnsupported):
			unsupported = append(unsupported, lookup.Kind.Type)
		case err != nil || (object != nil) != exists:
			t.Errorf("%s %s: found %t, want %t (%v)", lookup.Kind.Type, lookup.Reference, object != nil, exists, err)
		}
	}
	return slices.Compact(unsupported)
}

func TestEveryCloudflareFixtureIsFoundByItsID(t *testing.T) {
	c := clitest.Serve(t, clitest.FixtureEstate(t))
	request := survey.Request{Scope: discover.Scope{"account": {clitest.AccountID}, "all-zones": {"true"}}}
	for _, declared := range clitest.CloudflareCatalog().Types {
		request.Types = append(request.Types, declared.Name)
	}
	l := lookupsOf(t, c.Env, request)
	want := []string{"cloudflare_account_subscription", "cloudflare_observatory_scheduled_test"}
	if unsupported := l.want(t, true); !slices.Equal(unsupported, want) {
		t.Errorf("no read by id for %q, want %q", unsupported, want)
	}
}

func TestEveryOvirtAndDockerObjectIsFoundByItsID(t *testing.T) {
	everyType := survey.Filter{Types: []string{"*", "vm_start"}}
	unsupported := slices.Concat(
		lookupsOf(t, clitest.StartOvirt(t).Env, survey.Request{Platform: "ovirt", Filter: everyType}).want(t, true),
		lookupsOf(t, serveDocker(t).env, survey.Request{Platform: "docker"}).want(t, true),
	)
	if len(unsupported) > 0 {
		t.Errorf("no read by id for %q", unsupported)
	}
}

// wantAWSFoundUntilReset empties the server.
func wantAWSFoundUntilReset(t *testing.T, m *moto) {
	scope := discover.Scope{"region": {"eu-west-1", "us-east-1"}}
	request := survey.Request{Platform: "aws", Scope: scope}
	for _, declared := range mappedTypes() {
		request.Types = append(request.Types, declared.Name)
	}
	l := lookupsOf(t, m.env, request)
	if unsupported := l.want(t, true); len(unsupported) > 0 {
		t.Errorf("no read by id for %q", unsupported)
	}
	for _, declared := range mappedTypes() {
		if !slices.ContainsFunc(l.all, func(lookup discover.Lookup) bool { return lookup.Kind.Type == declared.Name }) {
			t.Errorf("the estate has no %s", declared.Name)
		}
	}
	m.reset(t)
	l.want(t, false)
}
