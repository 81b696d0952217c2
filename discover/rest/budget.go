package rest

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"
)

// Limit is an API's published allowance: a bucket of Requests that refills evenly over Window.
type Limit struct {
	Requests int
	Window   time.Duration
	// PerSecond is never exceeded in any one second, unless the server states a larger quota for a second.
	PerSecond int
}

// Duration is the least time that so many requests must wait for the allowance,
// if the bucket starts full and its reserve is left alone.
func (l Limit) Duration(requests int) time.Duration {
	free := l.Requests - int(float64(l.Requests)*reserveShare)
	if l.Requests == 0 || requests <= free {
		return 0
	}
	return time.Duration(requests-free) * (l.Window / time.Duration(l.Requests))
}

const (
	// defaultBucket names the bucket that is assumed until the server names its own.
	defaultBucket = "default"
	// longWait is the longest wait that is not announced.
	longWait = 2 * time.Second
)

// Budget paces requests by the server's token buckets. It spends freely down to a
// reserve, and then goes at the rate of the refill. The server's Ratelimit headers
// rule, as only the server knows what the user's other clients have spent.
type Budget struct {
	limit  Limit
	notify func(message string)

	mu      sync.Mutex
	second  lastSecond
	buckets map[string]*bucket
	// products gives the buckets that each product's answers name.
	products map[string][]string
	// common holds the buckets that all answers so far have named. It is nil before the first report.
	common []string
	// sent counts all requests, and answered says that one has ended.
	sent     int
	answered bool
	// settled is closed, and replaced, whenever a request ends.
	settled chan struct{}
	// announcedUntil is the end of the last wait that was announced.
	announcedUntil time.Time
	announcedPace  bool
}

// ticket is one request's part of the budget.
type ticket struct {
	product string
	// answeredBefore gives, for each bucket that was charged, how many of its requests had ended by then.
	answeredBefore map[string]int
}

// NewBudget returns an unspent budget. notify, if set, hears of each wait over two seconds.
func NewBudget(limit Limit, notify func(message string)) *Budget {
	if notify == nil {
		notify = func(string) {}
	}
	return &Budget{
		limit: limit, second: lastSecond{quota: limit.PerSecond}, notify: notify,
		buckets: map[string]*bucket{}, products: map[string][]string{}, settled: make(chan struct{}),
	}
}

// take waits until a request of a product may go out. Each success must be followed by settle.
func (b *Budget) take(ctx context.Context, product string) (*ticket, error) {
	if b == nil {
		return nil, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for {
		taken, wait, settled := b.tryTake(product)
		if taken != nil {
			return taken, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(wait):
		case <-settled:
		}
	}
}

// tryTake spends a request, or says how long to wait, and what may cut the wait short.
func (b *Budget) tryTake(product string) (taken *ticket, wait time.Duration, settled <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.sent > 0 && !b.answered { // the first answer tells how much is left
		return nil, silence, b.settled
	}
	now := time.Now()
	if wait := b.second.wait(now); wait > 0 {
		return nil, wait, nil
	}
	names := b.bucketsOf(product)
	for _, name := range names {
		bucket := b.bucket(name, now)
		if wait := bucket.wait(now, 0); wait > 0 {
			b.announceBucket(bucket, now)
			return nil, wait, b.settled
		}
	}
	b.sent++
	b.second.add(now)
	taken = &ticket{product: product, answeredBefore: map[string]int{}}
	for _, name := range names {
		bucket := b.buckets[name]
		bucket.level--
		bucket.sent++
		taken.answeredBefore[name] = bucket.answered
	}
	return taken, 0, nil
}

// bucketsOf names the buckets that a product is known, or else likely, to draw on.
func (b *Budget) bucketsOf(product string) []string {
	switch {
	case b.products[product] != nil:
		return b.products[product]
	case len(b.common) > 0 && len(b.products) > 1: // the only product so far may have a bucket of its own
		return b.common
	}
	return []string{defaultBucket}
}

func (b *Budget) bucket(name string, now time.Time) *bucket {
	if b.buckets[name] == nil {
		b.buckets[name] = assumedBucket(b.limit, now)
	}
	return b.buckets[name]
}

// announceBucket tells of a long wait, and once of the pace that follows the free spending.
// It leaves out what the answers in flight may yet show to be too cautious.
func (b *Budget) announceBucket(bucket *bucket, now time.Time) {
	wait := bucket.wait(now, bucket.inFlight())
	if wait > longWait {
		b.announceWait("The API's request budget is spent", wait, now)
	} else if wait > 0 && !b.announcedPace && !bucket.paused.After(now) {
		b.announcedPace = true
		b.notify(fmt.Sprintf("The API's request budget is down to its reserve; going on at %.3g requests a second.",
			bucket.refill))
	}
}

// announceRetry tells of a long wait before another attempt.
func (b *Budget) announceRetry(wait time.Duration) {
	if b == nil || wait <= longWait {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.announceWait("The API cannot answer yet", wait, time.Now())
}

// announceWait speaks once for all the requests that wait until about the same time.
func (b *Budget) announceWait(reason string, wait time.Duration, now time.Time) {
	until := now.Add(wait)
	if now.Before(b.announcedUntil) && until.Before(b.announcedUntil.Add(longWait)) {
		return
	}
	b.announcedUntil = until
	b.notify(fmt.Sprintf("%s; waiting %s.", reason, wait.Round(time.Second)))
}

// settle takes note of an answer, or of its absence.
func (b *Budget) settle(taken *ticket, answer *http.Response) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.answered = true
	close(b.settled)
	b.settled = make(chan struct{})
	for name := range taken.answeredBefore {
		b.buckets[name].answered++
	}
	if answer == nil {
		return
	}
	now := time.Now()
	reports := parseReports(answer.Header)
	b.learn(taken, reports, now)
	if answer.StatusCode == http.StatusTooManyRequests {
		b.backOff(taken.product, reports, answer.Header, now)
	}
}

func (b *Budget) learn(taken *ticket, reports map[string]report, now time.Time) {
	if len(reports) == 0 {
		return
	}
	names := slices.Sorted(maps.Keys(reports))
	b.products[taken.product] = names
	if b.common == nil {
		b.common = names
	}
	b.common = slices.DeleteFunc(slices.Clone(b.common), func(name string) bool {
		return !slices.Contains(names, name)
	})
	for name, report := range reports {
		bucket := b.bucket(name, now)
		overlapping := bucket.inFlight()
		if before, charged := taken.answeredBefore[name]; charged {
			overlapping = bucket.sent - before - 1
		}
		bucket.advance(now)
		bucket.learn(report, overlapping)
		if report.window == 1 && report.quota > b.limit.PerSecond {
			b.second.quota = max(b.second.quota, report.quota)
		}
	}
}

// backOff acts on a 429. The wait that it names holds for the buckets that it shows to be
// empty, or else for all the product's. A 429 without a wait is left to the request's own
// retries, unless it is all that the server has said: the assumed bucket is then empty.
func (b *Budget) backOff(product string, reports map[string]report, header http.Header, now time.Time) {
	names := slices.DeleteFunc(slices.Clone(b.bucketsOf(product)), func(name string) bool {
		return reports[name].left > 0
	})
	if len(names) == 0 {
		names = b.bucketsOf(product)
	}
	wait, named := retryAfter(header)
	for _, name := range names {
		bucket := b.bucket(name, now)
		bucket.advance(now)
		if named && now.Add(wait).After(bucket.paused) {
			bucket.paused = now.Add(wait)
		}
		if !named && !bucket.reported {
			bucket.level = min(bucket.level, 0)
		}
	}
}
