package aws

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// solved declares a type that the provider reads and configures. Its templates
// name the fields of a listed entry, but for stateID, which names attributes.
type solved struct {
	name, parent string
	// list gives the entries, and also gives more of them in another way.
	list, also listing
	// when, if set, chooses the parents to list under, and only the entries that are objects of this type.
	when, only condition
	// keep names the fields that adjust needs.
	keep string
	// id is the import id. stateID gives the same from a state, and is "{id}" unless set.
	id, stateID string
	// key is the readable identity. Without one, a parent has only one such object.
	key string
	// skip gives the reasons to leave an object out, and its children with it.
	skip []skipRule
	// versionOf makes the entries for which it is the same versions of one thing, numbered at the end of their ids.
	versionOf string
	// usedBy lists what uses the objects, and usedAs gives their ids in it. Any other is an earlier version.
	usedBy listing
	usedAs string
	// scaledAs is the object's resource id in Application Auto Scaling, which then moves the scaled attributes.
	// Without it, they are taken to be moved in any case.
	scaledAs string
	scaled   []string
	// code is the call that says where to download the object's code.
	code step

	// reads are the IAM actions that the provider needs. One without a prefix is of the listing's service.
	reads string
	// secrets are attributes that the schema and the rules for names leave unmarked, and public the reverse.
	secrets string
	public  func(values model.Object) []string
	// rules add the references that are not inferred.
	rules mappings.Rules
	// exports and relink are those of mappings.Solved.
	exports string
	relink  func(model.Object, func(model.Address) map[string]string)
	// uncompared are the attributes that only steer Terraform, and that an import fills in.
	uncompared string
	adjust     func(*mappings.Item, *mappings.Live)
	drift      mappings.Drift
	aliases    []mappings.Alias
	// plain gives each object a block of its own, as do nested blocks and documents.
	plain bool
	// holdsData gives the type prevent_destroy.
	holdsData bool
	// listOnly is for a type that imports whether or not its object exists. A parent's only one is always so.
	listOnly bool
	// optIn types are read only when named.
	optIn bool
	// noImporter types are listed, so that their objects are named as skipped.
	noImporter bool
}

// solvedArea is a product area of solved types.
type solvedArea struct {
	file, root string
	types      []solved
}

func solvedAreas() []solvedArea {
	return []solvedArea{
		lambdaArea(), ecsArea(), scalingArea(), usersArea(), secretsArea(), ssmArea(), acmArea(), eventsArea(),
		monitoringArea(), dashboardsArea(), stepFunctionsArea(), restAPIArea(), httpAPIArea(), cloudFrontArea(),
		cognitoArea(), clustersArea(), globalClustersArea(), cacheArea(), eksArea(), autoScalingArea(), efsArea(),
		streamsArea(), wafArea(), auditArea(), bucketSettingsArea(), connectivityArea(), transitArea(),
		listenerCertificatesArea(), healthChecksArea(), backupArea(), deliveryArea(), emailArea(), discoveryArea(),
		grantsArea(), sharingArea(),
	}
}

// addSolvedTypes gives a catalog the solved types, with the conventions of all others.
func addSolvedTypes(catalog *mappings.Catalog) error {
	for _, declared := range solvedAreas() {
		a := area{file: declared.file, root: declared.root}
		for _, s := range declared.types {
			resource, err := catalog.Table.Resource(s.name)
			if err != nil {
				return err
			}
			t := s.declare(resource, a.root == InRegion)
			a.applyConventions(t, resource)
			catalog.Types = append(catalog.Types, t)
		}
	}
	return nil
}

// steering names the attributes of many types that AWS knows nothing of, and that an import fills in.
const steering = "apply_immediately force_delete force_new_deployment skip_final_snapshot"

func (s solved) declare(resource *schema.Resource, regional bool) *mappings.Type {
	t := &mappings.Type{
		Name: s.name, Parent: s.parent, Permissions: s.permissions(), OptIn: s.optIn, PreventDestroy: s.holdsData,
		ImportID: func(attributes model.Object) string { return expand(cmp.Or(s.stateID, "{id}"), attributes) },
		Skip:     s.skipOf, Reshape: func(*mappings.Live) {}, Adjust: s.adjustItem,
		Rules: mappings.Rules{}, Plain: s.plain, Drift: s.drift, Aliases: s.aliases,
		Solved: &mappings.Solved{
			ImportID: func(object *discover.Object) string {
				if regional {
					return object.ID + "@" + object.Root.ID
				}
				return object.ID
			},
			ListOnly: s.listOnly || s.key == "", Public: s.public, Describe: describeSolved,
			Exports: strings.Fields(s.exports), Relink: s.relink,
		},
	}
	if s.noImporter {
		t.BrokenImporter = "the provider has no importer for this type"
	}
	if s.key != "" {
		t.Key = func(live *mappings.Live) string { return expand(s.key, bodiesOf(live)...) }
	}
	maps.Copy(t.Rules, s.rules)
	with(t.Rules, mappings.Secret, strings.Fields(s.secrets)...)
	with(t.Rules, mappings.Omit, strings.Fields(s.uncompared)...)
	for name, attribute := range resource.Attributes {
		// A region that a global object has is only that of the provider which read it.
		if slices.Contains(strings.Fields(steering), name) || (name == "region" && !regional) {
			with(t.Rules, mappings.Omit, name)
		}
		t.Plain = t.Plain || attribute.Nesting != "" || slices.Contains(documents, name)
	}
	t.Drift.Respell = respellSolved(s.drift.Respell)
	return t
}

