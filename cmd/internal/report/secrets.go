package report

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

// Masked stands in place of a secret.
const Masked = "(sensitive)"

const (
	// A secret shorter than shortestInText counts only where it stands alone, or in quotes.
	shortestInText = 4
	// A secret shorter than shortestInCode would be found in any file, so it does not count there.
	shortestInCode = 6
)

// Secrets is the set of texts that must not be shown, in each spelling that code or an error may give them.
type Secrets map[string]bool

// Add adds a secret. Each long line of it is a secret too, as a heredoc or a diff sets the lines apart.
func (s Secrets) Add(text string) {
	s.addSpellings(text)
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		isPEMBoundary := strings.HasPrefix(line, "-----")
		if len(line) >= shortestInCode && !isPEMBoundary {
			s.addSpellings(line)
		}
	}
}

func (s Secrets) addSpellings(text string) {
	for _, quoted := range []string{strconv.Quote(text), model.JSON(model.String(text)), model.Quote(text)} {
		s[quoted[1:len(quoted)-1]] = true
	}
	for _, spelling := range []string{text, strings.TrimSpace(text), url.QueryEscape(text), url.PathEscape(text)} {
		s[spelling] = true
	}
	delete(s, "")
}

// AddLive adds the secrets that the API returned for an object.
func (s Secrets) AddLive(item *mappings.Item) {
	for variable := range model.Find[model.Variable](item.Attributes) {
		if variable.Secret != "" {
			s.Add(variable.Secret)
		}
	}
}

// AddStored adds the secrets of a resource in a state, which may be older than
// the live ones: those that the state marks sensitive, and those that the catalog knows of.
func (s Secrets) AddStored(catalog *mappings.Catalog, typeName string, attributes model.Object, marked []model.Path) {
	for _, path := range marked {
		if text, ok := path.In(attributes).(model.String); ok {
			s.Add(string(text))
		}
	}
	if catalog.Type(typeName) != nil {
		for _, secret := range catalog.SecretsIn(typeName, attributes) {
			s.Add(secret)
		}
	}
}

// AddValue adds every string and number within a value.
func (s Secrets) AddValue(value model.Value) {
	for text := range model.Find[model.String](value) {
		s.Add(string(text))
	}
	for number := range model.Find[model.Number](value) {
		s.Add(string(number))
	}
}

// AddCty adds every known string and number within a value.
func (s Secrets) AddCty(value cty.Value) { s.AddValue(model.FromCty(value)) }

// Within reports whether a value is, or holds, a secret.
func (s Secrets) Within(value string) bool { return s[value] || s.foundIn(value, shortestInText) }

func (s Secrets) foundIn(text string, shortest int) bool {
	for secret := range s {
		if len(secret) >= shortest && strings.Contains(text, secret) {
			return true
		}
	}
	return false
}

// Mask returns text with Masked in place of each secret.
func (s Secrets) Mask(text string) string {
	longestFirst := slices.SortedFunc(maps.Keys(s), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b))
	})
	var pairs []string
	for _, secret := range longestFirst {
		if len(secret) < shortestInText {
			secret = `"` + secret + `"`
		}
		pairs = append(pairs, secret, Masked)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
