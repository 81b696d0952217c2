package aws

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func platformDrift() mappings.PlatformDrift {
	return mappings.PlatformDrift{
		Timestamps: []string{"UpdateDate", "LastModified", "LastModifiedTime"},
		CreationTimestamps: []string{
			"CreateDate", "CreateTime", "CreatedAt", "CreatedTime", "CreationDate", "CreationDateTime",
			"InstanceCreateTime",
		},
		Page:              page,
		IgnoredByProvider: ignoredTags,
		Inherited:         inheritedTags,
	}
}

// ignoredTags returns the tags that a provider block's ignore_tags names.
func ignoredTags(provider model.Object, live *mappings.Item) []model.Path {
	var ignored []model.Path
	for _, block := range provider.Objects("ignore_tags") {
		for _, key := range block.List("keys") {
			ignored = append(ignored, model.PathTo("tags").Key(model.Text(key)))
		}
	}
	for key := range live.Values.Object("tags") {
		if ignoresTag(provider, key) {
			ignored = append(ignored, model.PathTo("tags").Key(key))
		}
	}
	return ignored
}

// consoleHosts gives the console of each partition but the usual one.
var consoleHosts = map[string]string{"aws-cn": "console.amazonaws.cn", "aws-us-gov": "console.amazonaws-us-gov.com"}

// page links to an object by its ARN, or else to the object that it is a part of.
func page(t *mappings.Type, root discover.Root, attributes model.Object) string {
	partition := cmp.Or(root.Mode, "aws")
	inEC2 := func(resource, attribute string) string {
		id := attributes.Text(attribute)
		if id == "" {
			return ""
		}
		return strings.Join([]string{"arn", partition, "ec2", root.Name, root.Owner, resource + "/" + id}, ":")
	}
	prefixed := func(prefix, attribute string) string {
		if attributes.Text(attribute) == "" {
			return ""
		}
		return "arn:" + partition + ":" + prefix + attributes.Text(attribute)
	}
	parent := cmp.Or(
		inEC2("security-group", "security_group_id"),
		inEC2("route-table", "route_table_id"),
		inEC2("network-acl", "network_acl_id"),
		inEC2("volume", "volume_id"),
		prefixed("s3:::", "bucket"),
		prefixed("iam::"+root.Owner+":role/", "role"),
		prefixed("route53:::hostedzone/", "zone_id"),
	)
	arn := cmp.Or(attributes.Text("arn"), parent)
	if t.Parent != "" {
		arn = cmp.Or(parent, arn)
	}
	link := url.URL{Scheme: "https", Host: cmp.Or(consoleHosts[partition], "console.aws.amazon.com"), Path: "/"}
	if arn != "" {
		link.Path = "/go/view"
		link.RawQuery = url.Values{"arn": {arn}}.Encode()
	}
	return link.String()
}
