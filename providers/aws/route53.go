package aws

import (
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
)

func route53Listers() map[string]lister {
	return map[string]lister{"aws_route53_zone": listHostedZones, "aws_route53_record": listRecords}
}

func (r *region) route53() *route53.Client { return client(r, route53.NewFromConfig) }

func (r *region) hostedZones(ctx context.Context) ([]types.HostedZone, error) {
	return collectOnce(ctx, r, route53.NewListHostedZonesPaginator(r.route53(), nil),
		func(page *route53.ListHostedZonesOutput) []types.HostedZone { return page.HostedZones })
}

func listHostedZones(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	zones, err := r.hostedZones(ctx)
	return describe(zones, err, func(zone types.HostedZone, b *body) {
		b.id = strings.TrimPrefix(aws.ToString(zone.Id), "/hostedzone/")
		if whole, err := r.route53().GetHostedZone(ctx, &route53.GetHostedZoneInput{Id: &b.id}); !b.fail(err) {
			b.merge(whole.HostedZone, nil)
			b.set("DelegationSet", whole.DelegationSet)
			b.set("VPCs", whole.VPCs)
		}
		tags, err := r.route53().ListTagsForResource(ctx,
			&route53.ListTagsForResourceInput{ResourceId: &b.id, ResourceType: types.TagResourceTypeHostedzone})
		if !b.fail(err) && tags.ResourceTagSet != nil {
			b.set("Tags", tags.ResourceTagSet.Tags)
		}
	})
}

func listRecords(ctx context.Context, r *region, zone gjson.Result) ([]*discover.Object, error) {
	records, err := collect(ctx,
		route53.NewListResourceRecordSetsPaginator(r.route53(),
			&route53.ListResourceRecordSetsInput{HostedZoneId: text(zone, "Id")}),
		func(page *route53.ListResourceRecordSetsOutput) []types.ResourceRecordSet {
			return page.ResourceRecordSets
		})
	if err == nil {
		err = checkRecordCount(ctx, r, zone, len(records))
	}
	return describe(records, err, func(record types.ResourceRecordSet, b *body) {
		b.id = strings.TrimSpace(aws.ToString(record.Name) + " " + string(record.Type) + " " +
			aws.ToString(record.SetIdentifier))
	})
}

// checkRecordCount fails a listing with fewer records than the zone counted both before and after it.
func checkRecordCount(ctx context.Context, r *region, zone gjson.Result, listed int) error {
	if zone.Get("ResourceRecordSetCount").Int() <= int64(listed) {
		return nil
	}
	after, err := r.route53().GetHostedZone(ctx, &route53.GetHostedZoneInput{Id: text(zone, "Id")})
	if err != nil {
		return err
	}
	if after.HostedZone == nil {
		return errHollow
	}
	if count := aws.ToInt64(after.HostedZone.ResourceRecordSetCount); count > int64(listed) {
		return fmt.Errorf("zone %s has %d records, and only %d were listed", zone.Get("Name").Str, count, listed)
	}
	return nil
}
