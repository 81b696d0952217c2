package cloudflare

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/import-infra/import-infra/discover"
)

func denial(code int, message string) string {
	return fmt.Sprintf(`{"success":false,"result":null,"errors":[{"code":%d,"message":%q}]}`, code, message)
}

func TestAnswersAreToldApart(t *testing.T) {
	const (
		none       = ""
		failed     = "failed"
		plan       = "refused: not_in_plan"
		token      = "refused: wrong_token_kind"
		permission = "refused: permission"
		unoffered  = "refused: not_offered"
	)
	for _, c := range []struct {
		status             int
		body               string
		listing, singleton string
		requests           int
	}{
		{200, denial(10003, "could not find entrypoint ruleset"), none, none, 1},
		{404, denial(10003, "nothing"), none, none, 1},
		{200, denial(5, "Widget not found"), unoffered, none, 1},
		{404, denial(7003, "No route for that URI"), unoffered, none, 1},
		{404, denial(10404, "operation not found"), unoffered, none, 1},
		{204, "", none, none, 1},
		{410, "Gone", unoffered, unoffered, 1},

		{400, `{"success":false,"errors":[{"code":null,"message":"Scan not enabled"}]}`, plan, plan, 1},
		{400, `{"success":false,"errors":[{"error":"zone.not_entitled"}]}`, plan, plan, 1},
		{403, `{"error":"This product has not been enabled"}`, plan, plan, 1},
		{400, `{"errors":[{"code":1,"message":"Bad","error_chain":[{"message":"Not entitled"}]}]}`, plan, plan, 1},
		{200, denial(77, "Not available for your plan type"), plan, plan, 1},
		{404, denial(77, "The zone is not entitled"), plan, plan, 1},
		{403, denial(10000, "not entitled"), plan, plan, 1},
		{401, denial(1015, "The request is not authorized to access this setting"), plan, plan, 1},
		{400, denial(1450, ""), plan, plan, 1},
		{402, "", plan, plan, 1},

		{400, denial(1011, ""), token, token, 1},
		{401, denial(1039, "malformed actor email claim"), token, token, 1},
		{403, denial(77, "Account owned tokens are not supported"), token, token, 1},

		{403, denial(10000, "Authentication error"), permission, permission, 1},
		{200, denial(10000, "Authentication error"), permission, permission, 1},
		{400, denial(9109, ""), permission, permission, 1},
		{403, "<html>", permission, permission, 1},
		{403, denial(77, "request is not authorized"), permission, permission, 1},
		{403, denial(10003, "Access Denied"), "refused: other", "refused: other", 1},

		{400, denial(1, "Bad request"), failed, failed, 1},
		{400, denial(10003, "Bad request"), failed, failed, 1},
		{500, denial(10000, "not enabled"), failed, failed, 6},
		{429, denial(1015, "You are being rate limited"), failed, failed, 6},
		{200, denial(10000, "Internal error"), failed, failed, 6},
		{200, `{"success":true,"errors":[{"code":10003,"message":"not found"}],"result":null}`, failed, failed, 6},
	} {
		requests := 0
		api := answering(t, func(*http.Request) (int, string) {
			requests++
			return c.status, c.body
		})
		listing := listFrom(t, api, discover.Endpoint{List: "/zones/{root}/x"})
		singleton := listFrom(t, api, discover.Endpoint{Get: "/zones/{root}/x"})
		if listing != c.listing || singleton != c.singleton || requests != 2*c.requests {
			t.Errorf("%d %s: a listing gives %q and a singleton %q, after %d requests each",
				c.status, c.body, listing, singleton, requests/2)
		}
	}
}
