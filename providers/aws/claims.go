package aws

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
)

// claims holds the name of the stack that owns each object.
type claims map[claim]string

// claim is one way to name an object of a type, or of a service that has no types here.
type claim struct {
	typeName string
	form     form
	id       string
}

// form is how a claim's id comes from a physical id.
type form int

const (
	// exact is all of it.
	exact form = iota
	// ending is the end of an ARN or a URL, and must be an object's whole id.
	ending
	// unordered is the sorted parts of an id such as "policy|role", which the provider joins in another order.
	unordered
)

// partsOf splits an id. CloudFormation and the provider join the same parts with different separators.
func partsOf(id string) []string {
	return strings.Split(separators.Replace(id), "/")
}

var separators = strings.NewReplacer(":", "/", "|", "/", ",", "/")

func newClaim(typeName string, f form, id string) claim {
	parts := partsOf(id)
	if f == unordered {
		slices.Sort(parts)
	}
	return claim{typeName: typeName, form: f, id: strings.Join(parts, "/")}
}

func (c claims) put(typeName, stack string, parts ...string) {
	c[newClaim(typeName, exact, strings.Join(parts, "/"))] = stack
}

// add claims what one resource of a stack owns.
func (c claims) add(resource stackResource, declared template) {
	id := resource.physicalID
	if id == "" {
		return
	}
	service, _, _ := strings.Cut(resource.typeName, "::")
	c.put(strings.ToLower(service), resource.stack, id)
	declared.claim(c, resource)
	for _, typeName := range knownKinds().byStackType[resource.typeName] {
		c.put(typeName, resource.stack, id)
		switch {
		case strings.Contains(id, "|"):
			c[newClaim(typeName, unordered, id)] = resource.stack
		case arn.IsARN(id) || strings.Contains(id, "://"):
			for parts := partsOf(id); len(parts) > 0; parts = parts[1:] {
				c[newClaim(typeName, ending, strings.Join(parts, "/"))] = resource.stack
			}
		}
	}
}

// on returns the stack that owns a listed object, or "".
func (c claims) on(request discover.Request, object *discover.Object) string {
	if len(c) == 0 {
		return ""
	}
	typeName := request.Kind.Type
	stack := c[newClaim(typeName, ending, object.ID)]
	for _, name := range namesOf(request, object) {
		stack = cmp.Or(stack, c[newClaim(typeName, exact, name)], c[newClaim(typeName, unordered, name)])
	}
	return stack
}

// namesOf returns what CloudFormation may call an object.
func namesOf(request discover.Request, object *discover.Object) []string {
	id := object.ID
	switch typeName := request.Kind.Type; {
	case typeName == "aws_eip":
		address := gjson.Get(object.Body, "PublicIp").Str
		return []string{address, address + "/" + id}
	case typeName == "aws_route53_record":
		return recordNames(request.Parent.ID, gjson.Parse(object.Body))
	case request.Parent != nil:
		return []string{id, request.Parent.ID + "/" + id, lastPart(id)}
	case arn.IsARN(id), typeName == "aws_cloudwatch_log_metric_filter", typeName == "aws_scheduler_schedule":
		return []string{id, lastPart(id)}
	}
	return []string{id}
}

// unknownPart stands for the zone or the type of a record, where its template does not spell that out.
const unknownPart = "?"

func recordNames(zone string, record gjson.Result) []string {
	name := recordName(record.Get("Name").Str)
	var names []string
	for _, zone := range []string{zone, unknownPart} {
		for _, recordType := range []string{record.Get("Type").Str, unknownPart} {
			names = append(names, zone+"/"+name+"/"+recordType)
		}
	}
	return names
}

func recordName(name string) string {
	return escapeWildcard(strings.ToLower(strings.TrimSuffix(name, ".")))
}

// ownsARN reports whether a stack owns an object that a census saw.
func (c claims) ownsARN(name arn.ARN) bool {
	for _, id := range []string{name.String(), name.Resource, lastPart(name.Resource)} {
		if c[newClaim(name.Service, exact, id)] != "" {
			return true
		}
	}
	return false
}

func lastPart(id string) string { return id[strings.LastIndexAny(id, "/:|,")+1:] }
