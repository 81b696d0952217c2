package cloudflare

import (
	"regexp"
	"slices"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// zeroTrustAreas are the products of Cloudflare One.
func zeroTrustAreas() []area {
	return []area{tunnelsArea(), accessArea(), gatewayArea(), devicesArea(), dlpArea(), emailSecurityArea()}
}

// The Zero Trust types that others refer to.
const (
	accessApplicationType = "cloudflare_zero_trust_access_application"
	accessGroupType       = "cloudflare_zero_trust_access_group"
	accessPageType        = "cloudflare_zero_trust_access_custom_page"
	cloudflaredType       = "cloudflare_zero_trust_tunnel_cloudflared"
	deviceProfileType     = "cloudflare_zero_trust_device_custom_profile"
	dlpEntryType          = "cloudflare_zero_trust_dlp_custom_entry"
	dlpProfileType        = "cloudflare_zero_trust_dlp_custom_profile"
	gatewayListType       = "cloudflare_zero_trust_list"
	identityProviderType  = "cloudflare_zero_trust_access_identity_provider"
	mcpServerType         = "cloudflare_zero_trust_access_ai_controls_mcp_server"
	postureRuleType       = "cloudflare_zero_trust_device_posture_rule"
	virtualNetworkType    = "cloudflare_zero_trust_tunnel_cloudflared_virtual_network"
	warpConnectorType     = "cloudflare_zero_trust_tunnel_warp_connector"
)

var (
	zeroTrustRead = []string{"Zero Trust Read"}

	// The API goes on listing what has been deleted, with the time that it was.
	skipTombstone = mappings.Deleted.Because("deleted").When("deleted_at")
	skipUntouched = mappings.Unowned.Because("nothing is configured")

	// Expressions name a list as $id, and any other object by its id in quotes.
	gatewayListInExpression = regexp.MustCompile(`\$([0-9a-f]{8}-[0-9a-f-]{27})\b`)
	quotedID                = regexp.MustCompile(`"([0-9a-f]{8}-[0-9a-f-]{27}|[0-9a-f]{32})"`)
)

// inThousands asks for the largest page that most Zero Trust listings allow.
func inThousands(endpoint discover.Endpoint) discover.Endpoint {
	endpoint.PerPage = 1000
	return endpoint
}

// identifiedBy names the field that holds an entry's id.
func identifiedBy(field string, endpoint discover.Endpoint) discover.Endpoint {
	endpoint.ID = field
	return endpoint
}

// skipUnlessSet returns a Skip function for a singleton with nothing but zeros at some fields.
func skipUnlessSet(fields ...string) func(*mappings.Live) mappings.Skip {
	return func(live *mappings.Live) mappings.Skip {
		if slices.ContainsFunc(fields, func(field string) bool { return !model.IsZero(live.Body.At(field)) }) {
			return mappings.Skip{}
		}
		return skipUntouched
	}
}

// importedAsNull removes the fields that are empty, as the provider's own code
// does. Unlike OmitEmpty it keeps [{"everyone": {}}], which is a rule.
func importedAsNull(body model.Object, fields ...string) {
	for _, field := range fields {
		if model.IsEmpty(body[field]) {
			delete(body, field)
		}
	}
}

// maskMissing stands a mask where an object must have a secret that the API
// leaves out. It is Withheld for secrets that only some kinds of object have.
func maskMissing(body model.Object, fields ...string) {
	for _, field := range fields {
		if body != nil && body[field] == nil {
			body[field] = model.String("********")
		}
	}
}
