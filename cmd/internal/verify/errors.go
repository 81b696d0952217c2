package verify

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/terraform"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings"
)

// explainer finds the objects that a plan's errors are about.
type explainer struct {
	outline  *terraform.Outline
	catalogs []*mappings.Catalog
	known    report.Secrets
}

const longestMessage = 1000

var (
	// A guard's port means nothing to the user, and differs between runs.
	loopback    = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)
	requestPath = regexp.MustCompile(`https?://[^/\s"]+(/[^\s"?]*)`)
	placeholder = regexp.MustCompile(`\{[^{}]+\}`)
)

// explain returns a finding for each object that an error names, or one without an address.
func (e explainer) explain(d run.Diagnostic) []Finding {
	message := strings.Join(strings.Fields(loopback.ReplaceAllString(e.known.Mask(d.Text()), "")), " ")
	finding := Finding{Kind: Failure, Message: console.Shortened(message, longestMessage), Place: d.Place(), eachValue: d.EachValue()}
	finding.Address, finding.attribute = e.outline.Locate(d)
	if finding.Address = cmp.Or(d.Address, finding.Address); finding.Address != "" {
		return []Finding{finding}
	}
	addresses := e.named(d.Text())
	if len(addresses) == 0 {
		addresses = e.requested(d.Text())
	}
	findings := make([]Finding, max(len(addresses), 1))
	for i := range findings {
		if findings[i] = finding; i < len(addresses) {
			findings[i].Address = addresses[i]
		}
	}
	return findings
}

// named returns the imports whose address an error quotes.
func (e explainer) named(text string) (addresses []string) {
	for _, block := range e.outline.Imports {
		if strings.Contains(text, `"`+block.Address+`"`) || strings.Contains(text, strconv.Quote(block.Address)) {
			addresses = append(addresses, block.Address)
		}
	}
	return addresses
}

// requested returns the imports that an error's URL reads: a provider's failure
// to import comes with no address and no place. The path must fit the type's
// endpoint, and what fills the endpoint's gaps must be in the import id.
func (e explainer) requested(text string) (addresses []string) {
	request := requestPath.FindStringSubmatch(text)
	if request == nil {
		return nil
	}
	values := map[string][]string{}
	for _, block := range e.outline.Imports {
		if _, seen := values[block.Type]; !seen {
			values[block.Type] = e.valuesIn(request[1], block.Type)
		}
		parts := segments(block.ID)
		if wanted := values[block.Type]; len(wanted) > 0 && !slices.ContainsFunc(wanted, func(value string) bool {
			return !slices.Contains(parts, value) && !slices.Contains(parts, value+"s") // the kind of root is singular in a template
		}) {
			addresses = append(addresses, block.Address)
		}
	}
	return addresses
}

// valuesIn returns what a path has in place of the placeholders of a type's endpoint, or nil if it does not fit.
func (e explainer) valuesIn(path, typeName string) []string {
	for _, catalog := range e.catalogs {
		t := catalog.Type(typeName)
		if t == nil {
			continue
		}
		template, _, _ := strings.Cut(cmp.Or(t.Endpoint.Get, t.Endpoint.List+"/{id}"), "?")
		literals := placeholder.Split(template, -1)
		for i, literal := range literals {
			literals[i] = regexp.QuoteMeta(literal)
		}
		if match := regexp.MustCompile(strings.Join(literals, `([^/]+)`) + `/?$`).FindStringSubmatch(path); len(match) > 1 {
			return segments(strings.Join(match[1:], "/"))
		}
	}
	return nil
}

func segments(path string) []string {
	parts := strings.Split(path, "/")
	for i, part := range parts {
		if plain, err := url.PathUnescape(part); err == nil {
			parts[i] = plain
		}
	}
	return parts
}
