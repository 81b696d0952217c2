package choose

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
)

// ErrCancelled says that the user quit without accepting the choice.
var ErrCancelled = errors.New("cancelled")

// Run shows a tree until the user accepts or quits. The tree then holds the choice.
func Run(ctx context.Context, user *console.Console, tree *Tree) error {
	if len(tree.roots) == 0 {
		user.Note("There is nothing to choose from.")
		return nil
	}
	s := newScreen(tree)
	program := tea.NewProgram(s, tea.WithContext(ctx), tea.WithoutSignalHandler(),
		tea.WithInput(user.In), tea.WithOutput(user.Err), tea.WithEnvironment(user.Env))
	if _, err := program.Run(); err != nil {
		return err
	}
	if !s.accepted {
		return ErrCancelled
	}
	return nil
}

// screen is the tea.Model of a tree.
type screen struct {
	tree          *Tree
	width, height int
	// rows are the nodes in sight, cursor is the chosen one, and top the first on the screen.
	rows        []*node
	cursor, top int
	// tallies counts the objects at or below each node that the search takes.
	tallies map[*node]tally
	// query is the search, and typing says that keys go to it.
	query  string
	typing bool
	// scrolled is the first line of the preview.
	scrolled int
	// notice stands in place of the help until the next key.
	notice string
	// changed says that quitting would lose something, and quitting that the user has been told so.
	changed, quitting bool
	accepted          bool
}

// tally counts objects, and those of them that are taken.
type tally struct{ all, taken int }

func newScreen(tree *Tree) *screen {
	s := &screen{tree: tree, width: 80, height: 24}
	s.layOut()
	return s
}

// Init implements tea.Model.
func (*screen) Init() tea.Cmd { return nil }

// Update implements tea.Model.
func (s *screen) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	var command tea.Cmd
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		s.width, s.height = message.Width, message.Height
	case tea.PasteMsg:
		s.search(s.query + console.Clean(strings.TrimSpace(message.Content)))
	case tea.KeyPressMsg:
		s.notice = ""
		if s.press(message.String(), message.Text) {
			command = tea.Quit
		}
	}
	s.cursor = max(0, min(s.cursor, len(s.rows)-1))
	s.top = max(0, min(s.top, s.cursor, len(s.rows)-s.treeHeight()), s.cursor-s.treeHeight()+1)
	return s, command
}

// press acts on a key, and reports whether that ends the choosing. text is what the key types, if anything.
func (s *screen) press(key, text string) (done bool) {
	wasQuitting := s.quitting
	s.quitting = false
	switch {
	case key == "ctrl+c":
		return true
	case s.typing && s.edit(key, text):
	case key == "/":
		s.typing = true
	case key == "esc":
		s.search("")
	case key == "enter":
		s.accepted = true
		return true
	case key == "q" && s.changed && !wasQuitting:
		s.quitting = true
		s.notice = "Press q again to quit and lose your choice, or enter to save it."
	case key == "q":
		return true
	case len(s.rows) > 0:
		s.act(key, s.rows[s.cursor])
	}
	return false
}

// edit gives a key to the search, and reports whether that has used it.
func (s *screen) edit(key, text string) bool {
	switch {
	case key == "enter":
		s.typing = false
	case key == "backspace":
		_, size := utf8.DecodeLastRuneInString(s.query)
		s.search(s.query[:len(s.query)-size])
	case text != "":
		s.search(s.query + console.Clean(text))
	default: // an arrow ends the typing, and moves
		s.typing = false
		return false
	}
	return true
}

func (s *screen) act(key string, at *node) {
	page := s.treeHeight()
	moves := map[string]int{
		"up": -1, "k": -1, "down": 1, "j": 1, "pgup": -page, "pgdown": page,
		"home": -len(s.rows), "g": -len(s.rows), "end": len(s.rows), "G": len(s.rows),
	}
	switch key {
	case "space":
		s.toggle(at)
	case "right", "l":
		at.open = true
		s.layOut()
	case "left", "h":
		s.collapse(at)
	case "]":
		s.scrolled = min(s.scrolled+s.previewHeight()/2, max(0, len(s.preview(at))-s.previewHeight()))
	case "[":
		s.scrolled = max(0, s.scrolled-s.previewHeight()/2)
	default:
		s.cursor += moves[key]
		s.scrolled = 0
	}
}

// collapse closes a node, or goes up to its parent if it is not open.
func (s *screen) collapse(at *node) {
	if at.open && at.item == nil && s.query == "" {
		at.open = false
		s.layOut()
	} else if at.parent != nil {
		s.cursor = slices.Index(s.rows, at.parent)
		s.scrolled = 0
	}
}

// toggle leaves out what is under the cursor, or takes it back if all of it is out. During
// a search that is only the objects that were found, and otherwise whatever comes later too.
func (s *screen) toggle(at *node) {
	targets := []*node{at}
	if s.query != "" {
		targets = nil
		at.walk(func(n *node) {
			if n.item != nil && s.tallies[n].all > 0 {
				targets = append(targets, n)
			}
		})
	}
	leaves := s.tallies[at].taken > 0
	for _, target := range targets {
		if leaves {
			target.leaveOut()
		} else {
			target.takeBack()
		}
	}
	s.changed = true
	s.layOut()
	at.walk(func(n *node) {
		if !leaves && s.notice == "" && n.item != nil && s.tallies[n].all > 0 {
			s.notice = n.whyStaysOut()
		}
	})
}

// search shows the objects whose root, type and key hold each word, and goes to the first.
// Without a word it shows the tree again, opened at the node that was under the cursor.
func (s *screen) search(query string) {
	var at *node
	if len(s.rows) > 0 {
		at = s.rows[s.cursor]
	}
	s.query = strings.TrimLeft(query, " ")
	s.scrolled = 0
	for above := at; s.query == "" && above != nil && above.parent != nil; above = above.parent {
		above.parent.open = true
	}
	s.layOut()
	s.cursor = max(0, slices.IndexFunc(s.rows, func(n *node) bool {
		return (s.query == "" && n == at) || (s.query != "" && n.item != nil)
	}))
}

// layOut counts the objects, and finds the rows.
func (s *screen) layOut() {
	words := strings.Fields(strings.ToLower(s.query))
	s.tallies = map[*node]tally{}
	s.rows = nil
	for _, root := range s.tree.roots {
		s.count(root, words)
		s.addRows(root)
	}
}

func (s *screen) count(n *node, words []string) (sum tally) {
	if n.item != nil && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(n.path, word) }) {
		sum.all = 1
		if !n.isOut() {
			sum.taken = 1
		}
	}
	for _, child := range n.children {
		part := s.count(child, words)
		sum.all += part.all
		sum.taken += part.taken
	}
	s.tallies[n] = sum
	return sum
}

func (s *screen) addRows(n *node) {
	if s.tallies[n].all == 0 {
		return
	}
	s.rows = append(s.rows, n)
	if s.isOpen(n) {
		for _, child := range n.children {
			s.addRows(child)
		}
	}
}

func (s *screen) isOpen(n *node) bool { return n.open || s.query != "" }
