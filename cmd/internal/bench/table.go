//go:build unix

package main

import (
	"fmt"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const tableHead = "| Case | Size | Requests | Wall-clock | CPU time | Growth | Peak memory | Also |\n" +
	"| --- | --- | --- | --- | --- | --- | --- | --- |\n"

// row spells a measurement. Its growth is that of the CPU time since the usual size, if that was measured.
func row(c benchCase, size int, m, usual measurement) string {
	name := c.name
	if c.latency > 0 {
		name += fmt.Sprintf(", %d ms a request", c.latency.Milliseconds())
	}
	growth := ""
	if usual.CPU > 0 {
		growth = fmt.Sprintf("%.1f times", float64(m.CPU)/float64(usual.CPU))
	}
	memory := fmt.Sprintf("%d MiB", m.Peak>>20)
	cells := []string{name, count(size), count(m.requests), seconds(m.Wall), seconds(m.CPU), growth, memory, m.remark}
	return "| " + strings.Join(cells, " | ") + " |"
}

// count spells a number with its thousands apart, and 0 as nothing.
func count(n int) string {
	if n == 0 {
		return ""
	}
	return message.NewPrinter(language.English).Sprint(n)
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }
