package patch_test

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// This file stands in for an apply: it makes live the zones and the records that some code declares.

const recordType = "cloudflare_dns_record"

// zoneID returns the id that a zone has in these tests.
func zoneID(name string) string {
	if name == "example.com" {
		return clitest.ZoneID
	}
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(name)))
}

// recordsOf returns the path that lists a record, by its full name.
func recordsOf(name string) string {
	labels := strings.Split(name, ".")
	return "/zones/" + zoneID(strings.Join(labels[len(labels)-2:], ".")) + "/dns_records"
}

// liveRecord completes a record as the API has it. Its id is its name and its type.
func liveRecord(given model.Object) model.Object {
	record := model.Object{
		"type": model.String("A"), "ttl": model.Int(1), "proxied": model.Bool(false), "comment": nil,
		"tags": model.List{}, "settings": model.Object{}, "meta": model.Object{},
	}
	maps.Copy(record, given)
	if record["id"] == nil {
		record["id"] = model.String(record.Text("name") + "-" + record.Text("type"))
	}
	return record
}

// apply gives an API the objects that a configuration declares, and returns the state that holds them.
func apply(c *clitest.Cloud, loaded *config.Config) string {
	zones := map[string]string{clitest.ZoneID: "example.com"}
	state := config.State{}
	for _, instance := range instancesOf(loaded, state, "cloudflare_zone") {
		zone := valuesOf(instance)
		zone["id"] = model.String(zoneID(zone.Text("name")))
		zones[zone.Text("id")] = zone.Text("name")
		state[instance.Address] = zone
	}
	c.Estate["/zones"].List = nil
	for _, id := range slices.Sorted(maps.Keys(zones)) {
		const zone = `{"id": %q, "name": %q, "type": "full", "paused": false, "account": {"id": %q}}`
		listed := fmt.Appendf(nil, zone, id, zones[id], clitest.AccountID)
		c.Estate["/zones"].List = append(c.Estate["/zones"].List, listed)
		c.Estate["/zones/"+id+"/dns_records"] = &fake.Route{List: []json.RawMessage{}, Paging: "page"}
	}
	for _, instance := range instancesOf(loaded, maps.Clone(state), recordType) {
		record := liveRecord(valuesOf(instance))
		record["ttl"] = model.Number(model.Text(record["ttl"]))
		record["proxied"] = model.Bool(model.Text(record["proxied"]) == "true")
		if zone := zones[record.Text("zone_id")]; !strings.HasSuffix(record.Text("name"), zone) {
			record["name"] = model.String(strings.TrimPrefix(record.Text("name")+"."+zone, "@."))
		}
		record["id"] = model.String(record.Text("name") + "-" + record.Text("type"))
		route := c.Estate[recordsOf(record.Text("name"))]
		route.List = append(route.List, json.RawMessage(model.JSON(record)))
		record["meta"] = model.String("{}")
		state[instance.Address] = record
	}
	c.Load(c.Estate)
	return stateText(state)
}

func instancesOf(loaded *config.Config, state config.State, typeName string) []*config.Instance {
	return slices.DeleteFunc(slices.Clone(loaded.Evaluate(state).Instances()), func(instance *config.Instance) bool {
		return instance.Address.Type != typeName
	})
}

func valuesOf(instance *config.Instance) model.Object {
	values, _ := model.WithoutNulls(model.FromCty(instance.Body().Value())).(model.Object)
	return values
}

// stateText spells a state that the real provider takes too.
func stateText(state config.State) string {
	const resource = `{"module": %q, "mode": "managed", "type": %q, "name": %q,
		"provider": "provider[\"registry.opentofu.org/cloudflare/cloudflare\"]", "instances": [%s]}`
	instances := map[addrs.Address][]string{}
	for _, address := range slices.SortedFunc(maps.Keys(state), addrs.Address.Compare) {
		key := cmp.Or(strings.Trim(address.Key.String(), "[]"), "null")
		const instance = `{"index_key": %s, "schema_version": 500, "attributes": %s}`
		text := fmt.Sprintf(instance, key, model.JSON(state[address]))
		address.Key = addrs.NoKey
		instances[address] = append(instances[address], text)
	}
	var resources []string
	for _, block := range slices.SortedFunc(maps.Keys(instances), addrs.Address.Compare) {
		resources = append(resources,
			fmt.Sprintf(resource, block.Module, block.Type, block.Name, strings.Join(instances[block], ",")))
	}
	return clitest.SavedState(resources...)
}
