package cloudflare

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/singleflight"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/discover/rest"
)

// A plan must see what the API gives for one object, so a listing stands in for
// that only where the two are known to agree, or have just been seen to.
const (
	knownWholeType = "cloudflare_dns_record"
	// samplesNeeded is how many objects of any other collection are read singly, and compared with its listing.
	samplesNeeded = 20
)

// readCache answers repeated reads, and reads of listed objects, from memory.
type readCache struct {
	api       *source
	listables []listable
	flights   singleflight.Group

	mu          sync.Mutex
	answers     map[string]*rest.Response
	collections map[string]*collection
}

// listable is a type whose declaration says that its list entries are whole objects.
type listable struct {
	paths    *regexp.Regexp
	endpoint *discover.Endpoint
	samples  int
}

// collection is one listing, as one caller sees it.
type collection struct {
	listable

	mu sync.Mutex
	// sampled holds, by id, the results of the objects that were read singly.
	sampled map[string]string
	// entries is nil until the listing is read, and empty if it is of no use.
	entries map[string]string
}

var pathPlaceholder = regexp.MustCompile(`\{[^{}]+\}`)

func newReadCache(api *source, kinds []discover.Kind) *readCache {
	c := &readCache{api: api, answers: map[string]*rest.Response{}, collections: map[string]*collection{}}
	for _, kind := range kinds {
		list, query, _ := strings.Cut(kind.Endpoint.List, "?")
		if kind.Endpoint.Get != list+"/{id}" || strings.Contains(query, "{") || !listsWholeObjects(kind.Endpoint) {
			continue
		}
		paths := regexp.MustCompile("^" + pathPlaceholder.ReplaceAllString(list, `[^/]+`) + "/$")
		l := listable{paths: paths, endpoint: kind.Endpoint, samples: samplesNeeded}
		if kind.Type == knownWholeType {
			l.samples = 0
		}
		c.listables = append(c.listables, l)
	}
	return c
}

func listsWholeObjects(e *discover.Endpoint) bool {
	return !e.Detail && !e.Raw && e.Single == "" && len(e.Parts) == 0 && len(e.Known) == 0
}

// isLasting reports whether asking again would give the same answer.
func isLasting(answer *rest.Response) bool {
	return answer.Status == http.StatusNotFound ||
		(answer.Status < http.StatusMultipleChoices && damaged(answer) == nil)
}

// get has the contract of rest.Client.Get. The answer is shared, and must not be changed.
func (c *readCache) get(ctx context.Context, target string, header http.Header) (*rest.Response, error) {
	dir, last := path.Split(target)
	id, err := url.PathUnescape(last)
	in := c.collectionAt(dir, header)
	if in == nil || err != nil || strings.Contains(target, "?") {
		return c.once(ctx, target, header)
	}
	entry := in.entry(id, func() map[string]string { return c.list(ctx, dir, in.endpoint, header) })
	if entry != "" {
		return jsonAnswer(http.StatusOK, `{"success":true,"errors":[],"messages":[],"result":`+entry+`}`), nil
	}
	answer, err := c.once(ctx, target, header)
	if err == nil && isJSON(answer) {
		in.sample(id, resultOf(gjson.Parse(answer.Body)).Raw)
	}
	return answer, err
}

// once forwards a read, unless it has been answered or is under way. A failure that may pass is not kept.
func (c *readCache) once(ctx context.Context, target string, header http.Header) (*rest.Response, error) {
	key := cacheKey(target, header)
	shared, err, _ := c.flights.Do(key, func() (any, error) {
		c.mu.Lock()
		known := c.answers[key]
		c.mu.Unlock()
		if known != nil {
			return known, nil
		}
		answer, err := c.api.client.Get(ctx, target, header)
		if err == nil && isLasting(answer) {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.answers[key] = answer
		}
		return answer, err
	})
	answer, _ := shared.(*rest.Response)
	return answer, err
}

// cacheKey varies by every header but those in which the SDK describes itself.
func cacheKey(target string, header http.Header) string {
	lines := []string{target}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		if name != "User-Agent" && !strings.HasPrefix(name, "X-Stainless-") {
			lines = append(lines, name+": "+strings.Join(header[name], ", "))
		}
	}
	return strings.Join(lines, "\n")
}

func (c *readCache) collectionAt(dir string, header http.Header) *collection {
	i := slices.IndexFunc(c.listables, func(l listable) bool { return l.paths.MatchString(dir) })
	if i < 0 {
		return nil
	}
	key := cacheKey(dir, header)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.collections[key] == nil {
		c.collections[key] = &collection{listable: c.listables[i], sampled: map[string]string{}}
	}
	return c.collections[key]
}

// list returns a listing's entries by id. One that fails has none, which leaves each read to the API.
func (c *readCache) list(
	ctx context.Context, dir string, endpoint *discover.Endpoint, header http.Header,
) map[string]string {
	_, query, _ := strings.Cut(endpoint.List, "?")
	listed, _ := rest.Collect(func(at rest.Position) (rest.Page[gjson.Result], error) {
		envelope, err := c.api.get(ctx, pagePath(strings.TrimSuffix(dir, "/")+"?"+query, endpoint, at), header)
		if err != nil {
			return rest.Page[gjson.Result]{}, err
		}
		return pageOf(envelope, endpoint)
	}, func(entry gjson.Result) string { return idOf(entry, endpoint) })
	entries := make(map[string]string, len(listed))
	for _, entry := range listed {
		if id := idOf(entry, endpoint); id != "" && entry.IsObject() {
			entries[id] = entry.Raw
		}
	}
	return entries
}

// entry returns an object's list entry, or "" if the API must be asked for it.
func (c *collection) entry(id string, list func() map[string]string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil && len(c.sampled) >= c.samples {
		c.entries = list()
		for sampledID, result := range c.sampled {
			if !reflect.DeepEqual(gjson.Parse(result).Value(), gjson.Parse(c.entries[sampledID]).Value()) {
				clear(c.entries)
			}
		}
	}
	return c.entries[id]
}

func (c *collection) sample(id, result string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.sampled[id] = result
	}
}
