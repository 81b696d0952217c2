package starter

import (
	"regexp"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
)

const domainInput = model.Code("var.domain")

// domain finds a domain name in text. Its methods find nothing if it is nil.
type domain struct {
	name string
	// spelt matches the name in any case, with its dots plain or escaped as in a regular expression.
	spelt *regexp.Regexp
}

var (
	anyDot = regexp.MustCompile(`\\*\.|\[\.\]`)
	// A name goes on if another character or label of a host name follows. A
	// label with an underscore starts a service's name, as in a DMARC report record.
	goesOn = regexp.MustCompile(`^([\pL\pN_-]|(\\*\.|\[\.\])[\pL\pN])`)
	// It began earlier if such a character comes before, and is not the end of an escape.
	beganEarlier = regexp.MustCompile(`[\pL\pN_-]$`)
	escapeBefore = regexp.MustCompile(`(%[0-9A-Fa-f]{2}|\\[bnrt])$`)
)

func newDomain(name string) *domain {
	if name == "" {
		return nil
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(name), `\.`, `(?:`+anyDot.String()+`)`)
	return &domain{name: name, spelt: regexp.MustCompile(`(?i)` + pattern)}
}

// find returns where the name stands as a domain, and not as part of another.
func (d *domain) find(text string) (spans [][]int) {
	if d == nil {
		return nil
	}
	const context = 8
	for _, span := range d.spelt.FindAllStringIndex(text, -1) {
		before, after := text[max(0, span[0]-context):span[0]], text[span[1]:]
		if (!beganEarlier.MatchString(before) || escapeBefore.MatchString(before)) && !goesOn.MatchString(after) {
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
		return domainInput, spelling == d.name
	}
	return code(`replace(%s, ".", %s)`, domainInput, model.Quote(dot)), spelling == strings.ReplaceAll(d.name, ".", dot)
}

// strip writes the names in text as a zone file would: relative, or as "@".
func (d *domain) strip(text string) string {
	var stripped strings.Builder
	done := 0
	for _, span := range d.find(text) {
		before, isSubdomain := strings.CutSuffix(text[done:span[0]], ".")
		if stripped.WriteString(before); !isSubdomain {
			stripped.WriteString("@")
		}
		done = span[1]
	}
	return stripped.String() + text[done:]
}
