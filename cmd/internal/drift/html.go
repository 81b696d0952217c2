package drift

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

var (
	//go:embed page/report.html
	pageMarkup string
	//go:embed page/report.css
	pageStyle string
	//go:embed page/report.js
	pageScript string
)

type page struct {
	*Report
	Verdict, Subtitle, NotCompared string
	Bars                           []bar
	Types, Zones                   []string
	Cards                          []card
	Notes                          []note
	Style                          template.CSS
	Script                         template.JS
	// ScriptHash lets the page's policy allow its own script and no other.
	ScriptHash string
}

type bar struct {
	Class, Label string
	Count        int
}

type card struct {
	Finding
	// Class is the status, or "leftover".
	Class            string
	Title, Why, When string
	Rows             []row
	Shown            []shownValue
}

// row is a change, side by side.
type row struct {
	Heading        string
	Expected, Live side
	Moved          bool
}

// side is a value cut around the part that differs.
type side struct{ Before, Differs, After string }

type shownValue struct{ Name, Value string }

const (
	leftoverClass = "leftover"
	// longestCell is how many characters of a value a page shows.
	longestCell = 8000
)

// HTML returns the report as one file that loads nothing, and that can be read without scripts.
func (r *Report) HTML() ([]byte, error) {
	script := strings.ReplaceAll(pageScript, "\r\n", "\n") // as a browser does before it takes the hash
	hash := sha256.Sum256([]byte(script))
	p := page{
		Report:      r,
		Verdict:     r.verdict(),
		Subtitle:    r.subtitle(),
		NotCompared: r.notCompared(),
		Bars:        bars(r.Summary),
		Notes:       r.notes(),
		Style:       template.CSS(pageStyle),
		Script:      template.JS(script),
		ScriptHash:  base64.StdEncoding.EncodeToString(hash[:]),
	}
	types := map[string]bool{}
	zones := map[string]bool{}
	for _, f := range r.Findings {
		types[f.Type] = true
		zones[f.Root.Name] = true
		p.Cards = append(p.Cards, newCard(f))
	}
	delete(zones, "")
	p.Types = slices.Sorted(maps.Keys(types))
	p.Zones = slices.Sorted(maps.Keys(zones))
	markup, err := template.New("report").Funcs(template.FuncMap{"clean": console.CleanLines}).Parse(pageMarkup)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = markup.Execute(&out, p)
	return out.Bytes(), err
}

func bars(s Summary) []bar {
	s.Unmanaged -= s.Leftover
	all := []bar{{"in_sync", "in sync", s.InSync}}
	for _, status := range statuses {
		all = append(all, bar{string(status), string(status), *s.of(status)})
	}
	if s.Leftover > 0 {
		all = append(all, bar{leftoverClass, "known leftovers", s.Leftover})
	}
	return all
}

func newCard(f Finding) card {
	c := card{Finding: f, Class: string(f.Status), Title: f.title(), Why: f.why(), When: f.when()}
	if f.Leftover {
		c.Class = leftoverClass
	}
	for _, change := range f.finestChanges() {
		expected, live := readable(change.Expected), readable(change.Live)
		switch change.Kind {
		case mappings.Added:
			expected = ""
		case mappings.Removed:
			live = ""
		}
		r := row{Heading: change.heading(), Moved: change.Kind == mappings.Moved}
		r.Expected, r.Live = sides([]rune(expected), []rune(live))
		c.Rows = append(c.Rows, r)
	}
	for _, name := range f.Values.Keys() {
		value := readable(json.RawMessage(model.JSON(f.Values[name])))
		c.Shown = append(c.Shown, shownValue{name, console.Shortened(value, longestCell)})
	}
	return c
}

// readable spells a value over several lines, and text without JSON's escapes.
func readable(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) == nil && text != "" && documentIn(model.String(text)) == nil {
		return text
	}
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(compact(value)), "", "  ") // compact returns JSON
	return out.String()
}

// sides marks the words between the first and the last in which two texts differ.
func sides(a, b []rune) (side, side) {
	const context = 400
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head > 0 && inWord(a[head-1]) {
		head--
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for tail > 0 && inWord(a[len(a)-tail]) {
		tail--
	}
	before := string(a[:head])
	if head > context {
		before = "..." + string(a[head-context:head])
	}
	after := console.Shortened(string(a[len(a)-tail:]), context)
	differing := func(text []rune) string { return console.Shortened(string(text[head:len(text)-tail]), longestCell) }
	return side{before, differing(a), after}, side{before, differing(b), after}
}
