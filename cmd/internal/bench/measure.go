//go:build unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/mappings/cloudflare"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

type measurement struct {
	requests int
	took     time.Duration
	// peak is the resident memory of the largest process, in bytes.
	peak int64
}

// measure returns the run whose time is the median.
func (c benchCase) measure(ctx context.Context, scratch string, runs int) (measurement, error) {
	api, err := c.api()
	if err != nil {
		return measurement{}, err
	}
	server, err := fake.Serve(ctx, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(c.latency)
		api.ServeHTTP(w, r)
	}))
	if err != nil {
		return measurement{}, err
	}
	defer server.Close()
	env, err := plantest.MirrorOnly(scratch)
	if err != nil {
		return measurement{}, err
	}
	all := make([]measurement, runs)
	for i := range all {
		before := len(api.Requests())
		if all[i], err = c.once(ctx, scratch, env.With(server.Env)); err != nil {
			return measurement{}, err
		}
		all[i].requests = len(api.Requests()) - before
	}
	slices.SortFunc(all, func(a, b measurement) int { return cmp.Compare(a.took, b.took) })
	return all[runs/2], nil
}

func (c benchCase) api() (*fake.API, error) {
	catalog, err := cloudflare.Catalog()
	if err != nil {
		return nil, err
	}
	served, err := estate(c.records)
	return fake.New(served, catalog.Kinds(catalog.Types)), err
}

func (c benchCase) once(ctx context.Context, scratch string, env []string) (m measurement, err error) {
	dir, err := os.MkdirTemp(scratch, "run")
	if err != nil {
		return m, err
	}
	defer os.RemoveAll(dir)
	if c.prepare != nil {
		if err := c.prepare(ctx, dir, env, c.records); err != nil {
			return m, err
		}
	}
	self, err := os.Executable()
	if err != nil {
		return m, err
	}
	command := exec.CommandContext(ctx, self, append([]string{watchArgument}, c.command...)...)
	command.Dir, command.Env = dir, env
	output, err := command.CombinedOutput()
	if err == nil {
		_, err = fmt.Sscan(string(output), &m.took, &m.peak)
	}
	if err != nil {
		return m, fmt.Errorf("%w: %s", err, output)
	}
	return m, nil
}
