package patch_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"pgregory.net/rapid"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	tfrun "github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// evaluated returns what a generated root module says of each resource, by address. Each variable is "(secret)".
func evaluated(dir string) map[string]model.Object {
	options := config.Options{}
	for name := range clitest.Must(config.Load(dir, options)).Root.Variables {
		options.Vars = append(options.Vars, name+"=(secret)")
	}
	state := clitest.Must(tfrun.ReadStateFile(filepath.Join(dir, tfrun.LocalState)))
	all := map[string]model.Object{}
	for _, instance := range clitest.Must(config.Load(dir, options)).Evaluate(tfrun.Values(state)).Instances() {
		all[instance.Address.String()] = valuesOf(instance)
	}
	return all
}

// meaning spells a value without nulls, defaults or the order of sets.
func meaning(v model.Value, path string, attributes map[string]*schema.Attribute) string {
	attribute, parts := attributes[path], []string{}
	switch v := v.(type) {
	case model.Object:
		for _, name := range v.Keys() {
			inner := path + "." + name
			if attributes[inner] == nil {
				inner = path
			}
			if text := meaning(v[name], inner, attributes); text != "" {
				parts = append(parts, name+"="+text)
			}
		}
		return strings.Join(parts, ",")
	case model.List:
		for _, element := range v {
			parts = append(parts, "("+meaning(element, path, attributes)+")")
		}
		if attribute.Type.Kind() == schema.Set {
			slices.Sort(parts)
		}
		return strings.Join(parts, "")
	case model.Template:
		for _, part := range v {
			parts = append(parts, meaning(part, path, attributes))
		}
		return strings.Join(parts, "")
	case model.File:
		return v.Content
	case model.Variable:
		return "(secret)"
	case model.Call:
		return model.JSON(v.Arguments[0])
	}
	if model.JSON(v) == string(attribute.Default) {
		return ""
	}
	return unescaped.Replace(model.Text(v))
}

// unescaped undoes what jsonencode does for HTML's sake.
var unescaped = strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

// jsonPaths returns the path of each value within a body.
func jsonPaths(node gjson.Result, at string) (paths []string) {
	if node.IsObject() || node.IsArray() {
		node.ForEach(func(key, member gjson.Result) bool {
			path := at + gjson.Escape(key.String())
			paths = slices.Concat(paths, []string{path}, jsonPaths(member, path+"."))
			return true
		})
	}
	return paths
}

