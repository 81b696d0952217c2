package choose_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
)

func TestMain(m *testing.M) { clitest.Main(m) }

// terminal is a tmux of the test's own, which runs one command in a new directory.
type terminal struct {
	t           *testing.T
	dir, socket string
}

func start(t *testing.T, dir, columns, command string) terminal {
	t.Helper()
	plantest.NeedProgram(t, "tmux")
	sockets := clitest.Must(os.MkdirTemp("", "tmux")) // the test's own directory is too long for a socket
	term := terminal{t: t, dir: dir, socket: filepath.Join(sockets, "s")}
	term.tmux("new-session", "-d", "-x", columns, "-y", "60", "-c", dir, command+"; echo exit $?; read _")
	t.Cleanup(func() {
		term.tmux("kill-server")
		os.RemoveAll(sockets)
	})
	return term
}

func (term terminal) tmux(args ...string) string {
	term.t.Helper()
	args = append([]string{"-u", "-f", os.DevNull, "-S", term.socket}, args...)
	command := exec.CommandContext(context.WithoutCancel(term.t.Context()), "tmux", args...) // for the clean-up
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + term.dir, "SHELL=/bin/sh"}
	output, err := command.CombinedOutput()
	if err != nil {
		term.t.Fatalf("tmux %v: %v\n%s", args, err, output)
	}
	return string(output)
}

// press sends keys, and returns the screen once it shows each of the texts.
func (term terminal) press(keys string, texts ...string) (screen string) {
	term.t.Helper()
	term.tmux(append([]string{"send-keys"}, strings.Fields(keys)...)...)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		screen = term.tmux("capture-pane", "-p")
		shown := 0
		for _, text := range texts {
			if strings.Contains(clitest.Squeeze(screen), text) {
				shown++
			}
		}
		if shown == len(texts) {
			return screen
		}
	}
	term.t.Fatalf("after %q the screen lacks one of %q:\n%s", keys, texts, screen)
	return ""
}

const interactive = "import-infra generate --demo --type dns_record,page_rule,*cloudflared* --interactive -o out"

func TestAChoiceIsSavedAndRepeated(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	out := filepath.Join(dir, "out")
	term := start(t, dir, "130", "set -f; "+interactive)
	term.press("", "Taking 24 of 24 objects", "▸ [x] zone example.com 17")
	term.press("End Space", "[ ] zone example.org 0 of 5", "What is added to it later is left out too")
	term.press("Right Down Right End Space", "[-] zone example.org 1 of 5", `"www.example.org"`)
	term.press("/ blog Enter", "Taking 1 of 1 object with blog", `resource "cloudflare_page_rule"`)
	term.press("Space Escape", "Taking 19 of 24 objects")
	term.press("/ office Enter Space", "Taking 0 of 2 objects")
	term.press("End Space", "Left out with zero_trust_tunnel_cloudflared office")
	term.press("Enter", "Saved the choice as excludes in out/import-infra.hcl", "Wrote 17 objects", "exit 0")
	clitest.WantText(t, "the settings", clitest.ReadFile(t, out, "import-infra.hcl"),
		`{ type = "page_rule", zone = "example.com", key = "www.example.com/blog/\\*" },`,
		`{ type = "dns_record", zone = "example.org", key = "@/MX/." },`)

	before := clitest.ReadTree(t, out)
	clitest.Run(t, nil, "generate", "--out", out).Want(t, 0, "Wrote 17 objects")
	clitest.WantSameTree(t, before, out)

	// The next time starts from that choice. What a flag leaves out cannot be taken back here.
	term = start(t, dir, "80", "import-infra generate -i -o out --exclude 'vpn/*'")
	term.press("", "Taking 16 of 24 objects")
	term.press("/ vpn Enter Space", "Left out by --exclude 'vpn/*'")
	term.press("Escape", "Taking 16 of 24 objects")
	term.press("/ blog Enter Space Enter", "1 excluded", "exit 0")
	clitest.WantNoText(t, "the settings", clitest.ReadFile(t, out, "import-infra.hcl"), "blog", "vpn")
	clitest.WantText(t, "the configuration", clitest.ConfigText(t, out), "www.example.com/blog/*")
}

func TestQuittingWritesNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	term := start(t, dir, "70", "set -f; "+interactive)
	term.press("", "Taking 24")
	term.press("Space q", "Press q again")
	term.press("q", "nothing was written", "exit 1")
	clitest.WantAbsent(t, filepath.Join(dir, "out"))
}

func TestLinesBreakBetweenWords(t *testing.T) {
	t.Parallel()
	args := []string{"generate", "--demo", "--dry-run", "--type", "zone_setting", "--match", "typo", "--match", "ssl"}
	screen := start(t, t.TempDir(), "44", "import-infra "+strings.Join(args, " ")).press("", "exit 0")
	for line := range strings.Lines(clitest.Run(t, nil, args...).Output()) {
		if !strings.HasPrefix(line, "Read ") { // a terminal has a bar in its place
			clitest.WantText(t, "a narrow screen", screen, line)
		}
	}
}

func TestWithoutATerminalItSaysWhatToUse(t *testing.T) {
	t.Parallel()
	clitest.Run(t, nil, "generate", "--demo", "--interactive", "-o", clitest.NewOut(t)).
		Want(t, 1, "--interactive needs a terminal", "--exclude")
}
