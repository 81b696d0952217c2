package aws

import (
	"cmp"
	"crypto/sha1"
	"encoding/base64"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file keeps out of drift reports what a state only spells in another way.

// spelling rewrites expected values that mean the same as the live ones.
type spelling func(expected, live model.Object)

func spellings(all ...spelling) mappings.Drift {
	return mappings.Drift{Respell: func(expected model.Object, live *mappings.Item) {
		for _, respell := range all {
			respell(expected, live.Values)
		}
	}}
}

// addSpellings gives a type those that all share.
func addSpellings(t *mappings.Type) {
	own := t.Drift.Respell
	shared := spellings(unsetAsZero, allTags, sameBy(canonicalPolicy, "policy", "assume_role_policy")).Respell
	t.Drift.Respell = func(expected model.Object, live *mappings.Item) {
		shared(expected, live)
		if own != nil {
			own(expected, live)
		}
	}
}

// unsetAsZero passes over the "" and 0 that a state has for what AWS does not report.
func unsetAsZero(expected, live model.Object) {
	for name, value := range expected {
		if live[name] == nil && model.IsZero(value) {
			expected[name] = nil
		}
		inBlocks(name, unsetAsZero)(expected, live)
	}
}

// allTags expects tags_all, which holds the provider's default_tags beside the resource's own.
func allTags(expected, live model.Object) {
	all := expected.Object("tags_all")
	if len(all) > 0 && expected["tags"] != mappings.Unknown {
		maps.Copy(all, expected.Object("tags"))
		expected["tags"] = all
	}
	if _, tagged := live["tags_all"]; tagged {
		expected["tags_all"] = live["tags_all"]
	}
}

// sameBy is for text of which a function gives the one spelling.
func sameBy(canonical func(string) string, attributes ...string) spelling {
	return func(expected, live model.Object) {
		for _, name := range attributes {
			if a, b := expected.Text(name), live.Text(name); a != "" && b != "" && canonical(a) == canonical(b) {
				expected[name] = live[name]
			}
		}
	}
}

// onlyIfRead is for attributes that are read only where they apply, and that a state fills in regardless.
func onlyIfRead(attributes ...string) spelling {
	return func(expected, live model.Object) {
		for _, name := range attributes {
			if live[name] == nil {
				delete(expected, name)
			}
		}
	}
}

// alike is for an attribute that is the same wherever a function says so.
func alike(attribute string, same func(expected, live model.Object) bool) spelling {
	return func(expected, live model.Object) {
		if same(expected, live) {
			expected[attribute] = live[attribute]
		}
	}
}

// switchedOff is for a block that a state keeps while it is off, and that is read only while it is on.
func switchedOff(attribute string, off test) spelling {
	return alike(attribute, func(expected, live model.Object) bool {
		return live[attribute] == nil && !slices.ContainsFunc(expected.Objects(attribute), not(off))
	})
}

// inBlocks applies spellings to the blocks of an attribute, each with the live one at its place.
func inBlocks(attribute string, all ...spelling) spelling {
	return func(expected, live model.Object) {
		want := expected.Objects(attribute)
		got := live.Objects(attribute)
		for i := range min(len(want), len(got)) {
			for _, respell := range all {
				respell(want[i], got[i])
			}
		}
	}
}

// canonicalPolicy undoes what AWS may do to a policy that it stores: it reorders
// lists, unwraps those of one element, and makes an ARN of an account's id.
func canonicalPolicy(text string) string {
	document, err := model.ParseJSON(text)
	if err != nil {
		return text
	}
	return model.JSON(canonicalElement(document, ""))
}

func canonicalElement(v model.Value, name string) model.Value {
	switch v := v.(type) {
	case model.Object:
		object := model.Object{}
		for key, member := range v {
			if key != "Sid" || member != model.String("") {
				object[key] = canonicalElement(member, key)
			}
		}
		return object
	case model.List:
		list := make(model.List, len(v))
		for i, element := range v {
			list[i] = canonicalElement(element, name)
		}
		slices.SortFunc(list, func(a, b model.Value) int { return cmp.Compare(model.JSON(a), model.JSON(b)) })
		list = slices.CompactFunc(list, model.Equal)
		if len(list) == 1 {
			return list[0]
		}
		return list
	}
	if text := model.Text(v); name == "AWS" && arnField(text, arnResource) == "root" {
		return model.String(arnField(text, arnAccount))
	}
	return model.String(model.Text(v))
}

// sameUserData knows the three forms in a state: text, base64, and before provider 6 a hash.
func sameUserData(expected, live model.Object) {
	text := []byte(live.Text("user_data"))
	if binary, err := base64.StdEncoding.DecodeString(live.Text("user_data_base64")); err == nil && len(binary) > 0 {
		text = binary
	}
	if live["user_data"] == nil && strings.ContainsRune(expected.Text("user_data"), utf8.RuneError) {
		expected["user_data"] = nil // an import garbled what was not text
	}
	hash := sha1.Sum(text)
	for _, held := range []string{expected.Text("user_data"), expected.Text("user_data_base64")} {
		if len(text) > 0 && (held == base64.StdEncoding.EncodeToString(text) || held == hex.EncodeToString(hash[:])) {
			expected["user_data"] = live["user_data"]
			expected["user_data_base64"] = live["user_data_base64"]
		}
	}
}

// sameAction takes a forward block of one group, and target_group_arn, for each other.
func sameAction(expected, live model.Object) {
	if group := onlyGroup(expected); group != "" && group == onlyGroup(live) {
		expected["target_group_arn"] = live["target_group_arn"]
		if len(expected.List("forward")) == 0 || len(live.List("forward")) == 0 {
			expected["forward"] = live["forward"]
		}
	}
	onlyIfRead("order")(expected, live)
	notSticky := not(is("stickiness/0/enabled"))
	inBlocks("forward", alike("stickiness",
		func(a, b model.Object) bool { return notSticky(a) && notSticky(b) }))(expected, live)
	if onlyGroup(expected) == "" && expected.Text("target_group_arn") == "" {
		expected["target_group_arn"] = live["target_group_arn"] // the forward block says it all
	}
}

// onlyGroup is the target group of an action that does no more than forward to one.
func onlyGroup(action model.Object) string {
	if is("forward/0/target_group/1")(action) || is("forward/0/stickiness/0/enabled")(action) {
		return ""
	}
	return cmp.Or(action.Text("target_group_arn"), textAt(action, "forward/0/target_group/0/arn"))
}

// isVersionOf holds where the state names only the start of the live version, as configuration may.
func isVersionOf(expected, live model.Object) bool {
	return strings.HasPrefix(live.Text("engine_version"), expected.Text("engine_version")+".")
}

// isNameOf holds where the state has a record's name without its zone, or in another case.
func isNameOf(expected, live model.Object) bool {
	return domainName(cmp.Or(expected.Text("fqdn"), expected.Text("name"))) == live.Text("name")
}
