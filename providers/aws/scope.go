package aws

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	route53types "github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/import-infra/import-infra/discover"
	declarations "github.com/import-infra/import-infra/mappings/aws"
)

// probeTimeout bounds a call whose only job is to find bad input quickly.
const probeTimeout = 8 * time.Second

// RegionName reduces what a person typed to a region's name.
func RegionName(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }

// ScopeOf returns the scope that takes in exactly the roots.
func ScopeOf(roots []discover.Root) discover.Scope {
	scope := discover.Scope{}
	global := false
	for _, root := range roots {
		if root.Kind == declarations.InRegion {
			scope[declarations.RegionFlag] = append(scope[declarations.RegionFlag], root.Name)
		}
		global = global || root.Kind == declarations.InGlobal
	}
	switch {
	case !global:
		scope[declarations.GlobalFlag] = []string{declarations.GlobalNo}
	case len(scope) == 0:
		scope[declarations.GlobalFlag] = []string{declarations.GlobalOnly}
	}
	return scope
}

func holds(kinds []discover.Kind, root string) bool {
	return slices.ContainsFunc(kinds, func(kind discover.Kind) bool { return slices.Contains(kind.Roots, root) })
}

// regionNames returns the regions of the flags, or else the configured one.
func regionNames(access discover.Access, configured string) ([]string, error) {
	typed := access.Scope[declarations.RegionFlag]
	if len(typed) == 0 {
		if configured == "" {
			return nil,
				errors.New("say which region to read: --region eu-west-1, or AWS_REGION, or the profile's region")
		}
		typed = []string{configured}
	}
	wellFormed := regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+-\d+$`)
	var names []string
	for _, text := range typed {
		names = append(names, RegionName(text))
		if !wellFormed.MatchString(RegionName(text)) {
			return nil, fmt.Errorf("unknown region %q: a region is named like eu-west-1, with one --region for each",
				text)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), nil
}

// signIn finds out whose the credentials are. A region that is unknown or
// disabled cannot say, so the second try is in one that is always enabled.
func (s *session) signIn(ctx context.Context, names []string) (*region, error) {
	if err := s.checkCredentials(ctx); err != nil {
		return nil, err
	}
	shared := &account{config: s.config}
	home := shared.region(names[0])
	caller, err := home.identify(ctx)
	if fallback := declarations.HomeRegion(home.name); err != nil && fallback != home.name {
		home = shared.region(fallback)
		caller, err = home.identify(ctx)
	}
	switch {
	case codeOf(err) != "":
		return nil, fmt.Errorf("AWS does not accept the credentials; renew them, or choose another --profile: %w",
			explain(err))
	case err != nil:
		return nil, fmt.Errorf("cannot reach AWS; check the network, and AWS_ENDPOINT_URL if it is set: %w",
			explain(err))
	}
	shared.id = caller.AccountID
	shared.partition = caller.Partition
	return home, nil
}

func (r *region) identify(ctx context.Context) (arn.ARN, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	caller, err := sts.NewFromConfig(r.config).GetCallerIdentity(ctx, nil, func(o *sts.Options) {
		o.RetryMaxAttempts = min(o.RetryMaxAttempts, 2)
	})
	if err != nil {
		return arn.ARN{}, err
	}
	return arn.Parse(aws.ToString(caller.Arn))
}

// checkRegions finds the regions that the account has not enabled. It refuses
// one that does not exist, and a scope in which every region is off.
func (s *source) checkRegions(ctx context.Context, names []string) error {
	s.disabled = map[string]bool{}
	listing, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	known, err := s.home.ec2().DescribeRegions(listing, &ec2.DescribeRegionsInput{AllRegions: aws.Bool(true)})
	if err != nil {
		return s.probeRegions(ctx, names)
	}
	for _, each := range known.Regions {
		name := aws.ToString(each.RegionName)
		switch {
		case aws.ToString(each.OptInStatus) != "not-opted-in":
			s.enabled = append(s.enabled, name)
		case slices.Contains(names, name):
			s.disabled[name] = true
		}
	}
	for _, name := range names {
		if !s.disabled[name] && !slices.Contains(s.enabled, name) {
			return fmt.Errorf("unknown region %q; `aws ec2 describe-regions` lists them", name)
		}
	}
	if len(s.disabled) == len(names) {
		return errors.New(s.whyDisabled(names[0]))
	}
	return nil
}

// probeRegions is for credentials that may not list the regions. One that is off does not know them.
func (s *source) probeRegions(ctx context.Context, names []string) error {
	s.enabled = []string{s.home.name}
	for _, name := range names {
		if name == s.home.name {
			continue
		}
		_, err := s.home.region(name).identify(ctx)
		if err == nil {
			s.enabled = append(s.enabled, name)
			continue
		}
		s.disabled[name] = true
		if !isDenied(err) || len(s.disabled) == len(names) {
			return fmt.Errorf("region %s is unknown, or is disabled for account %s: %w", name, s.home.id, explain(err))
		}
	}
	return nil
}

func (s *source) whyDisabled(name string) string {
	return fmt.Sprintf("region %s is disabled for account %s; enable it, or drop --region %[1]s", name, s.home.id)
}

func (s *source) addRoots(kinds []discover.Kind, names []string) {
	add := func(kind, name string, r *region) {
		s.roots = append(s.roots, discover.Root{Kind: kind, ID: name, Name: name, Owner: r.id, Mode: r.partition})
		s.regions[name] = r
	}
	if holds(kinds, declarations.InRegion) {
		for _, name := range names {
			add(declarations.InRegion, name, s.home.region(name))
		}
	}
	if holds(kinds, declarations.InGlobal) {
		add(declarations.InGlobal, declarations.GlobalRoot, s.home)
	}
}

// checkVPCs refuses a --vpc that no region has. What cannot be listed is not refused.
func (s *source) checkVPCs(ctx context.Context, scope discover.Scope) error {
	missing := slices.Clone(scope[declarations.VPCFlag])
	searched := false
	for _, root := range s.roots {
		if root.Kind != declarations.InRegion || s.disabled[root.ID] || len(missing) == 0 {
			continue
		}
		vpcs, err := s.regions[root.ID].vpcs(ctx)
		searched = true
		if err != nil {
			return ctx.Err()
		}
		missing = slices.DeleteFunc(missing, func(id string) bool {
			return slices.ContainsFunc(vpcs, func(vpc ec2types.Vpc) bool { return aws.ToString(vpc.VpcId) == id })
		})
	}
	if searched && len(missing) > 0 {
		return fmt.Errorf("there is no VPC %q in the regions to be read; give its id (vpc-...), and its --region",
			missing[0])
	}
	return nil
}

// checkZones does the same for --zone.
func (s *source) checkZones(ctx context.Context, scope discover.Scope) error {
	for _, typed := range scope[declarations.ZoneFlag] {
		zones, err := s.home.hostedZones(ctx)
		if err != nil {
			return ctx.Err()
		}
		if !slices.ContainsFunc(zones, func(zone route53types.HostedZone) bool {
			return declarations.IsZone(typed, aws.ToString(zone.Id), aws.ToString(zone.Name))
		}) {
			return fmt.Errorf("account %s has no hosted zone %q; `aws route53 list-hosted-zones` lists them", s.home.id,
				typed)
		}
	}
	return nil
}
