package starter

import (
	"testing"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

func TestTheDomainIsReplacedOnlyWhereItStandsAsOne(t *testing.T) {
	d := newDomain("example.com")
	for text, want := range map[string]string{
		"example.com":                      `var.domain`,
		"www.example.com.":                 `"www.${var.domain}."`,
		"mailto:a@example.com;":            `"mailto:a@${var.domain};"`,
		"http://*example.com/*":            `"http://*${var.domain}/*"`,
		"https://example.com:8443/$1":      `"https://${var.domain}:8443/$1"`,
		"?to=https%3A%2F%2Fexample.com%2F": `"?to=https%3A%2F%2F${var.domain}%2F"`,
		"See example.com. Then":            `"See ${var.domain}. Then"`,
		"example.com._report._dmarc":       `"${var.domain}._report._dmarc"`,
		"EXAMPLE.com example.com":          `"${var.domain} ${var.domain}"`,
		`^(.*\.)?example\.com$`:            `"^(.*\\.)?${replace(var.domain, ".", "\\.")}$"`,
		"notexample.com":                   `"notexample.com"`,
		"my-example.com":                   `"my-example.com"`,
		"example.com.au":                   `"example.com.au"`,
		`example\.com\.au`:                 `"example\\.com\\.au"`,
		"example.community":                `"example.community"`,
		"example-com exampleXcom":          `"example-com exampleXcom"`,
	} {
		got := replaceFound(model.String(text), d.find, func(spelling string) model.Value {
			expression, _ := d.expression(spelling)
			return expression
		})
		if emit.Inline(got, nil) != want {
			t.Errorf("%s gives %s, want %s", text, emit.Inline(got, nil), want)
		}
	}
}

func TestKeysAreRelativeToTheDomain(t *testing.T) {
	for key, want := range map[string]string{
		"www.example.com/blog/*": "www/blog/*",
		"example.com/api/*":      "@/api/*",
		"@/MX/mail.example.com":  "@/MX/mail",
		"@/MX/notexample.com":    "@/MX/notexample.com",
	} {
		if got := newDomain("example.com").strip(key); got != want {
			t.Errorf("%s gives %s, want %s", key, got, want)
		}
	}
}
