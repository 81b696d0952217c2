package patch

import (
	"cmp"
	"slices"

	"github.com/import-infra/import-infra/mappings"
)

// rearrange adds, removes and moves the elements of a list.
func (c *changing) rearrange(t *task) string {
	if reason := t.node.blocked(c.at.resource); reason != "" || t.node.isObject() {
		return cmp.Or(reason, reasonShape)
	}
	in, positions := t.node.elements()
	leaving, arriving := map[int]bool{}, []mappings.Change{}
	for _, change := range t.changes {
		if i := change.Path[len(t.path)].Index; change.Edit != mappings.Added {
			if leaving[i] = true; i >= len(positions) {
				return reasonShape
			}
		}
		if change.Edit == mappings.Removed {
			c.do(in.remove(positions[change.Path[len(t.path)].Index]))
		} else {
			arriving = append(arriving, change)
		}
	}
	staying := []int{-1}
	if t.node.blocks != nil {
		staying[0] = positions[0] - 1
	}
	for i, position := range positions {
		if !leaving[i] {
			staying = append(staying, position)
		}
	}
	liveIndex := func(change mappings.Change) int { return change.LivePath[len(t.path)].Index }
	slices.SortFunc(arriving, func(a, b mappings.Change) int { return cmp.Compare(liveIndex(a), liveIndex(b)) })
	for earlier, change := range arriving {
		// The elements that stay fill the live positions that none arrives at.
		after := staying[min(liveIndex(change)-earlier, len(staying)-1)]
		if reason := c.bring(t, change, after, rankOf(earlier)); reason != "" {
			return reason
		}
	}
	return ""
}

// bring puts a new or a moved element after an item of its container.
func (c *changing) bring(t *task, change mappings.Change, after int, rank string) string {
	in, positions := t.node.elements()
	if change.Edit == mappings.Moved {
		o := in.remove(positions[change.Path[len(t.path)].Index])
		o.verb, o.after, o.rank = moving, after, rank
		c.do(o)
		return ""
	}
	wanted, found := c.wantedAt(change.LivePath)
	if !found {
		wanted = change.Live
	}
	return c.addElement(t.node, after, rank, wanted)
}
