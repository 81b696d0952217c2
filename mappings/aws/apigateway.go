package aws

import (
	"path"
	"regexp"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func restAPIArea() solvedArea {
	const (
		inAPI        = "{rest_api_id}/{id}"
		method       = "/restapis/{^^^id}/resources/{^^id}/methods/{^Item}"
		methodID     = "{^^^id}/{^^id}/{^Item}"
		methodOfAPI  = "{rest_api_id}/{resource_id}/{http_method}"
		restAPI      = "aws_api_gateway_rest_api"
		apiMethod    = "aws_api_gateway_method"
		reasonAPIOwn = "it comes with the API"
	)
	top := func(action, part string) listing { return restGatewayAPI.get(action, part, "item", "limit", "500") }
	ofAPI := func(action, part string) listing { return top(action, "/restapis/{^id}/"+part) }
	stages := func() listing { return restGatewayAPI.get("GetStages", "/restapis/{^id}/stages", "item") }
	return solvedArea{file: "api_gateway", root: InRegion, types: []solved{
		{
			name: restAPI, list: top("GetRestApis", "/restapis"), id: "{id}", key: "{name}",
			uncompared: "put_rest_api_mode fail_on_warnings", rules: mappings.Rules{"policy": policy()},
		},
		{
			name: "aws_api_gateway_resource", parent: restAPI, list: ofAPI("GetResources", "resources"),
			id: "{^id}/{id}", stateID: inAPI, key: "{path}", skip: skips(builtIn("{path}", "^/$", reasonAPIOwn)),
			plain: true, rules: mappings.Rules{"parent_id": refersToResource()},
		},
		{
			name: apiMethod, parent: "aws_api_gateway_resource",
			list: restGatewayAPI.get("GetResource", "/restapis/{^^id}/resources/{^id}", "resourceMethods.@keys"),
			id:   "{^^id}/{^id}/{Item}", stateID: methodOfAPI, key: "{Item}",
			rules: mappings.Rules{"resource_id": refersToResource()},
		},
		{
			name: "aws_api_gateway_integration", parent: apiMethod,
			list: restGatewayAPI.get("GetMethod", method, "methodIntegration"), only: matching("{type}", "."),
			id: methodID, stateID: methodOfAPI, plain: true,
			rules: mappings.Rules{"resource_id": refersToResource(), "uri": refersToInvocation()},
		},
		{
			name: "aws_api_gateway_method_response", parent: apiMethod,
			list: restGatewayAPI.get("GetMethod", method, "methodResponses.@keys"),
			id:   methodID + "/{Item}", stateID: methodOfAPI + "/{status_code}", key: "{Item}",
			rules: mappings.Rules{"resource_id": refersToResource()},
		},
		{
			name: "aws_api_gateway_integration_response", parent: apiMethod,
			list: restGatewayAPI.get("GetMethod", method, "methodIntegration.integrationResponses.@keys"),
			id:   methodID + "/{Item}", stateID: methodOfAPI + "/{status_code}", key: "{Item}",
			rules: mappings.Rules{"resource_id": refersToResource()},
		},
		{
			name: "aws_api_gateway_deployment", parent: restAPI, list: ofAPI("GetDeployments", "deployments"),
			id: "{^id}/{id}", stateID: inAPI, key: "{id}", usedBy: stages(), usedAs: "{^id}/{deploymentId}",
			uncompared: "triggers variables",
		},
		{
			name: "aws_api_gateway_stage", parent: restAPI, list: stages(),
			id: "{^id}/{stageName}", stateID: "{rest_api_id}/{stage_name}", key: "{stageName}",
		},
		{
			name: "aws_api_gateway_method_settings", parent: "aws_api_gateway_stage",
			list: restGatewayAPI.get("GetStage", "/restapis/{^^id}/stages/{^stageName}", "methodSettings.@keys"),
			id:   "{^^id}/{^stageName}/{Item}", stateID: "{rest_api_id}/{stage_name}/{method_path}", key: "{Item}",
		},
		{
			name: "aws_api_gateway_authorizer", parent: restAPI, list: ofAPI("GetAuthorizers", "authorizers"),
			id: "{^id}/{id}", stateID: inAPI, key: "{name}",
			rules: mappings.Rules{"authorizer_uri": refersToInvocation()},
		},
		{
			name: "aws_api_gateway_model", parent: restAPI, list: ofAPI("GetModels", "models"),
			id: "{^id}/{name}", stateID: "{rest_api_id}/{name}", key: "{name}",
			skip: skips(unowned("{description}", "^This is a default (empty|error) schema model$", reasonAPIOwn)),
		},
		{
			name: "aws_api_gateway_request_validator", parent: restAPI,
			list: ofAPI("GetRequestValidators", "requestvalidators"), id: "{^id}/{id}", stateID: inAPI, key: "{name}",
		},
		{
			name: "aws_api_gateway_gateway_response", parent: restAPI,
			list: ofAPI("GetGatewayResponses", "gatewayresponses"), only: notMatching("{defaultResponse}", "true"),
			id: "{^id}/{responseType}", stateID: "{rest_api_id}/{response_type}", key: "{responseType}", listOnly: true,
		},
		{name: "aws_api_gateway_api_key", list: top("GetApiKeys", "/apikeys"), id: "{id}", key: "{name}"},
		{name: "aws_api_gateway_usage_plan", list: top("GetUsagePlans", "/usageplans"), id: "{id}", key: "{name}"},
		{
			name: "aws_api_gateway_usage_plan_key", parent: "aws_api_gateway_usage_plan",
			list: top("GetUsagePlanKeys", "/usageplans/{^id}/keys"),
			id:   "{^id}/{id}", stateID: "{usage_plan_id}/{key_id}", key: "{name}", secrets: "value",
		},
		{
			name: "aws_api_gateway_domain_name", list: top("GetDomainNames", "/domainnames"),
			id: "{domainName}[/{domainNameId}]", key: "{domainName}",
			// Both APIs list a regional domain, and only the second can map it to any kind of API.
			skip: skips(unowned("{endpointConfiguration/types/0}", "^REGIONAL$",
				"a regional domain, or part of one, which is written with the types of aws_apigatewayv2")),
		},
		{
			name: "aws_api_gateway_base_path_mapping", parent: "aws_api_gateway_domain_name",
			list: top("GetBasePathMappings",
				"/domainnames/{^domainName}/basepathmappings[?domainNameId={^domainNameId}]"),
			id: "{^domainName}/[{basePath%(none)}][/{^domainNameId}]", key: "{basePath}",
		},
		{name: "aws_api_gateway_vpc_link", list: top("GetVpcLinks", "/vpclinks"), id: "{id}", key: "{name}"},
	}}
}

func httpAPIArea() solvedArea {
	const httpAPI, inAPI = "aws_apigatewayv2_api", "{api_id}/{id}"
	ofAPI := func(action, part string) listing {
		return httpGatewayAPI.get(action, "/v2/apis/{^apiId}/"+part, "items")
	}
	quickCreated := skips(unowned("{apiGatewayManaged}", "true", "API Gateway made it with the API"))
	return solvedArea{file: "api_gateway", root: InRegion, types: []solved{
		{name: httpAPI, list: httpGatewayAPI.get("GetApis", "/v2/apis", "items"), id: "{apiId}", key: "{name}"},
		{
			name: "aws_apigatewayv2_integration", parent: httpAPI, list: ofAPI("GetIntegrations", "integrations"),
			id: "{^apiId}/{integrationId}", stateID: inAPI, skip: quickCreated,
			key: "{integrationId}", adjust: keyByFunction,
			rules: mappings.Rules{"integration_uri": refersToInvocation()},
		},
		{
			name: "aws_apigatewayv2_route", parent: httpAPI, list: ofAPI("GetRoutes", "routes"),
			id: "{^apiId}/{routeId}", stateID: inAPI, key: "{routeKey}", skip: quickCreated,
		},
		{
			name: "aws_apigatewayv2_stage", parent: httpAPI, list: ofAPI("GetStages", "stages"),
			id: "{^apiId}/{stageName}", stateID: inAPI, key: "{stageName}", skip: quickCreated,
			adjust: adjust(unwritten(is("auto_deploy"), "deployment_id")),
			drift:  spellings(followsDeployments),
		},
		{
			name: "aws_apigatewayv2_authorizer", parent: httpAPI, list: ofAPI("GetAuthorizers", "authorizers").rare(),
			id: "{^apiId}/{authorizerId}", stateID: inAPI, key: "{name}",
			rules: mappings.Rules{"authorizer_uri": refersToInvocation()},
		},
		{
			name: "aws_apigatewayv2_domain_name",
			list: httpGatewayAPI.get("GetDomainNames", "/v2/domainnames", "items"),
			only: notMatching("{domainNameConfigurations/0/endpointType}", "^(EDGE|PRIVATE)$"),
			id:   "{domainName}", key: "{domainName}",
			aliases: []mappings.Alias{claimedBy("aws_api_gateway_domain_name", "{domain_name}")},
		},
		{
			name: "aws_apigatewayv2_api_mapping", parent: "aws_apigatewayv2_domain_name",
			list: httpGatewayAPI.get("GetApiMappings", "/v2/domainnames/{^domainName}/apimappings", "items"),
			id:   "{apiMappingId}/{^domainName}", stateID: "{id}/{domain_name}", key: "{apiMappingKey|stage}",
		},
		{
			name: "aws_apigatewayv2_vpc_link", list: httpGatewayAPI.get("GetVpcLinks", "/v2/vpclinks", "items"),
			id: "{vpcLinkId}", key: "{name}",
		},
	}}
}

// keyByFunction names an integration after the function that it calls. Any other URI may hold a secret.
func keyByFunction(item *mappings.Item, _ *mappings.Live) {
	if strings.Contains(item.Values.Text("integration_uri"), ":function:") {
		item.Identity = path.Dir(item.Identity) + "/" + expand("{integration_uri#:function:%/}", item.Values)
	}
}

// followsDeployments passes over the deployment of a stage that deploys by itself.
func followsDeployments(expected, live model.Object) {
	if live.Flag("auto_deploy") {
		expected["deployment_id"] = live["deployment_id"]
	}
}

func refersToResource() []mappings.Rule {
	return rules(mappings.Refers("aws_api_gateway_resource"),
		mappings.RefersBy("aws_api_gateway_rest_api", "root_resource_id"))
}

func refersToInvocation() []mappings.Rule {
	return rules(mappings.RefersBy("aws_lambda_function", "invoke_arn"),
		mappings.RefersBy("aws_lambda_alias", "invoke_arn"))
}

var executionARN = regexp.MustCompile(`^(arn:[a-z-]+:execute-api:[^/]+)/`)

func refersToExecution() []mappings.Rule {
	return rules(mappings.RefersWithin(executionARN, "aws_api_gateway_rest_api", "execution_arn"),
		mappings.RefersWithin(executionARN, "aws_apigatewayv2_api", "execution_arn"))
}
