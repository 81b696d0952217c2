package run

import (
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/mappings/model"
)

// savedPaths reads the paths of a state file. One that leads into a set ends at the set.
func savedPaths(saved []byte) []model.Path {
	var paths []model.Path
	for _, steps := range gjson.ParseBytes(saved).Array() {
		paths = append(paths, savedPath(steps.Array()))
	}
	return paths
}

func savedPath(steps []gjson.Result) (path model.Path) {
	for _, step := range steps {
		switch name, index := step.Get("value"), step.Get("value.value"); {
		case name.Type == gjson.String:
			path = path.Attribute(name.Str)
		case index.Type == gjson.String:
			path = path.Key(index.Str)
		case index.Type == gjson.Number:
			path = path.Index(int(index.Int()))
		default:
			return path
		}
	}
	return path
}
