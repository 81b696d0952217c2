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

// ErrNoCredentials says that neither a token nor a key is set.
var ErrNoCredentials = errors.New("no Cloudflare credentials: set CLOUDFLARE_API_TOKEN to a read-only token, " +
	"or try --demo")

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
	token := pasted(getenv("CLOUDFLARE_API_TOKEN"))
	key := pasted(getenv("CLOUDFLARE_API_KEY"))
	email := pasted(getenv("CLOUDFLARE_EMAIL"))
	switch {
	case !httpguts.ValidHeaderFieldValue(token + key + email):
		return nil, errors.New("the Cloudflare credentials hold a line break or a control character; copy them again")
	case token != "":
		header.Set("Authorization", "Bearer "+token)
	case key != "" && email != "":
		header.Set("X-Auth-Key", key)
		header.Set("X-Auth-Email", email)
	case key != "":
		return nil, errors.New("CLOUDFLARE_API_KEY needs CLOUDFLARE_EMAIL beside it; " +
			"set that, or use CLOUDFLARE_API_TOKEN")
	default:
		return nil, ErrNoCredentials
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

// checkCredentials finds a request that these credentials may make. A user's token can
// verify itself. An account's token fails that call, and a key has no such
// call, but listing zones or accounts fails only for credentials that are bad.
func (s *source) checkCredentials(ctx context.Context, isToken bool) error {
	paths := []string{"/zones?per_page=5", "/accounts?per_page=5"}
	if isToken {
		paths = append([]string{"/user/tokens/verify"}, paths...)
	}
	if account := s.scope.One(AccountFlag); isToken && idPattern.MatchString(account) {
		paths = append(paths, "/accounts/"+account+"/tokens/verify")
	}
	var first error
	for _, path := range paths {
		s.credentialCheck = path
		err := s.Confirm(ctx)
		if _, inactive := errors.AsType[inactiveToken](err); err == nil || inactive {
			return err
		}
		if !discover.IsRefusal(err) && !hasStatus(err, http.StatusBadRequest) {
			return unreachable(err)
		}
		if first == nil {
			first = err
		}
	}
	if isToken {
		return fmt.Errorf("the API rejected CLOUDFLARE_API_TOKEN: %w; "+
			"check that the token is whole, active, and allowed from this address", first)
	}
	return fmt.Errorf("the API rejected CLOUDFLARE_API_KEY with CLOUDFLARE_EMAIL: %w; "+
		"check both, or use CLOUDFLARE_API_TOKEN", first)
}

func unreachable(err error) error {
	return fmt.Errorf("cannot reach the Cloudflare API: %w; check the network and CLOUDFLARE_BASE_URL", err)
}

// inactiveToken is the status of a token that exists and cannot be used.
type inactiveToken string

func (status inactiveToken) Error() string {
	return fmt.Sprintf("CLOUDFLARE_API_TOKEN is %s; renew it or make another in the dashboard", string(status))
}

// Confirm repeats the request that first proved the credentials.
func (s *source) Confirm(ctx context.Context) error {
	envelope, err := s.get(ctx, s.credentialCheck, nil)
	if status := envelope.Get("result.status").String(); status != "" && status != "active" {
		return inactiveToken(status)
	}
	return err
}
