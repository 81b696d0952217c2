package aws

import (
	"slices"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// The kinds of root. A root's Owner is the account, and its Mode the partition.
const (
	InRegion = "region"
	InGlobal = "global"
	// GlobalRoot is the id and the name of the root that holds IAM and Route 53.
	GlobalRoot = "services"
)

// The flags of a scope, and the values of GlobalFlag.
const (
	RegionFlag  = "region"
	ProfileFlag = "profile"
	TagFlag     = "tag"
	VPCFlag     = "vpc"
	ZoneFlag    = "zone"
	GlobalFlag  = "global"

	GlobalYes  = "yes"
	GlobalNo   = "no"
	GlobalOnly = "only"
)

// The keys of an inventory's Connection.
const (
	// SignedInWith is "mfa" for a profile that asks for a code, which the provider cannot do.
	SignedInWith = "signed_in_with"
	// DisabledRegions names the regions of the scope that are off, with spaces between.
	DisabledRegions = "disabled_regions"
)

// HomeRegion returns a region that every account has, in the partition of the given one.
func HomeRegion(region string) string {
	switch {
	case strings.HasPrefix(region, "cn-"):
		return homeOf("aws-cn")
	case strings.HasPrefix(region, "us-gov-"):
		return homeOf("aws-us-gov")
	case strings.HasPrefix(region, "eusc-"), strings.Contains(region, "-iso"):
		return region
	}
	return homeOf("aws")
}

func homeOf(partition string) string {
	return map[string]string{
		"aws": "us-east-1", "aws-cn": "cn-north-1", "aws-us-gov": "us-gov-west-1", "aws-eusc": "eusc-de-east-1",
	}[partition]
}

// IsZone reports whether what a person typed is a hosted zone's id or name.
func IsZone(typed, id, name string) bool {
	typed = strings.TrimSpace(typed)
	return strings.EqualFold(zoneID(typed), zoneID(id)) || domainName(typed) == domainName(name)
}

// wanted reports whether a scope can take in any of the area's objects. --vpc
// leaves out all that is in no VPC, and so does --zone, without --region, all
// that is in no zone.
func (a area) wanted(scope discover.Scope) bool {
	switch global := scope.One(GlobalFlag); {
	case global == GlobalNo && a.root == InGlobal, global == GlobalOnly && a.root != InGlobal:
		return false
	case len(scope[a.narrowedBy]) > 0:
		return true
	}
	return len(scope[VPCFlag]) == 0 && (len(scope[ZoneFlag]) == 0 || len(scope[RegionFlag]) > 0)
}

// filter skips what --tag, --vpc and --zone hide. Such objects are still listed,
// so that they never look deleted. A child goes with its topmost parent.
func (a area) filter(live *mappings.Live) mappings.Skip {
	for live.Parent != nil {
		live = live.Parent
	}
	chosen := live.Scope[a.narrowedBy]
	isChosen := func(typed string) bool {
		if a.narrowedBy == ZoneFlag {
			return IsZone(typed, live.ID, live.Body.Text("Name"))
		}
		return typed == live.Body.Text("VpcId")
	}
	switch {
	case len(chosen) > 0 && !slices.ContainsFunc(chosen, isChosen):
		return mappings.Filtered.Because("outside --" + a.narrowedBy)
	case !hasTags(live.Body.Object("Tags"), live.Scope[TagFlag]):
		return mappings.Filtered.Because("its tags do not match --tag")
	}
	return mappings.Skip{}
}

// hasTags demands every key of the filters, with any of the values given for it.
// A key without "=" takes any value.
func hasTags(tags model.Object, filters []string) bool {
	met := map[string]bool{}
	for _, filter := range filters {
		key, value, valued := strings.Cut(filter, "=")
		met[key] = met[key] || (tags[key] != nil && (!valued || model.Text(tags[key]) == value))
	}
	for _, ok := range met {
		if !ok {
			return false
		}
	}
	return true
}
