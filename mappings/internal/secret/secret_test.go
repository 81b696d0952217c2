package secret_test

import (
	"testing"

	"github.com/import-infra/import-infra/mappings/internal/secret"
)

func TestByNameTakesCredentialsAndPasswordsInURLs(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"X-Api-Key", "k", "k"},
		{"DB_PASSWORD", "p", "p"},
		{"keyboard", "k", ""},
		{"tokenizer", "t", ""},
		{"url", "postgres://me:p@ss@host/db", "p@ss"},
		{"url", "https://host:443/a", ""},
	} {
		start, end := secret.ByName(test.name, test.text)
		if got := test.text[start:end]; got != test.want {
			t.Errorf("%s = %s: the secret is %q, want %q", test.name, test.text, got, test.want)
		}
	}
}
