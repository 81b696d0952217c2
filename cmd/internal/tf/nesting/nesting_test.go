package nesting_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/tf/nesting"
)

func TestTheLimitIsExact(t *testing.T) {
	for name, check := range map[string]func([]byte) error{"HCL": nesting.CheckHCL, "JSON": nesting.CheckJSON} {
		nested := func(depth int) []byte {
			return []byte("\n" + strings.Repeat("[", depth) + strings.Repeat("]", depth))
		}
		if err := check(nested(nesting.MaxDepth)); err != nil {
			t.Errorf("%s at the limit: %v", name, err)
		}
		if err := check(nested(nesting.MaxDepth + 1)); err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%s over the limit: %v", name, err)
		}
	}
}

func TestEveryWayThatHCLNestsCounts(t *testing.T) {
	for _, unit := range []string{
		"(", "{a=", "b {\n", "f(", `"${`, "!", "-", "1+", "a?b:", "<<A\n${", `["]",`, "[ # ]\n", "[/*]*/", "a[*]",
	} {
		if err := nesting.CheckHCL([]byte("a = " + strings.Repeat(unit, 20_000))); !errors.Is(err, nesting.ErrTooDeep) {
			t.Errorf("%q: %v", unit, err)
		}
	}
	if nesting.CheckTemplate([]byte(strings.Repeat("%{ if a }", 201))) == nil {
		t.Error("directives do not count")
	}
	if nesting.CheckJSONConfig([]byte(`{"a": "${`+strings.Repeat("(", 201)+`"}`)) == nil {
		t.Error("an expression in a JSON string does not count")
	}
}

func TestTextAndLongListsDoNotCount(t *testing.T) {
	open := strings.Repeat("[{(", 100)
	for _, text := range []string{
		`a = "` + open + `"`,
		`a = "\"` + open + `\\"`,
		`a = "` + strings.Repeat("$${%%{", 300) + `"`,
		"# " + open + "\n// " + open + "\n/* " + open + " */",
		"a = <<-EOT\r\n \" " + open + "\r\n  EOT\r\nb = \"" + open + `"`,
		`a = "` + strings.Repeat("%{if a}b%{endif}", 300) + `"`,
		"a = [" + strings.Repeat("-1,\n", 20_000) + "]",
		"a = {\n" + strings.Repeat("a-b = -1\n", 20_000) + "}",
	} {
		if err := nesting.CheckHCL([]byte(text)); err != nil {
			t.Errorf("%.40q: %v", text, err)
		}
	}
	if err := nesting.CheckJSONConfig([]byte(`{"a": "\"` + open + `"}`)); err != nil {
		t.Error(err)
	}
}
