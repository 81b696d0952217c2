package cmd_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"pgregory.net/rapid"

	"github.com/import-infra/import-infra/cmd/internal/terraform"
	tfrun "github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// evaluated returns what a generated root module says of each resource, by
// address. It uses HCL's own evaluator, and nothing of patch.
func evaluated(dir string) map[string]model.Object {
	text := func(of func(string) string) function.Function {
		return function.New(&function.Spec{
			Params: []function.Parameter{{Type: cty.String}}, Type: function.StaticReturnType(cty.String),
			Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
				return cty.StringVal(of(args[0].AsString())), nil
			},
		})
	}
	scope := &hcl.EvalContext{
		Variables: map[string]cty.Value{"path": cty.ObjectVal(map[string]cty.Value{"module": cty.StringVal(dir)})},
		Functions: map[string]function.Function{
			"try": tryfunc.TryFunc, "jsonencode": stdlib.JSONEncodeFunc, "nonsensitive": text(strings.Clone),
			"file": text(func(path string) string { return string(must(os.ReadFile(path))) }),
		},
	}
	blocks, locals, variables := []*hclsyntax.Block{}, map[string]cty.Value{}, map[string]cty.Value{}
	for _, name := range must(terraform.ConfigFiles(dir)) {
		code := lookupWithNull.ReplaceAll(must(os.ReadFile(filepath.Join(dir, name))), []byte("try(each.value.$1, null)"))
		file, _ := hclsyntax.ParseConfig(code, name, hcl.InitialPos)
		body, _ := file.Body.(*hclsyntax.Body)
		blocks = append(blocks, body.Blocks...)
	}
	for _, block := range blocks {
		if block.Type == "variable" {
			variables[block.Labels[0]] = cty.StringVal("(secret)")
		}
	}
	scope.Variables["var"] = cty.ObjectVal(variables)
	addStateTo(scope, dir)
	for _, block := range blocks {
		if block.Type == "locals" {
			maps.Copy(locals, evaluateAll(block.Body, scope))
			scope.Variables["local"] = cty.ObjectVal(locals)
		}
	}
	return evaluateResources(blocks, scope)
}

var lookupWithNull = regexp.MustCompile(`lookup\(each.value, "(\w+)", null\)`)

func addStateTo(scope *hcl.EvalContext, dir string) {
	byType := model.Object{}
	for _, instance := range must(tfrun.ParseState(must(os.ReadFile(filepath.Join(dir, tfrun.LocalState))))) {
		at, holder := must(model.ParseAddress(instance.Address)), byType
		names := slices.DeleteFunc([]string{at.Type, at.Name, at.Key}, func(name string) bool { return name == "" })
		for _, name := range names {
			if holder[name] == nil {
				holder[name] = model.Object{}
			}
			holder, _ = holder[name].(model.Object)
		}
		maps.Copy(holder, instance.Attributes)
	}
	for name, value := range byType {
		var converted ctyjson.SimpleJSONValue
		if err := converted.UnmarshalJSON([]byte(model.JSON(value))); err != nil {
			panic(err)
		}
		scope.Variables[name] = converted.Value
	}
}

func evaluateAll(body *hclsyntax.Body, scope *hcl.EvalContext) map[string]cty.Value {
	values := map[string]cty.Value{}
	for name, attribute := range body.Attributes {
		value, diags := attribute.Expr.Value(scope)
		if values[name] = value; diags.HasErrors() {
			values[name] = cty.StringVal(diags.Error())
		}
	}
	return values
}

func evaluateResources(blocks []*hclsyntax.Block, scope *hcl.EvalContext) map[string]model.Object {
	all := map[string]model.Object{}
	for _, block := range slices.DeleteFunc(blocks, func(block *hclsyntax.Block) bool { return block.Type != "resource" }) {
		entries := map[string]cty.Value{"": cty.EmptyObjectVal}
		if forEach := block.Body.Attributes["for_each"]; forEach != nil {
			value, _ := forEach.Expr.Value(scope)
			entries = value.AsValueMap()
			delete(block.Body.Attributes, "for_each")
		}
		for key, entry := range entries {
			scope.Variables["each"] = cty.ObjectVal(map[string]cty.Value{"value": entry})
			spelt := must(ctyjson.SimpleJSONValue{Value: cty.ObjectVal(evaluateAll(block.Body, scope))}.MarshalJSON())
			spelt = typedNull.ReplaceAll(spelt, []byte("null"))
			all[model.Address{Type: block.Labels[0], Name: block.Labels[1], Key: key}.String()], _ = must(model.ParseJSON(string(spelt))).(model.Object)
		}
	}
	return all
}

