package platformtest_test

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
)

// freePort returns a port of the loopback address on which nothing listens.
func freePort(t *testing.T) string {
	t.Helper()
	listener := clitest.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

// runServer runs a program until the test ends, and waits until it is ready.
func runServer(t *testing.T, ready func() bool, words ...string) {
	t.Helper()
	dir := t.TempDir()
	log := clitest.Must(os.Create(filepath.Join(dir, "log")))
	defer log.Close()
	server := exec.CommandContext(t.Context(), words[0], words[1:]...)
	server.Env = []string{"PATH=" + os.Getenv("PATH")}
	server.Stdout = log
	server.Stderr = log
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) }
	server.WaitDelay = 3 * time.Second
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() {
		ended <- server.Wait()
		close(ended)
	}()
	t.Cleanup(func() { <-ended })
	for !ready() {
		select {
		case err := <-ended:
			t.Fatalf("%s ended: %v\n%s", words[0], err, clitest.ReadFile(t, dir, "log"))
		case <-time.After(500 * time.Millisecond): // the test's own timeout is the limit
		}
	}
}
