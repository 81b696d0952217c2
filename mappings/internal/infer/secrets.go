// Package infer works out, for a type without a declaration, what one would say:
// which values are secrets, and which are references to other objects.
package infer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/internal/secret"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

var (
	// secretAttribute is narrower than the rule for a user's own names. A schema
	// is full of names such as key_name, secret_id and token_validity.
	secretAttribute = regexp.MustCompile(
		`(^|_)(password|passphrase|secret|token|credentials?|(api|private|secret|shared|license)_key)$`)
	// pointerName matches the names of things that lead to a secret, or only look like one.
	pointerName = regexp.MustCompile(`(?i)(creation|client|idempotency)_token$|[-_.:/](arn|name|path|file)$`)
	// deliveryName matches the names of URLs that something is sent to.
	deliveryName = regexp.MustCompile(`(?i)webhook|(^|_)endpoint$`)
	assignment   = regexp.MustCompile(`([A-Za-z][\w.-]*)=["']?([^\s;,&"']+)`)
	// labelName and labelledValue match the members of a pair such as { name = "PASSWORD", value = "..." }.
	labelName     = regexp.MustCompile(`(?i)(^|_)(name|key|header)$`)
	labelledValue = regexp.MustCompile(`(?i)(^|_)values?$`)
)

// place is where a value stands.
type place struct {
	// name is the nearest attribute, key or label. chosen says that it is the user's, and not the schema's.
	name   string
	chosen bool
	// sensitive says that the schema marks this or an enclosing attribute.
	sensitive bool
	// marked says that Terraform puts the sensitive mark on this very value. A variable
	// anywhere else would add a mark, and Terraform plans an update for that alone.
	marked, inSet bool
}

// Secrets returns a copy of attributes with a Variable for each secret: what the schema marks sensitive,
// and what the rules for names, headers and URLs find. The attributes may be a configuration or a state.
func Secrets(attributes model.Object, all fields.List) model.Object {
	return hideMembers(attributes, all, place{})
}

func hideMembers(object model.Object, all fields.List, outer place) model.Object {
	label := labelOf(object)
	isPair := slices.ContainsFunc(object.Keys(), labelledValue.MatchString)
	hidden := make(model.Object, len(object))
	for name, v := range object {
		at := place{name: name, chosen: true, sensitive: outer.sensitive, inSet: outer.inSet}
		f := all.Named(name)
		if f == nil {
			f = &fields.Field{}
		} else {
			at.chosen = false
			at.sensitive = at.sensitive || f.Sensitive
			at.marked = f.Sensitive && !at.inSet
		}
		if isPair && strings.EqualFold(name, "key") { // the key of a pair is its name
			at.name = ""
		} else if label != "" && labelledValue.MatchString(name) {
			at.name = label
			at.chosen = true
		}
		hidden[name] = hide(v, f.Type, f.Children, at)
	}
	return hidden
}

// labelOf returns the name that an object gives to its value, if that is a credential's.
func labelOf(object model.Object) string {
	for _, key := range object.Keys() {
		text, _ := object[key].(model.String)
		if text != "" && labelName.MatchString(key) && secret.NamesHeader(string(text)) {
			return string(text)
		}
	}
	return ""
}

func hide(v model.Value, t schema.Type, children fields.List, at place) model.Value {
	switch v := v.(type) {
	case model.String:
		return hideText(string(v), at)
	case model.Number:
		if at.sensitive && !model.IsZero(v) {
			return at.variable(string(v))
		}
	case model.Call:
		return model.Call{Function: v.Function, Arguments: hideElements(v.Arguments, "", nil, at)}
	case model.List:
		at.inSet = at.inSet || fields.IsSet(t)
		return hideElements(v, t.Element(), children, at)
	case model.Object:
		if t.Kind() != schema.Map || len(children) == 0 {
			return hideMembers(v, children, at)
		}
		members := make(model.Object, len(v))
		for key, member := range v {
			members[key] = hide(member, t.Element(), children, at)
		}
		return members
	}
	return v
}

func hideElements(list model.List, t schema.Type, children fields.List, at place) model.List {
	at.marked = false
	hidden := make(model.List, len(list))
	for i, element := range list {
		hidden[i] = hide(element, t, children, at)
	}
	return hidden
}

func (at place) variable(text string) model.Variable {
	return model.Variable{Secret: text, Nonsensitive: !at.marked}
}

// isSecret reports whether all of a string is a secret.
func (at place) isSecret(text string) bool {
	switch {
	case at.sensitive || strings.Contains(text, "PRIVATE KEY-----"):
		return true
	case text == "true" || text == "false" || strings.HasPrefix(text, "arn:") || pointerName.MatchString(at.name):
		return false
	case at.chosen:
		return secret.NamesHeader(at.name)
	}
	return secretAttribute.MatchString(at.name)
}

func hideText(text string, at place) model.Value {
	if text == "" {
		return model.String(text)
	}
	if at.isSecret(text) {
		return at.variable(text)
	}
	var parts []model.Value
	done := 0
	for _, span := range secretsWithin(text, at) {
		if span[0] >= done {
			parts = append(parts, model.String(text[done:span[0]]), at.variable(text[span[0]:span[1]]))
			done = span[1]
		}
	}
	return model.Join(append(parts, model.String(text[done:]))...)
}

// secretsWithin locates the secrets in URLs, in settings such as PASSWORD=..., and in JSON text.
func secretsWithin(text string, at place) [][2]int {
	var spans [][2]int
	if parsed, err := model.ParseJSON(text); err == nil && model.Text(parsed) == "" {
		spans = secretsInJSON(text, parsed)
	}
	start, end := secret.ByName("", text) // isSecret has judged the name
	if deliveryName.MatchString(at.name) {
		start, end = secret.InEndpoint("", text)
	}
	if end > start {
		spans = append(spans, [2]int{start, end})
	}
	for _, match := range assignment.FindAllStringSubmatchIndex(text, -1) {
		setting := place{name: text[match[2]:match[3]], chosen: true}
		if value := text[match[4]:match[5]]; setting.isSecret(value) && value[0] != '$' {
			spans = append(spans, [2]int{match[4], match[5]})
		}
	}
	slices.SortStableFunc(spans, func(a, b [2]int) int { return a[0] - b[0] })
	return spans
}

func secretsInJSON(text string, parsed model.Value) [][2]int {
	var spans [][2]int
	for variable := range model.Find[model.Variable](hide(parsed, "", nil, place{})) {
		quoted := model.JSON(model.String(variable.Secret))
		places := regexp.MustCompile(regexp.QuoteMeta(quoted[1:len(quoted)-1])).FindAllStringIndex(text, -1)
		if len(places) == 0 { // the text has other escapes for it
			return [][2]int{{0, len(text)}}
		}
		for _, found := range places {
			spans = append(spans, [2]int(found))
		}
	}
	slices.SortFunc(spans, func(a, b [2]int) int { return b[1] - a[1] }) // of two that start together, the longer wins
	return spans
}
