package fill

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/import-infra/import-infra/cmd/internal/ask"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/providers"
)

// startProviders finds each target's type in its running provider. It fails if no provider can be started.
func (j *job) startProviders(ctx context.Context) error {
	var refusal error
	started := false
	for _, t := range j.pending() {
		plugin, err := j.session.Plugin(ctx, t.provider)
		if err != nil {
			refusal = err
			t.fail("%v", err)
			continue
		}
		started = true
		t.kind, err = plugin.Resource(t.To.Type)
		if err != nil {
			t.fail("%v", err)
		} else if t.kind == nil {
			release := t.provider.Source + " " + j.session.Config.Locks[t.provider.Source].Version
			t.fail("%s has no resource type %s; %s", release, t.To.Type, suggest(plugin, t.To.Type))
		}
	}
	if !started {
		return refusal
	}
	return nil
}

func suggest(plugin *providers.Plugin, typeName string) string {
	const farthest = 3
	nearest, least := "", farthest+1
	for _, name := range plugin.Types() {
		if distance := levenshtein.Distance(name, typeName, nil); distance < least {
			nearest, least = name, distance
		}
	}
	if nearest == "" {
		return "correct the address, or upgrade the provider"
	}
	return "did you mean " + nearest + "?"
}

// readAll starts to import and read targets, side by side. Each one's channel is closed once it is read.
func readAll(ctx context.Context, targets []*target) []chan struct{} {
	finished := make([]chan struct{}, len(targets))
	queue := make(chan int, len(targets))
	for i := range targets {
		finished[i] = make(chan struct{})
		queue <- i
	}
	close(queue)
	for range ask.Parallelism {
		go func() {
			for i := range queue {
				targets[i].read(ctx)
				close(finished[i])
			}
		}()
	}
	return finished
}

// noImporter matches what the SDKs say of a type without an importer, which the schema does not show.
var noImporter = regexp.MustCompile(`(?i)(doesn't|does not) support import|import not implemented`)

func (t *target) read(ctx context.Context) {
	var object *providers.PluginObject
	var err error
	given := "id"
	if t.id != "" {
		object, err = t.kind.Import(ctx, t.id)
	} else {
		given = "identity"
		object, err = t.kind.ImportByIdentity(ctx, t.Identity)
	}
	remedy := "check the " + given + " and its format in the provider's documentation, and the provider's settings"
	switch {
	case err == nil && object != nil:
		t.object = object
	case err == nil:
		t.fail("the provider finds no object with this %s; %s", given, remedy)
	case noImporter.MatchString(err.Error()):
		t.failWith(err, "delete the import block, and write the resource yourself")
	default:
		t.failWith(err, remedy)
	}
}

// failWith fails the target with a provider's own message.
func (t *target) failWith(err error, remedy string) {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		remedy = "check that it can reach its API, or raise --provider-timeout"
	case errors.Is(err, providers.ErrPluginCrashed):
		remedy = "try another version of the provider, and report it to its makers"
	}
	t.fail("%s; %s", strings.TrimRight(err.Error(), ". "), remedy)
}

// configure reads the targets, and solves each while later ones are still read:
// reading waits for the API, and solving mostly for the provider's own work.
func (j *job) configure(ctx context.Context) {
	pending := j.pending()
	step, done := j.user.Counter("Asked about", len(pending))
	defer done()
	var read []*target
	objects := func(yield func(mappings.Imported) bool) {
		for i, finished := range readAll(ctx, pending) {
			<-finished
			if pending[i].object == nil {
				step()
				continue
			}
			read = append(read, pending[i])
			if !yield(pending[i].object) {
				return
			}
		}
	}
	for i, solution := range mappings.Solve(ctx, objects, step) {
		t := read[i]
		t.object = nil
		t.solution = &solution
		for _, secret := range solution.Secrets {
			j.session.Secrets.Add(secret)
		}
		if solution.Err != nil {
			t.failWith(solution.Err, "write its resource block yourself")
		}
	}
}
