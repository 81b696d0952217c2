package cloudflare

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
)

// auditMonths is how long Cloudflare keeps its audit log.
const auditMonths = 18

// Audit reads the audit log of the roots' account, in one paged listing.
func (s *source) Audit(ctx context.Context, since, before time.Time, visit func(discover.Event) bool) error {
	if oldest := before.AddDate(0, -auditMonths, 1); since.Before(oldest) {
		since = oldest
	}
	var accounts []string
	for _, root := range s.roots {
		if account := cmp.Or(root.Owner, root.ID); !slices.Contains(accounts, account) {
			accounts = append(accounts, account)
		}
	}
	query := url.Values{
		"since":     {since.UTC().Format(time.RFC3339)},
		"before":    {before.UTC().Format(time.RFC3339)},
		"direction": {"desc"},
		"limit":     {"1000"},
	}
	for _, account := range accounts {
		err := s.auditAccount(ctx, account, query, visit)
		if is(err, missingPermission) {
			return errors.New("the token needs Audit Logs Read or Account Settings Read")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *source) auditAccount(
	ctx context.Context, account string, query url.Values, visit func(discover.Event) bool,
) error {
	query.Del("cursor")
	asked := map[string]bool{"": true}
	for {
		envelope, err := s.get(ctx, "/accounts/"+escape(account)+"/logs/audit?"+query.Encode(), nil)
		if err != nil {
			return err
		}
		entries := resultOf(envelope).Array()
		slices.SortStableFunc(entries, func(a, b gjson.Result) int { return timeOf(b).Compare(timeOf(a)) })
		for _, entry := range entries {
			isChange := entry.Get("action.result").Str != "failure" && entry.Get("action.type").Str != "view"
			if isChange && !visit(eventOf(entry, account)) {
				return nil
			}
		}
		cursor := cmp.Or(envelope.Get("result_info.cursor").Str, envelope.Get("result_info.cursors.after").Str)
		if len(entries) == 0 || asked[cursor] {
			return nil
		}
		asked[cursor] = true
		query.Set("cursor", cursor)
	}
}

func timeOf(entry gjson.Result) time.Time { return entry.Get("action.time").Time() }

// eventOf names the object by the entry's own id for it, and by the parts of the request's path after the root.
func eventOf(entry gjson.Result, account string) discover.Event {
	actor := cmp.Or(entry.Get("actor.email").Str, entry.Get("actor.type").Str)
	if token := entry.Get("actor.token_name").Str; token != "" {
		actor = strings.TrimSpace(actor + " (token " + token + ")")
	} else if context := entry.Get("actor.context").Str; context != "" {
		actor = strings.TrimSpace(actor + " (" + context + ")")
	}
	event := discover.Event{
		Time: timeOf(entry), Actor: actor, Roots: []string{account}, IDs: []string{entry.Get("resource.id").Str},
	}
	if zone := entry.Get("zone.id").Str; zone != "" {
		event.Roots = append(event.Roots, zone)
	}
	if match := requestPath.FindStringSubmatch(entry.Get("raw.uri").Str); match != nil {
		event.Roots = append(event.Roots, match[1])
		// A rule's path goes through its ruleset's id, and an item's through its list's.
		event.IDs = append(event.IDs, strings.Split(cmp.Or(match[2], match[1]), "/")...)
	}
	return event
}

// requestPath finds the root in a request's path, and what follows it.
var requestPath = regexp.MustCompile(`/(?:zones|accounts)/([^/?]+)/?([^?]*)`)
