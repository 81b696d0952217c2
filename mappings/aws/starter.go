package aws

import (
	"net/netip"
	"slices"

	"github.com/import-infra/import-infra/mappings"
)

// starter declares what a module must know to be called twice in one account.
func starter() mappings.Starter {
	return mappings.Starter{
		OwnerPattern: `^\d{12}$`,
		Outside:      cannotBeMadeAgain,
		UniqueNames:  uniqueNames,
		Ranges:       addressRanges,
		Domain:       hostedDomain,
	}
}

var (
	certificates = []string{"aws_acm_certificate", "aws_iam_server_certificate"}
	// onceOnly are the types of which an account or a region can have no second like it.
	onceOnly = []string{
		"aws_api_gateway_account", "aws_ebs_default_kms_key", "aws_ebs_encryption_by_default",
		"aws_iam_account_alias", "aws_iam_account_password_policy", "aws_iam_openid_connect_provider",
		"aws_s3_account_public_access_block",
	}
)

func cannotBeMadeAgain(item *mappings.Item) string {
	switch {
	case slices.Contains(certificates, item.Type.Name):
		return "a certificate is issued to the owner of its domain"
	case slices.Contains(onceOnly, item.Type.Name):
		return "an account can have only one"
	}
	return ""
}

func addressRanges(item *mappings.Item) (ranges []mappings.Range) {
	if !slices.Contains([]string{"aws_vpc", "aws_vpc_ipv4_cidr_block_association", "aws_subnet"}, item.Type.Name) {
		return nil
	}
	for _, attribute := range []string{"cidr_block", "ipv6_cidr_block"} {
		if prefix, err := netip.ParsePrefix(item.Values.Text(attribute)); err == nil {
			isAssigned := item.Attributes[attribute] == nil
			ranges = append(ranges, mappings.Range{Prefix: prefix, Attribute: attribute, Assigned: isAssigned})
		}
	}
	return ranges
}

func hostedDomain(item *mappings.Item) string {
	if item.Type.Name != "aws_route53_zone" {
		return ""
	}
	return item.Values.Text("name")
}
