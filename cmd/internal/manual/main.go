// Command manual writes the man pages and shell completions that a release ships.
//
//	go run ./cmd/internal/manual DIR
package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/import-infra/import-infra/cmd"
)

const (
	program         = "import-infra"
	commandsHeading = "Available Commands:"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: manual DIR")
		os.Exit(1)
	}
	if err := write(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "manual:", err)
		os.Exit(1)
	}
}

func write(dir string) error {
	files := map[string]string{}
	for shell, extension := range map[string]string{"bash": "bash", "zsh": "zsh", "fish": "fish", "powershell": "ps1"} {
		files["completions/"+program+"."+extension] = output("completion", shell)
	}
	overview := output("--help")
	files["man/"+program+".1"] = manPage(program, overview)
	for _, command := range commandsIn(overview) {
		files["man/"+program+"-"+command+".1"] = manPage(program+"-"+command, output(command, "--help"))
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if content == "" {
			return fmt.Errorf("nothing to put in %s", path)
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func output(args ...string) string {
	var stdout bytes.Buffer
	cmd.Run(context.Background(), args, nil, nil, &stdout, os.Stderr)
	return stdout.String()
}

func commandsIn(help string) (names []string) {
	_, list, _ := strings.Cut(help, commandsHeading+"\n")
	list, _, _ = strings.Cut(list, "\n\n")
	for line := range strings.Lines(list) {
		if name := strings.Fields(line)[0]; name != "help" {
			names = append(names, name)
		}
	}
	return names
}
