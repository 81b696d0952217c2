package mappings

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// Redacted stands in a snapshot where the API returned a secret.
const Redacted = "(secret removed)"

const (
	usualStandIn   = "not-the-real-value"
	reasonWithheld = "The API does not reveal this value. Supply it, and take it off this list, before you edit the resource: an update would send a mask or a blank."
)

var (
	mask = regexp.MustCompile(`(?i)\*{4,}|^[<\[]?redacted[>\]]?$`)
	// secretName matches the usual names of credentials, and not words that merely contain them.
	secretName = regexp.MustCompile(`(?i)(passw(or)?d|passphrase|secret|token|credential|api[-_]?key|private[-_]?key|access[-_]?key|authorization|cookie|signature)s?($|[^a-z])|(^|[^a-z])(pass|pwd|psk|sig|auth|key)($|[^a-z])`)
	// urlPassword finds the password in scheme://user:password@host.
	urlPassword = regexp.MustCompile(`://[^/\s:@]*:([^/\s]+)@`)
)

// LooksSecret reports whether a header, parameter or variable is named like a credential.
func LooksSecret(name string) bool { return secretName.MatchString(name) }

// SecretByName is a SecretFinder for maps such as headers: it takes a value whose
// key is named like a credential, or else the password in a URL.
func SecretByName(name, text string) (start, end int) {
	if LooksSecret(name) {
		return 0, len(text)
	}
	if match := urlPassword.FindStringSubmatchIndex(text); match != nil {
		return match[2], match[3]
	}
	return 0, 0
}

func wholeText(_, text string) (start, end int) { return 0, len(text) }

// foundSecret is a string of which text[start:end] is secret.
type foundSecret struct {
	text       string
	start, end int
	// names are what the field of the body that it came from may be called.
	names []string
}

// name is the nearest map key on the way to the place, or else its attribute's name.
func (at place) name() (name string) {
	for _, step := range slices.Backward(at.path) {
		if step.Key {
			return step.Name
		}
		name = cmp.Or(name, step.Name)
	}
	return name
}

func (at place) secretIn(text string) (start, end int) {
	if start = strings.Index(text, Redacted); start >= 0 {
		return start, start + len(Redacted)
	}
	if at.findSecret == nil {
		return 0, 0
	}
	return at.findSecret(at.name(), text)
}

// masks reports whether a value is what the API shows in place of a secret.
func (at place) masks(v model.Value) bool {
	text, _ := v.(model.String)
	start, end := at.secretIn(string(text))
	return end > start && mask.MatchString(string(text[start:end]))
}

// text writes a string: as it is, with a variable for its secret, or as a file.
func (d *draft) text(text string, f *field, at place) model.Value {
	if !norm.NFC.IsNormalString(text) {
		d.item.Warn(f.path + " is not in Unicode normal form C; Terraform will normalise it at the next update")
	}
	if start, end := at.secretIn(text); end > start {
		d.secrets = append(d.secrets, foundSecret{text, start, end, []string{at.name(), f.jsonName()}})
		secret := model.Variable{Secret: strings.TrimPrefix(text[start:end], Redacted), Nonsensitive: !at.sensitive}
		return model.Join(model.String(text[:start]), secret, model.String(text[end:]))
	}
	if f.jsonEncoded {
		if parsed, err := model.ParseJSON(text); err == nil {
			return model.Call{Function: "jsonencode", Arguments: model.List{parsed}}
		}
	}
	if f.extension != "" && text != "" {
		return model.File{Path: f.extension, Content: text} // Assign completes the path
	}
	return model.String(text)
}

// withheld handles an attribute that the API omits or masks.
func (d *draft) withheld(shown model.Value, f *field, at place) model.Value {
	hidden := shown != nil || f.withheld || f.NotReadBack || at.findSecret != nil
	canStandIn := f.Type.Kind() == schema.String && (f.standIn != "" || f.accepts(model.String(usualStandIn)))
	switch {
	case !f.Required && shown == nil && (!f.withheld || at.inSet):
		return nil
	case f.Required && d.zeroIsAbsent && !hidden:
		return zeroOf(f.Type)
	case f.Required && (!hidden || !canStandIn):
		d.item.Hold(f.path + ": the provider requires it, and the API does not return it")
		return nil
	case !at.unread:
		d.ignore(f, at, reasonWithheld)
	}
	if !f.Required {
		return nil
	}
	return model.Variable{StandIn: cmp.Or(f.standIn, usualStandIn), Nonsensitive: !at.sensitive}
}
