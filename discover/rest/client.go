// Package rest reads from an HTTP API with pacing, retries and limits. It sends
// nothing but GET requests, and knows no platform.
package rest

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	retries   = 5
	firstWait = 250 * time.Millisecond
	// maxInFlight bounds the requests that one Client has open at a time.
	maxInFlight = 32
)

// Options configure a Client.
type Options struct {
	BaseURL string
	// Header goes with every request. It never follows a redirect to another host.
	Header http.Header
	// Budget paces the requests; nil leaves them unpaced.
	Budget *Budget
	// Product, if set, names the part of the API that a path below BaseURL belongs to.
	// The Budget learns for each product which of the server's buckets it draws on.
	Product func(path string) string
	// TLS overrides the system's trust.
	TLS *tls.Config
	// Transport overrides the network.
	Transport http.RoundTripper
	// Damaged, if set, looks at a successful answer and says whether it is
	// unusable, so that it is asked for again.
	Damaged func(*Response) error
	// Trace, if set, receives a line for each attempt.
	Trace func(line string)
}

// Client reads from one API.
type Client struct {
	options Options
	http    *retryablehttp.Client
}

// Response is a whole answer.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// New returns a Client. It refuses to send credentials over plain HTTP to
// anything but this machine.
func New(options Options) (*Client, error) {
	options.BaseURL = strings.TrimRight(options.BaseURL, "/")
	if err := CheckURL(options.BaseURL); err != nil {
		return nil, err
	}
	client := retryablehttp.NewClient()
	client.Logger = nil
	client.HTTPClient = &http.Client{Transport: newTransport(options), CheckRedirect: stayOnHost}
	client.RetryMax = retries
	client.RetryWaitMin = firstWait
	client.CheckRetry = worthRetrying
	client.Backoff = func(first, _ time.Duration, attempt int, answer *http.Response) time.Duration {
		wait := backoff(first, attempt, answer)
		options.Budget.announceRetry(wait)
		return wait
	}
	client.ErrorHandler = retryablehttp.PassthroughErrorHandler
	return &Client{options: options, http: client}, nil
}

// CheckURL says whether credentials may be sent to an address.
func CheckURL(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || (parsed.Scheme != "https" && parsed.Scheme != "http") {
		return errors.New("the API's address must begin with https://")
	}
	host := parsed.Hostname()
	if parsed.Scheme == "http" && host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return fmt.Errorf("credentials would go to %s unencrypted; use https://", host)
	}
	return nil
}

// Get reads a path, with its query, below the base URL. It retries what may
// pass, and returns the last answer whatever its status; the error is for no
// usable answer at all.
func (c *Client) Get(ctx context.Context, path string, header http.Header) (*Response, error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, c.options.BaseURL+path, nil)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, c.options.Header)
	maps.Copy(request.Header, header)
	answer, err := c.http.Do(request)
	if err != nil {
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			return nil, wrapped.Err
		}
		return nil, err
	}
	defer answer.Body.Close()
	body, ok := answer.Body.(*wholeBody)
	if !ok {
		return nil, errors.New("the answer was not read whole")
	}
	return &Response{Status: answer.StatusCode, Header: answer.Header, Body: body.text}, nil
}

// Close drops idle connections.
func (c *Client) Close() { c.http.HTTPClient.CloseIdleConnections() }

func stayOnHost(next *http.Request, before []*http.Request) error {
	const most = 5
	if first := before[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
		return &finalError{"refused to follow a redirect to " + next.URL.Scheme + "://" + next.URL.Host}
	}
	if len(before) > most {
		return &finalError{"too many redirects"}
	}
	return nil
}
