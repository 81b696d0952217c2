package docker

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/containerd/errdefs"
	"github.com/containerd/errdefs/pkg/errhttp"
	"github.com/docker/go-connections/sockets"
	"github.com/moby/moby/client"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/mappings/model"
)

// newestAPIVersion is the newest that provider 4.2.0 speaks. It is also the last whose
// Config.MacAddress tells a fixed MAC address from one that the engine made up.
const newestAPIVersion = "1.51"

// engine reads raw JSON from a Docker engine. The client library's own methods decode
// into types that refuse values which engines really hold, such as a gateway with a
// prefix length or a range of exposed ports, and one such value fails a whole listing.
type engine struct {
	// host is the engine's address as DOCKER_HOST spells it, and base the URL that paths follow.
	host, base string
	version    string
	http       *http.Client
	trace      func(line string)
}

func newEngine(host string, config *tls.Config, trace func(string)) (*engine, error) {
	address, err := client.ParseHostURL(host)
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{MaxIdleConnsPerHost: inspectors, TLSClientConfig: config}
	if err := sockets.ConfigureTransport(transport, address.Scheme, address.Host); err != nil {
		return nil, err
	}
	base := "http://" + client.DummyHost
	switch {
	case config != nil:
		base = "https://" + address.Host + address.Path
	case address.Scheme == "tcp":
		base = "http://" + address.Host + address.Path
	}
	return &engine{
		host: host, base: strings.TrimSuffix(base, "/"), trace: trace,
		http: &http.Client{Transport: transport, CheckRedirect: client.CheckRedirect, Timeout: requestTimeout},
	}, nil
}

// statusError is an answer that is not a success. The tests of package errdefs apply to it.
type statusError struct {
	status  int
	message string
}

func (e *statusError) Error() string { return fmt.Sprintf("%.200s (HTTP %d)", e.message, e.status) }

func (e *statusError) Unwrap() error { return errhttp.ToNative(e.status) }

func isDenied(err error) bool { return errdefs.IsPermissionDenied(err) || errdefs.IsUnauthorized(err) }

// fetch returns the body of a success, and the header of any answer.
func (e *engine) fetch(ctx context.Context, path string) (string, http.Header, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, e.base+path, nil)
	if err != nil {
		return "", nil, err
	}
	answer, err := e.http.Do(request)
	if err != nil {
		return "", nil, err
	}
	defer answer.Body.Close()
	if e.trace != nil {
		e.trace(fmt.Sprintf("GET %s: %s", request.URL.RequestURI(), answer.Status))
	}
	body, err := io.ReadAll(answer.Body)
	if err == nil && answer.StatusCode != http.StatusOK {
		message := cmp.Or(gjson.GetBytes(body, "message").Str, string(body), http.StatusText(answer.StatusCode))
		err = &statusError{status: answer.StatusCode, message: strings.TrimSpace(message)}
	}
	return string(body), answer.Header, err
}

// get returns the JSON at a path of the agreed version.
func (e *engine) get(ctx context.Context, path string) (gjson.Result, error) {
	body, _, err := e.fetch(ctx, "/v"+e.version+path)
	if err == nil && !gjson.Valid(body) {
		err = errors.New("the engine's answer is cut short or is not JSON")
	}
	return gjson.Parse(body), err
}

// object is get for a path that answers with an object.
func (e *engine) object(ctx context.Context, path string) (model.Object, error) {
	answer, err := e.get(ctx, path)
	if err != nil {
		return nil, err
	}
	if !answer.IsObject() {
		return nil, errors.New("the engine's answer is not an object")
	}
	var body model.Object
	err = body.UnmarshalJSON([]byte(answer.Raw))
	return body, err
}
