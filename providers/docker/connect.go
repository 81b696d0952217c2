package docker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/moby/moby/client"
	"github.com/moby/moby/client/pkg/versions"

	"github.com/import-infra/import-infra/discover"
)

const requestTimeout = time.Minute

// connect returns a client that has agreed on an API version with the engine.
func connect(ctx context.Context, access discover.Access) (*client.Client, error) {
	host, err := hostOf(access.Getenv)
	if err != nil {
		return nil, err
	}
	if err := checkSocket(ctx, host); err != nil {
		return nil, err
	}
	transport := &http.Transport{MaxIdleConnsPerHost: inspectors}
	if strings.HasPrefix(host, "tcp://") {
		if transport.TLSClientConfig, err = tlsOf(access.Getenv); err != nil {
			return nil, err
		}
	}
	scheme := "http"
	if transport.TLSClientConfig != nil {
		scheme = "https"
	}
	api, err := client.New(
		client.WithHTTPClient(&http.Client{Transport: transport, CheckRedirect: client.CheckRedirect, Timeout: requestTimeout}),
		client.WithHost(host), client.WithScheme(scheme),
		client.WithHTTPResponseHook(func(answer *http.Response) {
			if access.Trace != nil {
				access.Trace(fmt.Sprintf("%s %s: %s", answer.Request.Method, answer.Request.URL.RequestURI(), answer.Status))
			}
		}),
	)
	if err != nil {
		return nil, fmt.Errorf("DOCKER_HOST: %w", err)
	}
	if err := negotiate(ctx, api); err != nil {
		return nil, errors.Join(err, api.Close())
	}
	return api, nil
}

// hostOf refuses the settings under which the provider would reach an engine
// that this program cannot, rather than read another one.
func hostOf(getenv func(string) string) (string, error) {
	if name := getenv("DOCKER_CONTEXT"); name != "" && name != "default" {
		return "", fmt.Errorf("DOCKER_CONTEXT names %q, and contexts are not supported; unset it, and set DOCKER_HOST to the endpoint that `docker context ls` shows", name)
	}
	host := cmp.Or(strings.TrimSpace(getenv("DOCKER_HOST")), client.DefaultDockerHost)
	switch scheme, _, _ := strings.Cut(host, "://"); scheme {
	case "unix", "tcp", "npipe":
		return host, nil
	case "ssh":
		return "", errors.New("DOCKER_HOST uses ssh, which is not supported; forward the socket with `ssh -NL /tmp/docker.sock:/var/run/docker.sock HOST`, and set DOCKER_HOST=unix:///tmp/docker.sock")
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
		return fmt.Errorf("permission denied on the Docker socket %s; run as a user who may open it, usually a member of the docker group", path)
	case err != nil:
		return noEngine(host, err)
	}
	return connection.Close()
}

func noEngine(host string, cause error) error {
	return fmt.Errorf("no Docker engine answers at %s; start it, or correct DOCKER_HOST and the TLS variables: %w", host, cause)
}

func negotiate(ctx context.Context, api *client.Client) error {
	ping, err := api.Ping(ctx, client.PingOptions{NegotiateAPIVersion: true})
	switch {
	case ping.APIVersion != "" && versions.LessThan(ping.APIVersion, client.MinAPIVersion):
		return fmt.Errorf("the Docker engine at %s is too old: it has API version %s, and %s is the oldest supported; upgrade it", api.DaemonHost(), ping.APIVersion, client.MinAPIVersion)
	case isDenied(err):
		return fmt.Errorf("the Docker engine at %s denies permission; check its authorisation plugin or proxy: %w", api.DaemonHost(), err)
	case err != nil:
		return noEngine(api.DaemonHost(), err)
	}
	return nil
}
