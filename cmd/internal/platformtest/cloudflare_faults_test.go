package platformtest_test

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
	"github.com/import-infra/import-infra/cmd/internal/clitest"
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
		w.Header().Set("Content-Type", "application/json")
		if promised {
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
	// A short stall; discover/rest tests long ones on a fake clock.
	func(http.ResponseWriter, *http.Request, http.Handler) {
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
func wantCalmOrNamedGap(t *testing.T, calm string, c *clitest.Cloud) clitest.Result {
	t.Helper()
	out := clitest.NewOut(t)
	r := c.Generate(t, out, faultScope...)
	switch r.Code {
	case 0:
		clitest.WantSameTree(t, clitest.ReadTree(t, calm), out)
	case 1:
		clitest.WantAbsent(t, out)
	default:
		r.Want(t, 3, "Not read")
		written := clitest.ConfigText(t, out)
		for _, entry := range clitest.ReadLock(t, calm).Objects {
			if !strings.Contains(written, "to = "+entry.Address) &&
				!strings.Contains(clitest.ReadFile(t, out, "README.md"), "`"+entry.Type+"` | failed") {
				t.Errorf("%s is lost without a word", entry.Address)
			}
		}
	}
	return r
}

func calmRun(t *testing.T) (out string) {
	t.Helper()
	out = clitest.NewOut(t)
	clitest.ServeZone(t).Generate(t, out, faultScope...).Want(t, 0)
	return out
}

func TestOnABadDayNothingIsLostSilently(t *testing.T) {
	calm := calmRun(t)
	for seed := range 12 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			t.Log("exit code", wantCalmOrNamedGap(t, calm, clitest.ServeZone(t, badDay(seed))).Code)
		})
	}
}

func TestObjectsThatComeAndGoBetweenPagesHideNoOther(t *testing.T) {
	calm := calmRun(t)
	for name, before := range map[string]func([]json.RawMessage) []json.RawMessage{
		"deleted": func(list []json.RawMessage) []json.RawMessage {
			return slices.Insert(list, 0, json.RawMessage(clitest.NewRecord))
		},
		"added": func(list []json.RawMessage) []json.RawMessage { return list[1:] },
	} {
		t.Run(name, func(t *testing.T) {
			var c *clitest.Cloud
			settled := clitest.FixtureEstate(t, "dns_record", "zone_setting", "page_rule", "workers_route", "ruleset")
			c = clitest.ServeZone(t, on("dns_records?page=2", func(http.ResponseWriter, *http.Request) bool {
				c.Load(settled)
				return false
			}))
			c.Estate[clitest.RecordsPath].List = before(c.Estate[clitest.RecordsPath].List)
			wantCalmOrNamedGap(t, calm, c).Want(t, 0)
		})
	}
}

func TestACursorThatLoopsIsAFailure(t *testing.T) {
	c := clitest.ServeZone(t, on("rulesets?cursor=", func(_ http.ResponseWriter, r *http.Request) bool {
		r.URL.RawQuery = "per_page=50"
		return false
	}))
	wantCalmOrNamedGap(t, calmRun(t), c).Want(t, 3, "cursor")
}

func TestATokenThatExpiresMidwayIsNoMissingPermission(t *testing.T) {
	var requests atomic.Int32
	c := clitest.ServeZone(t, on("", func(_ http.ResponseWriter, r *http.Request) bool {
		if requests.Add(1) > 6 {
			r.Header.Del("Authorization")
		}
		return false
	}))
	wantCalmOrNamedGap(t, calmRun(t), c).Want(t, 3, "stopped working")
}

func TestResumeGoesOnFromWhatWasRead(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	c := clitest.ServeZone(t, on("/pagerules", func(_ http.ResponseWriter, r *http.Request) bool {
		if ctx.Err() == nil {
			<-r.Context().Done() // every other listing ends while this one hangs
		}
		return false
	}))
	cache := t.TempDir()
	out := clitest.NewOut(t)
	c.Env = append(c.Env, "XDG_CACHE_HOME="+cache)
	var printed bytes.Buffer
	go func() {
		for !slices.ContainsFunc(c.Requests(),
			func(request string) bool { return strings.Contains(request, "dns_records?page=3") }) {
			time.Sleep(10 * time.Millisecond)
		}
		time.Sleep(time.Second)
		interrupt()
	}()
	cmd.Run(ctx, append([]string{"generate", "--out", out}, faultScope...), c.Env, nil, &printed, &printed)
	clitest.WantText(t, "the output", printed.String(), "--resume", "interrupted")
	clitest.WantAbsent(t, out)
	for path, content := range clitest.ReadTree(t, cache) {
		clitest.WantNoText(t, path, content, "origin-token-5d1c9e77", fake.Token)
	}

	before := len(c.Requests())
	c.Generate(t, out, "--resume").Want(t, 0)
	clitest.WantNoText(t, "the second run", strings.Join(c.Requests()[before:], "\n"), "dns_records")
	if diff := cmp.Diff(clitest.ReadTree(t, calmRun(t)), clitest.ReadTree(t, out)); diff != "" {
		t.Errorf("a resumed run differs from a calm one:\n%s", diff)
	}
	if left := clitest.Must(filepath.Glob(filepath.Join(cache, "*", "*", "*"))); len(left) > 0 {
		t.Errorf("the journal is still there: %s", left)
	}
}

func TestNamesFromTheAPINeverLeaveTheDirectory(t *testing.T) {
	c := clitest.ServeZone(t)
	parent := t.TempDir()
	c.Set("/zones", "id", clitest.ZoneID, "name", `"..\\..\\\u001b[2Jx"`)
	c.Set(clitest.ZonePath+"/rulesets", "phase", "phase_of_the_future", "phase", `"../../../escape"`)
	for _, flags := range [][]string{{"--layout", "flat"}, {"--split", "zone"}} {
		r := c.Generate(t, filepath.Join(parent, "a", "b", flags[1]), append(flags, "--all-zones")...).Want(t, 0)
		clitest.WantNoText(t, "the output", r.Output(), "\x1b")
	}
	for path := range clitest.ReadTree(t, parent) {
		if !strings.HasPrefix(path, "a/b/flat/") && !strings.HasPrefix(path, "a/b/zone/") ||
			strings.ContainsAny(path, "\\\x1b") {
			t.Errorf("wrote %q", path)
		}
	}
}
