package drift

import "github.com/import-infra/import-infra/cmd/internal/survey"

// held returns the managed objects that would be called missing if a listing lacked them.
func (c *checker) held() []survey.Held {
	var held []survey.Held
	for _, m := range c.managed {
		if m.creates() {
			continue
		}
		for _, root := range c.possibleRoots(m) {
			held = append(held, survey.Held{ID: m.id, Root: root.ID})
		}
	}
	return held
}
