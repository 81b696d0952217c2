package aws

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/import-infra/import-infra/discover"
)

// codeOf is the error code that AWS answered with, or "".
func codeOf(err error) string {
	if answer, ok := errors.AsType[smithy.APIError](err); ok {
		return answer.ErrorCode()
	}
	return ""
}

// isDenied knows the services that deny with status 400 by their codes, and the others by their status.
func isDenied(err error) bool {
	switch codeOf(err) {
	case "AccessDenied", "AccessDeniedException", "AllAccessDisabled", "AuthorizationError", "NotAuthorized",
		"NotAuthorizedException", "OptInRequired", "SubscriptionRequiredException", "UnauthorizedOperation":
		return true
	}
	answer, answered := errors.AsType[*smithyhttp.ResponseError](err)
	if !answered || !concernsOneObject(err) {
		return false
	}
	return answer.HTTPStatusCode() == http.StatusUnauthorized || answer.HTTPStatusCode() == http.StatusForbidden
}

// isAbsent reports whether AWS says that there is no such object or setting.
// Each type has a code of its own for that, built on a few patterns.
func isAbsent(err error) bool {
	code := codeOf(err)
	for _, ending := range []string{"Exception", "Error", "Fault"} {
		code = strings.TrimSuffix(code, ending)
	}
	return strings.HasPrefix(code, "NoSuch") || strings.HasSuffix(code, "NotFound") ||
		code == "QueueDoesNotExist" || code == "AWS.SimpleQueueService.NonExistentQueue"
}

// errHollow is a success that lacks the object which was asked for.
var errHollow = errors.New("the answer lacks the object")

// concernsOneObject reports whether a call failed because of the object that it
// named, and not because of the service, the network or the rate of calls.
func concernsOneObject(err error) bool {
	if answer, answered := errors.AsType[*smithyhttp.ResponseError](err); answered && codeOf(err) != "" {
		throttled := retry.IsErrorThrottles(retry.DefaultThrottles).IsErrorThrottle(err).Bool()
		return answer.HTTPStatusCode() < http.StatusInternalServerError && !throttled
	}
	return errors.Is(err, errHollow)
}

// explain makes a denial a *discover.Refusal, and takes the request ids out of
// other answers, so that the same fault always reads the same.
func explain(err error) error {
	operation, called := errors.AsType[*smithy.OperationError](err)
	answer, answered := errors.AsType[smithy.APIError](err)
	ended, isGivenUp := errors.AsType[givenUp](err)
	switch {
	case called && isGivenUp:
		return fmt.Errorf("%s: %w", callOf(operation), ended)
	case !called || !answered:
		return err
	case isDenied(err):
		return &discover.Refusal{Reason: answer.ErrorCode() + ": the credentials may not call " + callOf(operation)}
	}
	return fmt.Errorf("%s: %s: %s", callOf(operation), answer.ErrorCode(), answer.ErrorMessage())
}

func callOf(operation *smithy.OperationError) string {
	return operation.Service() + " " + operation.Operation()
}
