package aws

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"golang.org/x/sync/errgroup"

	"github.com/import-infra/import-infra/discover"
	declarations "github.com/import-infra/import-infra/mappings/aws"
	"github.com/import-infra/import-infra/mappings/model"
)

// CloudFormation tags only some of what it makes, so this file asks the stacks themselves.

var cloudFormation = declarations.Service{
	ID: "CloudFormation", Name: "cloudformation", Protocol: declarations.Query, Version: "2010-05-15",
}

// stackConcurrency keeps within CloudFormation's rate, which is some ten calls a second.
const stackConcurrency = 4

// stackResource is one entry of a stack. Its type is without "AWS::".
type stackResource struct{ stack, typeName, logicalID, physicalID string }

// markOwned adds the field Stack to each object that a stack owns.
func (s *source) markOwned(ctx context.Context, request discover.Request, objects []*discover.Object) {
	if len(objects) == 0 || !knownKinds().inStacks[request.Kind.Type] {
		return
	}
	owned := s.claimsIn(ctx, request.Root)
	for _, object := range objects {
		if stack := owned.on(request, object); stack != "" && object.Body != "" {
			object.Body, _ = sjson.Set(object.Body, "Stack", stack) // the path is well formed
		}
	}
}

// claimsIn returns what stacks own in a root. A global object may be a stack's of any region.
func (s *source) claimsIn(ctx context.Context, root discover.Root) claims {
	found, _ := rememberNamed(&s.home.everywhere, root.ID, func() (claims, error) {
		names := []string{root.ID}
		if root.Kind == declarations.InGlobal {
			names = s.enabled
		}
		all := claims{}
		var mu sync.Mutex
		var group sync.WaitGroup
		for _, name := range names {
			group.Go(func() {
				regional, err := s.stackClaims(ctx, name)
				if err != nil {
					s.noteUnlistedStacks(root, name, err)
				}
				mu.Lock()
				defer mu.Unlock()
				maps.Copy(all, regional)
			})
		}
		group.Wait()
		return all, nil
	})
	return found
}

// noteUnlistedStacks passes over a denial outside the scope: organisations shut the regions that they do not use.
func (s *source) noteUnlistedStacks(root discover.Root, region string, err error) {
	consequence := "CloudFormation's stacks in " + region + " were not read, so what they own untagged counts as yours"
	caveat := newCaveat(root.ID, consequence, err)
	caveat.Failed = caveat.Failed && s.isRead(region)
	if s.isRead(region) || !isDenied(err) {
		s.home.caveats.add(caveat)
	}
}

// isRead reports whether a region is in the scope, or is the one that the global services are read in.
func (s *source) isRead(name string) bool { return s.regions[name] != nil || name == s.home.name }

// stackClaims returns what the stacks of one region own. With an error it may return a part.
func (s *source) stackClaims(ctx context.Context, name string) (claims, error) {
	return rememberNamed(&s.home.everywhere, "stacks in "+name, func() (claims, error) {
		r := s.home.region(name)
		listing := ctx
		if !s.isRead(name) { // it may be out of reach, and must not hold up the run
			var cancel context.CancelFunc
			listing, cancel = context.WithTimeout(ctx, probeTimeout)
			defer cancel()
		}
		stacks, err := r.pages(listing, declarations.Call{
			Service: cloudFormation, Action: "ListStacks", Items: "StackSummaries.member", Next: "NextToken",
		})
		if err != nil {
			return nil, err
		}
		return r.claimsOfAll(ctx, slices.DeleteFunc(stacks, func(stack gjson.Result) bool {
			return stack.Get("StackStatus").Str == "DELETE_COMPLETE"
		}))
	})
}

func (r *region) claimsOfAll(ctx context.Context, stacks []gjson.Result) (claims, error) {
	each := make([]claims, len(stacks))
	var group errgroup.Group
	group.SetLimit(stackConcurrency)
	for i, stack := range stacks {
		group.Go(func() (err error) {
			each[i], err = r.claimsOf(ctx, stack)
			return err
		})
	}
	err := group.Wait()
	all := claims{}
	for _, one := range each {
		maps.Copy(all, one)
	}
	return all, err
}

// claimsOf asks for a stack by its id, under which it can be read even if it has just been deleted.
func (r *region) claimsOf(ctx context.Context, stack gjson.Result) (claims, error) {
	input := model.Object{"StackName": model.String(stack.Get("StackId").Str)}
	listed, err := r.pages(ctx, declarations.Call{
		Service: cloudFormation, Action: "ListStackResources", Input: input,
		Items: "StackResourceSummaries.member", Next: "NextToken",
	})
	var resources []stackResource
	for _, entry := range listed {
		status := entry.Get("ResourceStatus").Str
		if status != "DELETE_COMPLETE" && status != "DELETE_SKIPPED" {
			resources = append(resources, stackResource{
				stack:      stack.Get("StackName").Str,
				typeName:   strings.TrimPrefix(entry.Get("ResourceType").Str, "AWS::"),
				logicalID:  entry.Get("LogicalResourceId").Str,
				physicalID: entry.Get("PhysicalResourceId").Str,
			})
		}
	}
	var declared template
	if slices.ContainsFunc(resources, needsTemplate) {
		var answer gjson.Result
		answer, err = r.call(ctx, declarations.Call{Service: cloudFormation, Action: "GetTemplate", Input: input})
		declared = parseTemplate(answer.Get("TemplateBody").Str, resources)
	}
	found := claims{}
	for _, resource := range resources {
		found.add(resource, declared)
	}
	return found, err
}
