package generate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/mappings"
)

// advise warns of what a reviewer would object to in an item that is about to be committed.
func (r *Report) advise(item *mappings.Item) {
	if places := item.CredentialPlaces(); len(places) > 0 {
		const most = 5
		if len(places) > most {
			places = append(places[:most], "and more")
		}
		r.warnf("%s holds what looks like a credential, at %s. It is written as it stands: before you commit "+
			"it, move it to a secret and change it, or pass %s",
			item.Address, strings.Join(places, ", "), r.flagToExclude(item))
	}
	if item.Held() {
		return
	}
	if item.Caution != "" {
		r.warnf("%s: %s. %s leaves it out", item.Address, item.Caution, r.flagToExclude(item))
	}
	if reason := item.Slowness(); reason != "" {
		r.warnf("%s makes every plan slow: %s. %s leaves it out", item.Address, reason, r.flagToExclude(item))
	}
}

func (r *Report) flagToExclude(item *mappings.Item) string {
	key := cmp.Or(item.Name.Key, item.Identity)
	return "--exclude " + console.ShellWord(survey.ExcludeFlag(r.job.Survey.Catalog, item.Type.Name, item.Root, key))
}

// Saving is what a flag would spare every plan.
type Saving struct {
	Flag    string
	Objects int
}

// Saving returns the flag that would leave out the settings that nobody has set, if they make a plan costly.
func (r *Report) Saving() *Saving {
	const least, share = 100, 4
	for _, flag := range slices.Sorted(maps.Keys(r.spared)) {
		if count := r.spared[flag]; count >= least && count*share >= r.Total() {
			return &Saving{Flag: flag, Objects: count}
		}
	}
	return nil
}

// Requests is what the saving comes to in the first plan, which reads each object twice.
func (s *Saving) Requests() int { return 2 * s.Objects }

// nearlySame returns the names of the largest group of zones that a module could stand for, if there are several.
func nearlySame(catalog *mappings.Catalog, modules []*module) []string {
	const several, mostTried = 3, 25
	subject := catalog.Starter.Subject
	if subject == nil {
		return nil
	}
	byRoot := map[string][]*mappings.Item{}
	for _, m := range modules {
		for _, item := range m.items {
			if item.Root.Kind == subject.Kind && item.Written() && item.SparedBy == "" {
				byRoot[item.Root.Name] = append(byRoot[item.Root.Name], item)
			}
		}
	}
	if len(byRoot) < several {
		return nil
	}
	names := slices.Sorted(maps.Keys(byRoot))
	outlines := make([]map[string]bool, len(names))
	for i, name := range names {
		outlines[i] = outlineOf(byRoot[name])
	}
	var largest []string
	for i := 0; i < len(names); i += 1 + len(names)/mostTried {
		var group []string
		for j, name := range names {
			if areAlike(outlines[i], outlines[j]) {
				group = append(group, name)
			}
		}
		if len(group) >= several && len(group) > len(largest) {
			largest = group
		}
	}
	return largest
}

// outlineOf returns what a zone has, without its domain, and without the addresses that end some keys.
func outlineOf(items []*mappings.Item) map[string]bool {
	outline := map[string]bool{}
	for _, item := range items {
		if item.Identity == "" { // every zone has those
			continue
		}
		parts := strings.SplitN(strings.ReplaceAll(item.Identity, item.Root.Name, ""), "/", 3)
		outline[item.Type.Name+" "+strings.Join(parts[:min(len(parts), 2)], "/")] = true
	}
	return outline
}

// areAlike reports whether two outlines share several things, and two thirds of all that either has.
func areAlike(a, b map[string]bool) bool {
	const several = 3
	if len(b) < len(a) {
		a, b = b, a
	}
	shared := 0
	for thing := range a {
		if b[thing] {
			shared++
		}
	}
	return shared >= several && 3*shared >= 2*(len(a)+len(b)-shared)
}
