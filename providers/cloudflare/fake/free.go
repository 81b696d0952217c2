package fake

import (
	"net/http"
	"strings"
)

const (
	notInPlan    = "Sorry, this setting is not available for your plan type."
	noACM        = "Advanced Certificate Manager is required."
	noQuota      = "No quota has been allocated for this zone"
	noEntrypoint = "could not find entrypoint ruleset"
)

// freeZone holds what a zone on the Free plan is reported to answer, by the path below the zone.
var freeZone = map[string]*Route{
	"acm/custom_trust_store":              refusal(http.StatusBadRequest, 1450, noACM),
	"acm/total_tls":                       refusal(http.StatusBadRequest, 1450, noACM),
	"api_gateway/configuration":           refusal(http.StatusForbidden, 10403, "API Shield is required."),
	"argo/smart_routing":                  refusal(http.StatusUnauthorized, 1015, "The request is not authorized."),
	"cache/cache_reserve":                 refusal(http.StatusForbidden, 1135, notInPlan),
	"cache/regional_tiered_cache":         refusal(http.StatusForbidden, 1135, notInPlan),
	"cloud_connector/rules":               refusal(http.StatusOK, 10003, noEntrypoint),
	"content-upload-scan/payloads":        refusal(http.StatusBadRequest, 0, "File Upload Scan not enabled"),
	"custom_hostnames":                    refusal(http.StatusForbidden, 1404, noQuota),
	"leaked-credential-checks/detections": refusal(http.StatusBadRequest, 11001, "product has not been enabled"),
	"settings/aegis":                      refusal(http.StatusBadRequest, 1135, notInPlan),
	"snippets/snippet_rules":              refusal(http.StatusNotFound, 10003, noEntrypoint),
	"subscription":                        refusal(http.StatusNotFound, 1207, "Add a core subscription first"),
}

// closedToAccountTokens holds what an account's token is answered, whatever its permissions.
var closedToAccountTokens = map[string]*Route{
	"/user/tokens/verify":         refusal(http.StatusUnauthorized, 1000, "Invalid API Token"),
	"devices/policy/certificates": refusal(http.StatusUnauthorized, 1039, "malformed actor email claim"),
	"pagerules":                   refusal(http.StatusBadRequest, 1011, "Account owned tokens are not supported."),
}

func refusal(status, code int, message string) *Route {
	return &Route{Error: &Error{Status: status, Code: code, Message: message}}
}

// belowZone returns the part of a path that follows a zone's id, or any other path whole.
func belowZone(path string) string {
	rest, inZone := strings.CutPrefix(path, "/zones/")
	if !inZone {
		return path
	}
	_, below, _ := strings.Cut(rest, "/")
	return below
}
