package cmd_test

import (
	"encoding/pem"
	"encoding/xml"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
)

const enginePassword = "engine-pass-90f2"

// element is an entry of one of the fake engine's collections.
type element struct {
	XMLName xml.Name
	ID      string `xml:"id,attr"`
	Inner   string `xml:",innerxml"`
}

func (e element) String() string {
	return fmt.Sprintf("<%s id=%q>%s</%[1]s>", e.XMLName.Local, e.ID, e.Inner)
}

type collection struct {
	XMLName xml.Name
	Entries []element `xml:",any"`
}

// ovirtEngine is a fake oVirt engine that serves testdata/ovirt over TLS, two entries to a page.
type ovirtEngine struct {
	env console.Env

	mu          sync.Mutex
	collections map[string]*collection
	// uses counts the reads that each live token has made.
	uses   map[string]int
	logins int
	// tokenLife, if set, is how many reads a token is good for.
	tokenLife int
	loginPage bool
}

func startOvirt(t *testing.T) *ovirtEngine {
	t.Helper()
	e := &ovirtEngine{collections: map[string]*collection{}, uses: map[string]int{}}
	for name, text := range readTree(t, "../testdata/ovirt") {
		entries := &collection{}
		if err := xml.Unmarshal([]byte(text), entries); err != nil {
			t.Fatal(err)
		}
		e.collections[strings.TrimSuffix(name, ".xml")] = entries
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /ovirt-engine/sso/oauth/token", e.logIn)
	mux.HandleFunc("POST /ovirt-engine/services/sso-logout", func(_ http.ResponseWriter, r *http.Request) { delete(e.uses, r.FormValue("token")) })
	mux.HandleFunc("GET /ovirt-engine/api", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<api/>") })
	mux.HandleFunc("GET /ovirt-engine/api/{path...}", e.read)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e.mu.Lock()
		defer e.mu.Unlock()
		mux.ServeHTTP(w, r)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // one test refuses the certificate
	server.StartTLS()
	t.Cleanup(server.Close)
	authority := writeFile(t, t.TempDir(), "ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	e.env = console.Env{"OVIRT_URL=" + server.URL + "/ovirt-engine/api", "OVIRT_USERNAME=admin@internal", "OVIRT_PASSWORD=" + enginePassword, "OVIRT_CAFILE=" + authority}
	return e
}

func (e *ovirtEngine) logIn(w http.ResponseWriter, r *http.Request) {
	if e.logins++; r.FormValue("password") != enginePassword {
		http.Error(w, `{"error_code":"access_denied","error":"Cannot authenticate user"}`, http.StatusBadRequest)
		return
	}
	token := fmt.Sprint("token-", e.logins)
	e.uses[token] = 0
	fmt.Fprintf(w, `{"access_token":%q}`, token)
}

func (e *ovirtEngine) read(w http.ResponseWriter, r *http.Request) {
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	if uses, live := e.uses[token]; !live || (e.tokenLife > 0 && uses >= e.tokenLife) {
		delete(e.uses, token)
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	if e.uses[token]++; e.loginPage {
		fmt.Fprint(w, "<!DOCTYPE html><html><form>Log in</form></html>")
		return
	}
	within, last := path.Split(r.PathValue("path"))
	if listed := e.collections[last]; listed != nil {
		fmt.Fprintf(w, "<%s>%s</%[1]s>", listed.XMLName.Local, entriesFor(listed.Entries, path.Base(within), r.FormValue("search")))
	} else if listed := e.collections[path.Base(within)]; listed != nil && slices.ContainsFunc(listed.Entries, hasID(last)) {
		fmt.Fprint(w, listed.Entries[slices.IndexFunc(listed.Entries, hasID(last))])
	} else {
		http.NotFound(w, r)
	}
}

func hasID(id string) func(element) bool { return func(e element) bool { return e.ID == id } }

func entriesFor(entries []element, owner, search string) (text string) {
	_, number, paged := strings.Cut(search, "page ")
	page, _ := strconv.Atoi(number)
	for i, entry := range entries {
		if (!paged || i/2 == page-1) && (owner == "." || strings.Contains(entry.Inner, `<vm id="`+owner)) {
			text += entry.String()
		}
	}
	return text
}

// edit replaces text in the entries of a collection.
func (e *ovirtEngine) edit(name, old, replacement string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for i, entry := range e.collections[name].Entries {
		e.collections[name].Entries[i].Inner = strings.ReplaceAll(entry.Inner, old, replacement)
	}
}

func (e *ovirtEngine) generate(t *testing.T, flags ...string) (out string, r result) {
	t.Helper()
	out = newOut(t)
	return out, run(t, e.env, append([]string{"generate", "--platform", "ovirt", "--out", out}, flags...)...)
}
