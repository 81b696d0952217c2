package cloudflare

import (
	"context"
	"slices"
	"sync"

	"github.com/import-infra/import-infra/discover"
)

// switches remembers the settings that turn products on. Each is read once, although
// its own type and every listing that depends on it ask for it.
type switches struct {
	// templates are the paths that some kind names as its Switch.
	templates []string

	mu    sync.Mutex
	reads map[string]*switchRead
}

// switchRead holds the result of a read once done is closed.
type switchRead struct {
	done chan struct{}
	body string
	err  error
}

func newSwitches(kinds []discover.Kind) *switches {
	s := &switches{reads: map[string]*switchRead{}}
	for _, kind := range kinds {
		if kind.Endpoint != nil && kind.Endpoint.Switch.Get != "" {
			s.templates = append(s.templates, kind.Endpoint.Switch.Get)
		}
	}
	return s
}

func (s *switches) includes(template string) bool { return slices.Contains(s.templates, template) }

// once returns what the first read of a path gave.
func (s *switches) once(path string, read func() (string, error)) (string, error) {
	s.mu.Lock()
	first, started := s.reads[path]
	if !started {
		first = &switchRead{done: make(chan struct{})}
		s.reads[path] = first
	}
	s.mu.Unlock()
	if !started {
		first.body, first.err = read()
		close(first.done)
	}
	<-first.done
	return first.body, first.err
}

// readSwitch is readOne for a switch.
func (s *source) readSwitch(
	ctx context.Context, endpoint *discover.Endpoint, object *discover.Object,
) (found bool, err error) {
	object.Body, err = s.switches.once(object.Expand(endpoint.Get, escape), func() (string, error) {
		setting := discover.Object{Root: object.Root, Parent: object.Parent}
		_, err := s.readOne(ctx, endpoint, &setting)
		return setting.Body, err
	})
	return object.Body != "", err
}

// checkSwitch returns a refusal if the account shows a product to be off. What was
// configured before it was switched off may still be there, so that is not an empty listing.
// A switch that cannot be read shows nothing, and managed objects are always asked for.
func (s *source) checkSwitch(ctx context.Context, product discover.Switch, in discover.Object) error {
	if product.Get == "" || len(s.managedIDs(in)) > 0 {
		return nil
	}
	_, err := s.readSwitch(ctx, &discover.Endpoint{Get: product.Get}, &in)
	switch {
	case is(err, notInPlan):
		return err
	case product.Off.Holds(in.Body):
		return &discover.Refusal{Reason: "the product is switched off", Cause: discover.NotInPlan}
	}
	return nil
}
