package mappings

import (
	"cmp"
	"maps"
	"strings"

	"github.com/import-infra/import-infra/mappings/internal/naming"
	"github.com/import-infra/import-infra/mappings/model"
)

// nameAttachments gives the items' variables and files their names. Those that
// come from a lock file already have theirs.
func (c *Catalog) nameAttachments(items []*Item, reserved map[string]bool) {
	a := attachmentNamer{catalog: c, taken: model.Names{}}
	maps.Copy(a.taken, reserved)
	var holders []*Item
	for _, item := range items {
		if !model.Holds[model.Variable](item.Attributes) && !model.Holds[model.File](item.Attributes) {
			continue
		}
		if item.Values != nil {
			holders = append(holders, item)
		}
		for variable := range model.Find[model.Variable](item.Attributes) {
			a.taken[variable.Name] = true
		}
	}
	for _, item := range holders {
		a.name(item)
	}
}

type attachmentNamer struct {
	catalog *Catalog
	taken   model.Names
	// inLists is the variableNames of the item that is being named.
	inLists map[string]string
}

func (a *attachmentNamer) name(item *Item) {
	a.inLists = item.variableNames()
	// before is the text just ahead of a secret in the same string, such as "DB_PASSWORD=".
	var before, beforeAt string
	named := model.MapLeaves(item.Attributes, nil, func(at model.Path, v model.Value) model.Value {
		switch v := v.(type) {
		case model.String:
			before = string(v)
			beforeAt = at.String()
		case model.Variable:
			if beforeAt != at.String() {
				before = ""
			}
			return a.variable(item, at, before, v)
		case model.File:
			if !strings.HasPrefix(v.Path, "files/") { // so far it is only the extension
				name := naming.File(item.Name.Label+fileSuffix(item, at), v.Path)
				v.Path = a.taken.Claim("files/"+a.catalog.Short(item.Type.Name)+"/"+name) + v.Path
			}
			return v
		}
		return v
	})
	item.Attributes, _ = named.(model.Object)
}

func (a *attachmentNamer) variable(item *Item, at model.Path, before string, v model.Variable) model.Variable {
	if v.Name != "" {
		return v
	}
	place := cmp.Or(a.inLists[at.String()], at.String())
	setting, _, assigned := strings.Cut(lastSetting(before), "=")
	if assigned && !strings.Contains(setting, "/") {
		place = setting
	}
	what := Slug(place)
	name := naming.Identifier(a.catalog.Short(item.Type.Name), strings.TrimPrefix(item.Name.Label, "_"), what)
	// A shell cannot set TF_VAR_ names that hold a hyphen.
	v.Name = a.taken.Claim(strings.ReplaceAll(name, "-", "_"))
	v.Description = strings.TrimSpace(place + " of " + item.Type.Name + " " + item.Name.Key)
	return v
}

// lastSetting drops the earlier settings of a list such as "user=me,password=".
func lastSetting(text string) string {
	if !strings.HasSuffix(text, "=") {
		return text
	}
	return text[strings.LastIndexAny(text, ",; ")+1:]
}

// fileSuffix tells apart the files of an item that may have several.
func fileSuffix(item *Item, at model.Path) string {
	count := 0
	for range model.Find[model.File](item.Attributes) {
		count++
	}
	if count == 1 {
		return ""
	}
	return "." + Slug(at.String())
}
