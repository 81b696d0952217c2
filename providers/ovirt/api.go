package ovirt

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/discover/rest"
)

const pageSize = 500

var errLoginPage = errors.New("the engine answered with an HTML page, such as a login page, in place of XML; " +
	"check OVIRT_URL, and that any proxy passes the Authorization header on")

// fetch returns the answer at a path. It logs in again if the token has expired.
func (s *source) fetch(ctx context.Context, path string) (*rest.Response, error) {
	var token string
	for range 3 { // a token just got by another request may expire too
		var err error
		token, err = s.session.tokenAfter(ctx, token)
		if err != nil {
			return nil, err
		}
		response, err := s.client.Get(ctx, path, http.Header{"Authorization": {"Bearer " + token}})
		if err != nil || response.Status != http.StatusUnauthorized {
			return response, err
		}
	}
	return nil, errors.New("the engine does not accept the tokens that it gives out (HTTP 401); " +
		"check that the user may use the API")
}

// bodyOf returns the XML of a success.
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
	// The engine has no code for a query that the user may not run.
	denied := response.Status == http.StatusForbidden || strings.Contains(fault.Detail, "insufficient permissions")
	if denied || response.Status == http.StatusNotFound {
		return "", &discover.Refusal{Reason: reason}
	}
	return "", errors.New(reason)
}

// entity is anything that the API lists.
type entity interface{ identifier() string }

// listEntry is a child of a list's root element.
type listEntry[T entity] struct {
	element string
	entity  T
}

// UnmarshalXML keeps the name of the element beside its content.
func (e *listEntry[T]) UnmarshalXML(decoder *xml.Decoder, start xml.StartElement) error {
	e.element = start.Name.Local
	return decoder.DecodeElement(&e.entity, &start)
}

// readList reads one answer. The root element must be the one expected: any
// other well-formed page would pass for an empty list.
func readList[T entity](ctx context.Context, s *source, path, element string) ([]T, error) {
	response, err := s.fetch(ctx, path)
	if err != nil {
		return nil, err
	}
	body, err := bodyOf(response)
	if err != nil {
		return nil, err
	}
	var list struct {
		XMLName xml.Name
		Entries []listEntry[T] `xml:",any"`
	}
	if err := xml.Unmarshal([]byte(body), &list); err != nil {
		return nil, fmt.Errorf("the answer is not the XML expected: %w", err)
	}
	if list.XMLName.Local != element {
		return nil, fmt.Errorf("the answer is <%s>, not <%s>", list.XMLName.Local, element)
	}
	var entities []T
	for _, entry := range list.Entries {
		if entry.element+"s" != element { // a list may also hold links and actions
			continue
		}
		if entry.entity.identifier() == "" {
			return nil, errors.New("an entry of the listing has no id")
		}
		entities = append(entities, entry.entity)
	}
	return entities, nil
}

// search reads a collection page by page, up to one with nothing new. The engine keeps
// no position and sorts by names that may be equal, so an entry that comes twice may have
// pushed another out. After that, or after pages of odd sizes, the collection is also
// read in one piece.
func search[T entity](ctx context.Context, s *source, collection string) ([]T, error) {
	path := "/" + collection + "?all_content=true"
	var entries []T
	seen := map[string]bool{}
	add := func(page []T) (added int) {
		for _, entry := range page {
			if !seen[entry.identifier()] {
				seen[entry.identifier()] = true
				entries = append(entries, entry)
				added++
			}
		}
		return added
	}
	var sizes []int
	overlapped := false
	for number := 1; ; number++ {
		query := fmt.Sprintf("&max=%d&search=sortby%%20name%%20page%%20%d", pageSize, number)
		page, err := readList[T](ctx, s, path+query, collection)
		if err != nil {
			return nil, err
		}
		added := add(page)
		overlapped = overlapped || added < len(page)
		if added == 0 {
			break
		}
		sizes = append(sizes, len(page))
	}
	if !overlapped && isRegular(sizes) {
		return entries, nil
	}
	whole, err := readList[T](ctx, s, path, collection)
	if err != nil {
		return nil, err
	}
	add(whole)
	return entries, nil
}

// isRegular reports whether page sizes are those of a whole listing: all alike, but
// for a last one that may be shorter. A last page that is full proves no end.
func isRegular(sizes []int) bool {
	if len(sizes) == 0 {
		return true
	}
	last := len(sizes) - 1
	largest := slices.Max(sizes)
	return sizes[last] < pageSize && !slices.ContainsFunc(sizes[:last], func(size int) bool { return size < largest })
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
