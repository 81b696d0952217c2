package console

import (
	"bufio"
	"fmt"
	"os"

	"golang.org/x/term"
)

// Asker returns a function that puts a question and reads a line, or nil if In is not a terminal.
func (c *Console) Asker() func(question string) (string, error) {
	file, isFile := c.In.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	lines := bufio.NewReader(file)
	return func(question string) (string, error) {
		c.mu.Lock()
		fmt.Fprint(c.Err, Clean(question))
		c.mu.Unlock()
		return lines.ReadString('\n')
	}
}
