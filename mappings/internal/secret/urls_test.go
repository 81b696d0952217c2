package secret_test

import (
	"strings"
	"testing"

	"github.com/import-infra/import-infra/mappings/internal/secret"
)

// Each text has its secret between « and ».
func TestSecretsInURLsAndHeaders(t *testing.T) {
	for _, c := range []struct {
		find       secret.Finder
		name, text string
	}{
		{secret.InURL, "", "https://example.test/docs?page=2"},
		{secret.InURL, "", "postgres://app:«hunter2»@db/app"},
		{secret.InURL, "", "/health?full=1&token=«abc&x=1&sig=def»&y=2"},
		{secret.InURL, "", "curl 'https://example.test/?api_key=«abc»' -v"},
		{secret.InURL, "", "a://u:«one@h b://u:two»@h"},
		{secret.InURL, "", "https://hooks.example.test/«services/T0/B0/xyz»"},
		{secret.InURL, "", "https://example.test/«api/webhooks/1/xyz»"},
		{secret.InEndpoint, "", "https://example.test"},
		{secret.InEndpoint, "", "https://example.test/"},
		{secret.InEndpoint, "", "ops@example.test"},
		{secret.InEndpoint, "", "arn:aws:sqs:eu-west-1:1:orders"},
		{secret.InEndpoint, "", "https://example.test:8443/«integration/0f3a/enqueue»"},
		{secret.InEndpoint, "", "https://example.test?«code=xyz»"},
		{secret.InEndpoint, "", "https://me:«pw»@example.test/"},
		{secret.InEndpoint, "", "https://me:«pw@example.test/in»"},
		{secret.ByName, "Authorization", "«anything»"},
		{secret.ByName, "X-Origin-Verify", "«0f3a»"},
		{secret.ByName, "X-Forwarded", "«Bearer abcdefgh»"},
		{secret.ByName, "X-Forwarded", "«Basic dXNlcjpwdw==»"},
		{secret.ByName, "X-Plan", "Basic authentication"},
		{secret.ByName, "X-Env", "staging"},
		{secret.ByName, "CHAT_WEBHOOK", "https://chat.example.test/«a/b»"},
		{secret.ByName, "Link", "https://example.test/?token=«abc»"},
	} {
		plain := strings.NewReplacer("«", "", "»", "").Replace(c.text)
		got := plain
		if start, end := c.find(c.name, plain); end > start {
			got = plain[:start] + "«" + plain[start:end] + "»" + plain[end:]
		}
		if got != c.text {
			t.Errorf("%s: got %s, want %s", c.name, got, c.text)
		}
	}
}
