package fake

import (
	"context"
	"net"
	"net/http"
	"time"
)

const prefix = "/client/v4"

// Server is a handler that listens on loopback.
type Server struct {
	// Env holds the variables that point this program, and Terraform's provider, at the server.
	Env  map[string]string
	http *http.Server
}

// Serve starts a handler, which is an API or wraps one, on a free port.
func Serve(ctx context.Context, handler http.Handler) (*Server, error) {
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	server := &Server{
		http: &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute},
		Env: map[string]string{
			"CLOUDFLARE_BASE_URL": "http://" + listener.Addr().String() + prefix, "CLOUDFLARE_API_TOKEN": Token,
			"CLOUDFLARE_API_KEY": "", "CLOUDFLARE_EMAIL": "",
			"CLOUDFLARE_API_USER_SERVICE_KEY": "", "CLOUDFLARE_CUSTOM_HEADERS": "",
		},
	}
	go func() { _ = server.http.Serve(listener) }() // it returns when closed
	return server, nil
}

// Close stops the server.
func (s *Server) Close() error { return s.http.Close() }

// Unmetered wraps a handler so that it tells clients not to pace themselves.
func Unmetered(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Ratelimit", `"default";r=1000000;t=1`)
		w.Header().Set("Ratelimit-Policy", `"default";q=1000000;w=1`)
		handler.ServeHTTP(w, r)
	})
}
