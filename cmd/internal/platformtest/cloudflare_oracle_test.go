package platformtest_test

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty/function/stdlib"
	"golang.org/x/sync/errgroup"

	"github.com/import-infra/import-infra/cmd/internal/ask"
	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/providers"
)

var (
	oracleRounds = flag.Int("oracle-rounds", 8, "how often to vary one field of each Cloudflare fixture")
	oracleSeed   = flag.Uint64("oracle-seed", 1, "the seed of the first of those rounds")
)

// variation is an object whose body differs from its fixture's in one field, and what the table makes of it.
type variation struct {
	item   *mappings.Item
	change string
}

// The table imitates the provider, so the provider is asked whether the table is right.
func TestTheProviderAgreesWithTheTableOnVariationsOfTheFixtures(t *testing.T) {
	t.Parallel()
	tool := plantest.Need(t, "tofu", clitest.CloudflareProvider())
	cloud := clitest.Serve(t, clitest.FixtureEstate(t))
	plugin := startCloudflareProvider(t, tool.With(cloud.Variables))
	fixtures := map[string]string{}
	for object, item := range objectsIn(t, cloud) {
		if !item.Skipped() { // the others lack the routes that an import needs
			fixtures[item.Type.Name+" "+item.ImportID] = object.Body
		}
	}

	seen := map[variationKey]bool{}
	held := 0
	for round := range *oracleRounds {
		cloud.Load(varied(clitest.FixtureEstate(t), *oracleSeed+uint64(round)))
		var calls errgroup.Group
		calls.SetLimit(4)
		for _, v := range newVariations(objectsIn(t, cloud), fixtures, seen) {
			if v.item.Held() {
				held++
			}
			calls.Go(func() error {
				v.check(t, plugin)
				return nil
			})
		}
		_ = calls.Wait() // each has reported for itself
	}
	t.Logf("%d variations, of which the table holds %d", len(seen), held)
}

func startCloudflareProvider(t *testing.T, tool plantest.Tool) *providers.Plugin {
	t.Helper()
	dir := t.TempDir()
	clitest.WriteFile(t, dir, "main.tf", requiring(clitest.CloudflareProvider()))
	tool.Link(t, dir, clitest.CloudflareProvider())
	session := clitest.Must(ask.Open(&console.Console{Env: tool.Env, Quiet: true}, ask.Options{Dir: dir}))
	t.Cleanup(session.Close)
	return clitest.Must(session.Plugin(t.Context(), session.Root.Provider(config.ProviderRef{Name: "cloudflare"})))
}

// objectsIn reads the chosen fixtures' types, and converts each object by the table.
func objectsIn(t *testing.T, cloud *clitest.Cloud) map[*discover.Object]*mappings.Item {
	t.Helper()
	request := survey.Request{Scope: discover.Scope{"account": {clitest.AccountID}, "all-zones": {"true"}}}
	for _, f := range chosenFixtures(t) {
		request.Types = append(request.Types, f.Type)
	}
	s := clitest.Must(survey.Take(t.Context(), &console.Console{Env: cloud.Env, Quiet: true}, request))
	defer s.Close()
	objects := slices.DeleteFunc(slices.Clone(s.Inventory.Objects), func(object *discover.Object) bool {
		return !s.Selection.Has(object.Type)
	})
	items := map[*discover.Object]*mappings.Item{}
	for i, item := range clitest.Must(s.Items(nil)) {
		items[objects[i]] = item
	}
	return items
}

type variationKey struct{ object, change string }

// newVariations returns the objects that differ from their fixtures in a way that has not been seen.
func newVariations(
	objects map[*discover.Object]*mappings.Item, fixtures map[string]string, seen map[variationKey]bool,
) []variation {
	var found []variation
	for object, item := range objects {
		name := item.Type.Name + " " + item.ImportID
		if item.Skipped() || fixtures[name] == "" {
			continue
		}
		var changes []string
		before, after := clitest.Must(model.ParseJSON(fixtures[name])), clitest.Must(model.ParseJSON(object.Body))
		for _, d := range mappings.Differences(before, after) {
			changes = append(changes, d.Path.String()+" = "+mappings.Describe(d.Live))
		}
		key := variationKey{name, strings.Join(changes, ", ")}
		if key.change != "" && !seen[key] {
			seen[key] = true
			found = append(found, variation{item, key.change})
		}
	}
	return found
}

func (v variation) check(t *testing.T, plugin *providers.Plugin) {
	t.Helper()
	objection, err := objectionTo(t.Context(), clitest.Must(plugin.Resource(v.item.Type.Name)), v.item)
	name := fmt.Sprintf("%s %q with %.200s", v.item.Type.Name, v.item.Identity, v.change)
	switch {
	case err != nil && v.item.Written():
		t.Errorf("%s is written, but the provider cannot import it: %.300v", name, err)
	case objection != "" && v.item.Written():
		t.Errorf("%s is written, but the provider says: %.300s", name, objection)
	case err == nil && objection == "" && v.item.Held():
		t.Errorf("%s is held, but plans clean: %.300q", name, v.item.Holds)
	}
}

// objectionTo imports an item, and returns what the provider refuses or would change in its configuration.
func objectionTo(ctx context.Context, kind *providers.PluginResource, item *mappings.Item) (string, error) {
	object, err := kind.Import(ctx, item.ImportID)
	if err != nil || object == nil {
		return "it is gone", err
	}
	arguments := model.ToCty(evaluated(item.Attributes))
	refusals, err := object.Validate(ctx, arguments)
	if err != nil || len(refusals) > 0 {
		return fmt.Sprint(refusals), err
	}
	var ignored []model.Path
	for _, entry := range item.Lifecycle.Ignored {
		ignored = append(ignored, entry.Path)
	}
	plan, err := object.Plan(ctx, arguments, ignored)
	switch {
	case err != nil || len(plan.Errors) > 0:
		return fmt.Sprint(plan.Errors), err
	case plan.State.RawEquals(object.State()):
		return "", nil
	}
	var changes, unknown []string
	for _, d := range mappings.Differences(model.FromCty(object.State()), model.FromCty(plan.State)) {
		if strings.Contains(model.JSON(d.Live), string(model.Unknown)) {
			unknown = append(unknown, d.Path.String())
		} else {
			changes = append(changes, fmt.Sprintf("%s: %s -> %s", d.Path, model.JSON(d.Expected), model.JSON(d.Live)))
		}
	}
	return fmt.Sprintf("%s; unknown: %s", strings.Join(changes, "; "), unknown), nil
}

// evaluated returns attributes as Terraform would evaluate them.
func evaluated(v model.Value) model.Value {
	each := func(elements []model.Value) model.List {
		list := model.List{}
		for _, element := range elements {
			list = append(list, evaluated(element))
		}
		return list
	}
	switch v := v.(type) {
	case model.Variable:
		return model.String(v.Secret + v.StandIn)
	case model.File:
		return model.String(v.Content)
	case model.Call:
		return model.FromCty(clitest.Must(stdlib.JSONEncode(model.ToCty(evaluated(v.Arguments[0])))))
	case model.Template:
		return model.Join(each(v)...)
	case model.List:
		return each(v)
	case model.Blocks:
		return each(v)
	case model.Object:
		object := model.Object{}
		for name, member := range v {
			object[name] = evaluated(member)
		}
		return object
	}
	return v
}
