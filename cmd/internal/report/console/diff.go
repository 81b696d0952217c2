package console

import (
	"io"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
)

// WriteDiff writes a diff that is to be applied. A file or a pipe gets its exact bytes. On a terminal, from
// which git cannot read it, control characters and those that reorder text are spelt out.
func (c *Console) WriteDiff(diff string) error {
	if isTerminal(c.Out) {
		diff = CleanLines(strings.ReplaceAll(diff, "\r\n", "\n"))
	} else if strings.ContainsFunc(diff, steersTerminal) {
		c.Warn("the diff holds control or bidirectional characters, as its files do, and would not apply " +
			"without them; read it with `cat -v`, or run again with the output on a terminal")
	}
	_, err := io.WriteString(c.Out, diff)
	return err
}

func steersTerminal(r rune) bool { return r == '\x1b' || model.IsHiddenControl(r) }
