package starter

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// file renames a body after its entry. Where its text holds something of the
// caller's, a marker stands in the file, and is replaced as the file is read.
func (g *generaliser) file(file model.File, at model.Path) model.Value {
	name := g.src.placeholders.addKeyed(file.Path, placeholder{kind: fileKind}, nameOf(g.typeName(), g.entry.key)).Name
	file.Path = "files/" + name + path.Ext(file.Path)

	var content strings.Builder
	markers := map[model.Code]string{}
	model.MapLeaves(g.replaceSource(file.Content, at), nil, func(_ model.Path, part model.Value) model.Value {
		if code, isCode := part.(model.Code); isCode {
			markers[code] = markerFor(code, file.Content)
			content.WriteString(markers[code])
		}
		content.WriteString(model.Text(part))
		return part
	})
	file.Content = content.String()

	var v model.Value = file
	for _, code := range slices.Sorted(maps.Keys(markers)) {
		var replacement model.Value = code
		if g.src.placeholders.byCode[code].kind == secretKind {
			replacement = nonsensitive(code)
		}
		v = model.Call{Function: "replace", Arguments: model.List{v, model.String(markers[code]), replacement}}
	}
	return v
}

// markerFor returns text that stands for a placeholder in a file, and that the file's content does not hold.
func markerFor(code model.Code, content string) string {
	marker := "{{" + nameOf(string(code)) + "-" + mappings.Digest(string(code)) + "}}"
	if code == domainVariable {
		marker = "{{" + string(code) + "}}"
	}
	for strings.Contains(content, marker) {
		marker = "{" + marker + "}"
	}
	return marker
}

// addBodies adds the files that a value reads, for the configuration in dir.
func addBodies(files map[string][]byte, dir string, v model.Value) {
	for file := range model.Find[model.File](v) {
		files[dir+file.Path] = []byte(file.Content)
		files[dir+"files/.gitattributes"] = []byte("* -text\n") // a changed line end would be uploaded
	}
}
