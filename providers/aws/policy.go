package aws

import (
	"encoding/json"
	"slices"
)

// secretReads are the actions whose answers can hold secret values: encrypted parameters,
// variables and code, client secrets, API keys, origin headers and pre-shared keys.
var secretReads = []string{
	"apigateway:GET", "cloudfront:GetDistribution", "cloudfront:ListDistributions", "codebuild:BatchGetProjects",
	"cognito-idp:DescribeIdentityProvider", "cognito-idp:DescribeUserPoolClient", "ec2:DescribeLaunchTemplateVersions",
	"ec2:DescribeVpnConnections", "ecs:DescribeTaskDefinition", "kms:Decrypt", "lambda:GetFunction",
	"lambda:GetLayerVersion", "lambda:ListFunctions", "lambda:ListVersionsByFunction", "ssm:GetParameter",
}

type statement struct {
	Sid, Effect string
	Action      []string
	Resource    string
}

// PolicyLimit is the most characters that IAM takes in a managed policy, white space aside.
const PolicyLimit = 6144

// Policy returns the IAM policy that allows exactly the actions. Those
// that read secret values have a statement of their own, which says so.
func Policy(actions []string) json.RawMessage {
	readsSecrets := func(action string) bool { return slices.Contains(secretReads, action) }
	statements := []statement{
		{"ImportInfraRead", "Allow", slices.DeleteFunc(slices.Clone(actions), readsSecrets), "*"},
		{"ImportInfraReadSecretValues", "Allow", where(actions, readsSecrets), "*"},
	}
	statements = where(statements, func(s statement) bool { return len(s.Action) > 0 })
	listed, _ := json.Marshal(statements) // strings always encode
	return json.RawMessage(`{"Version":"2012-10-17","Statement":` + string(listed) + `}`)
}
