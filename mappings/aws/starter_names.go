package aws

import (
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// uniqueAttributes gives the attribute that must be unique in an account or a region, for the types in which that
// is not the usual one: name, unless the type has a parent. It is empty for a type that has none.
var uniqueAttributes = map[string]string{
	"aws_cloudwatch_composite_alarm":    "alarm_name",
	"aws_cloudwatch_dashboard":          "dashboard_name",
	"aws_cloudwatch_event_rule":         "name",
	"aws_cloudwatch_metric_alarm":       "alarm_name",
	"aws_cognito_user_pool_domain":      "domain",
	"aws_db_instance":                   "identifier",
	"aws_ecs_task_definition":           "family",
	"aws_efs_file_system":               "creation_token",
	"aws_elasticache_cluster":           "cluster_id",
	"aws_elasticache_replication_group": "replication_group_id",
	"aws_key_pair":                      "key_name",
	"aws_kms_alias":                     "name",
	"aws_lambda_function":               "function_name",
	"aws_lambda_layer_version":          "layer_name",
	"aws_rds_cluster":                   "cluster_identifier",
	"aws_rds_cluster_instance":          "identifier",
	"aws_route53_zone":                  "",
	"aws_s3_bucket":                     "bucket",
}

func uniqueAttribute(t *mappings.Type) string {
	if attribute, isListed := uniqueAttributes[t.Name]; isListed || t.Parent != "" {
		return attribute
	}
	return "name"
}

// fixedStart matches the start of a name that must stay where it is: AWS finds a function's log
// group by /aws/lambda/ and the function's name.
var fixedStart = regexp.MustCompile(`^(alias/|/aws/rds/(instance|cluster)/|/aws/[^/]+/|/|aws-waf-logs-)`)

// uniqueName is the name of one object.
type uniqueName struct {
	name string
	// start is where a prefix goes.
	start int
	// noun is the last word of the type, such as queue.
	noun string
	// account is that of the object's ARN, and resource the end of that ARN, up to the end of the name.
	account, resource string
}

// nameIndex finds unique names in text.
type nameIndex struct {
	byName, byService map[string][]uniqueName
}

func uniqueNames(items []*mappings.Item) mappings.NameFinder {
	index := nameIndex{byName: map[string][]uniqueName{}, byService: map[string][]uniqueName{}}
	for _, item := range items {
		name := item.Attributes.Text(uniqueAttribute(item.Type))
		if name == "" {
			continue
		}
		unique := uniqueName{name: name, start: len(fixedStart.FindString(name))}
		unique.noun = item.Type.Name[strings.LastIndex(item.Type.Name, "_")+1:]
		index.byName[name] = append(index.byName[name], unique)

		arn := item.Values.Text("arn")
		resource := arnField(arn, arnResource)
		if at := nameWithin(resource, name); at >= 0 {
			unique.account = arnField(arn, arnAccount)
			unique.resource = resource[:at+len(name)]
			service := strings.Split(arn, ":")[arnPartition+1]
			index.byService[service] = append(index.byService[service], unique)
		}
	}
	return index.find
}

// nameWithin returns where a name stands in the resource of its own ARN, or -1. A kind or a path may come before
// it, and an id after it.
func nameWithin(resource, name string) int {
	if strings.HasSuffix(resource, name) {
		return len(resource) - len(name)
	}
	kind := strings.IndexAny(resource, "/:") + 1
	if at := strings.Index(resource[kind:], name); at >= 0 {
		return kind + at
	}
	return -1
}

// find is the mappings.NameFinder. Beside an object's own name it finds the mentions that are no references, which
// would otherwise point a copy at the source's objects.
func (index nameIndex) find(item *mappings.Item, at model.Path, text string) []int {
	switch path := at.Dotted(); {
	case text == "":
		return nil
	case path == uniqueAttribute(item.Type) && text == item.Attributes.Text(path):
		return []int{len(fixedStart.FindString(text))}
	case path == "tags.Name":
		return []int{0}
	}
	for _, unique := range index.byName[text] {
		if isCalled(unique.noun, item, at, text) {
			return []int{unique.start}
		}
	}
	starts := append(index.inARNs(text), index.inAddresses(text)...)
	slices.Sort(starts)
	return slices.Compact(starts)
}

var word = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)

// isCalled reports whether the attribute, key or variable that holds text has a noun in its name, as
// TABLE_NAME has table. Names are too short and too common to go by the text alone.
func isCalled(noun string, item *mappings.Item, at model.Path, text string) bool {
	holder := at.Dotted()
	holder = holder[strings.LastIndex(holder, ".")+1:]
	if holder == "value" {
		for pair := range model.Find[model.Object](item.Attributes) {
			if pair.Text("value") == text {
				holder += " " + pair.Text("name")
			}
		}
	}
	return slices.ContainsFunc(word.FindAllString(holder, -1), func(found string) bool {
		return strings.TrimSuffix(strings.ToLower(found), "s") == noun
	})
}

var (
	// arnStart matches an ARN up to its resource. Its groups are the service and the account.
	arnStart = regexp.MustCompile(`arn:[\w*-]+:([\w-]+):[\w*-]*:([\d*]*):`)
	// afterName matches what may follow a whole name in an ARN. A secret has a hyphen and six characters there.
	afterName = regexp.MustCompile(`^($|[^\w.-]|-[?*])`)
)

// inARNs finds the ARNs of the objects, those of what lies within them, and the patterns that match their names.
func (index nameIndex) inARNs(text string) (starts []int) {
	for _, match := range arnStart.FindAllStringSubmatchIndex(text, -1) {
		service := text[match[2]:match[3]]
		account := strings.Trim(text[match[4]:match[5]], "*")
		resource := text[match[1]:]
		stem, _, isPattern := strings.Cut(resource, "*")
		for _, unique := range index.byService[service] {
			start := len(unique.resource) - len(unique.name) + unique.start
			rest, hasName := strings.CutPrefix(resource, unique.resource)
			isNamed := hasName && afterName.MatchString(rest)
			isMatched := isPattern && len(stem) > start && strings.HasPrefix(unique.resource, stem)
			if (isNamed || isMatched) && (account == "" || account == unique.account) {
				starts = append(starts, match[1]+start)
				break
			}
		}
	}
	return starts
}

// addressPatterns gives, by noun, the other forms in which an object is named. The first group is the name.
var addressPatterns = map[string][]*regexp.Regexp{
	"bucket": {
		regexp.MustCompile(`s3://([a-z0-9.-]+)`),
		regexp.MustCompile(`([a-z0-9.-]+)\.s3[a-z0-9.-]*\.amazonaws\.com`),
	},
	"queue":      {regexp.MustCompile(`\.amazonaws\.com/\d{12}/([\w.-]+)`)},
	"repository": {regexp.MustCompile(`\.dkr\.ecr\.[\w.-]+/([\w./-]+)`)},
	// What is scaled has an id of its own.
	"cluster":  {regexp.MustCompile(`^(?:service/|cluster:)([\w-]+)`)},
	"table":    {regexp.MustCompile(`^table/([\w.-]+)`)},
	"function": {regexp.MustCompile(`^function:([\w-]+)`)},
}

func (index nameIndex) inAddresses(text string) (starts []int) {
	for noun, patterns := range addressPatterns {
		hasNoun := func(unique uniqueName) bool { return unique.noun == noun }
		for _, pattern := range patterns {
			for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
				if slices.ContainsFunc(index.byName[text[match[2]:match[3]]], hasNoun) {
					starts = append(starts, match[2])
				}
			}
		}
	}
	return starts
}
