package aws

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// applyConventions fills in what a declaration leaves unsaid:
//   - its file and its root, and which scopes want it;
//   - the objects to skip because another controller owns them, or a flag hides them;
//   - a reference to the parent from the attribute that is Set to "{parent}";
//   - the tags, the attributes that are not read, and the spellings that all types share;
//   - in a region, the region: as an attribute, and after "@" in each import id.
func (a area) applyConventions(t *mappings.Type, resource *schema.Resource) {
	t.File = a.file
	t.Roots = []string{a.root}
	t.Wanted = a.wanted
	if t.Skip == nil {
		t.Skip = mappings.FirstOf()
	}
	t.Skip = mappings.FirstOf(t.Skip, skipControlled, a.filter)
	if t.Rules == nil {
		t.Rules = mappings.Rules{}
	}
	for attribute, template := range t.Set {
		if template == "{parent}" && t.Rules[attribute] == nil {
			t.Rules[attribute] = refers(t.Parent)
		}
	}
	if resource.Attributes["tags"] != nil {
		addTags(t)
	}
	omitUnread(t, resource)
	addSpellings(t)
	if t.ImportID == nil {
		t.ImportID = importID("{id}")
	}
	listing := inlineTranslations()[t.Name]
	t.Aliases = append(t.Aliases, aliasesOf(listing)...)
	if a.root == InRegion {
		addRegion(t)
	}
	addTranslations(t, listing, a.root == InRegion)
	t.Drift.Risk = riskOf(t.Name)
}

func addTags(t *mappings.Type) {
	t.Rules["tags"] = rules(mappings.Offer)
	reshape := t.Reshape
	t.Reshape = func(live *mappings.Live) {
		tags := ownTags(live.Body["Tags"])
		reshape(live)
		live.Body["tags"] = tags
		live.Body["tags_all"] = tags
	}
}

// ownTags leaves out the tags that AWS reserves, as the provider does.
func ownTags(v model.Value) model.Value {
	tags, _ := v.(model.Object)
	own := model.Object{}
	maps.Copy(own, tags)
	maps.DeleteFunc(own, func(key string, _ model.Value) bool { return strings.HasPrefix(key, "aws:") })
	return own
}

func addRegion(t *mappings.Type) {
	if t.Set == nil {
		t.Set = map[string]string{}
	}
	t.Set["region"] = "{root}"
	t.Rules["region"] = rules(mappings.Keep)
	bare := t.ImportID
	t.ImportID = inRegion(bare)
	for i, alias := range t.Aliases {
		if alias.ImportID != nil {
			t.Aliases[i].ImportID = inRegion(alias.ImportID)
		}
		if alias.Several != nil && t.Signature == nil {
			t.Aliases[i].Several = allInRegion(alias.Several)
		}
	}
	// Where an older state does not show the region, the object is claimed in any.
	t.Aliases = append(t.Aliases, mappings.Alias{Type: t.Name, Several: func(attributes model.Object) []string {
		if regionOf(attributes) != "" {
			return nil
		}
		return []string{bare(attributes) + "@*"}
	}})
}

func allInRegion(ids func(model.Object) []string) func(model.Object) []string {
	return func(attributes model.Object) []string {
		all := ids(attributes)
		for i := range all {
			all[i] += "@" + regionOf(attributes)
		}
		return all
	}
}

// inRegion adds the region to an import id, so that the id is the same whichever
// region the provider is set to.
func inRegion(id func(model.Object) string) func(model.Object) string {
	return func(attributes model.Object) string { return id(attributes) + "@" + regionOf(attributes) }
}

// regionOf falls back on an ARN, as states have held the region only since provider 6.
func regionOf(attributes model.Object) string {
	return cmp.Or(attributes.Text("region"), arnField(attributes.Text("arn"), arnRegion))
}

// The fields of an ARN.
const (
	arnPartition = iota + 1
	_
	arnRegion
	arnAccount
	arnResource
)

func arnField(arn string, field int) string {
	if fields := strings.SplitN(arn, ":", arnResource+1); len(fields) > arnResource {
		return fields[field]
	}
	return ""
}

