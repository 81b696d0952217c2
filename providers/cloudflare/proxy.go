package cloudflare

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/sjson"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/discover/rest"
)

const proxyPrefix = "/client/v4"

var credentialVariables = []string{
	"CLOUDFLARE_API_TOKEN", "CLOUDFLARE_API_KEY", "CLOUDFLARE_EMAIL", "CLOUDFLARE_API_USER_SERVICE_KEY",
}

// Proxy stands on loopback between Terraform's provider and the configured API.
// It lets only reads through, and keeps them to the request budget. It holds no
// credentials: each read goes out with those that its caller presented.
type Proxy struct {
	// ctx outlives any one caller, as several may wait for the same answer.
	ctx    context.Context
	stop   context.CancelFunc
	server *http.Server
	env    map[string]string
	api    *source
	// cache is nil if every read is to be forwarded.
	cache *readCache

	received, sent atomic.Int64

	mu sync.Mutex
	// served says that the API has taken some caller's credentials.
	served         bool
	denial, outage error
}

// StartProxy starts a Proxy, which the caller must Close. With cache it answers
// from memory what it can, using the endpoints of access.Kinds.
func StartProxy(ctx context.Context, access discover.Access, cache bool) (*Proxy, error) {
	p := &Proxy{env: map[string]string{}}
	countAndTrace := func(line string) {
		p.sent.Add(1)
		if access.Trace != nil {
			access.Trace(line)
		}
	}
	client, err := newClient(access, rest.Options{Trace: countAndTrace})
	if err != nil {
		return nil, err
	}
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot listen on loopback: %w", err)
	}
	p.ctx, p.stop = context.WithCancel(ctx)
	p.api = &source{client: client}
	if cache {
		p.cache = newReadCache(p.api, access.Kinds)
	}
	// The provider cannot even send a token that ends in a line break.
	for _, name := range credentialVariables {
		p.env[name] = pasted(access.Getenv(name))
	}
	p.env["CLOUDFLARE_BASE_URL"] = "http://" + listener.Addr().String() + proxyPrefix
	p.server = &http.Server{Handler: http.HandlerFunc(p.serve), ReadHeaderTimeout: time.Minute}
	go func() { _ = p.server.Serve(listener) }() // it returns when closed
	return p, nil
}

// Env holds the variables that send the provider through the proxy.
func (p *Proxy) Env() map[string]string { return p.env }

// Requests counts those that reached the proxy, and those that it sent to the API.
func (p *Proxy) Requests() (received, sent int) { return int(p.received.Load()), int(p.sent.Load()) }

// Trouble reports a fault that is no object's own: the API could not be
// reached, or took nobody's credentials.
func (p *Proxy) Trouble() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.outage != nil || p.served {
		return p.outage
	}
	return p.denial
}

// Close stops the proxy, and the reads that it has under way.
func (p *Proxy) Close() error {
	p.stop()
	defer p.api.client.Close()
	return p.server.Close()
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	p.received.Add(1)
	answer := p.answer(r)
	for name, values := range answer.Header {
		if !isHopHeader(name) {
			w.Header()[name] = values
		}
	}
	w.Header().Set("X-Should-Retry", "false") // the client has already retried what is worth it
	w.WriteHeader(answer.Status)
	_, _ = io.WriteString(w, answer.Body) // a caller that hangs up is not our concern
}

var errNoCredentials = errors.New("no Cloudflare credentials: set CLOUDFLARE_API_TOKEN to a read-only token")

func (p *Proxy) answer(r *http.Request) *rest.Response {
	target, inAPI := strings.CutPrefix(r.RequestURI, proxyPrefix+"/")
	header, authenticated := forwardedHeader(r.Header)
	switch {
	case r.Method != http.MethodGet:
		return ownAnswer(http.StatusMethodNotAllowed,
			"import-infra verify lets only GET requests through, and refused this "+r.Method+
				"; if the provider reads this object that way, check it with a plain plan")
	case !inAPI || slices.Contains(strings.Split(r.URL.Path, "/"), ".."):
		return ownAnswer(http.StatusBadRequest, "import-infra verify forwards only to the configured API")
	case !authenticated:
		p.note(&p.denial, errNoCredentials)
		return ownAnswer(http.StatusUnauthorized, errNoCredentials.Error())
	}
	read := p.api.client.Get
	if p.cache != nil {
		read = p.cache.get
	}
	answer, err := read(p.ctx, "/"+target, header)
	if err != nil {
		p.note(&p.outage, unreachable(err))
		return ownAnswer(http.StatusBadGateway, "no answer from the API: "+err.Error())
	}
	p.judge(answer)
	return answer
}

// malformedCredentials are the codes with which status 400 refuses credentials.
var malformedCredentials = []int{6003, 6111, 9103, 9106}

var errBudgetSpent = errors.New(
	"the Cloudflare API keeps answering that its request budget is spent; try again in five minutes")

// judge notes what an answer shows of the API and the credentials.
func (p *Proxy) judge(answer *rest.Response) {
	var err error
	if answer.Status >= http.StatusBadRequest {
		err = newAPIError(answer)
	}
	switch {
	case answer.Status == http.StatusTooManyRequests:
		p.note(&p.outage, errBudgetSpent)
	case is(err, missingPermission, otherRefusal), hasCode(err, malformedCredentials):
		p.note(&p.denial,
			fmt.Errorf("the API refused every read: %w; check the credentials and their permissions", err))
	default:
		p.mu.Lock()
		defer p.mu.Unlock()
		p.served = true
	}
}

func (p *Proxy) note(trouble *error, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	*trouble = err
}

// forwardedHeader returns a caller's headers, with its credentials cleaned, and
// whether it presented any.
func forwardedHeader(presented http.Header) (header http.Header, authenticated bool) {
	header = http.Header{}
	for name, values := range presented {
		if !isHopHeader(name) {
			header[name] = values
		}
	}
	schemes := map[string]string{"Authorization": "Bearer ", "X-Auth-Key": "", "X-Auth-User-Service-Key": ""}
	for name, scheme := range schemes {
		header.Del(name)
		if secret := pasted(pasted(presented.Get(name))); secret != "" && secret != "Bearer" {
			header.Set(name, scheme+secret)
			authenticated = true
		}
	}
	return header, authenticated
}

// isHopHeader knows the headers that describe one connection, or one encoding of a body.
func isHopHeader(name string) bool {
	return slices.Contains([]string{
		"Accept-Encoding", "Connection", "Content-Length", "Keep-Alive", "Proxy-Authorization", "Proxy-Connection",
		"Te", "Trailer", "Transfer-Encoding", "Upgrade",
	}, name)
}

// ownAnswer is an error in the API's envelope, which the provider shows to the user.
func ownAnswer(status int, message string) *rest.Response {
	const envelope = `{"success":false,"result":null,"errors":[{}]}`
	body, _ := sjson.Set(envelope, "errors.0.message", message) // fails only for a bad path
	return jsonAnswer(status, body)
}

func jsonAnswer(status int, body string) *rest.Response {
	return &rest.Response{Status: status, Header: http.Header{"Content-Type": {"application/json"}}, Body: body}
}
