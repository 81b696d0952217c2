package aws

import (
	"cmp"
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"

	declarations "github.com/import-infra/import-infra/mappings/aws"
)

// domains gives the end of the host names in each partition but the usual ones.
var domains = map[string]string{
	"aws-cn": "amazonaws.com.cn", "aws-eusc": "amazonaws.eu", "aws-iso": "c2s.ic.gov", "aws-iso-b": "sc2s.sgov.gov",
	"aws-iso-e": "cloud.adc-e.uk", "aws-iso-f": "csp.hci.ic.gov",
}

// globalEndpoints gives the host and the signing region of the services that have one in a partition.
var globalEndpoints = map[[2]string][2]string{
	{"aws", "iam"}:            {"iam.amazonaws.com", "us-east-1"},
	{"aws", "cloudfront"}:     {"cloudfront.amazonaws.com", "us-east-1"},
	{"aws", "route53"}:        {"route53.amazonaws.com", "us-east-1"},
	{"aws-cn", "iam"}:         {"iam.cn-north-1.amazonaws.com.cn", "cn-north-1"},
	{"aws-cn", "cloudfront"}:  {"cloudfront.cn-northwest-1.amazonaws.com.cn", "cn-northwest-1"},
	{"aws-cn", "route53"}:     {"route53.amazonaws.com.cn", "cn-northwest-1"},
	{"aws-us-gov", "iam"}:     {"iam.us-gov.amazonaws.com", "us-gov-west-1"},
	{"aws-us-gov", "route53"}: {"route53.us-gov.amazonaws.com", "us-gov-west-1"},
}

// endpoint returns where a service is, and the region that requests to it are signed for.
func (r *region) endpoint(ctx context.Context, service declarations.Service) (base, signingRegion string) {
	prefix := cmp.Or(service.Host, service.Name)
	if r.usesFIPS(ctx) {
		prefix += "-fips"
	}
	global := globalEndpoints[[2]string{r.partition, service.Name}]
	host := cmp.Or(global[0], prefix+"."+r.name+"."+cmp.Or(domains[r.partition], "amazonaws.com"))
	return cmp.Or(r.customEndpoint(ctx, service), "https://"+host), cmp.Or(global[1], r.name)
}

// customEndpoint is the endpoint that the environment or the profile gives a service, or "".
func (r *region) customEndpoint(ctx context.Context, service declarations.Service) string {
	type endpoints interface {
		GetServiceBaseEndpoint(ctx context.Context, id string) (string, bool, error)
	}
	for _, source := range r.config.ConfigSources {
		if configured, ok := source.(endpoints); ok {
			if base, found, _ := configured.GetServiceBaseEndpoint(ctx, service.ID); found { // it never fails
				return base
			}
		}
	}
	return aws.ToString(r.config.BaseEndpoint)
}

func (r *region) usesFIPS(ctx context.Context) bool {
	type setting interface {
		GetUseFIPSEndpoint(ctx context.Context) (aws.FIPSEndpointState, bool, error)
	}
	for _, source := range r.config.ConfigSources {
		if configured, ok := source.(setting); ok {
			if state, found, _ := configured.GetUseFIPSEndpoint(ctx); found { // it never fails
				return state == aws.FIPSEndpointStateEnabled
			}
		}
	}
	return false
}
