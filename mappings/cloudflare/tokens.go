package cloudflare

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

var (
	accountInPolicy = regexp.MustCompile(`com\.cloudflare\.api\.account\.([0-9a-f]{32})`)
	zoneInPolicy    = regexp.MustCompile(`com\.cloudflare\.api\.account\.zone\.([0-9a-f]{32})`)
)

func tokensArea() area {
	// A user's tokens belong to no account, and are read along with the one in scope.
	ofUser := apiTokenType("cloudflare_api_token", "/user/tokens")
	ofUser.Roots = []string{inAccount}
	ofUser.Set = map[string]string{"account_id": ""}
	ofUser.ImportID = importID("{id}")
	return area{file: "tokens", types: []*mappings.Type{
		apiTokenType("cloudflare_account_token", accounts+"/tokens"),
		ofUser,
		{
			Name:     "cloudflare_oauth_client",
			Endpoint: knownBy("client_id", listed(accounts+"/oauth_clients")),
			OptIn:    true,
			ImportID: importID("{account_id}/{client_id}"),
			Key:      mappings.Fields("client_name"),
		},
	}}
}

func apiTokenType(name, path string) *mappings.Type {
	endpoint := inPagesOf(50, path)
	endpoint.Detail = true // a policy's resources are compared with this answer's own bytes
	return &mappings.Type{
		Name:     name,
		Endpoint: endpoint,
		OptIn:    true,
		Plain:    true,
		Skip: mappings.Unimportable.Because("the provider takes an expired or revoked token to be gone").
			When("status", "expired", "revoked (exposed)"),
		Adjust: sortTokenPolicies,
		Rules: mappings.Rules{"policies.resources": {
			mappings.JSONText,
			mappings.RefersWithin(accountInPolicy, "cloudflare_account", "id"),
			mappings.RefersWithin(zoneInPolicy, "cloudflare_zone", "id"),
		}},
	}
}

// sortTokenPolicies puts policies and their groups in the order that the provider imports them in.
func sortTokenPolicies(item *mappings.Item, _ *mappings.Live) {
	for _, policy := range item.Attributes.Objects("policies") {
		sortByFields(policy.List("permission_groups"), "id")
	}
	sortByFields(item.Attributes.List("policies"), "effect", "resources")
}

func sortByFields(objects model.List, fields ...string) {
	slices.SortStableFunc(objects, func(a, b model.Value) (order int) {
		first, _ := a.(model.Object)
		second, _ := b.(model.Object)
		for _, field := range fields {
			order = cmp.Or(order, cmp.Compare(first.Text(field), second.Text(field)))
		}
		return order
	})
}
