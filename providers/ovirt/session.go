package ovirt

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-cleanhttp"
)

// session is a single-sign-on token. Getting it and revoking it are the only
// requests that are not reads.
type session struct {
	connection
	http *http.Client

	mu    sync.Mutex
	token string
	// refused is remembered, as trying a wrong password again can lock the account.
	refused error
}

func newSession(c connection) *session {
	transport := cleanhttp.DefaultTransport()
	transport.TLSClientConfig = c.tls
	return &session{connection: c, http: &http.Client{
		Transport: transport, Timeout: time.Minute,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// tokenAfter returns a token other than one that has expired, logging in if
// nobody else has done so since. Pass "" for whichever token is current.
func (s *session) tokenAfter(ctx context.Context, expired string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.refused != nil || (s.token != "" && s.token != expired) {
		return s.token, s.refused
	}
	token, err := s.logIn(ctx)
	if err == nil {
		s.token = token
	}
	return token, err
}

func (s *session) logIn(ctx context.Context) (string, error) {
	status, body, err := s.post(ctx, "/sso/oauth/token", url.Values{
		"grant_type": {"password"}, "scope": {"ovirt-app-api"}, "username": {s.username}, "password": {s.password},
	})
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return "",
			fmt.Errorf("the certificate of %s is not trusted (%w); set OVIRT_CAFILE to the engine's CA certificate, "+
				"or pass --insecure", s.host, errors.Unwrap(err))
	}
	if err != nil {
		return "", fmt.Errorf("cannot reach the engine: %w; check OVIRT_URL", err)
	}
	var answer struct {
		Token       string `json:"access_token"`
		Error       string `json:"error"`
		Description string `json:"error_description"`
	}
	if json.Unmarshal(body, &answer) != nil || answer.Token+answer.Error == "" {
		return "",
			fmt.Errorf("%s answered the login with %s (HTTP %d), not a token; check OVIRT_URL, "+
				"and any proxy in front of the engine", s.host, kindOfPage(string(body)), status)
	}
	if answer.Token == "" {
		reason := strings.ReplaceAll(cmp.Or(answer.Description, answer.Error), s.password, "***")
		s.refused = fmt.Errorf("the engine refused the login of %s (%.200s); check OVIRT_PASSWORD, "+
			"and that OVIRT_USERNAME has its profile, as in admin@internal or admin@ovirt@internalsso", s.username,
			reason)
	}
	return answer.Token, s.refused
}

// revoke ends the session, even after the run was cancelled.
func (s *session) revoke() error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.token == "" {
		return nil
	}
	_, _, err := s.post(ctx, "/services/sso-logout", url.Values{"token": {s.token}, "scope": {""}})
	return err
}

func (s *session) post(ctx context.Context, path string, form url.Values) (status int, body []byte, err error) {
	const longest = 1 << 20
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.engine+path, strings.NewReader(form.Encode()))
	if err != nil {
		return 0, nil, err
	}
	request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Accept": {"application/json"}}
	response, err := s.http.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, longest))
	return response.StatusCode, body, err
}

func isHTML(body string) bool {
	start := strings.ToLower(body[:min(len(body), 512)])
	return strings.Contains(start, "<html") || strings.Contains(start, "<!doctype html")
}

func kindOfPage(body string) string {
	if isHTML(body) {
		return "an HTML page"
	}
	return "something else"
}
