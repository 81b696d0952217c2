package cloudflare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	fastjson "github.com/go-json-experiment/json/v1"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/discover/rest"
)

// apiError is an answer that is not a success.
type apiError struct {
	status int
	// codes and messages are those of all the answer's errors, and of their chains.
	codes    []int
	messages []string
}

func newAPIError(response *rest.Response) *apiError {
	e := &apiError{status: response.Status}
	if !gjson.Valid(response.Body) {
		return e
	}
	body := gjson.Parse(response.Body)
	for _, reported := range body.Get("errors").Array() {
		e.add(reported)
	}
	if len(e.codes) == 0 && len(e.messages) == 0 { // some products answer without the envelope
		e.add(body)
	}
	return e
}

// add takes in one error, which may lack a code, have its text under "error", or be only a text.
func (e *apiError) add(reported gjson.Result) {
	if code := reported.Get("code").Int(); code != 0 {
		e.codes = append(e.codes, int(code))
	}
	if message := cmp.Or(reported.Str, reported.Get("message").Str, reported.Get("error").Str); message != "" {
		e.messages = append(e.messages, message)
	}
	for _, cause := range reported.Get("error_chain").Array() {
		e.add(cause)
	}
}

func (e *apiError) Error() string {
	message := http.StatusText(e.status)
	if len(e.messages) > 0 {
		message = e.messages[0]
	}
	if len(e.codes) == 0 {
		return fmt.Sprintf("%.200s (HTTP %d)", message, e.status)
	}
	return fmt.Sprintf("%.200s (HTTP %d, code %d)", message, e.status, e.codes[0])
}

// Unwrap makes a refusal recognisable to discovery.
func (e *apiError) Unwrap() error {
	cause, refused := causes[classify(e)]
	if !refused {
		return nil
	}
	return &discover.Refusal{Reason: e.Error(), Cause: cause}
}

func (e *apiError) hasCode(codes []int) bool {
	return slices.ContainsFunc(e.codes, func(code int) bool { return slices.Contains(codes, code) })
}

// hasStatus reports whether err is an answer with one of the statuses.
func hasStatus(err error, statuses ...int) bool {
	answer, ok := errors.AsType[*apiError](err)
	return ok && slices.Contains(statuses, answer.status)
}

// hasCode reports whether err is an answer with one of the API's error codes.
func hasCode(err error, codes []int) bool {
	answer, ok := errors.AsType[*apiError](err)
	return ok && answer.hasCode(codes)
}

// fetch returns an answer that is a success, by its status and by its envelope if it has one.
func (s *source) fetch(ctx context.Context, path string, header http.Header) (*rest.Response, error) {
	response, err := s.client.Get(ctx, path, header)
	if err != nil {
		return nil, err
	}
	if response.Status >= http.StatusMultipleChoices || (isJSON(response) && deniesSuccess(response)) {
		return nil, newAPIError(response)
	}
	return response, nil
}

// get returns a successful answer's envelope.
func (s *source) get(ctx context.Context, path string, header http.Header) (gjson.Result, error) {
	response, err := s.fetch(ctx, path, header)
	switch {
	case err != nil:
		return gjson.Result{}, err
	case response.Status == http.StatusNoContent:
		return gjson.Parse(`{"result":null}`), nil
	case !isJSON(response): // so the client has not checked it
		if err := brokenEnvelope(response); err != nil {
			return gjson.Result{}, err
		}
	}
	return gjson.Parse(response.Body), nil
}

func isJSON(response *rest.Response) bool {
	contentType := response.Header.Get("Content-Type")
	return response.Status == http.StatusOK && strings.HasPrefix(contentType, "application/json")
}

// damaged finds the answers that have status 200 and yet are worth asking for
// again. One of another type may be a script, which is no envelope.
func damaged(response *rest.Response) error {
	if !isJSON(response) {
		return nil
	}
	if err := brokenEnvelope(response); is(err, passingFault) {
		return err
	}
	return nil
}

func deniesSuccess(response *rest.Response) bool {
	return gjson.Get(response.Body, "success").Type == gjson.False
}

// brokenEnvelope returns an error unless the body is JSON that reports no error.
func brokenEnvelope(response *rest.Response) error {
	switch {
	case !fastjson.Valid([]byte(response.Body)):
		return errors.New("the answer is cut short or is not JSON")
	case deniesSuccess(response):
		return newAPIError(response)
	case gjson.Get(response.Body, "success").Exists() && gjson.Get(response.Body, "errors.0").Exists():
		// Not wrapped: such an answer proves nothing, whatever its error says.
		return errors.New("the answer reports both a success and an error: " + newAPIError(response).Error())
	}
	return nil
}

// resultOf unwraps an envelope. A few endpoints answer without one.
func resultOf(envelope gjson.Result) gjson.Result {
	if result := envelope.Get("result"); result.Exists() || envelope.Get("success").Exists() {
		return result
	}
	return envelope
}
