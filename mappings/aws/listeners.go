package aws

import (
	"cmp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func listener() *mappings.Type {
	return &mappings.Type{
		Name: "aws_lb_listener",
		Drift: spellings(inBlocks("default_action", sameAction),
			switchedOff("mutual_authentication", is("mode", "off"))),
		Parent:      "aws_lb",
		Permissions: describing("Listeners", "ListenerAttributes", "Tags"),
		Aliases:     also("aws_alb_listener"),
		Set:         map[string]string{"load_balancer_arn": "{parent}"},
		Plain:       true,
		Key:         func(live *mappings.Live) string { return cmp.Or(live.Body.Text("Port"), "all") },
		Reshape: shape(
			copied("arn=ListenerArn", "port", "protocol", "ssl_policy", "certificate_arn=Certificates/0/",
				"alpn_policy=AlpnPolicy/0", "second_certificate=Certificates/1/CertificateArn"),
			when(not(is("MutualAuthentication/Mode", "", "off")), nested("mutual_authentication",
				copied("mode", "trust_store_arn", "ignore_client_certificate_expiry",
					"advertise_trust_store_ca_names"))),
			listenerAttributes,
			actions("default_action=DefaultActions"),
		),
		Adjust: adjustListener,
		Order:  []string{"port", "protocol"},
		Rules: withActions("default_action", mappings.Rules{
			"load_balancer_arn": refersToARN("aws_lb"), "tcp_idle_timeout_seconds": defaultNumber(350),
			"routing_http_response_server_enabled": defaultTrue(),
		}),
	}
}

func adjustListener(item *mappings.Item, live *mappings.Live) {
	adjust(
		unwritten(not(is("protocol", "HTTPS", "TLS")), "ssl_policy"),
		dropLoneOrder("default_action"),
		ignoreUnweighted,
	)(item, live)
	if live.Body["second_certificate"] != nil {
		item.Ignore(model.PathTo("certificate_arn"), "The API lists several certificates, so the provider reads none.")
	}
}

// listenerAttributes carries the settings that the provider names as AWS does, with underscores for dots.
func listenerAttributes(from, to model.Object) {
	for name := range from.Object("Attributes") {
		spec := strings.ReplaceAll(name, ".", "_") + "=Attributes/" + name
		if strings.HasSuffix(name, ".enabled") {
			flagged("true", spec)(from, to)
		} else {
			copied(spec)(from, to)
		}
	}
}

func listenerRule() *mappings.Type {
	patterns := copied("values", "regex_values")
	rewrites := nested("rewrite=Rewrites", copied("regex", "replace"))
	return &mappings.Type{
		Name:        "aws_lb_listener_rule",
		Drift:       spellings(inBlocks("action", sameAction)),
		Parent:      "aws_lb_listener",
		Permissions: describing("Rules", "Tags"),
		Aliases:     also("aws_alb_listener_rule"),
		Set:         map[string]string{"listener_arn": "{parent}"},
		Plain:       true,
		Key:         named("Priority"),
		Qualifiers:  toldApartBy("Priority"),
		Reshape: shape(
			copied("arn=RuleArn", "priority"),
			actions("action=Actions"),
			nested("condition=Conditions",
				when(is("Field", "host-header"), nested("host_header=.", patterns),
					nested("host_header=HostHeaderConfig", patterns)),
				when(is("Field", "path-pattern"), nested("path_pattern=.", patterns),
					nested("path_pattern=PathPatternConfig", patterns)),
				nested("http_header=HttpHeaderConfig", copied("http_header_name"), patterns),
				nested("http_request_method=HttpRequestMethodConfig", patterns),
				nested("source_ip=SourceIpConfig", patterns),
				nested("query_string=QueryStringConfig/Values", copied("key", "value")),
			),
			nested("transform=Transforms", copied("type"), nested("host_header_rewrite_config", rewrites),
				nested("url_rewrite_config", rewrites)),
		),
		Adjust: adjust(dropLoneOrder("action")),
		Rules: withActions("action", mappings.Rules{
			"listener_arn":                       refersToARN("aws_lb_listener"),
			"condition.http_header.values":       {mappings.SecretIfNamedBy("http_header_name")},
			"condition.http_header.regex_values": {mappings.SecretIfNamedBy("http_header_name")},
			"condition.query_string.value":       {mappings.SecretIfNamedBy("key")},
		}),
	}
}

