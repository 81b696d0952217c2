package aws

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
	declarations "github.com/import-infra/import-infra/mappings/aws"
	"github.com/import-infra/import-infra/mappings/model"
)

var (
	resourceExplorer = declarations.Service{
		ID: "Resource Explorer 2", Name: "resource-explorer-2", Protocol: declarations.RESTJSON,
	}
	taggingAPI = declarations.Service{
		ID: "Resource Groups Tagging API", Name: "tagging",
		Protocol: declarations.JSON11, Version: "ResourceGroupsTaggingAPI_20170126",
	}
)

const (
	explorerLimit = "The census is Resource Explorer's, which cannot see the types that it does not index, " +
		"what its default view filters out, or the latest changes."
	taggingLimit = "The census is the tagging API's, which cannot see what has never had a tag or cannot have one, " +
		"and may show what is deleted. With an index, Resource Explorer sees more."
)

// indexed is an entry of either index.
type indexed struct {
	name arn.ARN
	tags model.Object
}

// TakeCensus asks Resource Explorer if it has an index of the root, and otherwise the tagging API.
func (s *source) TakeCensus(ctx context.Context, root discover.Root) (discover.Census, error) {
	if s.disabled[root.ID] {
		return discover.Census{}, errors.ErrUnsupported
	}
	census := discover.Census{Limit: explorerLimit}
	entries, err := s.explore(ctx, root)
	if err != nil {
		census.Limit = taggingLimit
		entries, err = s.listTagged(ctx, root)
	}
	for _, entry := range entries {
		if !s.isSupported(entry.name) {
			census.Sightings = append(census.Sightings, discover.Sighting{
				Service: entry.name.Service, ID: entry.name.String(), Unowned: s.whyUnowned(ctx, root, entry),
			})
		}
	}
	return census, explain(err)
}

// indexRegion is where a root is indexed. The global services are in the first region of their partition.
func (s *source) indexRegion(root discover.Root) string {
	if root.Kind == declarations.InGlobal {
		return declarations.HomeRegion(s.home.name)
	}
	return root.ID
}

// explore searches only where there is an index: a first search elsewhere would have AWS create one.
func (s *source) explore(ctx context.Context, root discover.Root) ([]indexed, error) {
	indexes, err := rememberNamed(&s.home.everywhere, "indexes", func() ([]gjson.Result, error) {
		r := s.home.region(s.home.name)
		r.config.RetryMaxAttempts = min(r.config.RetryMaxAttempts, 2) // the tagging API is there to fall back on
		return r.pages(ctx, explorerCall("ListIndexes", "Indexes", nil))
	})
	if err != nil {
		return nil, err
	}
	where := s.indexRegion(root)
	if !slices.ContainsFunc(indexes, func(index gjson.Result) bool { return index.Get("Region").Str == where }) {
		return nil, errors.New("there is no index")
	}
	for _, index := range indexes {
		if index.Get("Type").Str == "AGGREGATOR" { // it has the default view, which a local index may lack
			where = index.Get("Region").Str
		}
	}
	filter := root.ID
	if root.Kind == declarations.InGlobal {
		filter = "global"
	}
	resources, err := s.home.region(where).pages(ctx, explorerCall("ListResources", "Resources", model.Object{
		"Filters":    model.Object{"FilterString": model.String("region:" + filter)},
		"MaxResults": model.Int(999), // a page of 1,000 comes without a token
	}))
	var entries []indexed
	for _, resource := range resources {
		// A view may take in a whole organisation.
		if owner := resource.Get("OwningAccountId").Str; owner == "" || owner == root.Owner {
			entries = appendEntry(entries, resource.Get("Arn"), resource.Get(`Properties.#(Name=="tags").Data`))
		}
	}
	return entries, err
}

func explorerCall(action, items string, input model.Object) declarations.Call {
	return declarations.Call{
		Service: resourceExplorer, Action: action, Path: "/" + action, Post: true,
		Input: input, Items: items, Next: "NextToken",
	}
}

func (s *source) listTagged(ctx context.Context, root discover.Root) ([]indexed, error) {
	where := s.indexRegion(root)
	resources, err := rememberNamed(&s.home.everywhere, "tagged in "+where, func() ([]gjson.Result, error) {
		return s.home.region(where).pages(ctx, declarations.Call{
			Service: taggingAPI, Action: "GetResources", Input: model.Object{"ResourcesPerPage": model.Int(100)},
			Items: "ResourceTagMappingList", Next: "PaginationToken",
		})
	})
	var entries []indexed
	for _, resource := range resources {
		entries = appendEntry(entries, resource.Get("ResourceARN"), resource.Get("Tags"))
	}
	// The first region of a partition answers for the global services too.
	return slices.DeleteFunc(entries, func(entry indexed) bool {
		return (entry.name.Region == "") != (root.Kind == declarations.InGlobal)
	}), err
}

// appendEntry takes what is not an ARN for an object of no known service.
func appendEntry(entries []indexed, text, tags gjson.Result) []indexed {
	name, err := arn.Parse(text.Str)
	if err != nil {
		name = arn.ARN{Service: "unknown", Region: "unknown", Resource: text.Str}
	}
	entry := indexed{name: name, tags: model.Object{}}
	for _, tag := range tags.Array() {
		entry.tags[tag.Get("Key").Str] = model.String(tag.Get("Value").Str)
	}
	return append(entries, entry)
}
