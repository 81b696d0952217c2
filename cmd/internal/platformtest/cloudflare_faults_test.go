package cmd_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/cmd"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// requestFault answers one request badly. next would have answered it well.
type requestFault func(w http.ResponseWriter, r *http.Request, next http.Handler)

func withStatus(status int, body string) requestFault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func halfOfBody(promised bool) requestFault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		whole := httptest.NewRecorder()
		next.ServeHTTP(whole, r)
		if w.Header().Set("Content-Type", "application/json"); promised {
			w.Header().Set("Content-Length", fmt.Sprint(whole.Body.Len()))
		}
		_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
	}
}

var requestFaults = []requestFault{
	withStatus(http.StatusTooManyRequests, `{"success":false,"errors":[{"code":971}]}`),
	withStatus(http.StatusBadGateway, "<html>Bad gateway</html>"),
	withStatus(http.StatusOK, "<html>Sign in to the guest network</html>"),
	withStatus(http.StatusOK, `{"success":false,"errors":[],"result":[]}`),
	halfOfBody(true),
	halfOfBody(false),
	func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		(&fake.Error{Status: http.StatusOK, Code: 10000, Message: "Internal error"}).ServeHTTP(w, r)
	},
	func(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }, // a reset
	func(http.ResponseWriter, *http.Request, http.Handler) { // a short stall; discover/rest tests long ones on a fake clock
		time.Sleep(200 * time.Millisecond)
		panic(http.ErrAbortHandler)
	},
}

// badDay spoils one request in eight. The choice hangs on the seed, the request
// and its attempt alone, so that concurrency does not change it.
func badDay(seed int) func(http.Handler) http.Handler {
	var attempts sync.Map
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			stored, _ := attempts.LoadOrStore(r.RequestURI, &atomic.Int32{})
			attempt, _ := stored.(*atomic.Int32)
			dice := fnv.New32()
			fmt.Fprint(dice, attempt.Add(1), r.RequestURI, seed, "roll")
			if roll := int(dice.Sum32()>>8) % (8 * len(requestFaults)); roll < len(requestFaults) {
				requestFaults[roll](w, r, next)
			} else {
				next.ServeHTTP(w, r)
			}
		})
	}
}

// on runs a step ahead of each request whose target holds some text. If the step
// returns true, it has answered.
func on(text string, step func(http.ResponseWriter, *http.Request) bool) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.Contains(r.RequestURI, text) || !step(w, r) {
				next.ServeHTTP(w, r)
			}
		})
	}
}

var faultScope = []string{"--zone", "example.com", "--type", "zone*,dns_rec*,rule*,page_rul*,workers_rou*"}

// wantCalmOrNamedGap checks that a run wrote what a calm one does, or said what it lacks.
func wantCalmOrNamedGap(t *testing.T, calm string, c *cloud) result {
	t.Helper()
	out := newOut(t)
	r := c.generate(t, out, faultScope...)
	switch r.code {
	case 0:
		wantSameTree(t, readTree(t, calm), out)
	case 1:
		wantAbsent(t, out)
	default:
		r.want(t, 3, "Not read")
		written := configText(t, out)
		for _, entry := range readLock(t, calm).Objects {
			if !strings.Contains(written, "to = "+entry.Address) && !strings.Contains(readFile(t, out, "README.md"), "`"+entry.Type+"` | failed") {
				t.Errorf("%s is lost without a word", entry.Address)
			}
		}
	}
	return r
}

func calmRun(t *testing.T) (out string) {
	t.Helper()
	out = newOut(t)
	serveZone(t).generate(t, out, faultScope...).want(t, 0)
	return out
}

func TestOnABadDayNothingIsLostSilently(t *testing.T) {
	calm := calmRun(t)
	for seed := range 12 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			t.Log("exit code", wantCalmOrNamedGap(t, calm, serveZone(t, badDay(seed))).code)
		})
	}
}

