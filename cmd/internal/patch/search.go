package patch

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/patch/document"
	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings/model"
)

// candidate is one way in which a goal might be reached.
type candidate struct {
	edits []document.Edit
	// place is what a person would edit. It has no file if that is the goal's.
	place place
	// kind is the same for the candidates that are likely to succeed or fail alike.
	kind string
	// literals are the ones that it rewrites, and oldText what the first of them says.
	literals []*config.Origin
	oldText  string
	// block is the resource block that it adds the goal's attribute to, if any.
	block *config.Block
	// objects are put into the state while it is evaluated.
	objects config.State
	// target is the instance that it declares, as far as that is known beforehand.
	target addrs.Address
	// assumed holds the attributes that it takes over from a sibling without knowing them.
	assumed model.Object
}

// goal is something that one edit is to bring about.
type goal struct {
	// address and attribute are what is to change. The attribute is "" for a whole instance.
	address   addrs.Address
	attribute string
	// candidates are those that are left, the likeliest first. more, if set, gives others each time that they run out.
	candidates []candidate
	more       func() []candidate
	// judge reports whether a trial with a candidate reaches the goal, and claims there what it accounts for.
	// With false it may give a reason.
	judge func(*trial, *candidate) (bool, reason)

	// accepted is the candidate that reached the goal, if one has.
	accepted *candidate
	// why is the first reason that a candidate failed for.
	why reason
	// wasCrowdedOut says that a candidate failed only because another edit was made in its place.
	wasCrowdedOut bool
}

// current returns the candidate to try, or nil.
func (g *goal) current() *candidate {
	if len(g.candidates) == 0 && g.more != nil {
		g.candidates = g.more()
	}
	if len(g.candidates) == 0 {
		return nil
	}
	return &g.candidates[0]
}

func (g *goal) reject(why reason) {
	if g.why.text == "" && why.text != "" {
		g.why = why.or(reason{place: g.current().place}).or(g.why)
	}
	g.candidates = g.candidates[1:]
}

// group is the goals whose current candidates make the same edit, so that they stand or fall together.
type group []*goal

const (
	// ampleWork is how many instances a search evaluates before it starts to pass over unpromising candidates.
	ampleWork = 200_000
	// mostFailures is how often candidates of a kind may fail, with no success, before the kind is unpromising.
	mostFailures = 4
)

// search finds the edits of one reading that reach some goals and do no harm.
type search struct {
	*run
	// permits, if set, judges an instance that a trial changes.
	permits func(*trial, addrs.Address) bool

	accepted []*goal
	// best is the trial of exactly the accepted goals' edits, or nil if there are none.
	best *trial
	// expected holds the attributes that have a goal.
	expected map[expectation]bool
	records  map[string]*record
	work     int
}

type expectation struct {
	address   addrs.Address
	attribute string
}

// record is how the candidates of one kind have fared by themselves.
type record struct {
	successes, failures int
	lastFailure         string
}

// reach searches, and advances the run to the code with the edits that were accepted. It returns
// the trial of those, or nil if there are none.
func (r *run) reach(goals []*goal, permits func(*trial, addrs.Address) bool) *trial {
	s := &search{run: r, permits: permits, expected: map[expectation]bool{}, records: map[string]*record{}}
	for _, g := range goals {
		s.expected[expectation{g.address, g.attribute}] = g.attribute != ""
	}
	for groups := s.next(goals); len(groups) > 0; groups = s.next(goals) {
		s.try(groups)
	}
	if s.best == nil {
		return nil
	}
	after := s.best.after
	if len(s.best.objects) > 0 {
		state := maps.Clone(after.state)
		maps.Copy(state, s.best.objects)
		after = newReading(after.Config, after.files, state)
	}
	r.advance(after)
	return s.best
}

