package plugin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

var handshake = goplugin.HandshakeConfig{
	MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
	MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
}

// ErrCrashed marks a call during which the process ended.
var ErrCrashed = errors.New("the provider crashed")

// process is one run of a provider's executable.
type process struct {
	client  *goplugin.Client
	conn    *grpc.ClientConn
	version int
	timeout time.Duration
	// end kills the process.
	end context.CancelFunc
	// crashed is set once a call has found the process gone.
	crashed atomic.Bool
	log     crashLog
}

// connector hands over the connection, in place of a generated client.
type connector struct {
	goplugin.NetRPCUnsupportedPlugin
}

func (connector) GRPCServer(*goplugin.GRPCBroker, *grpc.Server) error { return errors.ErrUnsupported }

func (connector) GRPCClient(_ context.Context, _ *goplugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}

// launch starts a process that lives until ctx ends, at the longest.
func launch(ctx context.Context, options Options) (*process, error) {
	ctx, end := context.WithCancel(ctx)
	command := exec.CommandContext(ctx, options.Path)
	command.Dir = options.Dir
	command.Env = slices.Concat(options.Env, silence(options.Path))
	endWithParent(command)

	p := &process{timeout: options.Timeout, end: end}
	plugins := goplugin.PluginSet{"provider": connector{}}
	p.client = goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig:  handshake,
		VersionedPlugins: map[int]goplugin.PluginSet{5: plugins, 6: plugins},
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		Cmd:              command,
		SkipHostEnv:      true,
		AutoMTLS:         true,
		StartTimeout:     options.Timeout,
		Logger:           hclog.NewNullLogger(),
		Stderr:           &p.log,
	})
	connected := make(chan error)
	go func() {
		// Linux ends the child with the thread that started it, so that thread is kept for as long.
		runtime.LockOSThread()
		connected <- p.connect()
		<-ctx.Done()
	}()
	if err := <-connected; err != nil {
		p.stop()
		firstLine, _, _ := strings.Cut(err.Error(), "\n")
		return nil, fmt.Errorf("cannot start %s: %s", options.Path, firstLine)
	}
	return p, nil
}

// silence turns off the logs of a provider and its SDKs. They trace every call unless told not to.
func silence(path string) []string {
	name, _, _ := strings.Cut(strings.TrimPrefix(filepath.Base(path), "terraform-provider-"), "_")
	own := "TF_LOG_PROVIDER_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
	return []string{"TF_LOG=", "TF_LOG_SDK=off", own + "=off"}
}

func (p *process) connect() error {
	protocol, err := p.client.Client()
	if err != nil {
		return err
	}
	dispensed, err := protocol.Dispense("provider")
	if err != nil {
		return err
	}
	p.conn, _ = dispensed.(*grpc.ClientConn)
	p.version = p.client.NegotiatedVersion()
	return nil
}

// stop asks the process to end, kills it if it does not, and waits for it.
func (p *process) stop() {
	p.client.Kill()
	p.end()
}

// exchange sends the request that fill makes, and returns the responses: one, or all of a stream.
func (p *process) exchange(ctx context.Context, c call, fill func(message)) ([]message, error) {
	m, err := c.in(p.version)
	if err != nil {
		return nil, err
	}
	return p.send(ctx, m, fill)
}

func (p *process) send(ctx context.Context, m method, fill func(message)) ([]message, error) {
	request := m.request.New()
	fill(message{request})

	deadline := time.Now().Add(p.timeout)
	limited, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	responses, err := p.stream(limited, m, message{request})
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, ctx.Err()
	case !time.Now().Before(deadline):
		// The provider is told the deadline too, and what it answers once that has passed is not to be trusted.
		return nil, fmt.Errorf("%w within %s", ErrTimeout, p.timeout)
	case err == nil:
		return responses, nil
	case status.Code(err) == codes.Unavailable || status.Code(err) == codes.Canceled:
		return nil, p.crash()
	}
	return nil, err
}

// stream serves both kinds of call: on the wire, a single response is a stream of one.
func (p *process) stream(ctx context.Context, m method, request message) ([]message, error) {
	stream, err := p.conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, m.path)
	if err != nil {
		return nil, err
	}
	err = stream.SendMsg(request.Interface())
	if err != nil && !errors.Is(err, io.EOF) { // after io.EOF, receiving gives the cause
		return nil, err
	}
	var responses []message
	for {
		response := m.response.New()
		err := stream.RecvMsg(response.Interface())
		if errors.Is(err, io.EOF) {
			return responses, nil
		}
		if err != nil {
			return nil, err
		}
		responses = append(responses, message{response})
	}
}

// crash waits for a process that has stopped answering, and returns its last words.
func (p *process) crash() error {
	p.crashed.Store(true)
	p.stop()
	if line := p.log.line.Load(); line != nil {
		return fmt.Errorf("%w: %s", ErrCrashed, *line)
	}
	return ErrCrashed
}

// crashLog keeps the first line of a panic, and drops the rest of a provider's log, which may hold secrets.
type crashLog struct{ line atomic.Pointer[string] }

func (l *crashLog) Write(line []byte) (int, error) {
	if bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: ")) {
		l.line.CompareAndSwap(nil, new(string(line)))
	}
	return len(line), nil
}
