package starter

import (
	"regexp"
	"strings"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

// domain finds a domain name in text. Its methods find nothing if it is nil.
type domain struct {
	name string
	// pattern matches the name in any case, with its dots plain or escaped as in a regular expression.
	pattern *regexp.Regexp
}

var (
	anyDot = regexp.MustCompile(`\\*\.|\[\.\]`)
	// A name goes on if another character or label of a host name follows. A
	// label with an underscore starts a service's name, as in a DMARC report record.
	continuesAfter = regexp.MustCompile(`^([\pL\pN_-]|(\\*\.|\[\.\])[\pL\pN])`)
	// It began earlier if such a character comes before, and is not the end of an escape.
	continuesBefore = regexp.MustCompile(`[\pL\pN_-]$`)
	escapeBefore    = regexp.MustCompile(`(%[0-9A-Fa-f]{2}|\\[bnrt])$`)
)

func newDomain(name string) *domain {
	if name == "" {
		return nil
	}
	anySpelling := strings.ReplaceAll(regexp.QuoteMeta(name), `\.`, `(?:`+anyDot.String()+`)`)
	return &domain{name: name, pattern: regexp.MustCompile(`(?i)` + anySpelling)}
}

// find returns where the name stands as a domain, and not as part of another.
func (d *domain) find(text string) (spans [][]int) {
	if d == nil {
		return nil
	}
	const context = 8
	for _, span := range d.pattern.FindAllStringIndex(text, -1) {
		before := text[max(0, span[0]-context):span[0]]
		beginsHere := !continuesBefore.MatchString(before) || escapeBefore.MatchString(before)
		if beginsHere && !continuesAfter.MatchString(text[span[1]:]) {
			spans = append(spans, span)
		}
	}
	return spans
}

// expression returns the code for a spelling of the name, and whether it gives
// exactly that spelling.
func (d *domain) expression(spelling string) (expression model.Code, exact bool) {
	dot := anyDot.FindString(spelling)
	if dot == "" || dot == "." {
		return domainVariable, spelling == d.name
	}
	expression = emit.Compose(`replace(_1, ".", _2)`, domainVariable, model.String(dot))
	return expression, spelling == strings.ReplaceAll(d.name, ".", dot)
}

// strip writes the names in text as a zone file would: relative, or as "@".
func (d *domain) strip(text string) string {
	var stripped strings.Builder
	done := 0
	for _, span := range d.find(text) {
		before, isSubdomain := strings.CutSuffix(text[done:span[0]], ".")
		stripped.WriteString(before)
		if !isSubdomain {
			stripped.WriteString("@")
		}
		done = span[1]
	}
	return stripped.String() + text[done:]
}
