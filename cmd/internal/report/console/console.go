// Package console is the program's connection to its user: the environment, the
// streams, colour, and progress.
package console

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/term"
)

// Env is an environment in the form of os.Environ. The last of a name counts.
type Env []string

// Get returns a variable, or "".
func (e Env) Get(name string) string {
	for _, entry := range slices.Backward(e) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// CacheDir returns the program's directory in the user's cache, or "" if they have none.
func (e Env) CacheDir() string {
	cache := cmp.Or(e.Get("XDG_CACHE_HOME"), e.Get("LOCALAPPDATA"))
	switch {
	case cache != "":
		return filepath.Join(cache, "import-infra")
	case e.Get("HOME") != "":
		return filepath.Join(e.Get("HOME"), ".cache", "import-infra")
	}
	return ""
}

// With returns a copy in which the variables are set, or unset if they are empty.
func (e Env) With(variables map[string]string) Env {
	changed := slices.DeleteFunc(slices.Clone(e), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		_, replaced := variables[name]
		return replaced
	})
	for name, value := range variables {
		if value != "" {
			changed = append(changed, name+"="+value)
		}
	}
	return changed
}

// Console sends results to Out, and progress and warnings to Err.
type Console struct {
	Env      Env
	In       io.Reader
	Out, Err io.Writer
	// Quiet leaves only results that were asked for, warnings and errors.
	Quiet   bool
	Verbose bool

	mu sync.Mutex
	// live is the progress display, through which lines must go while it shows.
	live io.Writer
}

// Warn tells the user something that must not be missed.
func (c *Console) Warn(message string) { c.line(c.Paint(c.Err, Yellow, "Warning: ") + Clean(message)) }

// Fail reports the error that ends a run. Its lines stay lines.
func (c *Console) Fail(err error) { c.line(c.Paint(c.Err, Red, "Error: ") + CleanLines(err.Error())) }

// Note tells the user what is going on.
func (c *Console) Note(message string) {
	if !c.Quiet {
		c.line(Clean(message))
	}
}

// Trace shows a request, with --verbose.
func (c *Console) Trace(message string) {
	if c.Verbose {
		c.line(Clean(message))
	}
}

func (c *Console) line(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	out := c.Err
	if c.live != nil {
		out = c.live
	}
	fmt.Fprintln(out, c.Wrap(c.Err, text))
}

// Colour is an SGR parameter.
type Colour string

// The colours.
const (
	Bold   Colour = "1"
	Red    Colour = "31"
	Green  Colour = "32"
	Yellow Colour = "33"
)

const plain = "\x1b[0m"

func (c Colour) start() string { return "\x1b[" + string(c) + "m" }

// Paint colours text that is going to a terminal, unless NO_COLOR is set.
func (c *Console) Paint(to io.Writer, colour Colour, text string) string {
	if !c.showsColour(to) {
		return text
	}
	return colour.start() + text + plain
}

// Palette holds the sequences that start a colour, and Plain, which ends it. It is for templates.
type Palette struct{ Bold, Red, Green, Yellow, Plain string }

// Palette returns the sequences that Paint would write, which are empty where it does not colour.
func (c *Console) Palette(to io.Writer) Palette {
	if !c.showsColour(to) {
		return Palette{}
	}
	return Palette{Bold: Bold.start(), Red: Red.start(), Green: Green.start(), Yellow: Yellow.start(), Plain: plain}
}

func (c *Console) showsColour(to io.Writer) bool {
	return c.canDraw(to) && c.Env.Get("NO_COLOR") == ""
}

// canDraw reports whether a stream is a terminal that takes colours and moves of the cursor.
func (c *Console) canDraw(stream io.Writer) bool {
	return isTerminal(stream) && c.Env.Get("TERM") != "dumb"
}

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
