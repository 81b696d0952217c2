package mappings

import (
	"fmt"
	"maps"
	"slices"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/internal/redact"
	"github.com/import-infra/import-infra/mappings/internal/secret"
	"github.com/import-infra/import-infra/mappings/model"
)

// Redacted stands in a snapshot where the API returned a secret.
const Redacted = secret.Redacted

// LooksSecret reports whether a header, parameter or variable is named like a credential.
func LooksSecret(name string) bool { return secret.LooksSecret(name) }

// SecretByName is a SecretFinder for maps such as headers. It takes a value that is
// named or spelt like a credential, or else the credentials in its URLs.
func SecretByName(name, text string) (start, end int) { return secret.ByName(name, text) }

// CredentialsIn returns the ranges of free text, such as an expression, a script or a comment, that look
// like credentials. They are in order, and do not overlap.
func CredentialsIn(text string) [][2]int { return secret.InText(text) }

// SecretsIn returns the secrets among the attributes that a state has for a resource of a declared type.
func (c *Catalog) SecretsIn(typeName string, attributes model.Object) (secrets []string) {
	if item, err := c.Recorded(&Item{Type: c.Type(typeName)}, attributes); err == nil {
		for variable := range model.Find[model.Variable](item.Attributes) {
			secrets = append(secrets, variable.Secret)
		}
	}
	return secrets
}

// Redact removes the secrets from an inventory's bodies, in place. It takes
// those that generating would turn into variables, those that the schema marks
// on computed attributes, and any other field named like a credential that the
// configuration has no use for. The result generates the same configuration.
func (c *Catalog) Redact(inventory *discover.Inventory) error {
	converter := c.newConverter(inventory)
	bodies := make([]string, len(inventory.Objects))
	for i, object := range inventory.Objects {
		if c.Type(object.Type).Solved != nil {
			bodies[i] = withoutSolvedSecrets(object.Body)
			continue
		}
		item, err := converter.convert(object)
		if err != nil {
			return fmt.Errorf("%s %s: %w", object.Type, object.ID, err)
		}
		bodies[i] = redact.Body(object.Body, redact.Object{
			Fields: item.Type.compiled.fields, Values: item.Values, Attributes: item.Attributes, Secrets: item.secrets,
			IDs: publicTexts(item),
		})
	}
	for i, object := range inventory.Objects {
		object.Body = bodies[i]
	}
	return nil
}

// publicTexts returns the item's ids, and what it watches: a snapshot must keep that for drift to compare.
func publicTexts(item *Item) []string {
	texts := slices.AppendSeq([]string{item.ObjectID}, maps.Values(item.Exports))
	for text := range model.Find[model.String](item.Watched) {
		texts = append(texts, string(text))
	}
	return texts
}
