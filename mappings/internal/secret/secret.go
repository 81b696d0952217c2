// Package secret finds the secret within one string, and tells it from the masks
// and stand-ins that take a secret's place.
package secret

import "regexp"

const (
	// Redacted stands in a snapshot where the API returned a secret.
	Redacted = "(secret removed)"
	// StandIn is the usual fake value for a required secret that the API withholds.
	StandIn = "not-the-real-value"
)

var (
	mask = regexp.MustCompile(`(?i)\*{4,}|^[<\[]?redacted[>\]]?$`)
	// credentialName matches the usual names of credentials, and not words that merely contain them.
	credentialName = regexp.MustCompile(`(?i)(passw(or)?d|passphrase|secret|token|credential|` +
		`api[-_]?key|private[-_]?key|access[-_]?key|authorization|cookie|signature)s?($|[^a-z])|` +
		`(^|[^a-z])(pass|pwd|psk|sig|auth|key)($|[^a-z])`)
)

// Finder locates the secret in a string, as text[start:end]. An empty range means none.
// name is the nearest map key, or else the attribute's name.
type Finder func(name, text string) (start, end int)

// Found is a string of which Text[Start:End] is secret.
type Found struct {
	Text       string
	Start, End int
	// Names are what the field of the body that it came from may be called.
	Names []string
}

// IsMask reports whether text is what an API shows in place of a secret.
func IsMask(text string) bool { return mask.MatchString(text) }

// LooksSecret reports whether a header, parameter or variable is named like a credential.
func LooksSecret(name string) bool { return credentialName.MatchString(name) }

// Whole is the Finder that takes all of any text.
func Whole(_, text string) (start, end int) { return 0, len(text) }
