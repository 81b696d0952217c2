package infer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
)

var (
	versionSuffix = regexp.MustCompile(`_v[0-9]+$`)
	number        = regexp.MustCompile(`^[0-9]+$`)
	wordStart     = regexp.MustCompile(`([a-z])([A-Z])`)
)

// nameKey is a name, with the last word of the type that has it.
type nameKey struct{ kind, name string }

func lastWord(words string) string { return words[strings.LastIndex(words, "_")+1:] }

// byName finds an object by a name, if the attribute's noun ends the object's type. The service
// breaks a tie. Within one service the noun's last word will do, as in target_vault_name.
func (l *linker) byName(at site, text string) *export {
	noun := at.noun()
	if noun == "" || at.isOwn(noun) {
		return nil
	}
	candidates := l.named(at, text, noun)
	if len(candidates) == 1 {
		return &candidates[0]
	}
	if len(candidates) == 0 && !at.isOwn(lastWord(noun)) {
		candidates = l.named(at, text, lastWord(noun))
	}
	return onlyOne(candidates, func(e export) bool { return sameService(e.node, at.node) })
}

// noun returns what the attribute says that it names. A bare name takes it from the kind beside it, or from a
// block such as config_map_key_ref. The key of a tag or a label says nothing: it is the user's own word.
func (at site) noun() string {
	if at.node.Schema != nil && at.node.Schema.Attributes[at.dotted] == nil {
		return ""
	}
	if noun := nameSuffix.ReplaceAllString(at.attribute, ""); noun != "" || at.owner == "" {
		return noun
	}
	if kind := at.siblings.Text("kind"); kind != "" {
		return strings.ToLower(wordStart.ReplaceAllString(kind, "${1}_$2"))
	}
	return strings.TrimSuffix(strings.TrimSuffix(at.owner, "_key_ref"), "_ref")
}

// isOwn reports whether an attribute with the noun holds the node's own name, as a stage's stage_name does.
func (at site) isOwn(noun string) bool { return at.owner == "" && at.node.isA(noun) }

func (n *Node) typeName() string { return versionSuffix.ReplaceAllString(n.Block.Type, "") }

func (n *Node) isA(noun string) bool { return strings.HasSuffix(n.typeName(), "_"+noun) }

// named returns each object of the provider that is what the noun says and has the name, by its likeliest attribute.
func (l *linker) named(at site, text, noun string) []export {
	single := strings.TrimSuffix(noun, "s")
	all := slices.Concat(l.names[nameKey{lastWord(noun), text}], l.names[nameKey{lastWord(single), text}])
	var found []export
	for _, attribute := range []string{at.attribute, "name", single + "_name", single, metadataName, "id"} {
		for _, e := range all {
			if e.attribute != attribute || e.node == at.node || words(e.node, 1) != words(at.node, 1) {
				continue
			}
			seen := slices.ContainsFunc(found, func(other export) bool { return other.node == e.node })
			if !seen && (e.node.isA(noun) || e.node.isA(single)) && e.isName(text) && sameScope(at, e.node) {
				found = append(found, e)
			}
		}
	}
	return found
}

// isName is false for a number that is no id, such as a version, and for the ARN of something else.
func (e export) isName(text string) bool {
	if strings.HasPrefix(text, "arn:") {
		return e.node.attribute(e.attribute).Computed
	}
	return e.attribute == "id" || !number.MatchString(text)
}

// sameScope reports whether a name at a site can mean the object. Names repeat from one region,
// parent or namespace to the next, so the two must agree on each of those that both have.
func sameScope(at site, other *Node) bool {
	for name, v := range other.Values {
		isScope := name == "region" || (strings.HasSuffix(name, "_id") && other.attribute(name).Required)
		theirs, ours := model.Text(v), at.node.Values.Text(name)
		if isScope && theirs != "" && ours != "" && theirs != ours {
			return false
		}
	}
	namespace := other.namespace()
	return namespace == "" || namespace == cmp.Or(at.siblings.Text("namespace"), at.node.namespace())
}

// namespace is that of a Kubernetes object.
func (n *Node) namespace() string {
	if metadata := n.Values.Objects("metadata"); len(metadata) > 0 {
		return metadata[0].Text("namespace")
	}
	return ""
}
