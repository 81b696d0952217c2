package aws

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v3"
)

// template is the little that must be read of a stack's template. The zero template knows nothing.
type template struct {
	Resources map[string]struct {
		Properties properties `yaml:"Properties"`
	} `yaml:"Resources"`
	// physicalIDs are by logical id.
	physicalIDs map[string]string
}

// properties are nodes, as any of them may be a function.
type properties struct {
	Name       yaml.Node    `yaml:"Name"`
	Type       yaml.Node    `yaml:"Type"`
	Zone       yaml.Node    `yaml:"HostedZoneId"`
	RecordSets []properties `yaml:"RecordSets"`
	PolicyName yaml.Node    `yaml:"PolicyName"`
	Roles      yaml.Node    `yaml:"Roles"`
	Users      yaml.Node    `yaml:"Users"`
	Groups     yaml.Node    `yaml:"Groups"`
	Bucket     yaml.Node    `yaml:"Bucket"`
}

// needsTemplate holds for the resources whose physical id does not say which objects they are.
func needsTemplate(resource stackResource) bool {
	return slices.Contains(
		[]string{"Route53::RecordSet", "Route53::RecordSetGroup", "IAM::Policy", "S3::BucketPolicy"},
		resource.typeName)
}

// parseTemplate reads YAML or JSON.
func parseTemplate(text string, resources []stackResource) template {
	parsed := template{physicalIDs: map[string]string{}}
	_ = yaml.Unmarshal([]byte(text), &parsed) // other types have properties of these names in other shapes
	for _, resource := range resources {
		parsed.physicalIDs[resource.logicalID] = resource.physicalID
	}
	return parsed
}

// value returns a literal, or what a Ref to a resource gives. Anything else is "".
func (t template) value(node yaml.Node) string {
	switch {
	case node.Kind == yaml.MappingNode && len(node.Content) == 2 && node.Content[0].Value == "Ref":
		return t.physicalIDs[node.Content[1].Value]
	case node.Tag == "!Ref":
		return t.physicalIDs[node.Value]
	case node.Tag == "!!str":
		return node.Value
	}
	return ""
}

// claim adds the objects that a resource's properties name.
func (t template) claim(c claims, resource stackResource) {
	declared := t.Resources[resource.logicalID].Properties
	claimRecord := func(name string, record properties) {
		zone := cmp.Or(t.value(record.Zone), t.value(declared.Zone), unknownPart)
		recordType := cmp.Or(t.value(record.Type), unknownPart)
		c.put("aws_route53_record", resource.stack, lastPart(zone), recordName(name), recordType)
	}
	switch resource.typeName {
	case "Route53::RecordSet":
		claimRecord(resource.physicalID, declared)
	case "Route53::RecordSetGroup":
		for _, record := range declared.RecordSets {
			claimRecord(t.value(record.Name), record)
		}
	case "S3::BucketPolicy":
		c.put("aws_s3_bucket_policy", resource.stack, t.value(declared.Bucket))
	case "IAM::Policy":
		holders := map[string]yaml.Node{"role": declared.Roles, "user": declared.Users, "group": declared.Groups}
		for kind, list := range holders {
			for _, holder := range list.Content {
				c.put("aws_iam_"+kind+"_policy", resource.stack, t.value(*holder), t.value(declared.PolicyName))
			}
		}
	}
}
