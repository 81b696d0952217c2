package cloudflare

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
)

// findAccount resolves an account's id or name. A token may be allowed into an
// account's products and yet not list the account, so zones are asked as well,
// and an id is taken on trust if the listing is closed to the token.
func (s *source) findAccount(ctx context.Context, typed string) (discover.Root, error) {
	seen, err := s.accountsIn(ctx, "/accounts", "@this")
	if err != nil {
		return discover.Root{}, err
	}
	listed := len(seen) > 0
	if len(named(seen, typed)) == 0 {
		owners, err := s.accountsIn(ctx, "/zones", "account")
		if err != nil {
			return discover.Root{}, err
		}
		seen = append(seen, owners...)
	}
	switch matches := named(seen, typed); {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		err = fmt.Errorf("several accounts are called %q; give --account one of their ids: %s", typed, ids(matches))
		return discover.Root{}, err
	case !listed && idPattern.MatchString(typed):
		id := strings.ToLower(typed)
		return discover.Root{Kind: accountRoot, ID: id, Name: id, Owner: id}, nil
	}
	return discover.Root{}, fmt.Errorf("account %q was not found; %s", typed, alternatives(seen))
}

func (s *source) accountsIn(ctx context.Context, path, field string) ([]discover.Root, error) {
	entries, err := s.entries(ctx, &discover.Endpoint{List: path, PerPage: 50}, &discover.Object{})
	if err != nil && !discover.IsRefusal(err) {
		return nil, fmt.Errorf("cannot look the account up: %w", err)
	}
	accounts := make([]discover.Root, len(entries))
	for i, entry := range entries {
		accounts[i] = accountOf(entry.Get(field))
	}
	return accounts, nil
}

func accountOf(body gjson.Result) discover.Root {
	id := body.Get("id").String()
	return discover.Root{Kind: accountRoot, ID: id, Name: body.Get("name").String(), Owner: id}
}

func named(accounts []discover.Root, typed string) []discover.Root {
	var matches []discover.Root
	for _, account := range accounts {
		isMeant := strings.EqualFold(account.ID, typed) || strings.EqualFold(account.Name, typed)
		if isMeant && !slices.Contains(matches, account) {
			matches = append(matches, account)
		}
	}
	return matches
}

func alternatives(accounts []discover.Root) string {
	const most = 5
	var names []string
	for _, account := range accounts {
		names = append(names, fmt.Sprintf("%q", account.Name))
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if len(names) == 0 {
		return "give its id, or give the token Account Settings Read"
	}
	return "give --account one that the credentials see, such as " + strings.Join(names[:min(len(names), most)], ", ")
}