// documents are the attributes that are too long for an entry of a for_each map.
var documents = []string{"policy", "policy_document", "dashboard_body", "content", "schema", "saml_metadata_document"}

func (s solved) permissions() []string {
	var actions []string
	for _, one := range slices.Concat(s.list, s.also, listing{s.code}) {
		if one.Action != "" {
			actions = append(actions, one.permission())
		}
	}
	for action := range strings.FieldsSeq(s.reads) {
		if !strings.Contains(action, ":") {
			action = s.list[0].api.prefix() + ":" + action
		}
		actions = append(actions, action)
	}
	if s.scaledAs != "" {
		actions = append(actions, "application-autoscaling:DescribeScalableTargets")
	}
	return actions
}

// bodiesOf returns an object's body, and then those of its ancestors.
func bodiesOf(live *mappings.Live) []model.Object {
	var bodies []model.Object
	for ; live != nil; live = live.Parent {
		bodies = append(bodies, live.Body)
	}
	return bodies
}

// describeSolved adds the tags and the ARN that a listing left out. The listing's own
// tags are kept, as only they include those that AWS reserves.
func describeSolved(body, values model.Object) model.Object {
	tags := model.Object{}
	maps.Copy(tags, body.Object("Tags"))
	maps.Copy(tags, values.Object("tags"))
	for _, tag := range values.Objects("tag") {
		tags[tag.Text("key")] = tag["value"]
	}
	described := model.Object{"Tags": tags}
	if arn := values.Text("arn"); arn != "" {
		described["StateArn"] = model.String(arn)
	}
	return described
}

const reasonScaled = "A scaler moves this, and an apply must not set it back."

func (s solved) adjustItem(item *mappings.Item, live *mappings.Live) {
	if item.Root.Kind == InGlobal {
		delete(item.Attributes, "region")
	}
	if s.scaledAs == "" || live.Body.Flag(scaledField) {
		for _, attribute := range s.scaled {
			item.Ignore(model.ParsePath(attribute), reasonScaled)
		}
	}
	if s.adjust != nil {
		s.adjust(item, live)
	}
}

// respellSolved passes over what a scaler moves, and over the spelling of JSON.
func respellSolved(own func(model.Object, *mappings.Item)) func(model.Object, *mappings.Item) {
	return func(expected model.Object, live *mappings.Item) {
		for _, ignored := range live.Lifecycle.Ignored {
			last := len(ignored.Path) - 1
			owner, _ := ignored.Path[:last].In(expected).(model.Object)
			if ignored.Reason == reasonScaled && owner != nil {
				owner[ignored.Path[last].Name] = ignored.Path.In(live.Values)
			}
		}
		sameDocuments(expected, live.Values)
		if own != nil {
			own(expected, live)
		}
	}
}

// sameDocuments passes over the white space and the order of keys in JSON text.
func sameDocuments(expected, live model.Object) {
	for name, value := range expected {
		inBlocks(name, sameDocuments)(expected, live)
		text := strings.TrimSpace(model.Text(value))
		if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
			continue
		}
		want, err := model.ParseJSON(text)
		got, _ := model.ParseJSON(live.Text(name)) // what is not JSON is null, and differs
		if err == nil && model.Equal(want, got) {
			expected[name] = live[name]
		}
	}
}

// claimedBy is the alias for another type that manages the same object, with other attributes.
func claimedBy(typeName, id string) mappings.Alias {
	return mappings.Alias{Type: typeName, Several: func(attributes model.Object) []string {
		return []string{expand(id, attributes)}
	}}
}

// supply writes an attribute that the provider does not read, in place of what the solver made of it.
func supply(item *mappings.Item, attribute string, value model.Value, reason string) {
	item.Attributes[attribute] = value
	noWarningOn(attribute)(item)
	item.Lifecycle.Ignored = slices.DeleteFunc(item.Lifecycle.Ignored, func(ignored model.Ignored) bool {
		return ignored.Path.String() == attribute
	})
	item.Ignore(model.PathTo(attribute), reason)
}

// noWarningOn drops the solver's guesses about an attribute.
func noWarningOn(attribute string) adjustment {
	return func(item *mappings.Item) {
		item.Warnings = slices.DeleteFunc(item.Warnings, func(warning string) bool {
			return strings.Contains(warning, attribute)
		})
	}
}