// next groups the open goals by their current candidates, without those that plainly cannot stand.
func (s *search) next(goals []*goal) []group {
	for {
		var groups []group
		positions := map[document.Identity]int{}
		for _, g := range goals {
			if !s.isOpen(g) {
				continue
			}
			edits := g.current().edits
			identity := edits[0].Identity()
			if i, isKnown := positions[identity]; isKnown && len(edits) == 1 {
				groups[i] = append(groups[i], g)
				continue
			}
			if len(edits) == 1 {
				positions[identity] = len(groups)
			}
			groups = append(groups, group{g})
		}
		if !rejectRivals(groups) {
			return groups
		}
	}
}

// isOpen reports whether a goal has a candidate that is worth a trial.
func (s *search) isOpen(g *goal) bool {
	if g.accepted != nil {
		return false
	}
	for g.current() != nil {
		why := s.objection(g)
		if why == "" {
			return !s.isReachedAlready(g)
		}
		g.reject(reason{text: why})
	}
	return false
}

// isReachedAlready holds for a value that another goal's edit has settled.
func (s *search) isReachedAlready(g *goal) bool {
	if s.best == nil || g.attribute == "" {
		return false
	}
	isReached, _ := g.judge(s.best, g.current())
	if isReached {
		g.accepted = &candidate{}
		s.accepted = append(s.accepted, g)
	}
	return isReached
}

// objection says why a goal's current candidate needs no trial, or is "".
func (s *search) objection(g *goal) string {
	c := g.current()
	for _, edit := range c.edits {
		if obstacle := s.code.obstacle(edit.Node.Document.Name); obstacle != "" {
			return obstacle
		}
	}
	for _, literal := range c.literals {
		for _, reader := range s.code.readers(literal) {
			if !s.expected[expectation{*reader.address, reader.attribute}] {
				return "it is shared: " + reader.String() + " reads it too, and has not changed"
			}
		}
	}
	if c.block != nil {
		for _, address := range s.code.inventory().instances[c.block] {
			if !s.expected[expectation{address, g.attribute}] {
				return "the block does not set it, and is shared with " + address.String()
			}
		}
	}
	return s.experience(c)
}

// experience gives the reason why candidates like one have failed, if there is no time to try it as well.
func (s *search) experience(c *candidate) string {
	past := s.records[c.kind]
	if s.work < ampleWork || past == nil || past.successes > 0 || past.failures < mostFailures {
		return ""
	}
	return "the same edit failed for others of its block: " + past.lastFailure
}

// rejectRivals rejects the candidates that would give one literal different values. It reports whether there were any.
func rejectRivals(groups []group) bool {
	rivals := map[*document.Node][]group{}
	for _, goals := range groups {
		c := goals[0].current()
		isRewrite := len(c.edits) == 1 && c.edits[0].Replaces() && len(c.literals) > 0
		if isRewrite && !model.Holds[model.Object](c.edits[0].Value) {
			rivals[c.edits[0].Node] = append(rivals[c.edits[0].Node], goals)
		}
	}
	found := false
	for _, contest := range rivals {
		if len(contest) == 1 {
			continue
		}
		found = true
		for _, g := range slices.Concat(contest...) {
			g.reject(reason{text: "it is shared, and its readers have changed to different values"})
		}
	}
	return found
}

// try evaluates the candidates of some groups together with the accepted ones. It accepts them all,
// or rejects at least one. It splits them only if it cannot tell which are at fault.
func (s *search) try(groups []group) {
	groups = slices.DeleteFunc(slices.Clone(groups), s.rejectUnpromising)
	if len(groups) == 0 {
		return
	}
	goals := slices.Concat(groups...)
	t, err := s.evaluate(goals)
	fault := ""
	if err != nil {
		fault = err.Error()
	} else {
		fault = t.breakage()
	}
	isBroken := err == nil && fault != ""
	if fault == "" && s.rejectUnreached(t, groups) {
		return
	}
	if fault == "" {
		fault = s.harm(t, goals)
	}
	switch {
	case fault == "":
		s.accept(t, goals)
	case len(groups) > 1:
		s.try(groups[:len(groups)/2])
		s.try(groups[len(groups)/2:])
	default:
		s.noteFailure(goals[0].current(), fault)
		for _, g := range goals {
			g.wasCrowdedOut = g.wasCrowdedOut || errors.Is(err, document.ErrOverlap)
			why := reason{text: fault}
			if isBroken && g.attribute != "" {
				why.text = "" // it was a wrong guess, which tells the user nothing
			}
			g.reject(why)
		}
	}
}

