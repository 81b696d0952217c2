package cloudflare

import (
	"cmp"
	"slices"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func accessArea() area {
	return area{
		file: "access",
		types: slices.Concat(accessIdentityTypes(), accessRuleTypes(), accessApplicationTypes(),
			accessCredentialTypes(), accessMCPTypes()),
	}
}

// accessIdentityTypes say how people sign in.
func accessIdentityTypes() []*mappings.Type {
	return []*mappings.Type{
		{
			// Each zone answers with its account's organization, which is the only one that can be imported.
			Name:     "cloudflare_zero_trust_organization",
			Endpoint: single(accounts + "/access/organizations"),
			Aliases:  formerly("cloudflare_access_organization", "cloudflare_zero_trust_access_organization"),
			Skip:     skipUnlessSet("auth_domain", "name"),
			Reshape:  func(live *mappings.Live) { importedAsNull(live.Body, "login_design") },
			Rules: mappings.Rules{
				"auto_redirect_to_identity":                   {mappings.AbsentAsDefault},
				"custom_pages.forbidden":                      {mappings.Refers(accessPageType)},
				"custom_pages.identity_denied":                {mappings.Refers(accessPageType)},
				"deny_unmatched_requests_exempted_zone_names": {mappings.RefersBy("cloudflare_zone", "name")},
				"mfa_config.required_aaguids":                 {mappings.Refers(gatewayListType)},
			},
		},
		{
			Name:        identityProviderType,
			Endpoint:    inThousands(listed(zonesOrAccounts + "/access/identity_providers")),
			AcrossRoots: true,
			Aliases:     formerly("cloudflare_access_identity_provider"),
			Plain:       true,
			Key:         nameOrType,
			Skip:        mappings.Unowned.Because("Cloudflare does not allow changing it").When("read_only"),
			Reshape:     reshapeIdentityProvider,
			Adjust:      adjustIdentityProvider,
			Rules:       mappings.Rules{"config.idp_public_certs": {mappings.InFile(".pem")}},
		},
		{
			Name:     "cloudflare_zero_trust_access_key_configuration",
			Endpoint: single(accounts + "/access/keys"),
			Aliases:  formerly("cloudflare_access_keys_configuration"),
			Skip:     skipUnlessSet("key_rotation_interval_days"),
		},
		{
			Name:     accessPageType,
			Endpoint: inThousands(identifiedBy("uid", detailed(accounts+"/access/custom_pages"))),
			Aliases:  formerly("cloudflare_access_custom_page"),
			Rules:    mappings.Rules{"custom_html": {mappings.InFile(".html")}},
		},
		{
			Name:     "cloudflare_sso_connector",
			Endpoint: listed(accounts + "/sso_connectors"),
			Key:      mappings.Fields("email_domain"),
		},
	}
}

// nameOrType is the key of objects that need no name.
func nameOrType(live *mappings.Live) string {
	return cmp.Or(live.Body.Text("name"), live.Body.Text("type"))
}

func reshapeIdentityProvider(live *mappings.Live) {
	if config := live.Body.Object("config"); config.Text("client_id") != "" {
		maskMissing(config, "client_secret")
	}
}

// adjustIdentityProvider leaves out SCIM settings that are all at their defaults.
// The provider then keeps them as imported, even where the API omits some. For
// one-time PINs it refuses the attribute.
func adjustIdentityProvider(item *mappings.Item, live *mappings.Live) {
	if live.Body.Text("type") == "onetimepin" || model.IsEmpty(item.Attributes["scim_config"]) {
		delete(item.Attributes, "scim_config")
		item.Release("scim_config")
	}
}

// accessRuleTypes say who is let in.
func accessRuleTypes() []*mappings.Type {
	return []*mappings.Type{
		{
			Name:        accessGroupType,
			Endpoint:    inThousands(listed(zonesOrAccounts + "/access/groups")),
			AcrossRoots: true,
			Aliases:     formerly("cloudflare_access_group"),
			Plain:       true,
			Order:       accessRuleOrder,
			Reshape:     func(live *mappings.Live) { importedAsNull(live.Body, accessRuleSides...) },
			Rules:       withAccountSelector(withSelectors("", mappings.Rules{})),
		},
		{
			Name:     "cloudflare_zero_trust_access_policy",
			Endpoint: inThousands(listed(accounts + "/access/policies")),
			Aliases:  formerly("cloudflare_access_policy"),
			Plain:    true,
			Order:    accessRuleOrder,
			Skip:     mappings.Unowned.Because("part of one application").When("reusable", "false"),
			Reshape:  func(live *mappings.Live) { importedAsNull(live.Body, accessRuleSides...) },
			Adjust: func(item *mappings.Item, live *mappings.Live) {
				holdUnknownSelectors(item, live)
				holdUnsortedSelectors(item, live)
			},
			Rules: withAccountSelector(withSelectors("", mappings.Rules{
				"approval_groups.email_list_uuid": {mappings.Refers(gatewayListType)},
			})),
		},
	}
}

// prunedSelectors are those that provider 5.22.0 takes out again when it finds them empty.
var prunedSelectors = []string{"email", "email_domain", "geo", "ip"}

// holdUnsortedSelectors predicts a fault of provider 5.22.0. Its refresh decodes each of the API's selectors over
// the one in the same position of the state, where Terraform has sorted them by name. Of another kind, that one
// stays behind, empty. To ignore the attribute would be worse: the next update would send it, and an empty
// "everyone" lets everyone in.
func holdUnsortedSelectors(item *mappings.Item, live *mappings.Live) {
	for _, side := range accessRuleSides {
		var listed []string
		for _, selector := range live.Body.Objects(side) {
			for name := range selector {
				listed = append(listed, cmp.Or(selectorNames[name], name))
			}
		}
		for i, inState := range slices.Sorted(slices.Values(listed)) {
			if inState != listed[i] && !slices.Contains(prunedSelectors, inState) {
				const reason = "the provider mixes up selectors that the API does not list by name; " +
					"an update would put them in that order"
				item.AddHold(mappings.Hold{Attribute: side, Reason: reason})
				break
			}
		}
	}
}

// holdUnknownSelectors covers a policy's selector that the provider has no attribute
// for. The provider drops it on import, and can then misread the selectors beside it.
func holdUnknownSelectors(item *mappings.Item, _ *mappings.Live) {
	for _, side := range accessRuleSides {
		if selectors, _ := item.Attributes[side].(model.List); slices.ContainsFunc(selectors, model.IsEmpty) {
			const reason = "the provider drops a selector that it has no attribute for, which changes who is let in"
			item.AddHold(mappings.Hold{Attribute: side, Reason: reason})
		}
	}
}

var (
	accessRuleSides = []string{"include", "require", "exclude"}
	accessRuleOrder = []string{"name", "decision", "include", "require", "exclude"}
	// selectorTargets gives the type whose id each field of a selector holds.
	selectorTargets = map[string]string{
		"auth_context.identity_provider_id":        identityProviderType,
		"azure_ad.identity_provider_id":            identityProviderType,
		"device_posture.integration_uid":           postureRuleType,
		"email_list.id":                            gatewayListType,
		"github_organization.identity_provider_id": identityProviderType,
		"group.id":                    accessGroupType,
		"gsuite.identity_provider_id": identityProviderType,
		"ip_list.id":                  gatewayListType,
		"linked_app_token.app_uid":    accessApplicationType,
		"login_method.id":             identityProviderType,
		"oidc.identity_provider_id":   identityProviderType,
		"okta.identity_provider_id":   identityProviderType,
		"saml.identity_provider_id":   identityProviderType,
		"service_token.token_id":      "cloudflare_zero_trust_access_service_token",
	}
)

// withSelectors adds the rules for include, require and exclude under a prefix.
// A selector that the provider lacks would change who is let in, so each is Whole.
func withSelectors(prefix string, rules mappings.Rules) mappings.Rules {
	for _, side := range accessRuleSides {
		rules[prefix+side] = []mappings.Rule{mappings.Whole}
		for field, target := range selectorTargets {
			rules[prefix+side+"."+field] = []mappings.Rule{mappings.Refers(target)}
		}
	}
	return rules
}

// withAccountSelector adds the one selector that an application's own policies lack.
func withAccountSelector(rules mappings.Rules) mappings.Rules {
	for _, side := range accessRuleSides {
		rules[side+".cloudflare_account_member.account_id"] = []mappings.Rule{mappings.Refers("cloudflare_account")}
	}
	return rules
}

// accessCredentialTypes are what machines sign in with.
func accessCredentialTypes() []*mappings.Type {
	return []*mappings.Type{
		{
			Name:        "cloudflare_zero_trust_access_service_token",
			Endpoint:    inThousands(listed(zonesOrAccounts + "/access/service_tokens")),
			AcrossRoots: true,
			Aliases:     formerly("cloudflare_access_service_token"),
			Reshape:     forgetRotation,
			Adjust: func(item *mappings.Item, _ *mappings.Live) {
				const reason = "that change of version plans a new secret"
				item.AddHold(mappings.Hold{Attribute: "client_secret", Reason: reason})
			},
		},
		{
			Name:        "cloudflare_zero_trust_access_mtls_certificate",
			Endpoint:    inThousands(listed(zonesOrAccounts + "/access/certificates")),
			AcrossRoots: true,
			Aliases:     formerly("cloudflare_access_mutual_tls_certificate"),
			Rules: mappings.Rules{
				"associated_hostnames": {mappings.AbsentAsDefault}, "certificate": {mappings.InFile(".pem")},
			},
		},
		{
			// The importer takes every id for an account's, so a zone's settings are out of reach.
			Name:     "cloudflare_zero_trust_access_mtls_hostname_settings",
			Endpoint: single(accounts + "/access/certificates/settings"),
			Aliases:  formerly("cloudflare_access_mutual_tls_hostname_settings"),
			Skip:     skipUnlessSet("items"),
			Rules:    mappings.Rules{"settings": {mappings.From("items")}},
		},
	}
}

// forgetRotation drops the record of a token's last rotation. The provider
// takes these two only together, and as an order to rotate.
func forgetRotation(live *mappings.Live) {
	delete(live.Body, "client_secret_version")
	delete(live.Body, "previous_client_secret_expires_at")
}

func accessMCPTypes() []*mappings.Type {
	return []*mappings.Type{
		{
			Name:     mcpServerType,
			Endpoint: listed(accounts + "/access/ai-controls/mcp/servers"),
			Plain:    true,
			Key:      mappings.Fields("id"),
			Reshape: func(live *mappings.Live) {
				if live.Body.Text("auth_type") == "bearer" {
					maskMissing(live.Body, "auth_credentials")
				}
			},
			Rules: mappings.Rules{"hostname": {mappings.SecretIf(mappings.SecretByName)}},
		},
		{
			Name:     "cloudflare_zero_trust_access_ai_controls_mcp_portal",
			Endpoint: listed(accounts + "/access/ai-controls/mcp/portals"),
			Plain:    true,
			Key:      mappings.Fields("id"),
			Reshape:  reshapePortal,
			Rules: mappings.Rules{
				// An import loses each server's id, and ignore_changes cannot reach into a set.
				"servers":                             {mappings.NotReadBack},
				"servers.server_id":                   {mappings.Refers(mcpServerType)},
				"servers.updated_prompts.alias":       {mappings.From("portal_alias")},
				"servers.updated_prompts.description": {mappings.From("portal_description")},
				"servers.updated_tools.alias":         {mappings.From("portal_alias")},
				"servers.updated_tools.description":   {mappings.From("portal_description")},
			},
			Adjust: holdForPortalDefaults,
		},
	}
}

func reshapePortal(live *mappings.Live) {
	for _, server := range live.Body.Objects("servers") {
		server["server_id"] = model.String(cmp.Or(server.Text("server_id"), server.Text("id")))
	}
}

// holdForPortalDefaults predicts the defaults that are planned in spite of ignore_changes.
func holdForPortalDefaults(item *mappings.Item, live *mappings.Live) {
	for _, server := range live.Body.Objects("servers") {
		if server["default_disabled"] == nil {
			item.AddHold(mappings.Hold{Attribute: "servers.default_disabled", From: "null", To: "false"})
		}
		if server["on_behalf"] == nil {
			item.AddHold(mappings.Hold{Attribute: "servers.on_behalf", From: "null", To: "true"})
		}
	}
}
