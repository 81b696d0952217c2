package starter_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// managedRuleset is the id of Cloudflare's own ruleset in the demo, which is the same in every zone.
const managedRuleset = "e2badfd513df88bed747adbcd180b03e"

const demoAccountID = "ac2cb905bd038bb6b7a7d3ec07a2658f"

// siteTypes are the types that the sites differ in.
const siteTypes = "zone,dns_record,zone_setting,ruleset,page_rule,tiered_cache"

// site is a copy of the demo's first zone, with its own domain, ids and apex address.
type site struct {
	*clitest.Cloud
	domain, path string
}

// serveSites serves so many sites, called site1.example, site2.example and so on.
func serveSites(t *testing.T, count int) (*clitest.Cloud, []site) {
	t.Helper()
	demo := clitest.Must(fake.Demo())
	original := fake.Estate{"/zones": {Paging: "page", List: demo["/zones"].List[:1]}}
	for path, route := range demo {
		if strings.HasPrefix(path, demoZonePath) {
			original[path] = route
		}
	}
	text := string(clitest.Must(json.Marshal(original)))
	estate := fake.Estate{}
	sites := make([]site, count)
	for i := range sites {
		domain := fmt.Sprintf("site%d.example", i+1)
		ownID := func(id string) string {
			if id == managedRuleset || id == demoAccountID || strings.Contains(id, "-") {
				return id
			}
			return fmt.Sprintf("%x", sha256.Sum256([]byte(domain+id)))[:len(id)]
		}
		ownText := strings.NewReplacer("example.com", domain, `"192.0.2.10"`, fmt.Sprintf(`"203.0.113.%d"`, i+1))
		routes := anyID.ReplaceAllStringFunc(ownText.Replace(text), ownID)
		var copied fake.Estate
		if err := json.Unmarshal([]byte(routes), &copied); err != nil {
			t.Fatal(err)
		}
		if err := estate.Merge(copied); err != nil {
			t.Fatal(err)
		}
		sites[i] = site{domain: domain, path: "/zones/" + ownID(fake.DemoZoneID)}
	}
	c := clitest.Serve(t, estate)
	for i := range sites {
		sites[i].Cloud = c
	}
	return c, sites
}

func siteScope(sites []site) []string {
	scope := []string{"--type", siteTypes}
	for _, s := range sites {
		scope = append(scope, "--zone", s.domain)
	}
	return scope
}

// setRules sets a field of the ruleset of a phase.
func (s site) setRules(phase, field, value string) {
	s.Set(s.path+"/rulesets", "phase", phase, field, value)
}

func (s site) setSetting(id, field, value string) { s.Set(s.path+"/settings", "id", id, field, value) }

func (s site) setRecord(name, field, value string) {
	s.Set(s.path+"/dns_records", "name", name+"."+s.domain, field, value)
}

// evaluate returns the arguments of each resource instance of a configuration, by address, and the import id of
// each address. What only a provider knows is unknown.
func evaluate(t *testing.T, dir string) (arguments map[string]model.Value, importIDs map[string]string) {
	t.Helper()
	root := clitest.Must(config.Load(dir, config.Options{})).Evaluate(nil)
	if unexpanded := root.Unexpanded(); len(unexpanded) > 0 {
		t.Fatalf("the instances of %v are not known", unexpanded)
	}
	arguments = map[string]model.Value{}
	for _, instance := range root.Instances() {
		arguments[instance.Address.String()] = model.WithoutNulls(model.FromCty(instance.Body().Value()))
	}
	importIDs = map[string]string{}
	for _, block := range root.Imports() {
		importIDs[block.To.String()] = block.To.Type + " " + model.Text(model.FromCty(block.ID))
	}
	return arguments, importIDs
}

// objectsOf returns what a configuration says of each object, as JSON, by type and import id.
func objectsOf(t *testing.T, dir string) map[string]string {
	t.Helper()
	arguments, importIDs := evaluate(t, dir)
	objects := map[string]string{}
	for address, values := range arguments {
		if importIDs[address] == "" {
			t.Errorf("%s is not imported, and so would be created", address)
		}
		objects[importIDs[address]] = model.JSON(values)
	}
	return objects
}
