package cloudflare

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/import-infra/import-infra/discover"
)

const defaultBaseURL = "https://api.cloudflare.com/client/v4"

// BaseURL is the API's address, as Terraform's provider would choose it.
func BaseURL(getenv func(string) string) string {
	if address := strings.TrimSpace(getenv("CLOUDFLARE_BASE_URL")); address != "" {
		return address
	}
	return defaultBaseURL
}

// Credentials returns the headers that authenticate a request, from the
// variables that Terraform's provider reads. It forgives what pasting adds.
func Credentials(getenv func(string) string) (http.Header, error) {
	header := http.Header{"User-Agent": {"import-infra"}}
	for line := range strings.Lines(getenv("CLOUDFLARE_CUSTOM_HEADERS")) {
		if name, value, ok := strings.Cut(line, ":"); ok {
			header.Set(strings.TrimSpace(name), strings.TrimSpace(value))
		}
	}
	token, key, email := pasted(getenv("CLOUDFLARE_API_TOKEN")), pasted(getenv("CLOUDFLARE_API_KEY")), pasted(getenv("CLOUDFLARE_EMAIL"))
	switch {
	case !httpguts.ValidHeaderFieldValue(token + key + email):
		return nil, errors.New("the Cloudflare credentials hold a line break or a control character; copy them again")
	case token != "":
		header.Set("Authorization", "Bearer "+token)
	case key != "" && email != "":
		header.Set("X-Auth-Key", key)
		header.Set("X-Auth-Email", email)
	case key != "":
		return nil, errors.New("CLOUDFLARE_API_KEY needs CLOUDFLARE_EMAIL beside it; set that, or use CLOUDFLARE_API_TOKEN")
	default:
		return nil, errors.New("no Cloudflare credentials: set CLOUDFLARE_API_TOKEN to a read-only token (`import-infra permissions` lists what it needs), or try --demo")
	}
	return header, nil
}

func pasted(value string) string {
	const debris = " \t\r\n\"'\ufeff"
	value = strings.Trim(value, debris)
	if scheme, rest, ok := strings.Cut(value, " "); ok && strings.EqualFold(scheme, "Bearer") {
		return strings.Trim(rest, debris)
	}
	return value
}

// findProof finds a request that these credentials may make. A user's token can
// verify itself. An account's token fails that call, and a key has no such
// call, but listing zones or accounts fails only for credentials that are bad.
func (s *source) findProof(ctx context.Context, isToken bool) error {
	proofs := []string{"/zones?per_page=5", "/accounts?per_page=5"}
	if isToken {
		proofs = append([]string{"/user/tokens/verify"}, proofs...)
	}
	if account := s.scope.One(AccountFlag); isToken && idPattern.MatchString(account) {
		proofs = append(proofs, "/accounts/"+account+"/tokens/verify")
	}
	var first error
	for _, s.proof = range proofs {
		err := s.Confirm(ctx)
		if _, inactive := errors.AsType[inactiveToken](err); err == nil || inactive {
			return err
		}
		if !discover.IsRefusal(err) && !hasStatus(err, http.StatusBadRequest) {
			return fmt.Errorf("cannot reach the Cloudflare API: %w; check the network and CLOUDFLARE_BASE_URL", err)
		}
		if first == nil {
			first = err
		}
	}
	if isToken {
		return fmt.Errorf("the API rejected CLOUDFLARE_API_TOKEN: %w; check that the token is whole, active, and allowed from this address", first)
	}
	return fmt.Errorf("the API rejected CLOUDFLARE_API_KEY with CLOUDFLARE_EMAIL: %w; check both, or use CLOUDFLARE_API_TOKEN", first)
}

// inactiveToken is the status of a token that exists and cannot be used.
type inactiveToken string

func (status inactiveToken) Error() string {
	return fmt.Sprintf("CLOUDFLARE_API_TOKEN is %s; renew it or make another in the dashboard", string(status))
}

// Confirm repeats the request that first proved the credentials.
func (s *source) Confirm(ctx context.Context) error {
	envelope, err := s.get(ctx, s.proof, nil)
	if status := envelope.Get("result.status").String(); status != "" && status != "active" {
		return inactiveToken(status)
	}
	return err
}
