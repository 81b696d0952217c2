package aws

import (
	"errors"
	"fmt"
	"strings"

	"github.com/aws/smithy-go"

	"github.com/import-infra/import-infra/discover"
)

// codeOf is the error code that AWS answered with, or "".
func codeOf(err error) string {
	if answer, ok := errors.AsType[smithy.APIError](err); ok {
		return answer.ErrorCode()
	}
	return ""
}

func isDenied(err error) bool {
	switch codeOf(err) {
	case "AccessDenied", "AccessDeniedException", "AllAccessDisabled", "AuthorizationError", "NotAuthorized",
		"OptInRequired", "SubscriptionRequiredException", "UnauthorizedOperation":
		return true
	}
	return false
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

// explain makes a denial a *discover.Refusal, and takes the request ids out of
// other answers, so that the same fault always reads the same.
func explain(err error) error {
	operation, called := errors.AsType[*smithy.OperationError](err)
	answer, answered := errors.AsType[smithy.APIError](err)
	switch {
	case !called || !answered:
		return err
	case isDenied(err):
		return &discover.Refusal{Reason: fmt.Sprintf("%s: the credentials may not call %s %s", answer.ErrorCode(), operation.Service(), operation.Operation())}
	}
	return fmt.Errorf("%s %s: %s: %s", operation.Service(), operation.Operation(), answer.ErrorCode(), answer.ErrorMessage())
}
