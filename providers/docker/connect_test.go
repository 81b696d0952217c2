package docker_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/providers/docker"
)

// engineWith answers what opening a source asks.
func engineWith(apiVersion string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Api-Version", apiVersion)
		fmt.Fprint(w, `{"ID": "e1", "Name": "host"}`)
	})
}

// shortDir returns a directory whose path leaves room for a socket's name.
func shortDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "ii")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

// serveSocket returns the path of a socket at which the handler answers.
func serveSocket(t *testing.T, handler http.Handler) string {
	t.Helper()
	path := filepath.Join(shortDir(t), "s")
	listener, err := (&net.ListenConfig{}).Listen(t.Context(), "unix", path)
	if err != nil {
		t.Skipf("there are no Unix sockets here: %v", err)
	}
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler}}
	server.Start()
	t.Cleanup(server.Close)
	return path
}

// wantOpen opens a source, and fails the test unless the error holds a text. The empty text wants none.
func wantOpen(t *testing.T, env map[string]string, text string) {
	t.Helper()
	source, err := docker.Open(t.Context(), discover.Access{Getenv: func(name string) string { return env[name] }})
	if err == nil {
		defer source.Close()
	}
	if (err == nil) != (text == "") || (err != nil && !strings.Contains(err.Error(), text)) {
		t.Errorf("got the error %v, want %q", err, text)
	}
}

func TestOpeningNamesTheCauseOfAFailure(t *testing.T) {
	closed := httptest.NewServer(engineWith("1.47"))
	closed.Close()
	forbidding := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	for name, c := range map[string]struct{ host, want string }{
		"the oldest engine": {"unix://" + serveSocket(t, engineWith("1.40")), ""},
		"an engine too old": {"unix://" + serveSocket(t, engineWith("1.39")),
			"too old: it has API version 1.39, and 1.40"},
		"no socket": {"unix://" + filepath.Join(shortDir(t), "none"),
			"no Docker engine answers at unix://"},
		"nothing at the port":     {"tcp://" + closed.Listener.Addr().String(), "no Docker engine answers at tcp://"},
		"some other server":       {"unix://" + serveSocket(t, http.NotFoundHandler()), "no Docker engine answers"},
		"a proxy that forbids":    {"unix://" + serveSocket(t, forbidding), "denies permission"},
		"a path without a scheme": {serveSocket(t, engineWith("1.47")), "write unix:///PATH"},
		"ssh":                     {"ssh://" + closed.Listener.Addr().String(), "forward the socket"},
	} {
		t.Run(name, func(t *testing.T) { wantOpen(t, map[string]string{"DOCKER_HOST": c.host}, c.want) })
	}
}

func TestAContextThatWouldSendTheProviderElsewhereIsRefused(t *testing.T) {
	host := "unix://" + serveSocket(t, engineWith("1.47"))
	wantOpen(t, map[string]string{"DOCKER_HOST": host, "DOCKER_CONTEXT": "staging"}, "unset it")
	wantOpen(t, map[string]string{"DOCKER_HOST": host, "DOCKER_CONTEXT": "default"}, "")
}

func TestTheProcessEnvironmentIsNotRead(t *testing.T) {
	t.Setenv("DOCKER_HOST", "unix://"+serveSocket(t, engineWith("1.39")))
	t.Setenv("DOCKER_CERT_PATH", t.TempDir())
	wantOpen(t, map[string]string{"DOCKER_HOST": "unix://" + serveSocket(t, engineWith("1.47"))}, "")
}

func TestTLS(t *testing.T) {
	server := httptest.NewUnstartedServer(engineWith("1.47"))
	server.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	keyBytes, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	certificate := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	key := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyBytes}))
	for name, c := range map[string]struct {
		files, env map[string]string
		want       string
	}{
		"files": {files: map[string]string{
			"ca.pem": certificate, "cert.pem": certificate, "key.pem": key,
		}},
		"variables": {env: map[string]string{
			"DOCKER_CA_MATERIAL": certificate, "DOCKER_CERT_MATERIAL": certificate, "DOCKER_KEY_MATERIAL": key,
		}},
		"an unknown issuer": {files: map[string]string{"cert.pem": certificate, "key.pem": key}, want: "certificate"},
		"no key": {files: map[string]string{"ca.pem": certificate, "cert.pem": certificate},
			want: "not a pair"},
		"a damaged authority": {files: map[string]string{"ca.pem": "text"}, want: "holds no certificate"},
		"an empty directory":  {files: map[string]string{}, want: "holds none of"},
		"no directory":        {env: map[string]string{"DOCKER_TLS_VERIFY": "1"}, want: "without DOCKER_CERT_PATH"},
	} {
		t.Run(name, func(t *testing.T) {
			env := c.env
			if c.files != nil {
				env = map[string]string{"DOCKER_CERT_PATH": t.TempDir()}
			}
			for file, content := range c.files {
				if err := os.WriteFile(filepath.Join(env["DOCKER_CERT_PATH"], file), []byte(content),
					0o600); err != nil {
					t.Fatal(err)
				}
			}
			env["DOCKER_HOST"] = "tcp://" + server.Listener.Addr().String()
			wantOpen(t, env, c.want)
		})
	}
}