// actions carries the actions of a listener or of a rule.
func actions(spec string) part {
	session := copied("authentication_request_extra_params", "on_unauthenticated_request", "scope",
		"session_cookie_name", "session_timeout")
	return nested(spec,
		copied("type", "order"),
		// AWS returns a single group in both forms. The provider imports both, and would plan to remove one
		// that is not written.
		copied("target_group_arn"),
		nested("forward=ForwardConfig",
			nested("target_group=TargetGroups", copied("arn=TargetGroupArn", "weight")),
			when(is("TargetGroupStickinessConfig/DurationSeconds"),
				nested("stickiness=TargetGroupStickinessConfig", copied("enabled", "duration=DurationSeconds")))),
		nested("redirect=RedirectConfig", copied("host", "path", "port", "protocol", "status_code"), verbatim("query")),
		nested("fixed_response=FixedResponseConfig", copied("content_type", "message_body", "status_code")),
		nested("authenticate_cognito=AuthenticateCognitoConfig", session,
			copied("user_pool_arn", "user_pool_client_id", "user_pool_domain")),
		nested("authenticate_oidc=AuthenticateOidcConfig", session,
			copied("authorization_endpoint", "client_id", "client_secret", "issuer", "token_endpoint",
				"user_info_endpoint")),
		nested("jwt_validation=JwtValidationConfig", copied("issuer", "jwks_endpoint"),
			nested("additional_claim=AdditionalClaims", copied("format", "name", "values"))),
	)
}

// dropLoneOrder leaves out the order of an action that has no others beside it.
func dropLoneOrder(attribute string) adjustment {
	return func(item *mappings.Item) {
		if len(item.Values.List(attribute)) == 1 {
			eachBlock(item.Attributes, attribute, func(action model.Object) { delete(action, "order") })
		}
	}
}

// ignoreUnweighted handles a Network Load Balancer's group that has no weight. The provider imports
// that as 0 and would plan its default, 1. To write 0 would stop the traffic of a rebuilt listener.
func ignoreUnweighted(item *mappings.Item) {
	isUnweighted := func(group model.Object) bool { return group["weight"] == nil }
	for i, action := range item.Values.Objects("default_action") {
		for _, forward := range action.Objects("forward") {
			if slices.ContainsFunc(forward.Objects("target_group"), isUnweighted) {
				block := model.PathTo("default_action").Index(i).Attribute("forward").Index(0)
				item.Ignore(block.Attribute("target_group"),
					"AWS gives the group no weight, which the provider imports as 0. "+
						"Take this off the list before you edit the action.")
			}
		}
	}
}

func withActions(attribute string, declared mappings.Rules) mappings.Rules {
	for path, more := range (mappings.Rules{
		"target_group_arn":            refersToARN("aws_lb_target_group"),
		"forward.target_group.arn":    refersToARN("aws_lb_target_group"),
		"forward.target_group.weight": {mappings.Keep}, "order": {mappings.OmitEmpty},
		"redirect.host": defaultText("#{host}"), "redirect.path": defaultText("/#{path}"),
		"redirect.port":     defaultText("#{port}"),
		"redirect.protocol": defaultText("#{protocol}"), "redirect.query": defaultText("#{query}"),
		"authenticate_oidc.authentication_request_extra_params":    {mappings.SecretIf(mappings.SecretByName)},
		"authenticate_cognito.authentication_request_extra_params": {mappings.SecretIf(mappings.SecretByName)},
	}) {
		declared[attribute+"."+path] = more
	}
	return declared
}
