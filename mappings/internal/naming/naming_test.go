package naming_test

import (
	"strings"
	"testing"

	"github.com/import-infra/import-infra/mappings/internal/naming"
)

func TestTextsKeepTheNamesThatStatesHold(t *testing.T) {
	for _, test := range []struct{ got, want string }{
		{naming.Digest("abc"), "ba7816"},
		{naming.Key("www/CNAME"), "www/CNAME"},
		{naming.Key(`a"b`), "ab-" + naming.Digest(`a"b`)},
		{naming.Slug("*.Example.com"), "wildcard_example_com"},
		{naming.Slug("café"), "caf_" + naming.Digest("café")},
		{naming.Label("a.b", false), "a_b"},
		{naming.Label("a..b", false), "a_b_" + naming.Digest("a..b")},
		{naming.Label("a..b", true), "a_b"},
		{naming.Identifier("", "1st", "b"), "_1st_b"},
		{naming.Identifier(""), "this"},
	} {
		if test.got != test.want {
			t.Errorf("got %s, want %s", test.got, test.want)
		}
	}
}

func TestOnlyAFileNameThatIsTooLongIsCut(t *testing.T) {
	fits := strings.Repeat("a", 252)
	if naming.File(fits, ".js") != fits {
		t.Error("a name of 255 bytes was cut")
	}
	first, second := naming.File(fits+"b", ".js"), naming.File(fits+"c", ".js")
	if len(first) > len(fits) || first == second {
		t.Errorf("two long names became %s and %s", first, second)
	}
}
