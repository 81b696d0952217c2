package rest

import "time"

// secondWithJitter is a second, and time for requests to bunch up on their way.
const secondWithJitter = 1050 * time.Millisecond

// lastSecond keeps the requests of any one second within a quota. A token bucket could
// do that only by giving up its burst or half its rate.
type lastSecond struct {
	quota int
	// sent holds the times of the latest requests, up to the quota, the oldest first.
	sent []time.Time
}

// wait returns how long the next request must wait. There is no limit without a quota.
func (s *lastSecond) wait(now time.Time) time.Duration {
	if s.quota == 0 || len(s.sent) < s.quota {
		return 0
	}
	return s.sent[0].Add(secondWithJitter).Sub(now)
}

func (s *lastSecond) add(now time.Time) {
	s.sent = append(s.sent, now)
	s.sent = s.sent[max(0, len(s.sent)-s.quota):]
}
