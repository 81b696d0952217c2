package cloudflare

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/discover/rest"
)

// refusalCodes mean "not with this token or plan" although their status is 400.
var refusalCodes = []int{
	1003,  // a zone setting that this zone does not have
	1011,  // Page Rules do not take account tokens
	1015,  // not entitled
	1403,  // custom hostnames are not enabled
	1404,  // no quota for custom hostnames
	1456,  // custom hostnames are not in the plan
	7000,  // no route for the path
	7003,  // no route for the object
	9109,  // the token does not cover the resource
	9999,  // Access is not enabled
	10000, // missing permission
	10042, // R2 is not enabled
}

// apiError is an answer that is not a success.
type apiError struct {
	status  int
	codes   []int
	message string
}

func newAPIError(response *rest.Response) *apiError {
	failure := &apiError{status: response.Status, message: http.StatusText(response.Status)}
	if !gjson.Valid(response.Body) {
		return failure
	}
	for i, reported := range gjson.Get(response.Body, "errors").Array() {
		failure.codes = append(failure.codes, int(reported.Get("code").Int()))
		if i == 0 {
			failure.message = reported.Get("message").String()
		}
	}
	return failure
}

func (e *apiError) Error() string {
	if len(e.codes) == 0 {
		return fmt.Sprintf("%.200s (HTTP %d)", e.message, e.status)
	}
	return fmt.Sprintf("%.200s (HTTP %d, code %d)", e.message, e.status, e.codes[0])
}

// Unwrap makes a refusal recognisable to discovery.
func (e *apiError) Unwrap() error {
	switch {
	case e.status == http.StatusUnauthorized, e.status == http.StatusForbidden, e.status == http.StatusNotFound,
		e.status == http.StatusGone, e.status == http.StatusPaymentRequired,
		e.status == http.StatusBadRequest && e.hasCode(refusalCodes):
		return &discover.Refusal{Reason: e.Error()}
	}
	return nil
}

func (e *apiError) hasCode(codes []int) bool {
	return slices.ContainsFunc(e.codes, func(code int) bool { return slices.Contains(codes, code) })
}

// hasStatus reports whether err is an answer with one of the statuses.
func hasStatus(err error, statuses ...int) bool {
	failure, ok := errors.AsType[*apiError](err)
	return ok && slices.Contains(statuses, failure.status)
}

// hasCode reports whether err is an answer with one of the API's error codes.
func hasCode(err error, codes []int) bool {
	failure, ok := errors.AsType[*apiError](err)
	return ok && failure.hasCode(codes)
}

// fetch returns an answer whose status is a success.
func (s *source) fetch(ctx context.Context, path string, header http.Header) (*rest.Response, error) {
	response, err := s.client.Get(ctx, path, header)
	if err == nil && response.Status >= http.StatusMultipleChoices {
		return nil, newAPIError(response)
	}
	return response, err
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
	return response.Status == http.StatusOK && strings.HasPrefix(response.Header.Get("Content-Type"), "application/json")
}

// damaged finds the answers that have status 200 and yet are worth asking for
// again. One of another type may be a script, which is no envelope.
func damaged(response *rest.Response) error {
	if !isJSON(response) {
		return nil
	}
	return brokenEnvelope(response)
}

func brokenEnvelope(response *rest.Response) error {
	switch {
	case !json.Valid([]byte(response.Body)):
		return errors.New("the answer is cut short or is not JSON")
	case gjson.Get(response.Body, "success").Type == gjson.False:
		return newAPIError(response)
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