func TestObjectsThatComeAndGoBetweenPagesHideNoOther(t *testing.T) {
	calm := calmRun(t)
	for name, before := range map[string]func([]json.RawMessage) []json.RawMessage{
		"deleted": func(list []json.RawMessage) []json.RawMessage {
			return slices.Insert(list, 0, json.RawMessage(newRecord))
		},
		"added": func(list []json.RawMessage) []json.RawMessage { return list[1:] },
	} {
		t.Run(name, func(t *testing.T) {
			var c *cloud
			settled := fixtureEstate(t, "dns_record", "zone_setting", "page_rule", "workers_route", "ruleset")
			c = serveZone(t, on("dns_records?page=2", func(http.ResponseWriter, *http.Request) bool { c.Load(settled); return false }))
			c.estate[recordsPath].List = before(c.estate[recordsPath].List)
			wantCalmOrNamedGap(t, calm, c).want(t, 0)
		})
	}
}

func TestACursorThatLoopsIsAFailure(t *testing.T) {
	c := serveZone(t, on("rulesets?cursor=", func(_ http.ResponseWriter, r *http.Request) bool { r.URL.RawQuery = "per_page=50"; return false }))
	wantCalmOrNamedGap(t, calmRun(t), c).want(t, 3, "cursor")
}

func TestATokenThatExpiresMidwayIsNoMissingPermission(t *testing.T) {
	var requests atomic.Int32
	c := serveZone(t, on("", func(_ http.ResponseWriter, r *http.Request) bool {
		if requests.Add(1) > 6 {
			r.Header.Del("Authorization")
		}
		return false
	}))
	wantCalmOrNamedGap(t, calmRun(t), c).want(t, 3, "stopped working")
}

func TestResumeGoesOnFromWhatWasRead(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	c := serveZone(t, on("/pagerules", func(_ http.ResponseWriter, r *http.Request) bool {
		if ctx.Err() == nil {
			<-r.Context().Done() // every other listing ends while this one hangs
		}
		return false
	}))
	cache, out := t.TempDir(), newOut(t)
	c.env = append(c.env, "XDG_CACHE_HOME="+cache)
	var printed bytes.Buffer
	go func() {
		for !slices.ContainsFunc(c.Requests(), func(request string) bool { return strings.Contains(request, "dns_records?page=3") }) {
			time.Sleep(10 * time.Millisecond)
		}
		time.Sleep(time.Second)
		interrupt()
	}()
	cmd.Run(ctx, append([]string{"generate", "--out", out}, faultScope...), c.env, nil, &printed, &printed)
	wantText(t, "the output", printed.String(), "--resume", "interrupted")
	wantAbsent(t, out)
	for path, content := range readTree(t, cache) {
		wantNoText(t, path, content, "origin-token-5d1c9e77", fake.Token)
	}

	before := len(c.Requests())
	c.generate(t, out, "--resume").want(t, 0)
	wantNoText(t, "the second run", strings.Join(c.Requests()[before:], "\n"), "dns_records")
	if diff := cmp.Diff(readTree(t, calmRun(t)), readTree(t, out)); diff != "" {
		t.Errorf("a resumed run differs from a calm one:\n%s", diff)
	}
	if left := must(filepath.Glob(filepath.Join(cache, "*", "*", "*"))); len(left) > 0 {
		t.Errorf("the journal is still there: %s", left)
	}
}

func TestNamesFromTheAPINeverLeaveTheDirectory(t *testing.T) {
	c, parent := serveZone(t), t.TempDir()
	c.set("/zones", "id", zoneID, "name", `"..\\..\\\u001b[2Jx"`)
	c.set(zonePath+"/rulesets", "phase", "phase_of_the_future", "phase", `"../../../escape"`)
	for _, flags := range [][]string{{"--layout", "flat"}, {"--split", "zone"}} {
		r := c.generate(t, filepath.Join(parent, "a", "b", flags[1]), append(flags, "--all-zones")...).want(t, 0)
		wantNoText(t, "the output", r.output(), "\x1b")
	}
	for path := range readTree(t, parent) {
		if !strings.HasPrefix(path, "a/b/flat/") && !strings.HasPrefix(path, "a/b/zone/") || strings.ContainsAny(path, "\\\x1b") {
			t.Errorf("wrote %q", path)
		}
	}
}
