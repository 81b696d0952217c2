package aws

import (
	"context"
	"fmt"
	"sync"
	"time"

	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/smithy-go/middleware"
)

// timing holds the limits on waiting for AWS.
type timing struct {
	// firstByte and request bound one attempt: until its answer begins, and until that ends.
	firstByte, request time.Duration
	// perAttempt, times the attempts that a call may make, is how long an operation may go without a real answer.
	perAttempt time.Duration
}

var usualTiming = timing{firstByte: 20 * time.Second, request: time.Minute, perAttempt: 5 * time.Second}

// patience gives up on an operation that only hangs, is throttled or fails. Retries
// alone would not do: every object's call would wait in its turn, and hold up other types.
type patience struct {
	limit time.Duration

	mu      sync.Mutex
	streaks map[operationKey]*streak
}

func newPatience(limit time.Duration) *patience {
	return &patience{limit: limit, streaks: map[operationKey]*streak{}}
}

type operationKey struct{ region, service, name string }

// streak is the attempts at one operation since its last real answer.
type streak struct {
	began time.Time
	// ended is set once the operation is given up.
	ended error
}

// givenUp ends a call that would otherwise be tried again.
type givenUp struct{ reason string }

func (g givenUp) Error() string { return g.reason }

// RetryableError is what the SDK's retryer asks.
func (givenUp) RetryableError() bool { return false }

// watch is an API option. Its step comes after the one that retries, and so sees each attempt.
func (p *patience) watch(stack *middleware.Stack) error {
	attempt := func(
		ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler,
	) (middleware.FinalizeOutput, middleware.Metadata, error) {
		key := operationKey{
			region:  awsmiddleware.GetRegion(ctx),
			service: middleware.GetServiceID(ctx),
			name:    middleware.GetOperationName(ctx),
		}
		if err := p.ended(key); err != nil {
			return middleware.FinalizeOutput{}, middleware.Metadata{}, err
		}
		began := time.Now()
		out, metadata, err := next.HandleFinalize(ctx, in)
		if ctx.Err() == nil {
			err = p.record(key, began, err)
		}
		return out, metadata, err
	}
	return stack.Finalize.Add(middleware.FinalizeMiddlewareFunc("Patience", attempt), middleware.After)
}

func (p *patience) ended(key operationKey) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if failing := p.streaks[key]; failing != nil {
		return failing.ended
	}
	return nil
}

// record returns the attempt's own error, unless the operation's time is up.
func (p *patience) record(key operationKey, began time.Time, err error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err == nil || concernsOneObject(err) {
		delete(p.streaks, key)
		return err
	}
	if p.streaks[key] == nil {
		p.streaks[key] = &streak{began: began}
	}
	failing := p.streaks[key]
	if time.Since(failing.began) < p.limit {
		return err
	}
	failing.ended = givenUp{fmt.Sprintf("no answer for %s", p.limit)}
	if code := codeOf(err); code != "" {
		failing.ended = givenUp{fmt.Sprintf("nothing but %s for %s", code, p.limit)}
	}
	return failing.ended
}
