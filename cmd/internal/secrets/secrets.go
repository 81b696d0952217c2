// Package secrets keeps the secret values that a run knows of, so that errors,
// reports and diffs can withhold them.
package secrets

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Masked is shown in place of a secret.
const Masked = "(sensitive)"

// A short secret occurs in other text by chance, and the more so the longer that text is.
const (
	shortestInMessage = 4
	shortestInFile    = 6
)

// Set holds secrets, in each spelling that a message or a file may give them.
type Set map[string]bool

// Add adds a secret. Each line of it counts too, unless it is short or is PEM's BEGIN or END line.
func (s Set) Add(text string) {
	s.addSpellings(text)
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if len(line) >= shortestInFile && !strings.HasPrefix(line, "-----") {
			s.addSpellings(line)
		}
	}
}

func (s Set) addSpellings(text string) {
	for _, quoted := range []string{strconv.Quote(text), model.JSON(model.String(text)), model.Quote(text)} {
		s[quoted[1:len(quoted)-1]] = true
	}
	for _, spelling := range []string{text, strings.TrimSpace(text), url.QueryEscape(text), url.PathEscape(text)} {
		s[spelling] = true
	}
	delete(s, "")
}

// AddValue adds every string and number within a value.
func (s Set) AddValue(value model.Value) {
	for text := range model.Find[model.String](value) {
		s.Add(string(text))
	}
	for number := range model.Find[model.Number](value) {
		s.Add(string(number))
	}
}

// AddCty adds every known string and number within a value.
func (s Set) AddCty(value cty.Value) {
	value, _ = value.UnmarkDeep()
	for _, leaf := range cty.DeepValues(value) {
		switch {
		case !leaf.IsKnown() || leaf.IsNull():
		case leaf.Type() == cty.String:
			s.Add(leaf.AsString())
		case leaf.Type() == cty.Number:
			s.Add(leaf.AsBigFloat().Text('f', -1))
		}
	}
}

// AddItems adds the secrets that the API returned for live objects.
func (s Set) AddItems(items []*mappings.Item) {
	for _, item := range items {
		for variable := range model.Find[model.Variable](item.Attributes) {
			s.Add(variable.Secret)
		}
	}
}

// Holds reports whether a single value is a secret, or has one within it.
func (s Set) Holds(value string) bool { return s[value] || s.occurs(value, shortestInMessage) }

// ShownIn reports whether a file or a diff shows a secret. It overlooks those under six bytes.
func (s Set) ShownIn(text string) bool { return s.occurs(text, shortestInFile) }

// Within returns the secrets that a text has in it.
func (s Set) Within(text string) Set {
	found := maps.Clone(s)
	maps.DeleteFunc(found, func(secret string, _ bool) bool { return !strings.Contains(text, secret) })
	return found
}

func (s Set) occurs(text string, shortest int) bool {
	for secret := range s {
		if len(secret) >= shortest && strings.Contains(text, secret) {
			return true
		}
	}
	return false
}

// Mask replaces each secret in a message. One under four bytes is replaced only where it stands in quotes.
func (s Set) Mask(message string) string {
	longestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) }
	var pairs []string
	for _, secret := range slices.SortedFunc(maps.Keys(s), longestFirst) {
		if len(secret) < shortestInMessage {
			secret = `"` + secret + `"`
		}
		pairs = append(pairs, secret, Masked)
	}
	return strings.NewReplacer(pairs...).Replace(message)
}
