package platformtest_test

import (
	"encoding/json"
	"hash/crc32"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

var isRoot = regexp.MustCompile(`^/(zones|accounts)(/\w+)?$`)

// varied changes one field of each body in an estate, but for the zones and the account that the rest hang on.
// An API does not contradict itself, so copies of an object change alike, and one that has two forms stays.
func varied(estate fake.Estate, seed uint64) fake.Estate {
	twoForms := namesWithTwoForms(estate)
	for path, route := range estate {
		isOfTwoForms := func(name string) bool { return strings.Contains(path+"/", "/"+name+"/") }
		if isRoot.MatchString(path) || slices.ContainsFunc(twoForms, isOfTwoForms) {
			continue
		}
		for i, entry := range route.List {
			if !slices.ContainsFunc(namesIn(entry), func(name string) bool { return slices.Contains(twoForms, name) }) {
				route.List[i] = withOneChange(entry, route.ID, seed)
			}
		}
		if route.Result != nil {
			route.Result = withOneChange(route.Result, "", seed)
		}
	}
	return estate
}

// namesWithTwoForms returns the ids of the listed objects that a route of their own describes in another form.
func namesWithTwoForms(estate fake.Estate) []string {
	var names []string
	for _, listing := range estate {
		for _, entry := range listing.List {
			for _, name := range namesIn(entry) {
				if hasOtherForm(estate, name, entry) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

func hasOtherForm(estate fake.Estate, name string, entry json.RawMessage) bool {
	for path, route := range estate {
		if route.Result != nil && strings.HasSuffix(path, "/"+name) && !isRoot.MatchString(path) {
			return !model.Equal(unwrapped(parsed(route.Result)), parsed(entry))
		}
	}
	return false
}

// idFields are those by which the fixtures' routes find an object.
var idFields = []string{"id", "name", "policy_id", "site_tag", "url"}

func namesIn(entry json.RawMessage) []string {
	object, _ := parsed(entry).(model.Object)
	var names []string
	for _, field := range idFields {
		if name := object.Text(field); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func parsed(body json.RawMessage) model.Value { return clitest.Must(model.ParseJSON(string(body))) }

// unwrapped returns the object that is a body's only member, or else the body.
func unwrapped(body model.Value) model.Value {
	object, _ := body.(model.Object)
	for _, only := range object {
		if inner, isObject := only.(model.Object); isObject && len(object) == 1 && inner["id"] != nil {
			return inner
		}
	}
	return body
}

// member is a field of an object, at any depth of a body.
type member struct {
	owner model.Object
	name  string
}

// isEssential holds for what a list's item, a selector or a page rule consists of, which the API cannot be without.
func (m member) isEssential() bool {
	isAction := m.name == "value" && len(m.owner) == 2 && m.owner["id"] != nil
	isItem := m.owner["created_on"] != nil && slices.Contains([]string{"asn", "hostname", "ip", "redirect"}, m.name)
	isSelector := len(m.owner) == 1 && (m.name == "email" || m.name == "ip")
	return isAction || isItem || isSelector || m.name == "url_hostname" || m.name == "targets"
}

func membersOf(v model.Value) []member {
	var all []member
	switch v := v.(type) {
	case model.Object:
		for _, name := range v.Keys() {
			all = append(append(all, member{v, name}), membersOf(v[name])...)
		}
	case model.List:
		for _, element := range v {
			all = append(all, membersOf(element)...)
		}
	}
	return all
}

// withOneChange takes a field out of a body, or makes it null, empty or another value of its kind. Ids stay.
func withOneChange(body json.RawMessage, id string, seed uint64) json.RawMessage {
	whole := parsed(body)
	random := rand.New(rand.NewPCG(seed, uint64(crc32.ChecksumIEEE([]byte(model.JSON(unwrapped(whole)))))))
	all := slices.DeleteFunc(membersOf(unwrapped(whole)), func(m member) bool {
		return slices.Contains([]string{id, "id", "policy_id", "site_tag"}, m.name)
	})
	if len(all) == 0 {
		return body
	}
	m := all[random.IntN(len(all))]
	choices := othersOf(m.owner[m.name])
	if m.isEssential() {
		choices = slices.DeleteFunc(choices, model.IsZero)
	}
	if i := random.IntN(len(choices) + 1); i < len(choices) {
		m.owner[m.name] = choices[i]
	} else if !m.isEssential() {
		delete(m.owner, m.name)
	}
	return json.RawMessage(model.JSON(whole))
}

func othersOf(v model.Value) model.List {
	switch v := v.(type) {
	case model.Bool:
		return model.List{nil, !v, !v}
	case model.Number:
		return model.List{nil, model.Int(0), model.Int(int64(v.Float()) + 1), model.Int(1_000_000)}
	case model.String:
		if _, err := time.Parse(time.RFC3339, string(v)); err == nil {
			return model.List{nil, model.String("2027-01-02T03:04:05.678Z")}
		}
		return model.List{nil, model.String(""), v + "x", model.String(strings.ToUpper(string(v)))}
	case model.List:
		reversed := slices.Clone(v)
		slices.Reverse(reversed)
		return model.List{nil, model.List{}, reversed, v[:min(len(v), 1)]}
	case model.Object:
		return model.List{nil, model.Object{}}
	}
	return nil
}
