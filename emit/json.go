package emit

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
)

// member is a name and its value, already as JSON. A slice of them is an object
// that keeps its order.
type member struct{ name, json string }

func jsonDocument(comment string, blocks []Block) []byte {
	compact := jsonBody(Block{Comments: []string{comment}, Blocks: blocks}, false)
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(compact), "", "  ") // built from valid parts
	out.WriteByte('\n')
	return model.EscapeControls(out.Bytes())
}

// jsonBody writes a block's body. In a literal one, Terraform takes strings as
// they stand; elsewhere they are templates.
func jsonBody(block Block, literal bool) string {
	literal = literal || block.Type == "variable" || block.Type == "terraform"
	comments := slices.Clone(block.Comments)
	var members []member
	for _, argument := range slices.Concat(block.Groups...) {
		comments = append(comments, argument.Comments...)
		for _, entry := range argument.Entries {
			comments = append(comments, entryComments(entry)...)
		}
		members = append(members, member{argument.Name, jsonArgument(argument, literal)})
	}
	if comment := strings.TrimSpace(strings.Join(comments, " ")); comment != "" {
		members = slices.Insert(members, 0, member{"//", jsonString(comment)})
	}
	return jsonObject(append(members, jsonBlocks(block.Blocks, 0, literal)...))
}

// entryComments returns an entry's comments for the one comment that its block has in JSON. Each begins with the
// entry's key, or with the attribute that an entry of ignore_changes names.
func entryComments(entry Argument) []string {
	attribute, _ := entry.Value.(model.Keyword)
	prefix := strings.TrimPrefix(entry.Name+string(attribute)+": ", ": ")
	comments := make([]string, len(entry.Comments))
	for i, comment := range entry.Comments {
		comments[i] = prefix + comment
	}
	return comments
}

// jsonBlocks nests blocks under their type and then each label; depth counts
// how many of those the blocks already share.
func jsonBlocks(blocks []Block, depth int, literal bool) []member {
	var names []string
	groups := map[string][]Block{}
	for _, block := range blocks {
		name := append([]string{block.Type}, block.Labels...)[depth]
		if groups[name] == nil {
			names = append(names, name)
		}
		groups[name] = append(groups[name], block)
	}
	members := make([]member, len(names))
	for i, name := range names {
		members[i] = member{name, jsonGroup(groups[name], depth, literal)}
	}
	return members
}

func jsonGroup(blocks []Block, depth int, literal bool) string {
	if depth < len(blocks[0].Labels) {
		return jsonObject(jsonBlocks(blocks, depth+1, literal))
	}
	bodies := make([]string, len(blocks))
	for i, block := range blocks {
		bodies[i] = jsonBody(block, literal)
	}
	alwaysListed := []string{"import", "moved", "removed"}
	if len(blocks) == 1 && !slices.Contains(alwaysListed, blocks[0].Type) {
		return bodies[0]
	}
	return "[" + strings.Join(bodies, ",") + "]"
}

func jsonArgument(argument Argument, literal bool) string {
	if argument.Entries == nil {
		return jsonValue(argument.Value, argument.Order, literal)
	}
	var list model.List
	object := make([]member, len(argument.Entries))
	for i, entry := range argument.entries() {
		if entry.Name == "" {
			list = append(list, entry.Value)
		} else {
			object[i] = member{escapeMarkers(entry.Name), jsonArgument(entry, literal)}
		}
	}
	if len(list) > 0 {
		return jsonValue(list, nil, literal)
	}
	return jsonObject(object)
}

func jsonValue(v model.Value, order []string, literal bool) string {
	escape := escapeMarkers
	if literal {
		escape = func(text string) string { return text }
	}
	switch v := v.(type) {
	case nil, model.Bool, model.Number:
		return model.JSON(v)
	case model.String:
		return jsonString(escape(string(v)))
	case model.Keyword:
		return jsonString(string(v))
	case model.Template:
		if _, needsFormat := asFormat(v); !needsFormat {
			return jsonString(template(v, escape))
		}
	case model.List:
		elements := make([]string, len(v))
		for i, element := range v {
			elements[i] = jsonValue(element, order, literal)
		}
		return "[" + strings.Join(elements, ",") + "]"
	case model.Object:
		var members []member
		for _, key := range Sorted(v, order) {
			members = append(members, member{escape(key), jsonValue(v[key], order, literal)})
		}
		return jsonObject(members)
	}
	return jsonString("${" + Inline(v, order) + "}")
}

// escapeMarkers keeps text from being read as a template. The doubling escape
// is ambiguous after another "$" or "%", and HCL's template scanner misreads a
// carriage return and a byte-order mark, so such text is interpolated as a string.
func escapeMarkers(text string) string {
	if strings.Contains(text, "$${") || strings.Contains(text, "%%{") || strings.ContainsAny(text, "\r\ufeff") {
		return "${" + model.Quote(text) + "}"
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "${", "$${"), "%{", "%%{")
}

func jsonString(text string) string { return model.JSON(model.String(text)) }

func jsonObject(members []member) string {
	texts := make([]string, len(members))
	for i, m := range members {
		texts[i] = jsonString(m.name) + ":" + m.json
	}
	return "{" + strings.Join(texts, ",") + "}"
}
