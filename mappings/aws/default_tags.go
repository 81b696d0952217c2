package aws

import (
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// fitToProvider writes an object's tags as a provider with default_tags or ignore_tags imports them.
func fitToProvider(provider model.Object, item *mappings.Item) {
	if !item.HasAttribute("tags_all") {
		return
	}
	defaults, isKnown := defaultTags(provider)
	if !isKnown {
		item.Warn("the provider's default_tags cannot be worked out, so a plan may change its tags; " +
			"give their variables with --var-file or TF_VAR_")
	}
	tags := item.Attributes.Object("tags")
	var lacking []string
	for _, key := range defaults.Keys() {
		if tags[key] == nil && !ignoresTag(provider, key) {
			lacking = append(lacking, key)
		}
	}
	if len(lacking) > 0 {
		reason := "it lacks " + strings.Join(lacking, ", ") + " of the provider's default_tags, which a plan would add"
		item.AddHold(mappings.Hold{Attribute: "tags_all", Reason: reason})
	}
	dropImpliedTags(item.Attributes, provider, defaults)
	// A root volume is imported with the defaults among its own tags.
	eachBlock(item.Attributes, "root_block_device", func(root model.Object) { dropImpliedTags(root, provider, nil) })
}

// dropImpliedTags leaves out the tags that equal their defaults, and those that a provider block ignores.
func dropImpliedTags(attributes, provider, defaults model.Object) {
	own := maps.Clone(attributes.Object("tags")) // the item's Values may share the map
	maps.DeleteFunc(own, func(key string, value model.Value) bool {
		isDefault := defaults[key] != nil && value == model.String(model.Text(defaults[key]))
		return isDefault || ignoresTag(provider, key)
	})
	attributes["tags"] = own
	if len(own) == 0 {
		delete(attributes, "tags")
	}
}

// defaultTags returns the tags of a provider's default_tags, and whether all of them are known.
func defaultTags(provider model.Object) (tags model.Object, isKnown bool) {
	tags = model.Object{}
	isKnown = provider["default_tags"] != model.Unknown
	for _, block := range provider.Objects("default_tags") {
		isKnown = isKnown && block["tags"] != model.Unknown
		for key, value := range block.Object("tags") {
			isKnown = isKnown && value != model.Unknown
			if value != nil {
				tags[key] = value
			}
		}
	}
	return tags, isKnown
}

// inheritedTags returns a provider block's default_tags, and a state in which all of a resource's tags are its own.
// Where the block cannot be worked out, the state shows what it gave at the last apply.
func inheritedTags(provider, state model.Object) (inherited, merged model.Object) {
	if _, isTagged := state["tags_all"]; !isTagged {
		return nil, state
	}
	all := model.Object{}
	maps.Copy(all, state.Object("tags_all"))
	maps.Copy(all, state.Object("tags"))
	merged = maps.Clone(state)
	merged["tags"] = all
	merged["tags_all"] = nil

	defaults, isKnown := defaultTags(provider)
	if !isKnown || len(defaults) == 0 {
		defaults = maps.Clone(all)
		maps.DeleteFunc(defaults, func(key string, _ model.Value) bool { return state.Object("tags")[key] != nil })
	}
	if len(defaults) == 0 {
		return nil, merged
	}
	return model.Object{"tags": defaults}, merged
}

// ignoresTag reports whether a provider block's ignore_tags names a key.
func ignoresTag(provider model.Object, key string) bool {
	isKey := func(named model.Value) bool { return key == model.Text(named) }
	isPrefix := func(prefix model.Value) bool { return strings.HasPrefix(key, model.Text(prefix)) }
	return slices.ContainsFunc(provider.Objects("ignore_tags"), func(block model.Object) bool {
		return slices.ContainsFunc(block.List("keys"), isKey) ||
			slices.ContainsFunc(block.List("key_prefixes"), isPrefix)
	})
}
