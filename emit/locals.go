package emit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/import-infra/import-infra/mappings/model"
)

// locals hands out the names of a module's local values.
type locals struct {
	taken model.Names
	// named holds the literals that resources asked to have named.
	named model.Object
	// given remembers the name of each request and literal.
	given map[[2]string]string
}

func newLocals(reserved map[string]bool) *locals {
	l := &locals{taken: model.Names{}, named: model.Object{}, given: map[[2]string]string{}}
	maps.Copy(l.taken, reserved)
	return l
}

// substitute returns a new list of the resources, with local values in place of the literals that they name.
func (l *locals) substitute(resources []*model.Resource) []*model.Resource {
	resources = slices.Clone(resources)
	for i, resource := range resources {
		if len(resource.Locals) == 0 {
			continue
		}
		changed := *resource
		changed.Attributes = maps.Clone(resource.Attributes)
		resources[i] = &changed
		for _, attribute := range slices.Sorted(maps.Keys(resource.Locals)) {
			if literal, ok := resource.Attributes[attribute].(model.String); ok {
				changed.Attributes[attribute] = localValue(l.nameFor(resource.Locals[attribute], literal))
			}
		}
	}
	return resources
}

func (l *locals) nameFor(wanted string, literal model.String) string {
	request := [2]string{wanted, string(literal)}
	if l.given[request] == "" {
		l.given[request] = l.taken.Claim(wanted)
		l.named[l.given[request]] = literal
	}
	return l.given[request]
}

func (l *locals) blocks(comment string) []Block {
	if len(l.named) == 0 {
		return nil
	}
	groups, _ := Arguments(l.named, nil)
	comments := []string{cmp.Or(comment, "Ids of things that the provider has no resource for.")}
	return []Block{{Comments: comments, Type: "locals", Groups: groups}}
}

func localValue(name string) model.Code { return Compose("local._1", model.Keyword(name)) }
