package cloudflare

import (
	"slices"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func accessApplicationTypes() []*mappings.Type {
	appsRead := []string{"Access: Apps and Policies Read"}
	return []*mappings.Type{
		{
			Name: accessApplicationType,
			Endpoint: discover.Endpoint{
				List: zonesOrAccounts + "/access/apps", Get: zonesOrAccounts + "/access/apps/{id}", PerPage: 1000,
				// These kinds have no origin, and so no certificate authority to ask for.
				Shallow: discover.Match{
					Field: "type", Values: []string{"app_launcher", "biso", "bookmark", "dash_sso", "saas", "warp"},
				},
			},
			Permissions: appsRead,
			AcrossRoots: true,
			Aliases:     formerly("cloudflare_access_application"),
			Plain:       true,
			Order:       []string{"name", "type", "domain", "destinations", "id", "decision", "precedence"},
			Key:         nameOrType,
			Reshape:     reshapeApplication,
			Adjust:      adjustApplication,
			Drift:       mappings.Drift{Respell: respellApplication},
			Rules: withSelectors("policies.", mappings.Rules{
				"allowed_idps":               {mappings.Refers(identityProviderType)},
				"custom_pages":               {mappings.Refers(accessPageType)},
				"destinations.mcp_server_id": {mappings.Refers(mcpServerType)},
				"destinations.vnet_id":       {mappings.Refers(virtualNetworkType)},
				"policies.id":                {mappings.Refers("cloudflare_zero_trust_access_policy")},
				"saas_app.custom_attributes.source.name_by_idp.idp_id": {mappings.Refers(identityProviderType)},
				"scim_config.idp_uid": {mappings.Refers(identityProviderType)},
				"tags":                {mappings.RefersBy("cloudflare_zero_trust_access_tag", "name")},
			}),
		},
		{
			Name:        "cloudflare_zero_trust_access_short_lived_certificate",
			Parent:      accessApplicationType,
			Endpoint:    single(zonesOrAccounts + "/access/apps/{parent}/ca"),
			Set:         map[string]string{"app_id": "{parent}"},
			AcrossRoots: true,
			Aliases: []mappings.Alias{
				{Type: "cloudflare_access_ca_certificate", ImportID: importID("{scope}/{application_id}")},
			},
		},
		{
			Name:        "cloudflare_zero_trust_access_tag",
			Endpoint:    inThousands(identifiedBy("name", listed(accounts+"/access/tags"))),
			Permissions: appsRead,
			Aliases:     formerly("cloudflare_access_tag"),
		},
		{
			Name:        "cloudflare_zero_trust_access_infrastructure_target",
			Endpoint:    inThousands(listed(accounts + "/infrastructure/targets")),
			Permissions: zeroTrustRead,
			Aliases: formerly("cloudflare_infrastructure_access_target",
				"cloudflare_zero_trust_infrastructure_access_target"),
			Key: mappings.Fields("hostname"),
			Rules: mappings.Rules{
				"ip.ipv4.virtual_network_id": {mappings.Refers(virtualNetworkType)},
				"ip.ipv6.virtual_network_id": {mappings.Refers(virtualNetworkType)},
			},
		},
	}
}

var (
	// settableOn gives, for attributes that the API fills in for any application,
	// the kinds on which the provider accepts them. On others it keeps what it imported.
	settableOn = map[string][]string{
		"app_launcher_visible":       {"self_hosted", "ssh", "vnc", "rdp", "saas", "bookmark"},
		"http_only_cookie_attribute": {"self_hosted", "ssh", "vnc", "rdp", "mcp_portal"},
		"self_hosted_domains":        {"self_hosted", "ssh", "vnc", "rdp", "mcp_portal"},
		"session_duration": {"self_hosted", "ssh", "vnc", "rdp", "mcp_portal", "mcp", "saas", "dash_sso",
			"app_launcher", "warp", "proxy_endpoint"},
	}
	// scimSecrets names the secret of each scheme of authentication.
	scimSecrets = map[string][]string{
		"access_service_token": {"client_secret"}, "httpbasic": {"password"}, "oauth2": {"client_secret"},
		"oauthbearertoken": {"token"},
	}
)

func reshapeApplication(live *mappings.Live) {
	app := live.Body
	kind := app.Text("type")
	importedAsNull(app, "allowed_idps", "destinations", "policies", "tags")
	dropUnsettable(app, kind)
	authentication := app.Object("scim_config.authentication")
	maskMissing(authentication, scimSecrets[authentication.Text("scheme")]...)
	for i, policy := range app.Objects("policies") {
		app.List("policies")[i] = applicationPolicy(policy, kind)
	}
}

func dropUnsettable(app model.Object, kind string) {
	for field, kinds := range settableOn {
		if !slices.Contains(kinds, kind) {
			delete(app, field)
		}
	}
}

// applicationPolicy reduces a policy to its id, as an import does. On an
// infrastructure application the provider accepts only policies written out.
func applicationPolicy(policy model.Object, kind string) model.Object {
	if kind != "infrastructure" && policy["id"] != nil {
		return policy.Pick("id", "precedence", "reusable")
	}
	delete(policy, "id")
	importedAsNull(policy, accessRuleSides...)
	return policy
}

func adjustApplication(item *mappings.Item, live *mappings.Live) {
	if item.Attributes["destinations"] != nil { // the two conflict, and the API derives either from the other
		delete(item.Attributes, "self_hosted_domains")
	}
	for _, policy := range live.Body.Objects("policies") {
		switch {
		case live.Body.Text("type") == "infrastructure":
			item.Ignore(model.PathTo("policies"), mappings.ReasonNotReadBack)
		case policy["reusable"] == model.Bool(false):
			item.Warn("policy " + policy.Text("id") +
				" is not reusable, so the provider imports its id and not its rules; " +
				"convert it to a reusable policy and generate again")
		}
	}
	if cors := item.Attributes.Object("cors_headers"); cors != nil {
		settleCORS(item, cors)
	}
}

// respellApplication passes over what reshapeApplication takes from the live side.
// A policy that one side has by id and the other written out cannot be compared.
func respellApplication(expected model.Object, live *mappings.Item) {
	kind := live.Values.Text("type")
	dropUnsettable(expected, kind)
	otherForm := func(policy model.Object) bool { return (policy["id"] == nil) != (kind == "infrastructure") }
	if slices.ContainsFunc(expected.Objects("policies"), otherForm) {
		expected["policies"] = mappings.Unknown
	}
}

// settleCORS fits the settings to the provider, which takes one of each pair
// where the API may return both, and insists on methods and origins.
func settleCORS(item *mappings.Item, cors model.Object) {
	const reason = "The provider takes exactly one of this setting and its counterpart, " +
		"and the API returns both or neither."
	for _, pair := range [][]string{
		{"allow_all_headers", "allowed_headers"}, {"allow_all_methods", "allowed_methods"},
		{"allow_all_origins", "allowed_origins"}, {"allow_credentials", "allow_all_origins"},
	} {
		if cors[pair[0]] == nil || cors[pair[1]] == nil {
			continue
		}
		if i := slices.IndexFunc(pair, func(name string) bool { return model.IsZero(cors[name]) }); i >= 0 {
			delete(cors, pair[i])
			item.Ignore(model.PathTo("cors_headers."+pair[i]), reason)
		} else {
			refusal := "the provider refuses " + pair[0] + " together with " + pair[1]
			item.AddHold(mappings.Hold{Attribute: "cors_headers", Reason: refusal})
		}
	}
	for _, what := range []string{"methods", "origins"} {
		if cors["allow_all_"+what] == nil && cors["allowed_"+what] == nil {
			cors["allowed_"+what] = model.List{}
			item.Ignore(model.PathTo("cors_headers.allowed_"+what), reason)
		}
	}
}
