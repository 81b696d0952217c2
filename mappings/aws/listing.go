package aws

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/aws/smithy-go/encoding/httpbinding"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/model"
)

// api is a Service, with how its lists are usually paged.
type api struct {
	Service
	next, token string
}

func (a api) prefix() string {
	if a.Name == "monitoring" {
		return "cloudwatch"
	}
	return a.Name
}

// step is a Call whose path and input are templates.
type step struct {
	Call
	api api
	// action is the IAM action, if that is not named after the call.
	action string
	// variants, if any, are each added to the input of a call of their own, and to its entries.
	variants []model.Object
	// regions gives the only region of a variant that has one, by its position.
	regions map[int]string
}

func (s step) permission() string {
	if s.api.Name == "apigateway" {
		return "apigateway:GET"
	}
	return s.api.prefix() + ":" + cmp.Or(s.action, s.Action)
}

// listing is a chain of calls. Each is made for every entry of the one before, and its entries get that one's fields.
type listing []step

// call declares a call by its action, and by the path of the list in its answer. input holds names and templates.
func (a api) call(action, items string, input ...string) listing {
	call := Call{Service: a.Service, Action: action, Items: items, Next: a.next, Token: a.token, Input: model.Object{}}
	for pair := range slices.Chunk(input, 2) {
		call.Input[pair[0]] = model.String(pair[1])
	}
	return listing{{Call: call, api: a}}
}

// get is call for the REST protocols.
func (a api) get(action, path, items string, input ...string) listing {
	l := a.call(action, items, input...)
	l[0].Path = path
	return l
}

// post is get for a call that takes its input as JSON.
func (a api) post(action, path, items string, input ...string) listing {
	l := a.get(action, path, items, input...)
	l[0].Post = true
	return l
}

// with adds an input that is not text, as JSON.
func (l listing) with(name, value string) listing {
	l[0].Input[name], _ = model.ParseJSON(value) // a test makes every call
	return l
}

// paged names the tokens of a call that has others than its service's usual ones.
func (l listing) paged(next, token string) listing {
	l[0].Next, l[0].Token = next, token
	return l
}

// needs names the IAM action of a call.
func (l listing) needs(action string) listing {
	l[0].action = action
	return l
}

// each makes the call once for each value of an input.
func (l listing) each(name string, values ...string) listing {
	for _, value := range values {
		l[0].variants = append(l[0].variants, model.Object{name: model.String(value)})
	}
	return l
}

// rare marks a call that stand-ins for AWS commonly lack.
func (l listing) rare() listing {
	l[0].Rare = true
	return l
}

// noneIf names an error code that means an empty list.
func (l listing) noneIf(code string) listing {
	l[0].NoneIf = code
	return l
}

// ofOne marks a call that is about one object or setting, as is any call under a parent.
func (l listing) ofOne() listing {
	l[0].OfOne = true
	return l
}

func (l listing) then(next listing) listing { return slices.Concat(l, next.ofOne()) }

// The fields of a body that no call gives.
const (
	// itemField holds an entry that is only text.
	itemField       = "Item"
	supersededField = "Superseded"
	scaledField     = "Scaled"
	// CodeField holds an object's code in base64, and CodeErrorField why it does not.
	CodeField      = "Code"
	CodeErrorField = "CodeError"
)

var solvedByName = sync.OnceValue(func() map[string]solved {
	all := map[string]solved{}
	for _, a := range solvedAreas() {
		for _, s := range a.types {
			all[s.name] = s
		}
	}
	return all
})

// IsSolved reports whether a type is listed by List, and read by the provider.
func IsSolved(typeName string) bool { return solvedByName()[typeName].name != "" }

// Fetch makes a call, and returns the items of all its pages: none, if AWS says that there is no such thing.
type Fetch func(Call) (model.List, error)

