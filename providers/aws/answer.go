package aws

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/tidwall/gjson"

	declarations "github.com/import-infra/import-infra/mappings/aws"
	"github.com/import-infra/import-infra/mappings/model"
)

var (
	errEmpty = errors.New("the answer is empty")
	// errLacking marks a call that an endpoint does not have, and so can hold no object of.
	errLacking error = lackingError{}
	// lackingStatuses are what stand-ins for AWS answer to such a call.
	lackingStatuses = []int{
		http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusInternalServerError, http.StatusNotImplemented,
	}
)

type lackingError struct{}

func (lackingError) Error() string { return "the endpoint does not offer this call" }

// RetryableError is what the SDK's retryer asks an error.
func (lackingError) RetryableError() bool { return false }

// answerReader turns the answer to a declared call into JSON, or into an error.
// With mayLack, an error that is not one of AWS's is errLacking.
func answerReader(call declarations.Call, mayLack bool) middleware.DeserializeMiddleware {
	read := func(
		ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler,
	) (middleware.DeserializeOutput, middleware.Metadata, error) {
		out, metadata, err := next.HandleDeserialize(ctx, in)
		response, answered := out.RawResponse.(*smithyhttp.Response)
		if err != nil || !answered {
			return out, metadata, err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		switch {
		case err != nil:
		case response.StatusCode >= http.StatusMultipleChoices:
			err = &smithyhttp.ResponseError{Response: response, Err: errorIn(response, body, mayLack)}
		default:
			out.Result, err = pageIn(call, body)
		}
		return out, metadata, err
	}
	return middleware.DeserializeMiddlewareFunc("OperationDeserializer", read)
}

func pageIn(call declarations.Call, body []byte) (gjson.Result, error) {
	page := gjson.ParseBytes(body)
	if len(body) == 0 {
		return page, errEmpty
	}
	if protocol := call.Service.Protocol; protocol != declarations.Query && protocol != declarations.RESTXML {
		if !page.IsObject() || !gjson.ValidBytes(body) {
			return page, errors.New("the answer is not a JSON object")
		}
		return page, nil
	}
	name, page, err := parseXML(body)
	isForeign := call.Service.Protocol == declarations.Query && !strings.HasPrefix(name, call.Action)
	switch {
	case err != nil:
		return page, fmt.Errorf("the answer is not XML: %w", err)
	case isForeign || strings.EqualFold(name, "html"):
		return page, fmt.Errorf("the answer is a document of another kind, <%s>", name)
	case page.Get(call.Action + "Result").Exists():
		return page.Get(call.Action + "Result"), nil
	}
	return page, nil
}

// errorIn reads an error in any of the protocols. One that is not AWS's own has no code.
func errorIn(response *smithyhttp.Response, body []byte, mayLack bool) error {
	fields := gjson.ParseBytes(body)
	if _, document, err := parseXML(body); err == nil {
		fields = document.Get("[Errors.Error,Error,@this].0")
	}
	code := cmp.Or(response.Header.Get("X-Amzn-Errortype"), fields.Get("[__type,Code,code].0").String())
	if code == "" && mayLack && slices.Contains(lackingStatuses, response.StatusCode) {
		return errLacking
	}
	if code == "" {
		return errors.New(response.Status)
	}
	message := fields.Get("[Message,message].0").String()
	code, _, _ = strings.Cut(code, ":") // the JSON protocols may spell it NAMESPACE#CODE:URL
	return &smithy.GenericAPIError{Code: code[strings.LastIndex(code, "#")+1:], Message: message}
}

// element is any XML element.
type element struct {
	XMLName  xml.Name
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

// parseXML returns the name of a document's root, and its content as a JSON object.
func parseXML(document []byte) (string, gjson.Result, error) {
	var root element
	if err := xml.Unmarshal(document, &root); err != nil {
		return "", gjson.Result{}, err
	}
	return root.XMLName.Local, gjson.Parse(model.JSON(root.members())), nil
}

func (e element) members() model.Object {
	members := model.Object{}
	for _, child := range e.Children {
		var value model.Value = model.String(strings.TrimSpace(child.Text))
		if len(child.Children) > 0 {
			value = child.members()
		}
		switch earlier := members[child.XMLName.Local].(type) {
		case nil:
		case model.List:
			earlier = append(earlier, value)
			value = earlier
		default:
			value = model.List{earlier, value}
		}
		members[child.XMLName.Local] = value
	}
	return members
}
