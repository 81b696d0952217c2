package clitest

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

// OvirtPassword is the only one that the fake engine accepts.
const OvirtPassword = "engine-pass-90f2"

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

// Ovirt is a fake oVirt engine that serves testdata/ovirt over TLS, two entries to a page.
type Ovirt struct {
	Env console.Env

	mu          sync.Mutex
	collections map[string]*collection
	// uses counts the reads that each live token has made.
	uses map[string]int
	// Logins counts the attempts to log in.
	Logins int
	// TokenLife, if set, is how many reads a token is good for.
	TokenLife int
	// LoginPage makes every read answer with HTML.
	LoginPage bool
}

// StartOvirt starts a fake engine. Each wrapper stands in front of its API, to add faults.
func StartOvirt(t testing.TB, wrappers ...func(http.Handler) http.Handler) *Ovirt {
	t.Helper()
	e := &Ovirt{collections: map[string]*collection{}, uses: map[string]int{}}
	for name, text := range ReadTree(t, RepositoryPath("testdata/ovirt")) {
		entries := &collection{}
		if err := xml.Unmarshal([]byte(text), entries); err != nil {
			t.Fatal(err)
		}
		e.collections[strings.TrimSuffix(name, ".xml")] = entries
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /ovirt-engine/sso/oauth/token", e.logIn)
	mux.HandleFunc("POST /ovirt-engine/services/sso-logout", func(_ http.ResponseWriter, r *http.Request) {
		delete(e.uses, r.FormValue("token"))
	})
	mux.HandleFunc("GET /ovirt-engine/api", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<api/>") })
	var api http.Handler = http.HandlerFunc(e.read)
	for _, wrap := range wrappers {
		api = wrap(api)
	}
	mux.Handle("GET /ovirt-engine/api/{path...}", api)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e.mu.Lock()
		defer e.mu.Unlock()
		mux.ServeHTTP(w, r)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // one test refuses the certificate
	server.StartTLS()
	t.Cleanup(server.Close)
	authority := WriteFile(t, t.TempDir(), "ca.pem",
		string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	e.Env = console.Env{
		"OVIRT_URL=" + server.URL + "/ovirt-engine/api",
		"OVIRT_USERNAME=admin@internal",
		"OVIRT_PASSWORD=" + OvirtPassword,
		"OVIRT_CAFILE=" + authority,
	}
	return e
}

func (e *Ovirt) logIn(w http.ResponseWriter, r *http.Request) {
	e.Logins++
	if r.FormValue("password") != OvirtPassword {
		http.Error(w, `{"error_code":"access_denied","error":"Cannot authenticate user"}`, http.StatusBadRequest)
		return
	}
	token := fmt.Sprint("token-", e.Logins)
	e.uses[token] = 0
	fmt.Fprintf(w, `{"access_token":%q}`, token)
}

func (e *Ovirt) read(w http.ResponseWriter, r *http.Request) {
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	if uses, live := e.uses[token]; !live || (e.TokenLife > 0 && uses >= e.TokenLife) {
		delete(e.uses, token)
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	e.uses[token]++
	if e.LoginPage {
		fmt.Fprint(w, "<!DOCTYPE html><html><form>Log in</form></html>")
		return
	}
	within, last := path.Split(r.PathValue("path"))
	if listed := e.collections[last]; listed != nil {
		search := r.FormValue("search")
		entries := listed.Entries
		if last == "disks" && search != "" { // the engine cuts these to one page before it picks the page
			entries = entries[:2]
		}
		fmt.Fprintf(w, "<%s>%s</%[1]s>", listed.XMLName.Local, entriesFor(entries, path.Base(within), search))
	} else if listed := e.collections[path.Base(within)]; listed != nil &&
		slices.ContainsFunc(listed.Entries, hasID(last)) {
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

// Delete takes an entry out of a collection.
func (e *Ovirt) Delete(name, id string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.collections[name].Entries = slices.DeleteFunc(e.collections[name].Entries, hasID(id))
}

// LiveTokens counts the tokens that have been neither revoked nor used up.
func (e *Ovirt) LiveTokens() int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return len(e.uses)
}

// Edit replaces text in the entries of a collection.
func (e *Ovirt) Edit(name, old, replacement string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for i, entry := range e.collections[name].Entries {
		e.collections[name].Entries[i].Inner = strings.ReplaceAll(entry.Inner, old, replacement)
	}
}

// Generate runs generate into a new directory.
func (e *Ovirt) Generate(t *testing.T, flags ...string) (out string, r Result) {
	t.Helper()
	out = NewOut(t)
	return out, Run(t, e.Env, append([]string{"generate", "--platform", "ovirt", "--out", out}, flags...)...)
}
