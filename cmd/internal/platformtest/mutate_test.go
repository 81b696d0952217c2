package platformtest_test

import (
	"fmt"
	"hash/fnv"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
)

// mutator spoils some of an API's replies. What becomes of a reply depends only on
// the seed and the request, so neither retries nor the order of requests matter.
type mutator struct {
	// seed is zero while the replies are left alone.
	seed atomic.Uint64
	// spared matches the requests that open a session.
	spared *regexp.Regexp
	// byID matches the requests that read one object through a listing. Dropping the
	// entry there would be a plain "it does not exist", which no client can see through.
	byID *regexp.Regexp
}

// mutation returns a reply's new status and body.
type mutation func(random *rand.Rand, body string) (int, string)

func (m *mutator) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		input := string(clitest.Must(io.ReadAll(r.Body)))
		r.Body = io.NopCloser(strings.NewReader(input))
		request := r.URL.RequestURI() + " " + r.Header.Get("X-Amz-Target") + " " + input
		reply := httptest.NewRecorder()
		next.ServeHTTP(reply, r)
		status, body := m.mutate(request, reply.Code, reply.Body.String())
		maps.Copy(w.Header(), reply.Header())
		w.Header().Set("Retry-After", "0")
		if !gjson.Valid(body) { // broken JSON that calls itself JSON is retried after real waits
			w.Header().Set("Content-Type", "text/plain")
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
}

func (m *mutator) mutate(request string, status int, body string) (int, string) {
	seed := m.seed.Load()
	digest := fnv.New64a()
	fmt.Fprint(digest, request)
	random := rand.New(rand.NewPCG(seed, digest.Sum64()))
	if seed == 0 || m.spared.MatchString(request) || random.IntN(3) > 0 {
		return status, body
	}
	mutations := []mutation{nullify, truncate, refuse}
	if status == http.StatusOK && (m.byID == nil || !m.byID.MatchString(request)) {
		mutations = append(mutations, dropEntry, dropEntry, dropEntry, emptyList, miscount)
	}
	return mutations[random.IntN(len(mutations))](random, body)
}

func refuse(_ *rand.Rand, body string) (int, string) {
	if !gjson.Valid(body) {
		return http.StatusForbidden, `<Error><Code>AccessDenied</Code></Error>`
	}
	return http.StatusForbidden, `{"__type": "AccessDenied", "success": false, "errors": [{"code": 10000}]}`
}

func truncate(random *rand.Rand, body string) (int, string) {
	return http.StatusOK, body[:random.IntN(len(body)+1)]
}

func nullify(_ *rand.Rand, body string) (int, string) {
	switch {
	case gjson.Get(body, "success").Exists():
		return http.StatusOK, `{"success": true, "errors": [], "result": null}`
	case gjson.Valid(body):
		return http.StatusOK, "null"
	}
	return http.StatusOK, ""
}

// miscount makes a reply's totals or its promise of a next page wrong.
func miscount(random *rand.Rand, body string) (int, string) {
	if gjson.Get(body, "result_info").Exists() {
		body = clitest.Must(sjson.Set(body, "result_info.total_count", random.IntN(4)))
		return http.StatusOK, clitest.Must(sjson.Set(body, "result_info.total_pages", random.IntN(3)))
	}
	body = strings.ReplaceAll(body, "<IsTruncated>false", "<IsTruncated>true")
	return http.StatusOK, regexp.MustCompile(`<nextToken>\w*</nextToken>`).ReplaceAllString(body, "")
}

// xmlEntry matches the entries of the fakes' XML listings, none of which holds its own kind.
var xmlEntry = regexp.MustCompile(`(?s)<item>.*?</item>|<member>.*?</member>|<Bucket>.*?</Bucket>|` +
	`<vm id="[^"]*">.*?</vm>|<disk id="[^"]*">.*?</disk>|<template id="[^"]*">.*?</template>|` +
	`<nic id="[^"]*">.*?</nic>|<disk_attachment id="[^"]*">.*?</disk_attachment>`)

func dropEntry(random *rand.Rand, body string) (int, string) {
	return http.StatusOK, keepEntries(body, func() bool { return random.IntN(2) == 0 })
}

func emptyList(_ *rand.Rand, body string) (int, string) {
	return http.StatusOK, keepEntries(body, func() bool { return false })
}

// keepEntries thins a listing out, and makes its total agree.
func keepEntries(body string, keep func() bool) string {
	if !gjson.Valid(body) {
		return xmlEntry.ReplaceAllStringFunc(body, func(entry string) string {
			if entry == body || keep() {
				return entry
			}
			return ""
		})
	}
	for _, field := range []string{"@this", "result", "Volumes", "QueueUrls", "TableNames", "Keys", "Aliases"} {
		if !gjson.Get(body, field).IsArray() {
			continue
		}
		var kept []string
		for _, entry := range gjson.Get(body, field).Array() {
			if keep() {
				kept = append(kept, entry.Raw)
			}
		}
		list := "[" + strings.Join(kept, ",") + "]"
		if field == "@this" {
			return list
		}
		if gjson.Get(body, "result_info.total_count").Exists() {
			body = clitest.Must(sjson.Set(body, "result_info.total_count", len(kept)))
		}
		return clitest.Must(sjson.SetRaw(body, field, list))
	}
	return body
}
