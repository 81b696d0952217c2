package cloudflare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// This file translates the states of provider 4, so that drift can compare them, and writes its records for patch.

const settingsOverride = "cloudflare_zone_settings_override"

// provider4 returns the translations into a type.
func provider4(t *mappings.Type, known attributeTable) []mappings.Translation {
	whole := func(from string, translate func(model.Object) model.Object) []mappings.Translation {
		return []mappings.Translation{{Type: from, Parts: func(old model.Object) []mappings.Part {
			attributes := translate(old)
			part := mappings.PartOf(t.ImportID(old), attributes)
			for i, value := range part.Values {
				part.Values[i].From = formerPath(old, value.Path)
			}
			return []mappings.Part{part}
		}}}
	}
	blocks := unwrapper{known: known}
	switch t.Name {
	case "cloudflare_dns_record":
		translations := whole("cloudflare_record", recordFrom4)
		translations[0].Write = recordTo4
		translations[0].Synonyms = map[string]string{"content": "value"}
		translations[0].Unrefreshed = []string{"name"}
		return translations
	case "cloudflare_page_rule":
		return whole(t.Name, blocks.pageRule)
	case "cloudflare_ruleset":
		return whole(t.Name, blocks.ruleset)
	case "cloudflare_zone":
		return whole(t.Name, zoneFrom4)
	case "cloudflare_zone_setting":
		return []mappings.Translation{{Type: settingsOverride, Parts: settingsFrom4}}
	case "cloudflare_universal_ssl_setting":
		return []mappings.Translation{{Type: settingsOverride, Parts: universalSSLFrom4}}
	}
	return nil
}

// formerPath returns where a resource of provider 4 has an attribute.
func formerPath(old model.Object, path model.Path) model.Path {
	name := path.String()
	switch {
	case name == "content" && old.Text("content") == "" && old.Text("value") != "":
		return model.PathTo("value")
	case name == "name" && old["zone"] != nil:
		return model.PathTo("zone")
	case name == "actions", name == "data":
		return path.Index(0)
	}
	return path
}

// kept copies some attributes, with null for those that are unset.
func kept(old model.Object, names ...string) model.Object {
	attributes := model.Object{}
	for _, name := range names {
		attributes[name] = nil
		if !model.IsEmpty(old[name]) {
			attributes[name] = old[name]
		}
	}
	return attributes
}

func zoneFrom4(old model.Object) model.Object {
	zone := kept(old, "paused", "type")
	zone["name"] = old["zone"]
	return zone
}

func recordFrom4(old model.Object) model.Object {
	record := kept(old, "name", "type", "ttl", "proxied", "priority", "comment", "tags", "data")
	record["content"] = model.String(cmp.Or(old.Text("content"), old.Text("value")))
	for _, block := range old.Objects("data") {
		data := model.Object{}
		for name, value := range block {
			// An SRV record's service, protocol and name are its own name again.
			if !model.IsZero(value) && !slices.Contains([]string{"service", "proto", "name"}, name) {
				data[name] = value
			}
		}
		record["data"] = data
		record["name"] = model.String(cmp.Or(old.Text("hostname"), old.Text("name")))
	}
	return record
}

// recordTo4 writes a record as provider 4 imports it: with its name within the zone, and its data in a block.
func recordTo4(live *mappings.Item) model.Object {
	record := live.Attributes.Pick("zone_id", "type", "content", "ttl", "proxied", "priority", "comment", "tags")
	record["name"] = model.String(strings.TrimSuffix(live.Values.Text("name"), "."+live.Root.Name))
	if record.Text("ttl") == "1" {
		delete(record, "ttl")
	}
	if data := live.Attributes.Object("data"); data != nil {
		record["data"] = model.Blocks{data}
	}
	return record
}

// settingsFrom4 takes every setting that the state holds: provider 4 records those that the code leaves out too.
func settingsFrom4(override model.Object) []mappings.Part {
	var parts []mappings.Part
	for _, settings := range override.Objects("settings") {
		for _, name := range settings.Keys() {
			value := settingFrom4(name, settings[name])
			if value == nil {
				continue
			}
			id := strings.Replace(name, "zero_rtt", "0rtt", 1)
			from := model.PathTo("settings").Index(0).Attribute(name)
			parts = append(parts, mappings.Part{
				ImportID: override.Text("zone_id") + "/" + id,
				Values:   []mappings.PartValue{{Path: model.PathTo("value"), From: from, Value: value}},
				Optional: true,
			})
		}
	}
	return parts
}

