package starter

import (
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// secret replaces a variable that generate would write.
func (g *generaliser) secret(v model.Variable, at model.Path) model.Value {
	// The variable's name ends with what it is, after the type and the label of its object.
	label := strings.ReplaceAll(strings.TrimPrefix(g.entry.item.Name.Label, "_"), "-", "_")
	what := strings.TrimPrefix(strings.TrimPrefix(v.Name, g.typeName()+"_"), label+"_")
	p := placeholder{kind: secretKind, value: v, UsedBy: g.usedBy(at)}
	code := g.src.placeholders.addKeyed(v.Name, p, nameOf(g.typeName(), g.entry.key, what)).code
	if v.Nonsensitive {
		return nonsensitive(code)
	}
	return code
}

// replaceCredentials makes a secret of whatever looks like a credential in free text, such as an expression,
// a script or a comment. An entry that is its owner's alone keeps its text, as no module has it.
func (g *generaliser) replaceCredentials(text string, at model.Path) model.Value {
	if g.entry.ownedBecause != "" {
		return model.String(text)
	}
	return replaceFound(model.String(text), findCredentials, func(credential string) model.Value {
		wanted := nameOf(g.namesFor(g.typeName(), at)[0], "credential")
		unnamed := placeholder{kind: secretKind, UsedBy: g.usedBy(at)}
		p := g.src.placeholders.addKeyed("text "+credential, unnamed, wanted)
		p.value = model.Variable{
			Name: nameOf(g.src.label, p.Name), Secret: credential, Nonsensitive: true,
			Description: "What looks like a credential in " + p.UsedBy,
		}
		return nonsensitive(p.code)
	})
}

// nonsensitive unmarks a secret in an attribute that the provider does not mark.
func nonsensitive(v model.Value) model.Value {
	return model.Call{Function: "nonsensitive", Arguments: model.List{v}}
}

func findCredentials(text string) (spans [][]int) {
	if strings.HasPrefix(text, "arn:") { // in which "secret:" comes before a name
		return nil
	}
	for _, span := range mappings.CredentialsIn(text) {
		spans = append(spans, span[:])
	}
	return spans
}

// withoutCredentials cuts what looks like a credential out of a key or a message.
func withoutCredentials(text string) string {
	return model.Text(replaceFound(model.String(text), findCredentials, func(string) model.Value {
		return model.String("")
	}))
}