// changeOneField changes, clears or reorders one value of a body.
func changeOneField(t *rapid.T, body json.RawMessage) json.RawMessage {
	path := rapid.SampledFrom(jsonPaths(gjson.ParseBytes(body), "")).Draw(t, "path")
	old, value := gjson.GetBytes(body, path), ""
	switch elements := old.Array(); {
	case rapid.IntRange(0, 4).Draw(t, "clear") == 4 || old.IsObject():
		return clitest.Must(sjson.DeleteBytes(slices.Clone(body), path))
	case old.IsArray():
		var texts []string
		for _, element := range rapid.Permutation(elements).Draw(t, "order") {
			texts = append(texts, element.Raw)
		}
		value = "[" + strings.Join(texts, ",") + "]"
	case old.IsBool():
		value = fmt.Sprint(!old.Bool())
	case old.Type == gjson.Number:
		value = fmt.Sprint(old.Int() + 60)
	default:
		added := rapid.SampledFrom([]string{"x", `"${y}\`, "é\n", "%{"}).Draw(t, "text")
		value = model.JSON(model.String(old.Str + added))
	}
	return clitest.Must(sjson.SetRawBytes(slices.Clone(body), path, []byte(value)))
}

// patchSubject is one type's generated directory, with every file edited.
type patchSubject struct {
	files  map[string]string
	before map[string]model.Object
}

func TestMakesACorrectEditOrListsARefusal(t *testing.T) {
	t.Parallel()
	c, subjects, outcomes := clitest.Serve(t, clitest.FixtureEstate(t)), map[string]patchSubject{}, map[string]int{}
	fixtures := slices.DeleteFunc(clitest.LoadFixtures(t), func(f clitest.Fixture) bool { return f.Written == 0 })
	check := func(r *rapid.T) {
		f := rapid.SampledFrom(fixtures).Draw(r, "fixture")
		layout := rapid.SampledFrom([]string{"for_each", "flat"}).Draw(r, "layout")
		route := c.Estate[rapid.SampledFrom(slices.Sorted(maps.Keys(f.Routes))).Draw(r, "route")]
		body := &route.Result
		if len(route.List) > 0 {
			body = &route.List[rapid.IntRange(0, len(route.List)-1).Draw(r, "entry")]
		}
		if jsonPaths(gjson.ParseBytes(*body), "") == nil {
			r.Skip("the route has no JSON to change")
		}
		if subjects[f.Type+layout].files == nil {
			out := generateApplied(t, c.Env, append(clitest.FixtureScope([]clitest.Fixture{f}), "--layout", layout)...)
			commentEverywhere(t, out)
			subjects[f.Type+layout] = patchSubject{clitest.ReadTree(t, out), evaluated(out)}
			subjects[f.Type+layout].files[tfrun.LocalState] = clitest.ReadFile(t, out, tfrun.LocalState)
		}
		original := *body
		defer func() { *body = original; c.Load(c.Estate) }()
		*body = changeOneField(r, original)
		c.Load(c.Estate)
		outcomes[subjects[f.Type+layout].check(t, r, c)]++
	}
	rapid.Check(t, check)
	if t.Log(outcomes); outcomes["edited"] == 0 {
		t.Error("no change led to an edit")
	}
}

// check patches a copy. An attribute that drifted must come to say what is live, or be listed; any other must stay.
func (s patchSubject) check(t *testing.T, r *rapid.T, c *clitest.Cloud) (outcome string) {
	dir := t.TempDir()
	for name, content := range s.files {
		clitest.WriteFile(t, dir, name, content)
	}
	report := clitest.Run(t, c.Env, "drift", dir, "--format", "json")
	patched := clitest.Run(t, c.Env, "patch", dir, "--write")
	if report.Code == 1 {
		return "unreadable"
	}
	if again := clitest.Run(t, c.Env, "patch", dir); patched.Code == 1 || again.Stdout != "" {
		r.Fatalf("patch fails, or has more to do:\n%s%s", patched.Output(), again.Output())
	}
	for name, content := range clitest.ReadTree(t, dir) {
		if strings.HasSuffix(name, ".tf") && string(hclwrite.Format([]byte(content))) != content {
			r.Fatalf("%s has lost its formatting:\n%s", name, content)
		}
	}
	outcome, after, items := "no drift", evaluated(dir), surveyed(t, c.Env, dir)
	for _, entry := range clitest.ReadLock(t, dir).Objects {
		attributes := clitest.Must(clitest.CloudflareCatalog().Table.Resource(entry.Type)).Attributes
		drifted := gjson.Get(report.Stdout, fmt.Sprintf("findings.#(id==%q).changes.#.path", entry.ImportID)).Array()
		i := slices.IndexFunc(items, func(item *mappings.Item) bool { return item.ID() == entry.ID() })
		for name := range attributes {
			if strings.Contains(name, ".") || s.before[entry.Address] == nil || i < 0 { // its id may be what changed
				continue
			}
			was := meaning(s.before[entry.Address][name], name, attributes)
			now := meaning(after[entry.Address][name], name, attributes)
			live := meaning(items[i].Attributes[name], name, attributes)
			hasDrift := slices.ContainsFunc(drifted, func(path gjson.Result) bool {
				return path.Str[:strings.IndexAny(path.Str+".", ".[")] == name
			})
			switch listed := strings.Contains(patched.Stderr, entry.Address+": "+name); {
			case !hasDrift && now == was:
			case hasDrift && now == live:
				outcome = "edited"
			case hasDrift && listed && now == was:
				outcome = "listed"
			default:
				r.Fatalf("%s.%s was\n%s\nand is\n%s\nbut live it is\n%s\n%s",
					entry.Address, name, was, now, live, patched.Stderr+report.Stdout)
			}
		}
	}
	return outcome
}
