package ovirt

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/discover/rest"
)

const pageSize = 500

var errLoginPage = errors.New("the engine answered with an HTML page, such as a login page, in place of XML; check OVIRT_URL, and that any proxy passes the Authorization header on")

// get returns the XML at a path. It logs in again if the token has expired.
func (s *source) get(ctx context.Context, path string) (string, error) {
	var token string
	for range 3 { // a token just got by another request may expire too
		var err error
		if token, err = s.session.tokenAfter(ctx, token); err != nil {
			return "", err
		}
		response, err := s.client.Get(ctx, path, http.Header{"Authorization": {"Bearer " + token}})
		if err != nil {
			return "", err
		}
		if response.Status != http.StatusUnauthorized {
			return bodyOf(response)
		}
	}
	return "", errors.New("the engine does not accept the tokens that it gives out (HTTP 401); check that the user may use the API")
}

func bodyOf(response *rest.Response) (string, error) {
	var fault struct {
		Detail string `xml:"detail"`
	}
	if response.Status == http.StatusOK {
		if isHTML(response.Body) {
			return "", errLoginPage
		}
		return response.Body, nil
	}
	_ = xml.Unmarshal([]byte(response.Body), &fault) // without a fault, the status says enough
	reason := strings.TrimSpace(fmt.Sprintf("%.200s (HTTP %d)", fault.Detail, response.Status))
	if response.Status == http.StatusForbidden || response.Status == http.StatusNotFound || strings.Contains(fault.Detail, "insufficient permissions") {
		return "", &discover.Refusal{Reason: reason} // the engine has no code for a query that the user may not run
	}
	return "", errors.New(reason)
}

// entity is anything that the API lists.
type entity interface{ identifier() string }

// readList reads one answer. The root element must be the one expected: any
// other well-formed page would pass for an empty list.
func readList[T entity](ctx context.Context, s *source, path, element string) ([]T, error) {
	body, err := s.get(ctx, path)
	if err != nil {
		return nil, err
	}
	var list struct {
		XMLName xml.Name
		Entries []T `xml:",any"`
	}
	if err := xml.Unmarshal([]byte(body), &list); err != nil {
		return nil, fmt.Errorf("the answer is not the XML expected: %w", err)
	}
	if list.XMLName.Local != element {
		return nil, fmt.Errorf("the answer is <%s>, not <%s>", list.XMLName.Local, element)
	}
	return slices.DeleteFunc(list.Entries, func(entry T) bool { return entry.identifier() == "" }), nil
}

// search reads a collection page by page. The engine keeps no position and
// sorts by names that may be equal, so an entry that comes twice may have pushed
// another out; the collection is then also read in one piece.
func search[T entity](ctx context.Context, s *source, collection string) ([]T, error) {
	path, seen, overlapped := "/"+collection+"?all_content=true", map[string]bool{}, false
	entries, err := rest.Collect(func(at rest.Position) (rest.Page[T], error) {
		query := strings.ReplaceAll(url.QueryEscape(fmt.Sprintf("sortby name page %d", at.Number)), "+", "%20")
		page, err := readList[T](ctx, s, fmt.Sprintf("%s&max=%d&search=%s", path, pageSize, query), collection)
		before := len(seen)
		for _, entry := range page {
			seen[entry.identifier()] = true
		}
		overlapped = overlapped || (len(seen) > before && len(seen)-before < len(page))
		return rest.Page[T]{Entries: page, Numbered: true}, err
	}, T.identifier)
	if err != nil || !overlapped {
		return entries, err
	}
	whole, err := readList[T](ctx, s, path, collection)
	return append(entries, slices.DeleteFunc(whole, func(entry T) bool { return seen[entry.identifier()] })...), err
}

// memo shares one read among all the listings that need it.
type memo[T any] struct {
	once  sync.Once
	value T
	err   error
}

func (m *memo[T]) get(read func() (T, error)) (T, error) {
	m.once.Do(func() { m.value, m.err = read() })
	return m.value, m.err
}