var typedNull = regexp.MustCompile(`\{"value":null,"type":"dynamic"\}`)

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
	return model.Text(v)
}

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
		return must(sjson.DeleteBytes(slices.Clone(body), path))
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
		value = model.JSON(model.String(old.Str + rapid.SampledFrom([]string{"x", `"${y}\`, "é\n", "%{"}).Draw(t, "text")))
	}
	return must(sjson.SetRawBytes(slices.Clone(body), path, []byte(value)))
}

// patchSubject is one type's generated directory, with every file edited.
type patchSubject struct {
	files  map[string]string
	before map[string]model.Object
}

func TestPatchMakesACorrectEditOrListsARefusal(t *testing.T) {
	t.Parallel()
	c, subjects, outcomes := serve(t, fixtureEstate(t)), map[string]patchSubject{}, map[string]int{}
	fixtures := slices.DeleteFunc(chosenFixtures(t), func(f fixture) bool { return f.Written == 0 })
	check := func(r *rapid.T) {
		f, layout := rapid.SampledFrom(fixtures).Draw(r, "fixture"), rapid.SampledFrom([]string{"for_each", "flat"}).Draw(r, "layout")
		route := c.estate[rapid.SampledFrom(slices.Sorted(maps.Keys(f.Routes))).Draw(r, "route")]
		body := &route.Result
		if len(route.List) > 0 {
			body = &route.List[rapid.IntRange(0, len(route.List)-1).Draw(r, "entry")]
		}
		if jsonPaths(gjson.ParseBytes(*body), "") == nil {
			r.Skip("the route has no JSON to change")
		}
		if subjects[f.Type+layout].files == nil {
			out := generateApplied(t, c.env, append(fixtureScope([]fixture{f}), "--layout", layout)...)
			commentEverywhere(t, out)
			subjects[f.Type+layout] = patchSubject{readTree(t, out), evaluated(out)}
			subjects[f.Type+layout].files[tfrun.LocalState] = readFile(t, out, tfrun.LocalState)
		}
		original := *body
		defer func() { *body = original; c.Load(c.estate) }()
		*body = changeOneField(r, original)
		c.Load(c.estate)
		outcomes[subjects[f.Type+layout].check(t, r, c)]++
	}
	rapid.Check(t, check)
	if t.Log(outcomes); outcomes["edited"] == 0 {
		t.Error("no change led to an edit")
	}
}

// check patches a copy. An attribute that drifted must come to say what is live, or be listed; any other must stay.
func (s patchSubject) check(t *testing.T, r *rapid.T, c *cloud) (outcome string) {
	dir := t.TempDir()
	for name, content := range s.files {
		writeFile(t, dir, name, content)
	}
	report := run(t, c.env, "drift", dir, "--format", "json")
	patched := run(t, c.env, "patch", dir, "--write")
	if report.code == 1 {
		return "unreadable"
	}
	if again := run(t, c.env, "patch", dir); patched.code == 1 || again.stdout != "" {
		r.Fatalf("patch fails, or has more to do:\n%s%s", patched.output(), again.output())
	}
	for name, content := range readTree(t, dir) {
		if strings.HasSuffix(name, ".tf") && string(hclwrite.Format([]byte(content))) != content {
			r.Fatalf("%s is no longer formatted:\n%s", name, content)
		}
	}
	outcome, after, items := "no drift", evaluated(dir), surveyed(t, c.env, dir)
	for _, entry := range readLock(t, dir).Objects {
		attributes := must(cloudflareCatalog().Table.Resource(entry.Type)).Attributes
		drifted := gjson.Get(report.stdout, fmt.Sprintf("findings.#(id==%q).changes.#.path", entry.ImportID)).Array()
		i := slices.IndexFunc(items, func(item *mappings.Item) bool { return item.ID() == entry.ID() })
		for name := range attributes {
			if strings.Contains(name, ".") || s.before[entry.Address] == nil {
				continue
			}
			was, now := meaning(s.before[entry.Address][name], name, attributes), meaning(after[entry.Address][name], name, attributes)
			hasDrift := slices.ContainsFunc(drifted, func(path gjson.Result) bool { return path.Str[:strings.IndexAny(path.Str+".", ".[")] == name })
			switch listed := strings.Contains(patched.stderr, entry.Address+": "+name); {
			case !hasDrift && now == was:
			case hasDrift && now == meaning(items[i].Attributes[name], name, attributes):
				outcome = "edited"
			case hasDrift && listed && now == was:
				outcome = "listed"
			default:
				r.Fatalf("%s.%s was\n%s\nand is\n%s\nbut live it is\n%s\n%s", entry.Address, name, was, now, meaning(items[i].Attributes[name], name, attributes), patched.stderr)
			}
		}
	}
	return outcome
}