// settingFrom4 returns a setting's value as the API has it, or nil if the state does not hold one.
func settingFrom4(name string, value model.Value) model.Value {
	isUnset := model.IsEmpty(value) || (model.IsZero(value) && name != "browser_cache_ttl")
	blocks, _ := value.(model.List)
	switch {
	case name == "security_header" && len(blocks) > 0:
		return model.Object{"strict_transport_security": blocks[0]}
	case len(blocks) > 0 && model.Holds[model.Object](blocks):
		return blocks[0]
	case isUnset, name == "universal_ssl":
		return nil
	}
	return value
}

func universalSSLFrom4(override model.Object) []mappings.Part {
	from := model.PathTo("settings").Index(0).Attribute("universal_ssl")
	setting := model.Text(from.In(override))
	if setting == "" {
		return nil
	}
	enabled := mappings.PartValue{Path: model.PathTo("enabled"), From: from, Value: model.Bool(setting == "on")}
	return []mappings.Part{{ImportID: override.Text("zone_id"), Values: []mappings.PartValue{enabled}, Optional: true}}
}

// unwrapper turns the blocks of provider 4 into the attributes that a type has in the table.
type unwrapper struct{ known attributeTable }

func (u unwrapper) pageRule(old model.Object) model.Object {
	rule := kept(old, "target", "priority", "status")
	actions, _ := u.unwrap(old["actions"], "actions").(model.Object)
	for name, value := range actions {
		if model.IsZero(value) && name != "cache_key_fields" { // the provider records each action that is not taken
			delete(actions, name)
		}
	}
	if lifetimes := actions.Objects("cache_ttl_by_status"); len(lifetimes) > 0 {
		byStatus := model.Object{}
		for _, lifetime := range lifetimes {
			words := map[string]string{"0": "no-cache", "-1": "no-store"}
			byStatus[lifetime.Text("codes")] = model.String(cmp.Or(words[lifetime.Text("ttl")], lifetime.Text("ttl")))
		}
		actions["cache_ttl_by_status"] = byStatus
	}
	rule["actions"] = actions
	return rule
}

func (u unwrapper) ruleset(old model.Object) model.Object {
	ruleset := kept(old, "name", "description", "kind", "phase")
	ruleset["rules"] = u.unwrap(old["rules"], "rules")
	for _, rule := range ruleset.Objects("rules") {
		if parameters := rule.Object("action_parameters"); parameters != nil {
			parametersFrom4(parameters)
		}
	}
	return ruleset
}

// parametersFrom4 rewrites the parameters of a rule whose shape has changed by more than their nesting.
func parametersFrom4(parameters model.Object) {
	if headers := parameters.Objects("headers"); len(headers) > 0 {
		byName := model.Object{}
		for _, header := range headers {
			byName[header.Text("name")] = header
		}
		parameters["headers"] = byName
	}
	skipped := parameters.Object("rules")
	for ruleset, ids := range skipped {
		skipped[ruleset] = model.Strings(strings.Fields(strings.ReplaceAll(model.Text(ids), ",", " "))...)
	}
	for _, name := range []string{"cookie_fields", "request_fields", "response_fields"} {
		fields := parameters.List(name)
		for i, field := range fields {
			fields[i] = model.Object{"name": field}
		}
	}
	query := parameters.Object("cache_key.custom_key.query_string")
	reshapeQueryString(query)
	if model.Equal(query.At("exclude.list"), model.Strings("*")) {
		query["exclude"] = model.Object{"all": model.Bool(true)}
	}
}

// unwrap returns a copy in which a list of one block is an object wherever the table has one, and what
// is empty is null.
func (u unwrapper) unwrap(v model.Value, path string) model.Value {
	switch v := v.(type) {
	case model.List:
		if len(v) == 0 {
			return nil
		}
		if u.isObject(path) {
			return u.unwrap(v[0], path)
		}
		list := make(model.List, len(v))
		for i, element := range v {
			list[i] = u.unwrap(element, path)
		}
		return list
	case model.Object:
		object := model.Object{}
		for name, member := range v {
			object[name] = u.unwrap(member, path+"."+name)
		}
		return object
	}
	if v == model.String("") {
		return nil
	}
	return v
}

func (u unwrapper) isObject(path string) bool {
	attribute := u.known()[path]
	return attribute != nil && attribute.Type.Kind() == schema.Object
}
