package console

import (
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/mitchellh/go-wordwrap"
	"golang.org/x/term"
)

// Width returns the columns of the terminal that a stream goes to, or 0 if it goes to none.
func (c *Console) Width(to io.Writer) int {
	file, isFile := to.(*os.File)
	if !isFile || !c.canDraw(to) {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd())) // without a size, nothing is wrapped
	return width
}

// IsInteractive reports whether a person at a terminal reads Err and types In.
func (c *Console) IsInteractive() bool {
	in, isFile := c.In.(*os.File)
	return isFile && isTerminal(in) && c.canDraw(c.Err)
}

// Wrap breaks the lines of text that is going to a terminal between words, where the terminal would
// break them within one. Anywhere else a line stays whole, for the sake of grep and of logs.
func (c *Console) Wrap(to io.Writer, text string) string { return Wrapped(text, c.Width(to)) }

// command matches a line that is there to be copied.
var command = regexp.MustCompile(`^\s*(import-infra|tofu|terraform|export|cd) `)

// Wrapped breaks lines at a width, unless that is 0. What is carried over is indented
// under its line. A word that is too long, such as a link, stays whole.
func Wrapped(text string, width int) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		words := strings.TrimLeft(line, " ")
		indent := line[:len(line)-len(words)]
		switch {
		case width == 0 || len(line) <= width:
		case command.MatchString(line):
			lines[i] = wrappedCommand(indent, words, width)
		default:
			lines[i] = broken(indent, words, width, "", hanging)
		}
	}
	return strings.Join(lines, "\n")
}

const hanging = "  "

// wrappedCommand keeps a command fit to be pasted into a shell. Its comment goes on a line of its own.
func wrappedCommand(indent, words string, width int) string {
	if strings.Contains(words, "'") { // a break within quotes would change the word
		return indent + words
	}
	words, comment, hasComment := strings.Cut(words, " # ")
	wrapped := broken(indent, strings.TrimSpace(words), width, ` \`, hanging)
	if hasComment {
		wrapped += "\n" + broken(indent, "# "+comment, width, "", "# ")
	}
	return wrapped
}

// broken puts end before each break, and start after the indent that follows it.
func broken(indent, words string, width int, end, start string) string {
	room := max(1, width-len(indent+start+end))
	return indent + strings.ReplaceAll(wordwrap.WrapString(words, uint(room)), "\n", end+"\n"+indent+start)
}