// withARN adds the ARN of an EC2 object, which EC2's answers leave out.
func withARN(resource string, reshape func(*mappings.Live)) func(*mappings.Live) {
	return func(live *mappings.Live) {
		reshape(live)
		live.Body["arn"] = model.String(strings.Join([]string{"arn", live.Root.Mode, "ec2", live.Root.Name,
			live.Root.Owner, resource + "/" + live.ID}, ":"))
	}
}

var importPlaceholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[a-z0-9_|]+\}`) })

// importID builds import ids from a template of attribute names. "{a|b}" is the first that is set.
func importID(template string) func(model.Object) string {
	return func(attributes model.Object) string {
		return importPlaceholder().ReplaceAllStringFunc(template, func(placeholder string) (text string) {
			for name := range strings.SplitSeq(strings.Trim(placeholder, "{}"), "|") {
				text = cmp.Or(text, attributes.Text(name))
			}
			return text
		})
	}
}

// lastPart is the name at the end of an ARN or a path.
func lastPart(text string) string { return text[strings.LastIndexAny(text, "/:")+1:] }

// also lists other names of a type, which take the same import id.
func also(names ...string) []mappings.Alias {
	aliases := make([]mappings.Alias, len(names))
	for i, name := range names {
		aliases[i].Type = name
	}
	return aliases
}

// allow lists the IAM actions of one service.
func allow(service string, actions ...string) []string {
	for i := range actions {
		actions[i] = service + ":" + actions[i]
	}
	return actions
}

func rules(all ...mappings.Rule) []mappings.Rule { return all }

func refers(typeName string) []mappings.Rule { return rules(mappings.Refers(typeName)) }

func refersToARN(typeName string) []mappings.Rule { return rules(mappings.RefersBy(typeName, "arn")) }

// The provider's defaults are in its code, and not in the schema that the table is made from.
func defaultText(text string) []mappings.Rule { return rules(mappings.Default(model.String(text))) }
func defaultNumber(n int64) []mappings.Rule   { return rules(mappings.Default(model.Int(n))) }
func defaultTrue() []mappings.Rule            { return rules(mappings.Default(model.Bool(true))) }

// with gives several attributes one rule.
func with(declared mappings.Rules, rule mappings.Rule, attributes ...string) mappings.Rules {
	for _, attribute := range attributes {
		declared[attribute] = append(slices.Clip(declared[attribute]), rule)
	}
	return declared
}

// refersToKey is for an attribute that names a KMS key in any of the four ways.
func refersToKey() []mappings.Rule {
	return rules(
		mappings.RefersBy("aws_kms_key", "arn"), mappings.RefersBy("aws_kms_key", "key_id"),
		mappings.RefersBy("aws_kms_alias", "arn"), mappings.RefersBy("aws_kms_alias", "name"),
	)
}

func refersToSecurityGroup() []mappings.Rule {
	return rules(mappings.Refers("aws_security_group"), mappings.RefersBy("aws_vpc", "default_security_group_id"))
}

func refersToRouteTable() []mappings.Rule {
	return rules(mappings.Refers("aws_route_table"), mappings.RefersBy("aws_vpc", "main_route_table_id"))
}

// policy is for a JSON document, in which the ARN of an exported object, alone
// or with a path after it, is a reference.
var policy = sync.OnceValue(func() []mappings.Rule {
	all := rules(mappings.JSONEncoded)
	for _, known := range [][2]string{
		{"aws_s3_bucket", `s3:::[^/]+`}, {"aws_dynamodb_table", `dynamodb:[^/]+/[^/]+`},
		{"aws_cloudwatch_log_group", `logs:[^:]*:\d+:log-group:[^:]+`},
	} {
		all = append(all, mappings.RefersWithin(regexp.MustCompile(`^(arn:[a-z-]+:`+known[1]+`)[/:]`), known[0], "arn"))
	}
	for _, typeName := range []string{
		"aws_s3_bucket", "aws_dynamodb_table", "aws_cloudwatch_log_group", "aws_iam_role", "aws_iam_policy",
		"aws_kms_key", "aws_sqs_queue", "aws_sns_topic", "aws_ecr_repository", "aws_db_instance", "aws_instance",
		"aws_lb", "aws_lb_target_group",
	} {
		all = append(all, mappings.RefersBy(typeName, "arn"))
	}
	return slices.Clip(append(all, mappings.Refers("aws_vpc"), mappings.Refers("aws_vpc_endpoint")))
})
