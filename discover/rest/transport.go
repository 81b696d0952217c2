package rest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-cleanhttp"
	"golang.org/x/sync/semaphore"
)

const (
	// MaxResponse is the size of the largest answer that a Client reads.
	MaxResponse = 256 << 20
	// silence is how long a server may send nothing before the attempt is given up.
	silence = 30 * time.Second
	// longestAttempt ends an answer that trickles for ever.
	longestAttempt = 10 * time.Minute
)

var (
	errStalled  = fmt.Errorf("the server sent nothing for %s", silence)
	errTooLarge = &finalError{fmt.Sprintf("the answer is larger than the limit of %d MiB", MaxResponse>>20)}
)

// transport makes one attempt. It reads the body whole, so that an answer cut
// short is a failed attempt, to be retried like any other.
type transport struct {
	options Options
	network http.RoundTripper
	slots   *semaphore.Weighted

	mu     sync.Mutex
	queues map[string]*semaphore.Weighted
}

func newTransport(options Options) *transport {
	t := &transport{
		options: options, network: options.Transport,
		slots: semaphore.NewWeighted(maxInFlight), queues: map[string]*semaphore.Weighted{},
	}
	if t.network == nil {
		network := cleanhttp.DefaultPooledTransport()
		network.MaxIdleConnsPerHost = maxInFlight
		network.TLSClientConfig = options.TLS
		t.network = network
	}
	return t
}

func (t *transport) CloseIdleConnections() {
	(&http.Client{Transport: t.network}).CloseIdleConnections()
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	taken, err := t.admit(request)
	if err != nil {
		return nil, err
	}
	defer t.slots.Release(1)
	start := time.Now()
	answer, err := t.attempt(request)
	t.options.Budget.settle(taken, answer)
	if t.options.Trace != nil {
		took := time.Since(start).Round(time.Millisecond)
		t.options.Trace(fmt.Sprintf("GET %s: %s (%s)", request.URL.RequestURI(), result(answer, err), took))
	}
	if err != nil {
		return nil, err
	}
	return answer, nil
}

// admit waits for a slot, which the caller must release, and for the budget. A product's
// requests wait one at a time, so that one whose bucket is empty holds only one slot.
func (t *transport) admit(request *http.Request) (*ticket, error) {
	ctx := request.Context()
	product := t.productOf(request.URL)
	queue := t.queueOf(product)
	if err := queue.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer queue.Release(1)
	if err := t.slots.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	taken, err := t.options.Budget.take(ctx, product)
	if err != nil {
		t.slots.Release(1)
	}
	return taken, err
}

func (t *transport) productOf(address *url.URL) string {
	if t.options.Product == nil {
		return ""
	}
	base, _ := url.Parse(t.options.BaseURL) // New has checked it
	return t.options.Product(strings.TrimPrefix(address.Path, base.Path))
}

func (t *transport) queueOf(product string) *semaphore.Weighted {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.queues[product] == nil {
		t.queues[product] = semaphore.NewWeighted(1)
	}
	return t.queues[product]
}

func result(answer *http.Response, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(answer.StatusCode)
}

// attempt may return an answer beside an error: its headers still count.
func (t *transport) attempt(request *http.Request) (*http.Response, error) {
	ctx, release := context.WithTimeout(request.Context(), longestAttempt)
	defer release()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(silence, func() { cancel(errStalled) })
	defer watchdog.Stop()

	answer, err := t.network.RoundTrip(request.WithContext(ctx))
	if err == nil {
		err = t.readWhole(answer, watchdog)
	}
	if err != nil && errors.Is(context.Cause(ctx), errStalled) {
		err = errStalled
	}
	return answer, err
}

func (t *transport) readWhole(answer *http.Response, watchdog *time.Timer) error {
	defer answer.Body.Close()
	if answer.ContentLength > MaxResponse {
		return errTooLarge
	}
	var text strings.Builder
	text.Grow(int(max(answer.ContentLength, 0)))
	if _, err := io.Copy(&text, io.LimitReader(watched{answer.Body, watchdog}, MaxResponse+1)); err != nil {
		return fmt.Errorf("the answer was cut short: %w", err)
	}
	if text.Len() > MaxResponse {
		return errTooLarge
	}
	answer.Body = &wholeBody{Reader: strings.NewReader(text.String()), text: text.String()}
	if t.options.Damaged == nil || answer.StatusCode != http.StatusOK {
		return nil
	}
	return t.options.Damaged(&Response{Status: answer.StatusCode, Header: answer.Header, Body: text.String()})
}

// watched puts off the watchdog for as long as bytes keep coming.
type watched struct {
	body     io.Reader
	watchdog *time.Timer
}

func (w watched) Read(buffer []byte) (int, error) {
	w.watchdog.Reset(silence)
	return w.body.Read(buffer)
}

// wholeBody hands a body that is already in memory on without a copy.
type wholeBody struct {
	io.Reader
	text string
}

func (*wholeBody) Close() error { return nil }
