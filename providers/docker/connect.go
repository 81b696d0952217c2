package docker

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"strings"
	"time"

	"github.com/moby/moby/client"
	"github.com/moby/moby/client/pkg/versions"

	"github.com/import-infra/import-infra/discover"
)

const requestTimeout = time.Minute

// connect returns the way to an engine, once an API version is agreed with it.
func connect(ctx context.Context, access discover.Access) (*engine, error) {
	host, err := hostOf(access.Getenv)
	if err != nil {
		return nil, err
	}
	if err := checkSocket(ctx, host); err != nil {
		return nil, err
	}
	var config *tls.Config
	if strings.HasPrefix(host, "tcp://") {
		config, err = tlsOf(access.Getenv)
		if err != nil {
			return nil, err
		}
	}
	e, err := newEngine(host, config, access.Trace)
	if err != nil {
		return nil, fmt.Errorf("DOCKER_HOST: %w", err)
	}
	if err := e.negotiate(ctx); err != nil {
		e.http.CloseIdleConnections()
		return nil, err
	}
	return e, nil
}

// hostOf refuses the settings under which the provider would reach an engine
// that this program cannot, rather than read another one.
func hostOf(getenv func(string) string) (string, error) {
	if name := getenv("DOCKER_CONTEXT"); name != "" && name != "default" {
		return "",
			fmt.Errorf("DOCKER_CONTEXT names %q, and contexts are not supported; unset it, "+
				"and set DOCKER_HOST to the endpoint that `docker context ls` shows", name)
	}
	host := cmp.Or(strings.TrimSpace(getenv("DOCKER_HOST")), client.DefaultDockerHost)
	switch scheme, _, _ := strings.Cut(host, "://"); scheme {
	case "unix", "tcp", "npipe":
		return host, nil
	case "ssh":
		return "",
			errors.New("DOCKER_HOST uses ssh, which is not supported; " +
				"forward the socket with `ssh -NL /tmp/docker.sock:/var/run/docker.sock HOST`, " +
				"and set DOCKER_HOST=unix:///tmp/docker.sock")
	}
	return "", errors.New("DOCKER_HOST is not an engine's address; write unix:///PATH or tcp://HOST:PORT")
}

// checkSocket tells a closed socket from a missing one, which the client's errors do only in words.
func checkSocket(ctx context.Context, host string) error {
	path, isSocket := strings.CutPrefix(host, "unix://")
	if !isSocket {
		return nil
	}
	connection, err := (&net.Dialer{Timeout: requestTimeout}).DialContext(ctx, "unix", path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("permission denied on the Docker socket %s; run as a user who may open it, "+
			"usually a member of the docker group", path)
	case err != nil:
		return noEngine(host, err)
	}
	return connection.Close()
}

func noEngine(host string, cause error) error {
	return fmt.Errorf("no Docker engine answers at %s; start it, or correct DOCKER_HOST and the TLS variables: %w",
		host, cause)
}

// negotiate settles on the newest version of the API that both the engine and the provider have.
func (e *engine) negotiate(ctx context.Context) error {
	_, header, err := e.fetch(ctx, "/_ping")
	offered := cmp.Or(header.Get("Api-Version"), newestAPIVersion)
	switch {
	case versions.LessThan(offered, client.MinAPIVersion):
		return fmt.Errorf("the Docker engine at %s is too old: it has API version %s, and %s is the oldest supported; "+
			"upgrade it", e.host, offered, client.MinAPIVersion)
	case isDenied(err):
		return fmt.Errorf("the Docker engine at %s denies permission; check its authorisation plugin or proxy: %w",
			e.host, err)
	case err != nil:
		return noEngine(e.host, err)
	}
	e.version = newestAPIVersion
	if versions.LessThan(offered, newestAPIVersion) {
		e.version = offered
	}
	return nil
}
