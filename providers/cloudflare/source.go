// Package cloudflare lists objects from Cloudflare's API. It holds no list of
// types: each request brings the endpoint that its declaration names.
package cloudflare

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/discover/rest"
)

// Limit is Cloudflare's allowance, a bucket that refills at four requests a second.
// While it is empty every client of the account is refused, the dashboard too.
func Limit() rest.Limit { return rest.Limit{Requests: 1200, Window: 5 * time.Minute, PerSecond: 200} }

// productOf returns the part of a path that follows the zone or the account, or else
// its first. Some products, such as R2, have an allowance of their own.
func productOf(path string) string {
	parts := strings.Split(strings.Trim(path, "/"), "/")
	if len(parts) > 2 && (parts[0] == "zones" || parts[0] == "accounts") {
		return parts[2]
	}
	return parts[0]
}

// newClient returns a client of the configured API that keeps to its allowance.
func newClient(access discover.Access, options rest.Options) (*rest.Client, error) {
	options.BaseURL = BaseURL(access.Getenv)
	options.Budget = rest.NewBudget(Limit(), access.Notify)
	options.Product = productOf
	client, err := rest.New(options)
	if err != nil {
		return nil, fmt.Errorf("CLOUDFLARE_BASE_URL: %w", err)
	}
	return client, nil
}

type source struct {
	client   *rest.Client
	scope    discover.Scope
	roots    []discover.Root
	managed  map[discover.Listing][]string
	switches *switches
	// credentialCheck is a path that answers for as long as the credentials hold.
	credentialCheck string
}

// Open checks the credentials and resolves the scope to zones and an account.
func Open(ctx context.Context, access discover.Access) (discover.Source, error) {
	return open(ctx, access, rest.Options{})
}

func open(ctx context.Context, access discover.Access, options rest.Options) (*source, error) {
	if err := checkScope(access.Scope); err != nil {
		return nil, err
	}
	header, err := Credentials(access.Getenv)
	if err != nil {
		return nil, err
	}
	options.Header = header
	options.Trace = access.Trace
	options.Damaged = damaged
	client, err := newClient(access, options)
	if err != nil {
		return nil, err
	}
	s := &source{client: client, scope: access.Scope, managed: access.Managed, switches: newSwitches(access.Kinds)}
	if err := s.checkCredentials(ctx, header.Get("Authorization") != ""); err != nil {
		return nil, err
	}
	s.roots, err = s.resolveScope(ctx)
	return s, err
}

// Roots are the zones and the account of the scope.
func (s *source) Roots() []discover.Root { return s.roots }

// Close drops idle connections.
func (s *source) Close() error {
	s.client.Close()
	return nil
}
