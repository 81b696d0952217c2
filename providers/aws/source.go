// Package aws lists objects through the AWS SDK, with one lister for each type
// and one file for each service. A body is the SDK's output as JSON, with its
// tags as a map, and with what further calls add.
package aws

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
	declarations "github.com/import-infra/import-infra/mappings/aws"
)

// lister lists the objects of one type in a region, under a parent if the type has one.
type lister func(ctx context.Context, r *region, parent gjson.Result) ([]*discover.Object, error)

func listers() map[string]lister {
	all := map[string]lister{}
	for _, service := range []map[string]lister{
		vpcListers(), instanceListers(), loadBalancerListers(), s3Listers(), iamListers(), route53Listers(),
		sqsListers(), snsListers(), dynamoDBListers(), logListers(), ecrListers(), kmsListers(), rdsListers(),
	} {
		maps.Copy(all, service)
	}
	return all
}

type source struct {
	listers map[string]lister
	finders map[string]finder
	roots   []discover.Root
	// regions are by root id. The global root has the region that the credentials were proved in.
	regions map[string]*region
	home    *region
	profile string
	// enabled names the regions that the account can use, as far as that is known.
	enabled []string
	// disabled holds the regions of the scope that it has not opted in to.
	disabled map[string]bool
	usesMFA  bool
	// listed is the set of each listedID, for the census.
	listed sync.Map
}

// Open checks the credentials, the regions, and the VPCs and hosted zones that the scope names.
func Open(ctx context.Context, access discover.Access) (discover.Source, error) {
	return open(ctx, access, usualTiming)
}

func open(ctx context.Context, access discover.Access, limits timing) (discover.Source, error) {
	session, err := newSession(ctx, access, limits)
	if err != nil {
		return nil, err
	}
	names, err := regionNames(access, session.config.Region)
	if err != nil {
		return nil, err
	}
	s := &source{listers: listers(), finders: finders(), profile: session.profile, regions: map[string]*region{}}
	s.home, err = session.signIn(ctx, names)
	if err != nil {
		return nil, err
	}
	if err := s.checkRegions(ctx, names); err != nil {
		return nil, err
	}
	s.usesMFA = session.usesMFA
	if s.usesMFA && access.Notify != nil {
		access.Notify("The provider cannot ask for an MFA code. Before a plan, run: " + session.exportAdvice())
	}
	s.addRoots(access.Kinds, names)
	if err := s.checkVPCs(ctx, access.Scope); err != nil {
		return nil, err
	}
	return s, s.checkZones(ctx, access.Scope)
}

// Roots are the regions, and the one root of the global services.
func (s *source) Roots() []discover.Root { return s.roots }

// List runs the type's lister.
func (s *source) List(ctx context.Context, request discover.Request) ([]*discover.Object, error) {
	list := s.listers[request.Kind.Type]
	if declarations.IsSolved(request.Kind.Type) {
		list = func(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
			return listSolved(ctx, r, request)
		}
	}
	if list == nil {
		return nil, fmt.Errorf("there is no lister for %s", request.Kind.Type)
	}
	if s.disabled[request.Root.ID] {
		return nil, &discover.Refusal{Reason: s.whyDisabled(request.Root.ID), Cause: discover.OtherRefusal}
	}
	var parent gjson.Result
	if request.Parent != nil {
		parent = gjson.Parse(request.Parent.Body)
	}
	objects, err := list(ctx, s.regions[request.Root.ID], parent)
	if request.Parent != nil && isAbsent(err) { // the parent has no such setting, or has just been deleted
		return nil, nil
	}
	objects = s.withoutDeleted(ctx, request, objects)
	s.noteListed(request.Kind.Type, objects)
	s.markOwned(ctx, request, objects)
	return objects, explain(err)
}

// Connection says what the provider block must leave out: the regions that are off, and a profile with MFA.
func (s *source) Connection() map[string]string {
	connection := map[string]string{}
	if s.usesMFA {
		connection[declarations.SignedInWith] = "mfa"
	}
	if len(s.disabled) > 0 {
		connection[declarations.DisabledRegions] = strings.Join(slices.Sorted(maps.Keys(s.disabled)), " ")
	}
	return connection
}

// Confirm asks who the credentials belong to, which needs no permission.
func (s *source) Confirm(ctx context.Context) error {
	_, err := sts.NewFromConfig(s.home.config).GetCallerIdentity(ctx, nil)
	return explain(err)
}

// Close has nothing to release: the SDK times out its own idle connections.
func (s *source) Close() error { return nil }