// List lists the objects of a solved type. An object's id is its import id without the
// region. Its body keeps only the fields that declarations name, so that it holds no secret.
func List(request discover.Request, fetch Fetch) ([]*discover.Object, error) {
	s := solvedByName()[request.Kind.Type]
	ancestors, err := parseBodies(request.Parent)
	if err != nil {
		return nil, err
	}
	l := lister{fetch: fetch, ancestors: ancestors, region: request.Root.ID}
	place := model.Object{
		"Partition": model.String(request.Root.Mode),
		"Account":   model.String(request.Root.Owner),
		"Region":    model.String(request.Root.ID),
	}
	if !s.when.holds(l.under(place)) {
		return nil, nil
	}
	entries := map[string]model.Object{}
	for _, chain := range []listing{s.list, s.also} {
		found, err := l.walk(chain, place)
		if err != nil {
			return nil, err
		}
		for _, entry := range found {
			bodies := l.under(entry)
			if !s.only.holds(bodies) {
				continue
			}
			if lacksField(s.id, bodies) {
				return nil, errors.New("an entry of the listing has no id")
			}
			entries[expand(s.id, bodies...)] = entry
		}
	}
	s.markSuperseded(entries)
	s.markScaled(entries, l)
	if err := s.markUnused(entries, l); err != nil {
		return nil, err
	}
	objects := make([]*discover.Object, 0, len(entries))
	for id, entry := range entries {
		objects = append(objects, &discover.Object{ID: id, Body: model.JSON(kept(entry, keptFields()[s.name]))})
	}
	return objects, nil
}

// CodeCall returns the call whose only item is the URL of an object's code, if it has any.
func CodeCall(object *discover.Object) (Call, bool) {
	code := solvedByName()[object.Type].code
	bodies, err := parseBodies(object)
	return code.expanded(bodies), code.Action != "" && err == nil
}

func parseBodies(object *discover.Object) ([]model.Object, error) {
	var bodies []model.Object
	for ; object != nil; object = object.Parent {
		var body model.Object
		if err := body.UnmarshalJSON([]byte(object.Body)); err != nil {
			return nil, err
		}
		bodies = append(bodies, body)
	}
	return bodies, nil
}

func lacksField(template string, bodies []model.Object) bool {
	required := placeholderPattern.FindAllString(optionalPattern.ReplaceAllString(template, ""), -1)
	return slices.ContainsFunc(required, func(placeholder string) bool { return valueOf(placeholder, bodies) == "" })
}

// lister makes the calls of one listing.
type lister struct {
	fetch     Fetch
	ancestors []model.Object
	region    string
}

func (l lister) under(entry model.Object) []model.Object {
	return append([]model.Object{entry}, l.ancestors...)
}

// walk returns the entries at the end of a chain. outer is the entry of the call before.
func (l lister) walk(chain listing, outer model.Object) ([]model.Object, error) {
	if len(chain) == 0 {
		return nil, nil
	}
	entries, err := l.entries(chain[0], outer)
	if err != nil || len(chain) == 1 {
		return entries, err
	}
	var all []model.Object
	for _, entry := range entries {
		inner, err := l.walk(chain[1:], entry)
		if err != nil {
			return nil, err
		}
		all = append(all, inner...)
	}
	return all, nil
}

