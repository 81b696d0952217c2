package cloudflare

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/idna"

	"github.com/import-infra/import-infra/discover"
)

// The flags that make up a scope.
const (
	ZoneFlag     = "zone"
	AccountFlag  = "account"
	AllZonesFlag = "all-zones"
)

// The kinds of root, which the API's paths spell with an "s".
const (
	zoneRoot    = "zone"
	accountRoot = "account"
)

var idPattern = regexp.MustCompile(`^[0-9a-fA-F]{32}$`)

// ScopeOf returns the scope that takes in exactly the roots.
func ScopeOf(roots []discover.Root) discover.Scope {
	scope := discover.Scope{}
	for _, root := range roots {
		scope[root.Kind] = append(scope[root.Kind], root.ID) // the flags are named after the kinds
	}
	return scope
}

func checkScope(scope discover.Scope) error {
	switch zones := len(scope[ZoneFlag]); {
	case zones == 0 && !scope.On(AllZonesFlag) && scope.One(AccountFlag) == "":
		return errors.New("say what to read: --zone example.com, --account NAME, --all-zones, or --demo")
	case zones > 0 && scope.On(AllZonesFlag):
		return errors.New("--zone and --all-zones exclude each other; drop one")
	}
	return nil
}

func (s *source) resolveScope(ctx context.Context) ([]discover.Root, error) {
	var roots []discover.Root
	var owner string
	for _, typed := range s.scope[AccountFlag] {
		account, err := s.findAccount(ctx, strings.TrimSpace(typed))
		if err != nil {
			return nil, err
		}
		if owner != "" && owner != account.ID {
			return nil, errors.New("one run reads one account; give each --account a directory of its own")
		}
		roots = []discover.Root{account}
		owner = account.ID
	}
	zones, err := s.findZones(ctx, owner)
	return append(roots, zones...), err
}

func (s *source) findZones(ctx context.Context, owner string) ([]discover.Root, error) {
	if s.scope.On(AllZonesFlag) {
		return s.allZones(ctx, owner)
	}
	var zones []discover.Root
	for _, typed := range s.scope[ZoneFlag] {
		zone, err := s.findZone(ctx, typed, owner)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(zones, zone) {
			zones = append(zones, zone)
		}
	}
	return zones, nil
}

func (s *source) allZones(ctx context.Context, owner string) ([]discover.Root, error) {
	zones, err := s.listZones(ctx, url.Values{}, owner)
	if err != nil {
		return nil, err
	}
	internal, err := s.listInternalZones(ctx, url.Values{}, owner)
	if err != nil {
		return nil, err
	}
	for _, zone := range internal {
		if !slices.Contains(zones, zone) {
			zones = append(zones, zone)
		}
	}
	if len(zones) == 0 && owner == "" {
		return nil, errors.New("the credentials see no zone; give the token Zone Read")
	}
	return zones, nil
}

func (s *source) findZone(ctx context.Context, typed, owner string) (discover.Root, error) {
	const remedy = "check its spelling, and that the token has Zone Read for it"
	name := ZoneName(typed)
	zones, err := s.zonesCalled(ctx, name, owner)
	switch {
	case err != nil:
		return discover.Root{}, err
	case len(zones) == 0 && owner != "":
		return discover.Root{}, fmt.Errorf("zone %q was not found in that account; %s", name, remedy)
	case len(zones) == 0:
		return discover.Root{}, fmt.Errorf("zone %q was not found; %s", name, remedy)
	case len(zones) > 1:
		err = fmt.Errorf("several accounts have a zone %q; give its id to --zone: %s", name, ids(zones))
		return discover.Root{}, err
	}
	return zones[0], nil
}

func (s *source) zonesCalled(ctx context.Context, name, owner string) ([]discover.Root, error) {
	if idPattern.MatchString(name) {
		envelope, err := s.get(ctx, "/zones/"+name, nil)
		if discover.IsRefusal(err) || hasStatus(err, http.StatusBadRequest) {
			return nil, nil
		}
		return []discover.Root{zoneOf(resultOf(envelope))}, err
	}
	// The API shows an international name in Unicode, and may filter by either form.
	unicode, _ := idna.ToUnicode(name)
	// An internal zone may share its name with a public one, and is then given by its id.
	for _, list := range []zoneLister{s.listZones, s.listInternalZones} {
		for _, form := range slices.Compact([]string{name, unicode}) {
			zones, err := list(ctx, url.Values{"name": {form}}, owner)
			zones = slices.DeleteFunc(zones, func(zone discover.Root) bool { return zone.Name != name })
			if err != nil || len(zones) > 0 {
				return zones, err
			}
		}
	}
	return nil, nil
}

type zoneLister func(ctx context.Context, query url.Values, owner string) ([]discover.Root, error)

// listInternalZones finds the zones that a plain listing leaves out. They are asked for
// apart, as naming every type in one listing would lose a type that Cloudflare adds.
func (s *source) listInternalZones(ctx context.Context, query url.Values, owner string) ([]discover.Root, error) {
	query.Set("type", "internal")
	zones, err := s.listZones(ctx, query, owner)
	if is(err, notInPlan) {
		return nil, nil
	}
	return zones, err
}

func (s *source) listZones(ctx context.Context, query url.Values, owner string) ([]discover.Root, error) {
	if owner != "" {
		query.Set("account.id", owner)
	}
	endpoint := &discover.Endpoint{List: "/zones?" + query.Encode(), PerPage: 50}
	entries, err := s.entries(ctx, endpoint, &discover.Object{})
	if is(err, missingPermission) {
		return nil, fmt.Errorf("cannot list zones: %w; the token needs Zone Read", err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list zones: %w; try again, or give --zone an id", err)
	}
	var zones []discover.Root
	for _, entry := range entries {
		if zone := zoneOf(entry); owner == "" || zone.Owner == owner {
			zones = append(zones, zone)
		}
	}
	return zones, nil
}

func zoneOf(body gjson.Result) discover.Root {
	return discover.Root{
		Kind: zoneRoot, ID: body.Get("id").String(), Name: ZoneName(body.Get("name").String()),
		Owner: body.Get("account.id").String(), Mode: body.Get("type").String(),
	}
}

// ZoneName reduces what a person typed or pasted to a zone's ASCII name, or id.
func ZoneName(typed string) string {
	name := strings.TrimSpace(typed)
	if _, rest, ok := strings.Cut(name, "://"); ok {
		name = rest
	}
	if end := strings.IndexAny(name, "/?#:"); end >= 0 {
		name = name[:end]
	}
	if ascii, err := idna.Lookup.ToASCII(name); err == nil {
		name = ascii
	}
	return strings.ToLower(strings.TrimSuffix(name, "."))
}

func ids(roots []discover.Root) string {
	list := make([]string, len(roots))
	for i, root := range roots {
		list[i] = root.ID
	}
	slices.Sort(list)
	return strings.Join(list, ", ")
}
