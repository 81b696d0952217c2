package rest

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// Limit is an API's published allowance.
type Limit struct {
	Requests int
	Window   time.Duration
	// PerSecond is never exceeded in any one second.
	PerSecond int
}

// Duration is the least time that so many requests must wait for the allowance.
func (l Limit) Duration(requests int) time.Duration {
	if l.Requests == 0 || requests <= l.Requests {
		return 0
	}
	return time.Duration((requests-1)/l.Requests) * l.Window
}

// margin covers the time between our sending a request and the server counting it.
const margin = 2 * time.Second

// Budget spends an allowance as fast as it permits. It counts requests in a
// sliding window until the server sends Ratelimit headers, which then rule:
// only the server knows what the user's other clients have spent.
type Budget struct {
	limit     Limit
	perSecond *rate.Limiter
	notify    func(message string)

	mu       sync.Mutex
	sent     []time.Time
	inFlight int
	quotas   map[string]quota
	paused   time.Time
	notified time.Time
	// settled is closed, and replaced, whenever an answer arrives.
	settled chan struct{}
}

// quota is what the server says is left of one of its policies. The requests
// in flight may or may not be counted in it, so they are kept apart.
type quota struct {
	left  int
	reset time.Time
}

// NewBudget returns an unspent budget. notify, if set, hears of long waits.
func NewBudget(limit Limit, notify func(message string)) *Budget {
	half := limit.PerSecond / 2 // a full bucket and a second's refill make the whole
	return &Budget{
		limit: limit, perSecond: rate.NewLimiter(rate.Limit(half), half), notify: notify,
		quotas: map[string]quota{}, settled: make(chan struct{}),
	}
}

// take waits until a request may go out. Each success must be followed by settle.
func (b *Budget) take(ctx context.Context) error {
	if b == nil {
		return nil
	}
	for {
		if err := b.perSecond.Wait(ctx); err != nil {
			return err
		}
		wait, settled := b.tryTake(time.Now())
		if wait <= 0 {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		case <-settled:
		}
	}
}

// tryTake spends a request, or says how long to wait, and what may cut the wait short.
func (b *Budget) tryTake(now time.Time) (wait time.Duration, settled <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for len(b.sent) > 0 && now.Sub(b.sent[0]) >= b.limit.Window+margin {
		b.sent = b.sent[1:]
	}
	if until := b.nextSlot(now); until.After(now) {
		if b.inFlight > 0 { // an answer may show that more is left
			return until.Sub(now), b.settled
		}
		b.announce(now, until)
		return until.Sub(now), nil
	}
	if b.inFlight > 0 && b.outdated(now) {
		return silence, b.settled
	}
	b.sent = append(b.sent, now)
	b.inFlight++
	return 0, nil
}

func (b *Budget) nextSlot(now time.Time) time.Time {
	next := b.paused
	if len(b.quotas) == 0 && len(b.sent) >= b.limit.Requests {
		next = later(next, b.sent[len(b.sent)-b.limit.Requests].Add(b.limit.Window+margin))
	}
	for _, q := range b.quotas {
		if q.left <= b.inFlight && q.reset.After(now) {
			next = later(next, q.reset)
		}
	}
	return next
}

// outdated reports whether a quota is spent and due to be renewed. Requests then
// go one at a time until the server has said how much came back.
func (b *Budget) outdated(now time.Time) bool {
	for _, q := range b.quotas {
		if q.left <= b.inFlight && !q.reset.After(now) {
			return true
		}
	}
	return false
}

func (b *Budget) announce(now, until time.Time) {
	const worthSaying = 5 * time.Second
	if b.notify != nil && until.Sub(now) > worthSaying && now.After(b.notified) {
		b.notified = until
		b.notify(fmt.Sprintf("The API's request budget is spent; waiting %s.", until.Sub(now).Round(time.Second)))
	}
}

// settle takes note of an answer, or of its absence.
func (b *Budget) settle(answer *http.Response) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.inFlight--
	close(b.settled)
	b.settled = make(chan struct{})
	now := time.Now()
	if answer == nil {
		for name, q := range b.quotas { // the server may have counted it
			b.quotas[name] = quota{left: q.left - 1, reset: q.reset}
		}
		return
	}
	if wait, named := retryAfter(answer.Header); named && answer.StatusCode == http.StatusTooManyRequests {
		b.paused = later(b.paused, now.Add(wait))
	}
	b.learn(parseQuotas(answer.Header, now), now)
}

// learn takes in the server's figures. Answers overtake each other, so a higher
// figure is believed only once the last one has expired.
func (b *Budget) learn(reported map[string]quota, now time.Time) {
	for name, known := range b.quotas {
		if _, repeated := reported[name]; !repeated && !known.reset.After(now) {
			delete(b.quotas, name)
		} else if !repeated {
			b.quotas[name] = quota{left: known.left - 1, reset: known.reset}
		}
	}
	for name, q := range reported {
		if known, ok := b.quotas[name]; !ok || q.left < known.left || !known.reset.After(now) {
			b.quotas[name] = q
		}
	}
}

// parseQuotas reads headers such as `Ratelimit: "default";r=50;t=30, "burst";r=9;t=1`.
func parseQuotas(header http.Header, now time.Time) map[string]quota {
	quotas := map[string]quota{}
	for item := range strings.SplitSeq(strings.Join(header.Values("Ratelimit"), ","), ",") {
		name, rest, _ := strings.Cut(item, ";")
		numbers := map[string]int{}
		for parameter := range strings.SplitSeq(rest, ";") {
			key, value, _ := strings.Cut(strings.TrimSpace(parameter), "=")
			if number, err := strconv.Atoi(value); err == nil {
				numbers[key] = number
			}
		}
		if left, ok := numbers["r"]; ok {
			// t is in whole seconds, and may have been rounded down.
			quotas[strings.TrimSpace(name)] = quota{left: left, reset: now.Add(seconds(numbers["t"]) + time.Second)}
		}
	}
	return quotas
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
