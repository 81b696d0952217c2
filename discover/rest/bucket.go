package rest

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

// reserveShare is the part of a bucket that is left to the account's other clients.
const reserveShare = 0.05

// bucket is our estimate of one of the server's token buckets.
type bucket struct {
	capacity float64
	// refill is in requests a second.
	refill float64
	// level is what was left at the time updated, less the requests still in flight.
	level   float64
	updated time.Time
	// paused is the end of a wait that the server asked for.
	paused time.Time
	// reported says that the figures are the server's, and not assumed.
	reported bool
	// sent and answered count this bucket's requests.
	sent, answered int
}

// assumedBucket is a full bucket of the published size.
func assumedBucket(limit Limit, now time.Time) *bucket {
	size := float64(limit.Requests)
	return &bucket{capacity: size, refill: size / limit.Window.Seconds(), level: size, updated: now}
}

func (b *bucket) advance(now time.Time) {
	b.level = min(b.capacity, b.level+now.Sub(b.updated).Seconds()*b.refill)
	b.updated = now
}

func (b *bucket) inFlight() int { return b.sent - b.answered }

// wait returns how long a request must wait to leave the reserve untouched, if the
// level is in truth higher by some slack.
func (b *bucket) wait(now time.Time, slack int) time.Duration {
	b.advance(now)
	needed := min(b.capacity*reserveShare+1, b.capacity)
	refilling := min((needed-b.level-float64(slack))/b.refill, longestWait.Seconds())
	return max(time.Duration(refilling*float64(time.Second)), b.paused.Sub(now))
}

// learn corrects the estimate by the report in an answer. Answers overtake each other,
// so the report gives only bounds: the server may have counted any of the overlapping
// requests after this one, and may yet count all those in flight.
func (b *bucket) learn(r report, overlapping int) {
	left := float64(r.left)
	if r.quota > 0 && r.window > 0 {
		b.capacity = float64(r.quota)
		b.refill = b.capacity / float64(r.window)
	} else {
		// Without a policy, take the smallest and slowest bucket that could have given the report.
		if !b.reported {
			b.capacity = 0
		}
		b.capacity = max(b.capacity, left+1)
		b.refill = (b.capacity - left) / float64(max(r.untilFull, 1))
	}
	b.reported = true
	least := left - float64(overlapping)
	most := left + 1 - float64(b.inFlight()) // the server rounds down
	b.level = max(least, min(b.level, most))
}

// report is what an answer says of one bucket. Times are in seconds.
type report struct {
	left, untilFull int
	// quota and window are zero if the answer has no policy for the bucket.
	quota, window int
}

// parseReports reads, by name, `Ratelimit: "default";r=50;t=30, "r2";r=9;t=1` and
// `Ratelimit-Policy: "default";q=1200;w=300`.
func parseReports(header http.Header) map[string]report {
	policies := parseItems(header.Values("Ratelimit-Policy"))
	reports := map[string]report{}
	for name, numbers := range parseItems(header.Values("Ratelimit")) {
		if left, ok := numbers["r"]; ok {
			policy := policies[name]
			reports[name] = report{left: left, untilFull: numbers["t"], quota: policy["q"], window: policy["w"]}
		}
	}
	return reports
}

// parseItems returns the parameters of each named item that are counts.
func parseItems(values []string) map[string]map[string]int {
	items := map[string]map[string]int{}
	for item := range strings.SplitSeq(strings.Join(values, ","), ",") {
		name, parameters, _ := strings.Cut(item, ";")
		numbers := map[string]int{}
		for parameter := range strings.SplitSeq(parameters, ";") {
			key, value, _ := strings.Cut(strings.TrimSpace(parameter), "=")
			if number, err := strconv.ParseUint(value, 10, 31); err == nil {
				numbers[key] = int(number)
			}
		}
		items[strings.Trim(name, ` "`)] = numbers
	}
	return items
}
