package aws

import "encoding/json"

// Policy returns the IAM policy that allows exactly the actions.
func Policy(actions []string) json.RawMessage {
	listed, _ := json.Marshal(actions) // strings always encode
	return json.RawMessage(`{"Version":"2012-10-17","Statement":[{"Sid":"ImportInfraRead","Effect":"Allow","Action":` +
		string(listed) + `,"Resource":"*"}]}`)
}
