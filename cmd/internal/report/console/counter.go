package console

import (
	"fmt"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
)

// logInterval is the least time between two lines of progress in a log.
const logInterval = 5 * time.Second

// Counter shows work on a number of objects, under a verb such as "Read": as a bar on a terminal, and otherwise
// as a line now and then. The total is left out once the count passes it. step may be called from any goroutine.
// done must be called at the end.
func (c *Console) Counter(verb string, total int) (step, done func()) {
	describe := func(count int) string {
		if count > total {
			return verb + " " + Count(count, "object")
		}
		return fmt.Sprintf("%s %d of %s", verb, count, Count(total, "object"))
	}
	if c.Quiet || !c.canDraw(c.Err) {
		return c.counterLines(describe, total)
	}
	display := mpb.New(mpb.WithOutput(c.Err), mpb.WithWidth(40))
	counts := decor.Any(func(bar decor.Statistics) string { return describe(int(bar.Current)) })
	bar := display.AddBar(0, mpb.AppendDecorators(counts))
	bar.SetTotal(int64(total), false) // a total that is set this way does not end the bar
	c.showLive(display)
	return bar.Increment, func() {
		c.showLive(nil)
		bar.Abort(true)
		display.Wait()
	}
}

func (c *Console) counterLines(describe func(count int) string, total int) (step, done func()) {
	var mu sync.Mutex
	var count, shown int
	last := time.Now()
	show := func() {
		shown = count
		last = time.Now()
		c.Note(describe(count) + ".")
	}
	step = func() {
		mu.Lock()
		defer mu.Unlock()
		count++
		if count == total || time.Since(last) >= logInterval {
			show()
		}
	}
	return step, func() {
		mu.Lock()
		defer mu.Unlock()
		if count > shown {
			show()
		}
	}
}
