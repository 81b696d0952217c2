package choose

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

const (
	// sideBySide is the least width at which the preview stands beside the tree, and not below it.
	sideBySide = 110
	// chrome counts the lines around the tree and the preview: the title, two rules and the help.
	chrome = 4

	help       = "space leave out  ←→ fold  / search  [ ] scroll  enter save, write  q quit"
	searchHelp = "enter keep these  esc clear"
)

var (
	bold    = ansi.Style{}.Bold()
	faint   = ansi.Style{}.Faint()
	inverse = ansi.Style{}.Reverse(true)
)

func (s *screen) bodyHeight() int { return max(1, s.height-chrome) }

func (s *screen) treeHeight() int {
	if s.width >= sideBySide {
		return s.bodyHeight()
	}
	return (s.bodyHeight() + 1) / 2
}

func (s *screen) previewHeight() int {
	if s.width >= sideBySide {
		return s.bodyHeight()
	}
	return max(0, s.bodyHeight()-s.treeHeight()-1)
}

func (s *screen) previewWidth() int {
	if s.width >= sideBySide {
		return s.width * 3 / 5
	}
	return s.width
}

// View implements tea.Model.
func (s *screen) View() tea.View {
	rule := faint.Styled(strings.Repeat("─", s.width))
	lines := []string{s.title(), rule}
	if s.width >= sideBySide {
		const divider = " │ "
		preview := s.previewLines()
		for i, row := range s.treeLines(s.width - s.previewWidth() - ansi.StringWidth(divider)) {
			lines = append(lines, row+faint.Styled(divider)+preview[i])
		}
	} else {
		lines = slices.Concat(lines, s.treeLines(s.width), []string{rule}, s.previewLines())
	}
	lines = append(lines, rule, s.footer())
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, s.width, "…")
	}
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen = true
	return view
}

func (s *screen) title() string {
	var sum tally
	for _, root := range s.tree.roots {
		sum.all += s.tallies[root].all
		sum.taken += s.tallies[root].taken
	}
	title := fmt.Sprintf("Taking %d of %s", sum.taken, console.Count(sum.all, "object"))
	if s.query != "" {
		title += " with " + s.query
	}
	return bold.Styled(title)
}

func (s *screen) footer() string {
	switch {
	case s.typing:
		return "/" + s.query + inverse.Styled(" ") + "  " + faint.Styled(searchHelp)
	case s.notice != "":
		return bold.Styled(s.notice)
	case s.query != "":
		return faint.Styled("space leave out  esc clear the search  enter save, write  q quit")
	}
	return faint.Styled(help)
}

// treeLines returns treeHeight lines, each exactly as wide as it is told.
func (s *screen) treeLines(width int) []string {
	lines := make([]string, s.treeHeight())
	for i := range lines {
		at := s.top + i
		switch {
		case at == 0 && len(s.rows) == 0:
			lines[i] = spread("Nothing matches.", "", width)
		case at >= len(s.rows):
			lines[i] = spread("", "", width)
		case at == s.cursor:
			lines[i] = inverse.Styled(s.row(s.rows[at], width))
		case s.tallies[s.rows[at]].taken == 0:
			lines[i] = faint.Styled(s.row(s.rows[at], width))
		default:
			lines[i] = s.row(s.rows[at], width)
		}
	}
	return lines
}

func (s *screen) row(n *node, width int) string {
	sum := s.tallies[n]
	box, count := "[x]", fmt.Sprint(sum.all)
	if sum.taken < sum.all {
		box, count = "[-]", fmt.Sprintf("%d of %d", sum.taken, sum.all)
	}
	if sum.taken == 0 {
		box = "[ ]"
	}
	fold := "▸"
	switch {
	case n.item != nil:
		fold, count = " ", tag(n)
	case s.isOpen(n):
		fold = "▾"
	}
	indent := ""
	for above := n.parent; above != nil; above = above.parent {
		indent += "  "
	}
	return spread(indent+fold+" "+box+" "+n.label, count, width)
}

// tag marks an object that deserves a look.
func tag(object *node) string {
	switch {
	case object.item.Held():
		return "held"
	case len(object.warnings()) > 0:
		return "!"
	}
	return ""
}

// spread puts two texts at the ends of a line, and cuts the first if they do not fit.
func spread(left, right string, width int) string {
	left = ansi.Truncate(left, max(0, width-len(right)-1), "…")
	return left + strings.Repeat(" ", max(0, width-ansi.StringWidth(left)-len(right))) + right
}

// previewLines returns previewHeight lines.
func (s *screen) previewLines() []string {
	lines := make([]string, s.previewHeight())
	if len(s.rows) == 0 || len(lines) == 0 {
		return lines
	}
	all := s.preview(s.rows[s.cursor])
	rest := all[min(s.scrolled, len(all)):]
	copy(lines, rest)
	if len(rest) > len(lines) {
		lines[len(lines)-1] = faint.Styled(fmt.Sprintf("… %d more lines; ] scrolls", len(rest)-len(lines)+1))
	}
	return lines
}

// preview returns an object's HCL, in which secrets are variables, or what a group holds.
func (s *screen) preview(n *node) (lines []string) {
	if n.item == nil {
		return s.contents(n)
	}
	for _, remark := range append([]string{n.whyStaysOut()}, n.warnings()...) {
		for line := range strings.Lines(console.Wrapped(console.Clean(remark), s.previewWidth())) {
			lines = append(lines, bold.Styled(strings.TrimSuffix(line, "\n")))
		}
	}
	prefix := s.tree.survey.Catalog.Prefix
	block := emit.ResourceBlock(s.tree.resources[n.item.Address], model.Provider{Prefix: prefix, Name: prefix})
	code := console.CleanLines(string(emit.HCL.Document("", []emit.Block{block})))
	return append(lines, strings.Split(strings.TrimSpace(code), "\n")...)
}

func (s *screen) contents(group *node) []string {
	const most = 200
	sum := s.tallies[group]
	lines := []string{bold.Styled(fmt.Sprintf("%s: taking %d of %d", group.label, sum.taken, sum.all))}
	if group.isRuledOut() {
		lines = append(lines, "What is added to it later is left out too.")
	}
	for _, child := range group.children {
		switch count := s.tallies[child].all; {
		case len(lines) > most:
			return append(lines, "  …")
		case count > 0 && child.item == nil:
			lines = append(lines, fmt.Sprintf("%5d %s", count, child.label))
		case count > 0:
			lines = append(lines, "  "+child.label)
		}
	}
	return lines
}
