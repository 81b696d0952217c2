package mappings

import (
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/import-infra/import-infra/mappings/internal/compare"
	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/internal/infer"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// ProviderType is a resource type of which nothing is known but the schema that its provider gives.
type ProviderType struct {
	fields fields.List
}

// NewProviderType prepares a schema. Some are large, so keep the result.
func NewProviderType(described *tfjson.Schema) *ProviderType {
	all, _ := fields.Build(schema.FromProvider(described, nil)) // only a table's limits and defaults can be faulty
	return &ProviderType{fields: all}
}

// Compare finds the configurable attributes in which an object that the provider has just
// read differs from its state. Both must be in the provider's own version of the schema.
func (t *ProviderType) Compare(expected Expected, live model.Object) Comparison {
	id := t.fields.Named("id")
	isLegacy := id != nil && id.Optional && id.Computed // SDKv2 adds such an id, and does not tell null from zero
	expected.Observed = true
	result := compare.ByMeaning(compare.Expected(expected), compare.Live{
		Values: live, Fields: t.fields, ZeroIsAbsent: isLegacy, SameText: sameDocument,
	})
	secrets := slices.Concat(t.Secrets(expected.Attributes), t.Secrets(live))
	changes := changesOf(result.Changes)
	for i, change := range changes {
		changes[i].Expected = withoutSecrets(change.Expected, secrets)
		changes[i].Live = withoutSecrets(change.Live, secrets)
	}
	return Comparison{Changes: withoutRepeatedTags(changes), Unchecked: result.Unchecked}
}

// Secrets returns the secrets in a state: what the schema marks, and what the rules for names, headers and URLs find.
func (t *ProviderType) Secrets(attributes model.Object) []string {
	var secrets []string
	for variable := range model.Find[model.Variable](infer.Secrets(attributes, t.fields)) {
		secrets = append(secrets, variable.Secret)
	}
	slices.Sort(secrets)
	return secrets
}

// Chosen returns the attributes of a state that a configuration may set and that hold something, without secrets.
func (t *ProviderType) Chosen(attributes model.Object) model.Object {
	chosen := model.Object{}
	for name, value := range infer.Secrets(attributes, t.fields) {
		if f := t.fields.Named(name); f != nil && f.Settable() && !model.IsZero(value) {
			chosen[name] = value
		}
	}
	return chosen
}

// Computed reports whether the provider gives an attribute a value of its own where the configuration has none.
func (t *ProviderType) Computed(name string) bool {
	f := t.fields.Named(name)
	return f != nil && f.Computed
}

func sameDocument(_, a, b string) bool {
	x, errX := model.ParseJSON(a)
	y, errY := model.ParseJSON(b)
	return errX == nil && errY == nil && model.Text(x) == "" && model.Equal(x, y)
}

// withoutSecrets puts an empty Variable in place of each text that holds a secret.
func withoutSecrets(v model.Value, secrets []string) model.Value {
	return model.MapLeaves(v, nil, func(_ model.Path, leaf model.Value) model.Value {
		text := model.Text(leaf)
		holds := func(secret string) bool {
			quoted := model.JSON(model.String(secret))
			return strings.Contains(text, secret) || strings.Contains(text, quoted[1:len(quoted)-1])
		}
		if slices.ContainsFunc(secrets, holds) {
			return model.Variable{}
		}
		return leaf
	})
}

// withoutRepeatedTags drops the changes to tags_all that only repeat one to tags.
func withoutRepeatedTags(changes []Change) []Change {
	return slices.DeleteFunc(slices.Clone(changes), func(change Change) bool {
		own := slices.Concat(model.PathTo("tags"), change.Path[1:])
		repeats := func(other Change) bool { return other.Path.Overlaps(own) }
		return change.Path[0].Name == "tags_all" && slices.ContainsFunc(changes, repeats)
	})
}
