package console

import (
	"fmt"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
)

// Counter shows work on a known number of objects, under a verb such as "Read": as a bar on a terminal, and
// otherwise as a line now and then. step may be called from any goroutine. done must be called at the end.
func (c *Console) Counter(verb string, total int) (step, done func()) {
	if c.Quiet || !c.isTerminal(c.Err) {
		return c.counterLines(verb, total), func() {}
	}
	display := mpb.New(mpb.WithOutput(c.Err), mpb.WithWidth(40))
	counts := mpb.AppendDecorators(decor.CountersNoUnit(verb + " %d/%d objects"))
	bar := display.AddBar(int64(total), mpb.BarRemoveOnComplete(), counts)
	c.showLive(display)
	return bar.Increment, func() {
		c.showLive(nil)
		bar.Abort(true)
		display.Wait()
	}
}

func (c *Console) counterLines(verb string, total int) func() {
	const interval = 5 * time.Second
	var mu sync.Mutex
	count := 0
	last := time.Now()
	return func() {
		mu.Lock()
		defer mu.Unlock()
		count++
		if count == total || time.Since(last) >= interval {
			last = time.Now()
			c.Note(fmt.Sprintf("%s %d of %s.", verb, count, Count(total, "object")))
		}
	}
}
