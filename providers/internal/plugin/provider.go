// Package plugin is a read-only client of versions 5 and 6 of Terraform's plugin
// protocol. It reads schemas, validates, configures, lists, imports, reads,
// upgrades and plans, and does around each call what Terraform's core would.
// It has no way to apply.
package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

const (
	defaultTimeout = 2 * time.Minute
	// terraformVersion is the oldest release that this program writes for. Some providers check it.
	terraformVersion = "1.7.0"
)

// ErrTimeout marks a call that passed its deadline. It is context.DeadlineExceeded to errors.Is.
var ErrTimeout error = timeoutError{}

type timeoutError struct{}

func (timeoutError) Error() string { return "the provider did not answer" }
func (timeoutError) Unwrap() error { return context.DeadlineExceeded }

// Options say how to run a provider.
type Options struct {
	// Path is the executable's absolute path. Dir is where it runs: the root module.
	Path, Dir string
	// Env is its whole environment, in the form of os.Environ.
	Env []string
	// Timeout is the deadline of each call. The default is two minutes.
	Timeout time.Duration
}

// Provider is a running provider. Once it is configured, its calls may run side by side.
type Provider struct {
	options Options
	// relaunch starts another process, with the first one's lifetime.
	relaunch func() (*process, error)

	schema           *tfjson.SchemaBlock
	resources, lists encodedSchemas
	identities       map[string]message
	// decoded holds the types that have been asked for, and decoding guards it.
	decoded  map[string]*Resource
	decoding sync.Mutex
	// configuration is encoded, and nil until Configure has succeeded.
	configuration []byte

	// turn is shared by calls that run side by side, and held alone to replace the process.
	turn    sync.RWMutex
	process *process
}

// Start runs a provider and reads its schemas. It ends on Close, or with ctx.
func Start(ctx context.Context, options Options) (*Provider, error) {
	options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
	p := &Provider{options: options, decoded: map[string]*Resource{}}
	p.relaunch = func() (*process, error) { return launch(ctx, options) }
	var err error
	p.process, err = p.relaunch()
	if err != nil {
		return nil, err
	}
	err = p.readSchemas(ctx)
	if err != nil {
		p.Close()
		return nil, fmt.Errorf("reading the provider's schema: %w", err)
	}
	return p, nil
}

// Close ends the provider's process.
func (p *Provider) Close() {
	p.turn.Lock()
	defer p.turn.Unlock()
	p.process.stop()
}

func (p *Provider) readSchemas(ctx context.Context) error {
	all, err := p.process.readSchemas(ctx)
	if err != nil {
		return err
	}
	p.resources = all.resources
	p.lists = all.lists
	p.schema, err = decodeBlock(all.provider.inner("block"))
	if err != nil {
		return err
	}
	response, err := succeeded(p.process.exchange(ctx, getIdentities, func(message) {}))
	if status.Code(err) == codes.Unimplemented { // the provider is older than identities
		return nil
	}
	if err != nil {
		return err
	}
	p.identities = response.byName("identity_schemas")
	return nil
}

// Types returns the names of the provider's resource types, in order.
func (p *Provider) Types() []string { return slices.Sorted(maps.Keys(p.resources.byName)) }

// Configure validates and sets the provider's configuration. The arguments are those of its
// block, as an object in which nested blocks are sequences of objects. It refuses an unknown
// value, and a configuration under which the provider is known to write.
func (p *Provider) Configure(ctx context.Context, arguments cty.Value) error {
	config, err := conform(arguments, p.schema, nil)
	if err != nil {
		return err
	}
	err = refuseWrites(config, p.options.Env)
	if err != nil {
		return err
	}
	encoded, err := msgpack.Marshal(config, impliedType(p.schema))
	if err != nil {
		return err
	}
	err = configure(ctx, p.process, encoded)
	if err != nil {
		return err
	}
	p.configuration = encoded
	return nil
}

func configure(ctx context.Context, running *process, config []byte) error {
	_, err := succeeded(running.exchange(ctx, validateProvider, func(request message) {
		request.setValue("config", config)
	}))
	if err != nil {
		return err
	}
	_, err = succeeded(running.exchange(ctx, configureProvider, func(request message) {
		request.setText("terraform_version", terraformVersion)
		request.setValue("config", config)
		request.setCapabilities()
	}))
	return err
}

// exchange makes a call. A crash takes down every call that is under way, so each of those is
// made again, alone and in a new process: only the one that is to blame fails.
func (p *Provider) exchange(ctx context.Context, c call, fill func(message)) ([]message, error) {
	p.turn.RLock()
	responses, err := p.process.exchange(ctx, c, fill)
	p.turn.RUnlock()
	if !errors.Is(err, ErrCrashed) {
		return responses, err
	}

	p.turn.Lock()
	defer p.turn.Unlock()
	if p.process.crashed.Load() {
		err = p.restart(ctx)
		if err != nil {
			return nil, fmt.Errorf("%w, and did not start again: %w", ErrCrashed, err)
		}
	}
	return p.process.exchange(ctx, c, fill)
}

func (p *Provider) restart(ctx context.Context) error {
	next, err := p.relaunch()
	if err != nil {
		return err
	}
	_, err = next.readSchemas(ctx) // a provider may count on this call coming first
	if err == nil && p.configuration != nil {
		err = configure(ctx, next, p.configuration)
	}
	if err != nil {
		next.stop()
		return err
	}
	p.process = next
	return nil
}

// only returns the response of a call that has exactly one.
func only(responses []message, err error) (message, error) {
	if err != nil {
		return message{}, err
	}
	if len(responses) != 1 {
		return message{}, fmt.Errorf("the provider sent %d responses to one request", len(responses))
	}
	return responses[0], nil
}

// succeeded is only, for a call whose diagnostics end the work.
func succeeded(responses []message, err error) (message, error) {
	response, err := only(responses, err)
	if err != nil {
		return message{}, err
	}
	return response, asError(response.diagnostics("diagnostics"))
}
