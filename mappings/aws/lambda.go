package aws

import (
	"cmp"
	"encoding/base64"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func lambdaArea() solvedArea {
	const function = "/2015-03-31/functions/{^FunctionName}"
	const statements = "Policy.@fromstr.Statement"
	aliases := func() listing { return lambdaAPI.get("ListAliases", function+"/aliases", "Aliases") }
	return solvedArea{file: "lambda", root: InRegion, types: []solved{
		{
			name: "aws_lambda_function",
			list: lambdaAPI.get("ListFunctions", "/2015-03-31/functions", "Functions"),
			id:   "{FunctionName}", stateID: "{function_name}", key: "{FunctionName}",
			code:       lambdaAPI.get("GetFunction", "/2015-03-31/functions/{FunctionName}", "Code.Location")[0],
			reads:      "ListVersionsByFunction GetFunctionCodeSigningConfig ListTags",
			uncompared: "publish source_code_hash filename",
			adjust:     writeCode,
		},
		{
			name: "aws_lambda_permission", parent: "aws_lambda_function",
			list: lambdaAPI.get("GetPolicy", function+"/policy", statements),
			also: aliases().then(lambdaAPI.get("GetPolicy", function+"/policy", statements, "Qualifier", "{Name}")),
			id:   "{Resource#function:}/{Sid}", stateID: "{function_name#function:}[:{qualifier}]/{statement_id}",
			key: "[{Name}/]{Sid}", listOnly: true,
			rules: mappings.Rules{"source_arn": refersToExecution()},
			drift: sameFunction(),
		},
		{
			name: "aws_lambda_alias", parent: "aws_lambda_function", list: aliases(),
			id: "{^FunctionName}/{Name}", stateID: "{function_name#function:}/{name}", key: "{Name}",
			reads: "GetAlias", drift: sameFunction(),
		},
		{
			name: "aws_lambda_function_url", parent: "aws_lambda_function",
			list: lambdaAPI.get("GetFunctionUrlConfig", "/2021-10-31/functions/{^FunctionName}/url", ""),
			also: aliases().then(lambdaAPI.get("GetFunctionUrlConfig", "/2021-10-31/functions/{^FunctionName}/url", "",
				"Qualifier", "{Name}")),
			only: sameText("{FunctionArn#function:}", "{^FunctionName}[:{Name}]"),
			id:   "{^FunctionName}[/{Name}]", stateID: "{function_name#function:}[/{qualifier}]", key: "url[/{Name}]",
			drift: sameFunction(),
		},
		{
			name: "aws_lambda_function_event_invoke_config", parent: "aws_lambda_function",
			list: lambdaAPI.get("ListFunctionEventInvokeConfigs",
				"/2019-09-25/functions/{^FunctionName}/event-invoke-config/list", "FunctionEventInvokeConfigs"),
			id: "{FunctionArn#function:%:$LATEST}", stateID: "{id#function:%:$LATEST}", key: "{FunctionArn#:}",
			reads: "GetFunctionEventInvokeConfig", drift: sameFunction(),
		},
		{
			name: "aws_lambda_provisioned_concurrency_config", parent: "aws_lambda_function",
			list: lambdaAPI.get("ListProvisionedConcurrencyConfigs",
				"/2019-09-30/functions/{^FunctionName}/provisioned-concurrency?List=ALL",
				"ProvisionedConcurrencyConfigs").rare(),
			id: "{^FunctionName},{FunctionArn#:}", stateID: "{function_name#function:},{qualifier}",
			key:      "{FunctionArn#:}",
			scaledAs: "function:{FunctionArn#function:}", scaled: []string{"provisioned_concurrent_executions"},
			reads: "GetProvisionedConcurrencyConfig", drift: sameFunction(),
		},
		{
			name: "aws_lambda_event_source_mapping",
			list: lambdaAPI.get("ListEventSourceMappings", "/2015-03-31/event-source-mappings", "EventSourceMappings"),
			id:   "{UUID}", key: "{FunctionArn#function:}[/{EventSourceArn#:%/stream/}]",
			skip:  skips(deleted("{State}")),
			reads: "GetEventSourceMapping ListTags", drift: sameFunction(),
		},
		{
			name: "aws_lambda_layer_version",
			list: lambdaAPI.get("ListLayers", "/2018-10-31/layers", "Layers").
				then(lambdaAPI.get("ListLayerVersions", "/2018-10-31/layers/{LayerName}/versions", "LayerVersions")),
			id: "{LayerVersionArn}", key: "{LayerName}", versionOf: "{LayerName}",
			code: lambdaAPI.get("GetLayerVersion", "/2018-10-31/layers/{LayerName}/versions/{LayerVersionArn#:}",
				"Content.Location")[0],
			uncompared: "source_code_hash filename",
			adjust:     writeCode,
		},
		{
			name: "aws_lambda_code_signing_config",
			list: lambdaAPI.get("ListCodeSigningConfigs", "/2020-04-22/code-signing-configs",
				"CodeSigningConfigs").rare(),
			id: "{CodeSigningConfigArn}", key: "{Description|CodeSigningConfigId}",
			reads: "GetCodeSigningConfig ListTags",
		},
	}}
}

// sameFunction takes a function's name and its ARN for the same.
func sameFunction() mappings.Drift {
	return spellings(sameBy(func(text string) string {
		return expand("{name#function:}", model.Object{"name": model.String(text)})
	}, "function_name"))
}

const reasonCode = "An import leaves this empty, and the plan would upload the same code again. " +
	"Take it off this list to deploy code from here."

// writeCode puts a function's or a layer's archive under files/, in place of the solver's empty source.
func writeCode(item *mappings.Item, live *mappings.Live) {
	// Written here, it would make a plan upload this archive over each later deployment.
	delete(item.Attributes, "code_sha256")
	if item.Values.Text("image_uri") != "" {
		return
	}
	for _, source := range []string{"image_uri", "s3_bucket", "s3_key"} {
		delete(item.Attributes, source)
	}
	code, _ := base64.StdEncoding.DecodeString(live.Body.Text(CodeField)) // what is damaged counts as missing
	supply(item, "filename", model.File{Path: ".zip", Content: string(code), AsPath: true}, reasonCode)
	if len(code) == 0 {
		item.Warn("its code was not downloaded (" + cmp.Or(live.Body.Text(CodeErrorField), "AWS gave none") +
			"), and a rebuild needs it at its filename")
	}
}
