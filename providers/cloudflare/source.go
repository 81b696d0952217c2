// Package cloudflare lists objects from Cloudflare's API. It holds no list of
// types: each request brings the endpoint that its declaration names.
package cloudflare

import (
	"context"
	"fmt"
	"time"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/discover/rest"
)

// Limit is Cloudflare's allowance. Going over it blocks every call, the
// dashboard's too, for five minutes.
func Limit() rest.Limit { return rest.Limit{Requests: 1200, Window: 5 * time.Minute, PerSecond: 200} }

type source struct {
	client *rest.Client
	scope  discover.Scope
	roots  []discover.Root
	// proof is a path that answers for as long as the credentials hold.
	proof string
}

// Open checks the credentials and resolves the scope to zones and an account.
func Open(ctx context.Context, access discover.Access) (discover.Source, error) {
	return open(ctx, access, rest.Options{})
}

func open(ctx context.Context, access discover.Access, options rest.Options) (_ *source, err error) {
	if err := checkScope(access.Scope); err != nil {
		return nil, err
	}
	if options.Header, err = Credentials(access.Getenv); err != nil {
		return nil, err
	}
	options.BaseURL, options.Trace, options.Damaged = BaseURL(access.Getenv), access.Trace, damaged
	options.Budget = rest.NewBudget(Limit(), access.Notify)
	s := &source{scope: access.Scope}
	if s.client, err = rest.New(options); err != nil {
		return nil, fmt.Errorf("CLOUDFLARE_BASE_URL: %w", err)
	}
	if err := s.findProof(ctx, options.Header.Get("Authorization") != ""); err != nil {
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
