package rest_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/import-infra/import-infra/discover/rest"
)

// serverBucket is a token bucket as an API keeps it.
type serverBucket struct {
	name          string
	quota, window float64
	// headers is how many of Ratelimit and Ratelimit-Policy it sends.
	headers int

	mu           sync.Mutex
	left, lowest float64
	updated      time.Time
	dice         *rand.Rand
}

func newServerBucket(name string, quota, window, left float64, headers int) *serverBucket {
	return &serverBucket{
		name: name, quota: quota, window: window, headers: headers,
		left: left, lowest: left, updated: time.Now(), dice: rand.New(rand.NewPCG(1, 2)),
	}
}

// travel takes a varying time, so that requests and answers overtake each other.
func (b *serverBucket) travel() {
	b.mu.Lock()
	delay := time.Duration(10+b.dice.IntN(90)) * time.Millisecond
	b.mu.Unlock()
	time.Sleep(delay)
}

func (b *serverBucket) serve(*http.Request) (*http.Response, error) {
	b.travel()
	defer b.travel()
	b.mu.Lock()
	defer b.mu.Unlock()
	refill := b.quota / b.window
	b.left = min(b.quota, b.left+time.Since(b.updated).Seconds()*refill) - 1
	b.updated = time.Now()
	b.lowest = min(b.lowest, b.left)
	headers := []string{
		"Ratelimit", fmt.Sprintf(`%q;r=%d;t=%.0f`, b.name, int(b.left), math.Ceil((b.quota-b.left)/refill)),
		"Ratelimit-Policy", fmt.Sprintf(`%q;q=%.0f;w=%.0f`, b.name, b.quota, b.window),
	}
	return answer(http.StatusOK, "", headers[:2*b.headers]...), nil
}

// notices collects what a Budget announces.
type notices struct {
	mu    sync.Mutex
	lines []string
}

func (n *notices) add(line string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.lines = append(n.lines, line)
}

func announcingClient(t *testing.T, n network) (*rest.Client, *notices) {
	t.Helper()
	said := &notices{}
	client, err := rest.New(rest.Options{
		BaseURL: "https://api.test/v4", Budget: rest.NewBudget(limit, said.add), Transport: n,
		Product: func(path string) string { return path },
	})
	if err != nil {
		t.Fatal(err)
	}
	return client, said
}

func TestTheBucketIsSpentDownToItsReserveAndThenAtItsRefillRate(t *testing.T) {
	for _, c := range []struct {
		name                string
		quota, window, left float64
		headers, requests   int
		within              time.Duration
	}{
		{"a small run does not wait", 1200, 300, 1200, 2, 1100, 12 * time.Second},
		{"a large run", 1200, 300, 1200, 2, 2000, 217 * time.Second},
		{"no headers", 1200, 300, 1200, 0, 2000, 217 * time.Second},
		{"no policy", 1200, 300, 1200, 1, 2000, 230 * time.Second},
		{"a smaller bucket", 300, 30, 300, 2, 600, 33 * time.Second},
		{"others have spent most", 1200, 300, 70, 2, 100, 24 * time.Second},
		{"the server allows for more", 5000, 300, 5000, 2, 2000, 21 * time.Second},
		{"and for more in a second", 5000, 1, 5000, 2, 1000, 4 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			bucket := newServerBucket("default", c.quota, c.window, c.left, c.headers)
			getAll(t, newClient(t, bucket.serve), c.requests)
			if took := time.Since(start); took > c.within || bucket.lowest < 0.04*c.quota {
				t.Errorf("%s: took %s of %s, and left %.1f at the lowest", c.name, took, c.within, bucket.lowest)
			}
		})
	}
}

func TestNoSecondHoldsMoreThanItsLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		var times []time.Time
		getAll(t, newClient(t, func(*http.Request) (*http.Response, error) {
			mu.Lock()
			defer mu.Unlock()
			times = append(times, time.Now())
			return answer(http.StatusOK, ""), nil
		}), 600)
		for i, last := range times[limit.PerSecond:] {
			if last.Sub(times[i]) < time.Second {
				t.Fatalf("request %d is one too many for its second", i+limit.PerSecond)
			}
		}
		if took := times[len(times)-1].Sub(times[0]); took > 2200*time.Millisecond {
			t.Errorf("three seconds' quota took %s of the fake clock", took)
		}
	})
}

func TestAProductsOwnBucketHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		general := newServerBucket("default", 1200, 300, 1200, 2)
		own := newServerBucket("storage", 40, 40, 40, 2)
		client, _ := announcingClient(t, func(request *http.Request) (*http.Response, error) {
			if request.URL.Path == "/v4/storage" {
				return own.serve(request)
			}
			return general.serve(request)
		})
		var storage sync.WaitGroup
		for range 100 {
			storage.Go(func() { _, _ = client.Get(t.Context(), "/storage", nil) })
		}
		time.Sleep(5 * time.Second)
		getAll(t, client, 300)
		if took := time.Since(start); took > 9*time.Second {
			t.Errorf("the other product's requests took until %s", took)
		}
		storage.Wait()
		if own.lowest < 1 {
			t.Errorf("the product's bucket fell to %.1f", own.lowest)
		}
	})
}

func TestALongWaitIsAnnouncedOnceWithItsLength(t *testing.T) {
	for _, c := range []struct {
		status  int
		headers []string
		want    []string
	}{
		{http.StatusTooManyRequests, []string{"Retry-After", "300"}, []string{"waiting 5m0s."}},
		{http.StatusServiceUnavailable, []string{"Retry-After", "3"}, []string{"waiting 3s."}},
		{http.StatusServiceUnavailable, []string{"Retry-After", "2"}, nil},
		{
			http.StatusOK,
			[]string{"Ratelimit", `"default";r=20;t=295`, "Ratelimit-Policy", `"default";q=1200;w=300`},
			[]string{"waiting 10s.", "going on at 4 requests a second."},
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			var requests atomic.Int64
			client, said := announcingClient(t, func(*http.Request) (*http.Response, error) {
				if requests.Add(1) == 1 {
					return answer(c.status, "", c.headers...), nil
				}
				return answer(http.StatusOK, ""), nil
			})
			getAll(t, client, 10)
			if !slices.EqualFunc(said.lines, c.want, strings.HasSuffix) {
				t.Errorf("after %d %s: said %q, want %q", c.status, c.headers, said.lines, c.want)
			}
		})
	}
}
