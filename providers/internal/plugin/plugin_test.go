package plugin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/providers/internal/plugin/toy"
)

func TestMain(m *testing.M) {
	toy.ServeIfAsked()
	m.Run()
}

const objects = `{
	"t-1": {"name": "web", "kind": "VM", "rule": [{"port": 80, "serial": "a"}, {"port": 443, "serial": "b"}]},
	"t-2": {"name": "db", "rule": [{"port": 80, "serial": "a"}, {"port": 443, "serial": "b"}]},
	"t-3": {"name": "crash"},
	"t-4": {"name": "hang"}
}`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func literal(text string) cty.Value { return model.ToCty(must(model.ParseJSON(text))) }

func start(ctx context.Context, t *testing.T, env ...string) *Provider {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "objects.json"), []byte(objects), 0o600); err != nil {
		t.Fatal(err)
	}
	provider := must(Start(ctx, Options{Path: must(os.Executable()), Dir: dir, Env: env}))
	t.Cleanup(provider.Close)
	return provider
}

func things(t *testing.T, env ...string) *Resource {
	t.Helper()
	provider := start(context.Background(), t, env...)
	if err := provider.Configure(t.Context(), cty.EmptyObjectVal); err != nil {
		t.Fatal(err)
	}
	return must(provider.Resource("toy_thing"))
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

func TestAnObjectIsImportedByIDOrIdentity(t *testing.T) {
	kind := things(t)
	byID := must(kind.Import(t.Context(), "t-2"))
	byIdentity := must(kind.ImportByIdentity(t.Context(), literal(`{"id": "t-2"}`)))
	if byID.State().GetAttr("name").AsString() != "db" || !byID.State().RawEquals(byIdentity.State()) {
		t.Errorf("got %#v and %#v", byID.State(), byIdentity.State())
	}
	if gone := must(kind.Import(t.Context(), "t-9")); gone != nil {
		t.Errorf("got %#v for an object that does not exist", gone.State())
	}
	_, err := kind.Import(t.Context(), "a/b")
	wantError(t, err, "an id has no slash")
	_, err = kind.ImportByIdentity(t.Context(), literal(`{"name": "db"}`))
	wantError(t, err, "identity.id: the argument is required; identity.name: the provider has no such argument")
}

func TestAPlanKeepsComputedValuesInASet(t *testing.T) {
	object := must(things(t).Import(t.Context(), "t-2"))
	plan := must(object.Plan(t.Context(), literal(`{"name": "db", "rule": [{"port": 443}, {"port": 80}]}`), nil))
	if !plan.State.RawEquals(object.State()) || len(plan.Replace) > 0 {
		t.Errorf("got %#v, replacing %v", plan.State, plan.Replace)
	}
	created := must(object.PlanCreate(t.Context(), literal(`{"name": "db"}`)))
	if created.State.GetAttr("id").IsKnown() {
		t.Errorf("got %#v", created.State)
	}
}

func TestOnlyAPathThatDiffersForcesAReplacement(t *testing.T) {
	object := must(things(t).Import(t.Context(), "t-1"))
	plan := must(object.Plan(t.Context(), literal(`{"name": "web"}`), nil))
	if got := fmt.Sprint(plan.Replace); got != "[kind]" {
		t.Errorf("got %s", got)
	}
}

func TestValidationIsTerraformsAndThenTheProviders(t *testing.T) {
	object := must(things(t).Import(t.Context(), "t-2"))
	for arguments, want := range map[string]string{
		`{"name": "db", "limits": {"cpu": "2"}}`: "[]",
		`{}`:                                     "[name: the argument is required]",
		`{"name": "db", "rule": [{}]}`:           "[rule[0].port: the argument is required]",
		`{"name": "db", "id": "x"}`:              "[id: only the provider can set this]",
		`{"name": "db", "size": "large"}`:        "[size: a number is required]",
		`{"name": "db", "mode": "slow"}`:         "[mode: must be fast or safe]",
	} {
		if got := fmt.Sprint(must(object.Validate(t.Context(), literal(arguments)))); got != want {
			t.Errorf("%s: got %s, want %s", arguments, got, want)
		}
	}
}

func TestProtocol5AndALegacyPlan(t *testing.T) {
	kind := things(t, "TOY_PROTOCOL=5")
	if !kind.Schema.Block.Attributes["pin_wo"].WriteOnly || kind.Identity != nil || kind.Listable() {
		t.Errorf("got %+v", kind)
	}
	object := must(kind.Import(t.Context(), "old"))
	if got := model.JSON(model.FromCty(object.State())); got != `{"id":"old","pin_wo":null,"rule":[],"wait":null}` {
		t.Errorf("got %s", got)
	}
	if must(object.Plan(t.Context(), cty.EmptyObjectVal, nil)).State.RawEquals(object.State()) {
		t.Error("the default of wait is not planned")
	}
	ignoring := must(object.Plan(t.Context(), cty.EmptyObjectVal, []model.Path{model.PathTo("wait")}))
	if !ignoring.Legacy || !ignoring.State.RawEquals(object.State()) {
		t.Errorf("got %#v", ignoring.State)
	}
	refusals := must(object.Validate(t.Context(), literal(`{"rule": [{}, {}]}`)))
	if got := fmt.Sprint(refusals); got != "[rule: at most 1 of this block are allowed]" {
		t.Errorf("got %s", got)
	}
}

func TestAStateIsUpgradedAndRead(t *testing.T) {
	kind := things(t)
	stored := must(kind.Upgrade(t.Context(), 0, []byte(`{"id": "t-2", "title": "before"}`), nil))
	live := must(stored.Read(t.Context()))
	if stored.State().GetAttr("name").AsString() != "before" || live.State().GetAttr("name").AsString() != "db" {
		t.Errorf("got %#v and %#v", stored.State(), live.State())
	}
	_, err := kind.Upgrade(t.Context(), 2, []byte(`{}`), nil)
	wantError(t, err, "a newer version")
}

func TestAListFailsOnAnErrorInItsStream(t *testing.T) {
	kind := things(t)
	listed := must(kind.List(t.Context(), cty.EmptyObjectVal))
	if len(listed) != 4 || listed[1].Name != "thing t-2" {
		t.Fatalf("got %v", listed)
	}
	if must(kind.ImportByIdentity(t.Context(), listed[1].Identity)) == nil {
		t.Error("a listed identity cannot be imported")
	}
	_, err := kind.List(t.Context(), literal(`{"region": "off"}`))
	wantError(t, err, "the region is off")
}

func TestACrashCostsOnlyItsObject(t *testing.T) {
	kind := things(t)
	var readers sync.WaitGroup
	for i := range 20 {
		readers.Go(func() {
			if i == 10 {
				_, err := kind.Import(t.Context(), "t-3")
				wantError(t, err, "the provider crashed: panic: the toy is broken")
			} else if object, err := kind.Import(t.Context(), "t-2"); object == nil {
				t.Errorf("a neighbour failed: %v", err)
			}
		})
	}
	readers.Wait()
	if object, err := kind.Import(t.Context(), "t-2"); object == nil {
		t.Errorf("the provider did not come back: %v", err)
	}
}

func TestACallEndsAtItsDeadline(t *testing.T) {
	provider := start(context.Background(), t)
	provider.process.timeout = 100 * time.Millisecond // once the slow start is over
	_, err := must(provider.Resource("toy_thing")).Import(t.Context(), "t-4")
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	wantError(t, err, "the provider did not answer within 100ms")
}

func TestTheProcessEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	provider := start(ctx, t)
	cancel()
	for !provider.process.client.Exited() {
		time.Sleep(10 * time.Millisecond) // the test's own timeout is the limit
	}
	if _, err := must(provider.Resource("toy_thing")).Import(t.Context(), "t-2"); err == nil {
		t.Error("the provider was started again")
	}
}

func TestConfigureNamesWhatIsWrong(t *testing.T) {
	provider := start(context.Background(), t)
	err := provider.Configure(t.Context(), cty.ObjectVal(map[string]cty.Value{"region": cty.DynamicVal}))
	if unknown, ok := errors.AsType[UnknownError](err); !ok || unknown.Path.String() != "region" {
		t.Errorf("got %v", err)
	}
	wantError(t, provider.Configure(t.Context(), literal(`{"regoin": "a"}`)), "regoin: the provider has no such")
	wantError(t, provider.Configure(t.Context(), literal(`{"token": "bad"}`)), "token: bad has expired")
}

func TestAFileThatIsNoProviderIsOneLine(t *testing.T) {
	_, err := Start(t.Context(), Options{Path: filepath.Join(t.TempDir(), "missing")})
	wantError(t, err, "cannot start")
}
