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
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings"
)

// explainer finds the objects that a plan's errors are about.
type explainer struct {
	outline  *outline
	catalogs []*mappings.Catalog
	known    report.Secrets
	// sensitive names the root module's sensitive variables.
	sensitive []string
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
	address, attribute := e.outline.locate(d)
	finding := Finding{
		Address:   cmp.Or(d.Address, address),
		Kind:      Failure,
		Message:   console.Shortened(message, longestMessage),
		Place:     d.Place(),
		attribute: attribute,
		eachValue: d.EachValue(),
	}
	if finding.Address != "" {
		return []Finding{finding}
	}
	addresses := e.named(d.Text())
	if len(addresses) == 0 {
		addresses = e.requested(d.Text())
	}
	if len(addresses) == 0 {
		return []Finding{finding}
	}
	var findings []Finding
	for _, address := range addresses {
		finding.Address = address
		findings = append(findings, finding)
	}
	return findings
}

// named returns the imports whose address an error quotes.
func (e explainer) named(text string) (addresses []string) {
	for _, block := range e.outline.imports {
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
	for _, block := range e.outline.imports {
		if _, seen := values[block.Type]; !seen {
			values[block.Type] = e.valuesIn(request[1], block.Type)
		}
		if holdsAll(segments(block.ID), values[block.Type]) {
			addresses = append(addresses, block.Address)
		}
	}
	return addresses
}

// holdsAll reports whether the parts of an import id hold all of one or more values. The kind of
// root is singular in an endpoint ("zone") and plural in an id.
func holdsAll(parts, values []string) bool {
	for _, value := range values {
		if !slices.Contains(parts, value) && !slices.Contains(parts, value+"s") {
			return false
		}
	}
	return len(values) > 0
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
		endpoint := regexp.MustCompile(strings.Join(literals, `([^/]+)`) + `/?$`)
		if match := endpoint.FindStringSubmatch(path); len(match) > 1 {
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
