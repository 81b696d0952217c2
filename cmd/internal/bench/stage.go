//go:build unix

package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/mappings/cloudflare"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// stage is the files and the servers that a case runs among.
type stage struct {
	// dir starts empty.
	dir string
	// env starts with no credentials, and lets tofu and terraform find the tests' providers.
	env console.Env

	program  string
	home     string
	latency  time.Duration
	requests atomic.Int64
	closers  []func()
}

func newStage(program string, latency time.Duration) (*stage, error) {
	home, err := os.MkdirTemp("", "stage")
	if err != nil {
		return nil, err
	}
	s := &stage{dir: filepath.Join(home, "prepared"), program: program, home: home, latency: latency}
	s.onClose(func() { os.RemoveAll(home) })
	s.env, err = plantest.MirrorOnly(home)
	if err == nil {
		err = os.Mkdir(s.dir, 0o700)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// onClose has something ended when the case is measured.
func (s *stage) onClose(end func()) { s.closers = append(s.closers, end) }

func (s *stage) close() {
	for _, end := range slices.Backward(s.closers) {
		end()
	}
}

// counted gives a server the case's latency, and has its requests counted.
func (s *stage) counted(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		time.Sleep(s.latency)
		handler.ServeHTTP(w, r)
	})
}

// serve points the environment at a fake Cloudflare API, in place of any earlier one.
func (s *stage) serve(ctx context.Context, estate fake.Estate) error {
	catalog, err := cloudflare.Catalog()
	if err != nil {
		return err
	}
	server, err := fake.Serve(ctx, s.counted(fake.New(estate, catalog.Kinds(catalog.Types))))
	if err != nil {
		return err
	}
	s.onClose(func() { _ = server.Close() }) // it has been measured
	s.env = s.env.With(server.Env)
	return nil
}

// write puts a file in the directory.
func (s *stage) write(name string, content []byte) error {
	path := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}

// run runs a command in the directory, and does not time it.
func (s *stage) run(ctx context.Context, words ...string) error {
	words = s.resolve(words)
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Dir = s.dir
	command.Env = s.env
	output, err := command.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%v: %w: %.2000s", words, err, output)
	}
	return nil
}

func (s *stage) resolve(words []string) []string {
	if words[0] != programName {
		return words
	}
	return slices.Concat([]string{s.program}, words[1:])
}
