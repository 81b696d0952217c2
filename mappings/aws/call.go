package aws

import "github.com/import-infra/import-infra/mappings/model"

// Protocol is how a service spells its requests and answers.
type Protocol int

// The protocols of AWS.
const (
	JSON10 Protocol = iota
	JSON11
	// Query takes a form and answers in XML. EC2 speaks it too.
	Query
	RESTJSON
	RESTXML
)

// Service is what a request to one of AWS's APIs needs to know of it.
type Service struct {
	// ID is the SDK's name for the service, as in AWS_ENDPOINT_URL_<ID>.
	ID string
	// Name is what requests are signed for. It begins the service's host name, unless Host is set.
	Name, Host string
	Protocol   Protocol
	// Version is the API's date for Query, and begins X-Amz-Target for the JSON protocols.
	Version string
}

// Call is a read that answers with a list. An answer in XML is read as JSON: the root element
// and Query's result element are left out, and an element that is repeated becomes an array.
type Call struct {
	Service Service
	Action  string
	// Path is for the REST protocols. It is escaped already, and may end in a query.
	Path string
	// Post makes a REST call send its Input as JSON, and not in the query of a GET.
	Post bool
	// Input is flat for Query: Filter.1.Name.
	Input model.Object
	// Items is the gjson path of the list in an answer. Without it, the answer is the only item.
	Items string
	// Next is the path of the next page's token in an answer, and Token is the input that takes it, if that
	// has another name.
	Next, Token string
	// OfOne says that the call is about one object or setting, so that "not found" is an empty list.
	OfOne bool
	// NoneIf is a further error code that means an empty list.
	NoneIf string
	// Rare says that some regions lack the call, or that stand-ins for AWS do.
	Rare bool
}
