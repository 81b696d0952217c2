package console

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/import-infra/import-infra/discover"
)

// Progress shows a discovery: as a bar on a terminal, and otherwise as a line
// now and then. done must be called at the end.
func (c *Console) Progress() (report func(discover.Progress), done func()) {
	if c.Quiet || !c.canDraw(c.Err) {
		return c.progressLines(), func() {}
	}
	var objects atomic.Int64
	display := mpb.New(mpb.WithOutput(c.Err), mpb.WithWidth(40))
	bar := display.AddBar(0, mpb.BarRemoveOnComplete(), mpb.AppendDecorators(
		decor.CountersNoUnit("%d/%d listings"),
		decor.Any(func(decor.Statistics) string { return ", " + Count(int(objects.Load()), "object") }),
	))
	c.showLive(display)
	report = func(progress discover.Progress) {
		objects.Store(int64(progress.Objects))
		bar.SetTotal(int64(progress.Steps), false)
		bar.SetCurrent(int64(progress.Done))
	}
	return report, func() {
		c.showLive(nil)
		bar.Abort(true)
		display.Wait()
	}
}

func (c *Console) showLive(display *mpb.Progress) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.live = nil
	if display != nil {
		c.live = display
	}
}

func (c *Console) progressLines() func(discover.Progress) {
	last := time.Now()
	return func(progress discover.Progress) {
		if progress.Done == progress.Steps || time.Since(last) >= logInterval {
			last = time.Now()
			objects := Count(progress.Objects, "object")
			c.Note(fmt.Sprintf("Read %d of %d listings, %s.", progress.Done, progress.Steps, objects))
		}
	}
}