func (s *search) rejectUnpromising(goals group) bool {
	why := s.experience(goals[0].current())
	if why != "" {
		for _, g := range goals {
			g.reject(reason{text: why})
		}
	}
	return why != ""
}

func (s *search) record(c *candidate) *record {
	if s.records[c.kind] == nil {
		s.records[c.kind] = &record{}
	}
	return s.records[c.kind]
}

func (s *search) noteFailure(c *candidate, fault string) {
	s.record(c).failures++
	s.record(c).lastFailure = fault
}

// candidatesWith returns the accepted candidates, and the current ones of some goals.
func (s *search) candidatesWith(goals []*goal) []*candidate {
	var all []*candidate
	for _, g := range s.accepted {
		all = append(all, g.accepted)
	}
	for _, g := range goals {
		all = append(all, g.current())
	}
	return all
}

func (s *search) evaluate(goals []*goal) (*trial, error) {
	var edits []document.Edit
	objects := config.State{}
	for _, c := range s.candidatesWith(goals) {
		edits = append(edits, c.edits...)
		for address, attributes := range c.objects {
			objects[address] = overlaid(objects[address], s.code.state[address], attributes)
		}
	}
	after, err := s.code.edited(edits, objects)
	if err != nil {
		return nil, err
	}
	for name, content := range after.files {
		if s.secrets.ShownBy(s.original.Raw(name), content) {
			return nil, errSecretNearby(name)
		}
	}
	s.work += len(after.inventory().digests)
	return compareReadings(s.code, after), nil
}

func errSecretNearby(file string) error {
	return errors.New("the diff would show a secret that stands next to the edit in " + file)
}

// overlaid lays attributes over those gathered so far, or else over a copy of the stored ones.
func overlaid(gathered, stored, attributes model.Object) model.Object {
	if gathered == nil {
		gathered = model.Object{}
		maps.Copy(gathered, stored)
	}
	maps.Copy(gathered, attributes)
	return gathered
}

// rejectUnreached rejects the candidates that do not reach their goals, and reports whether there were any.
// The others are left for the next round, as they must be evaluated without these.
func (s *search) rejectUnreached(t *trial, groups []group) bool {
	for _, g := range s.accepted {
		g.judge(t, g.accepted) // these claim what is theirs first
	}
	found := false
	for _, g := range slices.Concat(groups...) {
		c := g.current()
		isReached, why := g.judge(t, c)
		// Of several edits to an instance that has lost its address, only the one in its key is to blame.
		mayBeInnocent := g.attribute != "" && !t.has(g.address) && len(groups) > 1 &&
			(c.oldText == "" || !strings.Contains(g.address.String(), c.oldText))
		if !isReached && !mayBeInnocent {
			found = true
			g.reject(why)
		}
	}
	return found
}

// harm says what is wrong with a trial in which nothing is broken, or is "".
func (s *search) harm(t *trial, goals []*goal) string {
	if harm := t.harm(s.permits); harm != "" {
		return harm
	}
	for _, g := range s.accepted {
		if isReached, _ := g.judge(t, g.accepted); !isReached {
			return "the edit would undo that of " + g.address.String()
		}
	}
	for _, g := range goals {
		if slices.ContainsFunc(g.current().edits, document.Edit.Withdraws) {
			return t.danglingValue()
		}
	}
	return ""
}

func (s *search) accept(t *trial, goals []*goal) {
	for _, g := range goals {
		g.accepted = g.current()
		s.record(g.accepted).successes++
	}
	s.accepted = append(s.accepted, goals...)
	s.best = t
}
