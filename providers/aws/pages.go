package aws

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"

	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// paginator is any of the SDK's.
type paginator[Page, Options any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...func(*Options)) (Page, error)
}

// collect returns the items of every page, or an error: never a part.
func collect[Page, Options, Item any](
	ctx context.Context, pages paginator[Page, Options], itemsOf func(Page) []Item,
) ([]Item, error) {
	var items []Item
	visited := map[string]bool{}
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		next, truncated := continuation(reflect.Indirect(reflect.ValueOf(page)))
		switch {
		case truncated && (next == "" || !pages.HasMorePages()):
			return nil, errors.New("the answer says that it is truncated, and not where to go on")
		case pages.HasMorePages() && visited[next]:
			return nil, errors.New("the pages of the answer lead in a circle")
		}
		visited[next] = true
		items = append(items, itemsOf(page)...)
	}
	return items, nil
}

// continuation reads what a page says of the next one. Each service has its own
// names for that, and the SDK's outputs share no interface.
func continuation(page reflect.Value) (next string, truncated bool) {
	for _, name := range []string{
		"NextToken", "Marker", "NextMarker", "ContinuationToken", "LastEvaluatedTableName",
		"NextRecordName", "NextRecordType", "NextRecordIdentifier",
	} {
		if field := reflect.Indirect(page.FieldByName(name)); field.IsValid() {
			next += field.String()
		}
	}
	for _, name := range []string{"IsTruncated", "Truncated"} {
		if field := reflect.Indirect(page.FieldByName(name)); field.IsValid() && field.Bool() {
			truncated = true
		}
	}
	return next, truncated
}

// collectOnce is collect for the region's one listing of its type of item.
func collectOnce[Page, Options, Item any](
	ctx context.Context, r *region, pages paginator[Page, Options], itemsOf func(Page) []Item,
) ([]Item, error) {
	return remember(&r.memory, func() ([]Item, error) { return collect(ctx, pages, itemsOf) })
}

// refuseEmptyAnswers fails a success without a body, which the SDK would take for an
// empty list. It leaves the JSON protocols alone, in which a body is optional.
func refuseEmptyAnswers(stack *middleware.Stack) error {
	check := func(
		ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler,
	) (middleware.DeserializeOutput, middleware.Metadata, error) {
		out, metadata, err := next.HandleDeserialize(ctx, in)
		request, _ := in.Request.(*smithyhttp.Request)
		response, _ := out.RawResponse.(*smithyhttp.Response)
		if err != nil || request == nil || response == nil || request.Header.Get("X-Amz-Target") != "" {
			return out, metadata, err
		}
		if response.StatusCode == http.StatusOK && response.ContentLength == 0 {
			err = fmt.Errorf("the answer to %s is empty", middleware.GetOperationName(ctx))
		}
		return out, metadata, err
	}
	return stack.Deserialize.Add(middleware.DeserializeMiddlewareFunc("RefuseEmptyAnswers", check), middleware.Before)
}
