package rest

import (
	"context"
	"crypto/tls"
	"errors"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

// longestWait caps what a server may ask us to wait, so that a run never hangs.
const longestWait = 10 * time.Minute

// finalError is a fault that asking again cannot mend.
type finalError struct{ message string }

func (e *finalError) Error() string { return e.message }

func worthRetrying(ctx context.Context, answer *http.Response, err error) (bool, error) {
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	if err != nil {
		_, final := errors.AsType[*finalError](err)
		_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
		return !final && !untrusted, nil
	}
	switch answer.StatusCode {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return true, nil
	}
	return answer.StatusCode >= http.StatusInternalServerError && answer.StatusCode != http.StatusNotImplemented, nil
}

// backoff doubles with jitter, unless the server names a time.
func backoff(first time.Duration, attempt int, answer *http.Response) time.Duration {
	if answer != nil {
		if wait, named := retryAfter(answer.Header); named {
			return wait
		}
	}
	wait := first << attempt
	return wait - rand.N(wait/4)
}

func retryAfter(header http.Header) (wait time.Duration, named bool) {
	value := header.Get("Retry-After")
	if count, err := strconv.Atoi(value); err == nil {
		return seconds(count), true
	}
	if at, err := http.ParseTime(value); err == nil {
		return min(time.Until(at), longestWait), true
	}
	return 0, false
}

func seconds(count int) time.Duration {
	return time.Duration(min(count, int(longestWait.Seconds()))) * time.Second
}