func (l lister) entries(s step, outer model.Object) ([]model.Object, error) {
	variants := s.variants
	if variants == nil {
		variants = []model.Object{{}}
	}
	var entries []model.Object
	for i, variant := range variants {
		if cmp.Or(s.regions[i], l.region) != l.region {
			continue
		}
		call := s.expanded(l.under(outer))
		call.OfOne = call.OfOne || len(l.ancestors) > 0
		maps.Copy(call.Input, variant)
		items, err := l.fetch(call)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			entry := maps.Clone(outer)
			maps.Copy(entry, variant)
			if fields, isObject := item.(model.Object); isObject {
				maps.Copy(entry, fields)
			} else {
				entry[itemField] = item
			}
			entry["Tags"] = tagsOf(entry)
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

func (s step) expanded(bodies []model.Object) Call {
	call := s.Call
	call.Path = expandEscaped(call.Path, bodies, func(text string) string { return httpbinding.EscapePath(text, true) })
	call.Input, _ = model.MapLeaves(call.Input, nil, func(_ model.Path, leaf model.Value) model.Value {
		if template, isText := leaf.(model.String); isText {
			return model.String(expand(string(template), bodies...))
		}
		return leaf
	}).(model.Object)
	return call
}

// tagsOf gives one form to the tags of an entry. It keeps only the name, and those that can show
// an owner: any other may be a secret, which the provider's reading will find.
func tagsOf(entry model.Object) model.Object {
	all := model.Object{}
	for _, path := range []string{"Tags/member", "TagList/Tag", "tagSet/item", "Tags"} {
		pairs, isList := follow(entry, path).(model.List)
		if !isList {
			pairs = model.List{follow(entry, path)}
		}
		for _, element := range pairs {
			pair, _ := element.(model.Object)
			if key := textAt(pair, "Key"); key != "" {
				all[key] = follow(pair, "Value")
			} else {
				maps.Copy(all, pair)
			}
		}
	}
	maps.DeleteFunc(all, func(key string, _ model.Value) bool {
		return key != "Name" && !strings.HasPrefix(key, "aws:") && !strings.HasPrefix(key, "eks:") &&
			controllerOf(model.Object{"Tags": all.Pick(key)}) == ""
	})
	return all
}

func (s solved) markSuperseded(entries map[string]model.Object) {
	if s.versionOf == "" {
		return
	}
	number := func(id string) int {
		version, _ := strconv.Atoi(lastPart(id)) // anything else counts as the first
		return version
	}
	latest := map[string]int{}
	for id, entry := range entries {
		thing := expand(s.versionOf, entry)
		latest[thing] = max(latest[thing], number(id))
	}
	for id, entry := range entries {
		entry[supersededField] = model.Bool(number(id) < latest[expand(s.versionOf, entry)])
	}
}

func (s solved) markUnused(entries map[string]model.Object, l lister) error {
	if s.usedBy == nil || len(entries) == 0 {
		return nil
	}
	users, err := l.walk(s.usedBy, model.Object{})
	used := map[string]bool{}
	for _, user := range users {
		used[expand(s.usedAs, l.under(user)...)] = true
	}
	for id, entry := range entries {
		entry[supersededField] = model.Bool(!used[id])
	}
	return err
}

// markScaled takes an object for scaled where it cannot tell, as an apply that resets a count does the more harm.
func (s solved) markScaled(entries map[string]model.Object, l lister) {
	if s.scaledAs == "" || len(entries) == 0 {
		return
	}
	call := scalingAPI.call("DescribeScalableTargets", "ScalableTargets.#.ResourceId",
		"ServiceNamespace", s.list[0].api.Name)
	scaled, err := l.fetch(call[0].Call)
	for _, entry := range entries {
		id := model.String(expand(s.scaledAs, l.under(entry)...))
		entry[scaledField] = model.Bool(err != nil || slices.Contains(scaled, model.Value(id)))
	}
}

// keptFields gives, by type, the paths that its own templates name, and those of its descendants.
var keptFields = sync.OnceValue(func() map[string][]string {
	paths := map[string][]string{}
	for _, s := range solvedByName() {
		templates := slices.Concat([]string{s.id, s.key, s.keep, s.scaledAs}, s.when.templates, s.only.templates)
		for _, rule := range s.skip {
			templates = append(templates, rule.when.templates...)
		}
		for _, one := range slices.Concat(s.list, s.also, listing{s.code}) {
			templates = append(templates, one.Path)
			for template := range model.Find[model.String](one.Input) {
				templates = append(templates, string(template))
			}
		}
		for up, owner := 0, s; owner.name != ""; up, owner = up+1, solvedByName()[owner.parent] {
			paths[owner.name] = append(paths[owner.name], fieldsIn(strings.Join(templates, " "), up)...)
		}
	}
	return paths
})

// kept returns the fields of an entry at some paths, with its ARNs and what all types are judged by.
func kept(entry model.Object, paths []string) model.Object {
	body := entry.Pick("Tags", supersededField, scaledField, "LastModified", "LastModifiedTime")
	for name, value := range entry {
		if strings.HasSuffix(strings.ToLower(name), "arn") && strings.HasPrefix(model.Text(value), "arn:") {
			body[name] = value
		}
	}
	for _, path := range paths {
		text := textAt(entry, path)
		if text == "" {
			continue
		}
		steps := strings.Split(path, "/")
		owner := body
		for _, name := range steps[:len(steps)-1] {
			if _, made := owner[name].(model.Object); !made {
				owner[name] = model.Object{}
			}
			owner, _ = owner[name].(model.Object)
		}
		owner[steps[len(steps)-1]] = model.String(text)
	}
	return body
}
