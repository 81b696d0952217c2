package drift

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Check is one comparison of a survey that has been read with a baseline.
type Check struct {
	Survey   *survey.Survey
	Baseline *Baseline
	// Keys holds key templates by type.
	Keys  map[string]string
	Rules []Rule
	// ChosenKeys says that --match was given for this run, and so narrows the
	// baseline too. The lock file's does not: a renamed object is still managed.
	ChosenKeys bool
	// ManagedOnly leaves out the unmanaged objects, but for the children and the successors of managed ones.
	ManagedOnly bool
	Now         time.Time

	// answers are those of AskProviders.
	answers []answer
}

// Result is a report with the live objects that it was made from.
type Result struct {
	*Report
	// Items are all the live objects, skipped ones too, each once.
	Items []*mappings.Item
}

// reading is the live side of a check.
type reading struct {
	// live holds each object under its import id, and under its signature.
	live     map[mappings.ID]*mappings.Item
	children map[parent][]*mappings.Item
	selected map[string]bool
	whole    map[discover.Listing]bool
	gaps     map[discover.Listing]discover.Gap
}

type checker struct {
	*Check
	*expectations
	reading

	findings []*Finding
	// inSync and comparedAndHidden count the objects that were compared, and have no finding.
	inSync, comparedAndHidden int
	// unlisted counts the live objects of which a snapshot knows nothing, attributes those that were
	// not compared, and ignored what the ignore rules hid.
	unlisted, attributes, ignored tallies
	// hidden are the objects of which an ignore rule hid something.
	hidden map[mappings.ID]bool
	// answeredInSync are the objects that their own provider read as the state has them.
	answeredInSync map[subject]bool
	// elements holds, by their identity, the elements of the lists in which some have resources of their own.
	elements map[liveList]map[string]model.List
}

const reasonOutside = "it is outside the scope or the filter"

// Run compares. It asks the platform only for the managed objects that no listing showed.
func (check *Check) Run() (*Result, error) {
	c := &checker{
		Check:          check,
		unlisted:       tallies{},
		attributes:     tallies{},
		ignored:        tallies{},
		hidden:         map[mappings.ID]bool{},
		answeredInSync: map[subject]bool{},
		elements:       map[liveList]map[string]model.List{},
	}
	var err error
	c.expectations, err = check.expect()
	if err != nil {
		return nil, err
	}
	items, err := c.Survey.ItemsWithProof(c.Keys, c.held())
	if err != nil {
		return nil, err
	}
	c.reading = newReading(c.Survey, items)
	for _, e := range c.all {
		if err := c.checkManaged(e); err != nil {
			return nil, err
		}
	}
	c.withdrawAsked()
	c.checkUntranslated()
	items = mappings.Deduplicate(items, c.claims)
	c.checkUnmanaged(items)
	if err := c.pairRecreated(); err != nil {
		return nil, err
	}
	if c.ManagedOnly {
		c.dropUnrelated(items)
	}
	for _, a := range c.answers {
		c.checkAnswer(a)
	}
	return &Result{Report: c.report(), Items: items}, nil
}

func (check *Check) expect() (*expectations, error) {
	if check.Baseline.Snapshot == nil {
		return check.Baseline.expect(check.Survey.Catalog), nil
	}
	items, err := check.Survey.ItemsOf(check.Baseline.Snapshot, check.Keys)
	return expectSnapshot(items), err
}

// held returns the managed objects that would be called missing if a listing lacked them.
func (c *checker) held() []survey.Held {
	var held []survey.Held
	for _, e := range c.withInline() {
		isSignature := e.part != nil && c.Survey.Catalog.Type(e.id.Type).Signature != nil
		if e.isPlannedCreate() || isSignature || (e.part != nil && e.part.Optional) {
			continue
		}
		for _, root := range c.possibleRoots(e) {
			held = append(held, survey.Held{ID: e.id, Root: root.ID})
		}
	}
	return held
}

func newReading(s *survey.Survey, items []*mappings.Item) reading {
	r := reading{
		live:     make(map[mappings.ID]*mappings.Item, len(items)),
		children: map[parent][]*mappings.Item{},
		selected: map[string]bool{},
		whole:    s.Inventory.WholeSet(),
		gaps:     map[discover.Listing]discover.Gap{},
	}
	for _, item := range items {
		for _, id := range item.IDs() {
			if known := r.live[id]; known == nil || known.Skip.Class == mappings.Deleted {
				r.live[id] = item
			}
		}
		if item.ParentID != "" {
			under := parent{item.Type.Name, item.Root.ID, item.ParentID}
			r.children[under] = append(r.children[under], item)
		}
	}
	for _, t := range s.Selection.Types {
		r.selected[t.Name] = true
	}
	for _, gap := range slices.Backward(s.Inventory.Gaps) {
		r.gaps[gap.Listing] = gap
	}
	return r
}

func (r reading) whyNotRead(listing discover.Listing) string {
	return cmp.Or(r.gaps[listing].Reason, "its type was not read")
}

func (c *checker) checkManaged(e *expectation) error {
	if c.Survey.IsExcluded(e.id, e.root.ID, e.key) {
		c.notChecked[Tally{Type: e.id.Type, Reason: "it is excluded"}]++
		c.hidden[e.id] = true
		return nil
	}
	item := c.live[e.id]
	if item == nil {
		return c.checkAbsent(e)
	}
	finding := c.findingFor(e)
	finding.ID = item.ImportID
	finding.Key = item.Identity
	finding.Root = item.Root
	twinKey := item.Identity + "-" + mappings.Digest(item.ImportID)
	switch {
	case c.outsideKeys(cmp.Or(item.Identity, item.Root.Name), twinKey, e.key):
		c.notChecked[Tally{Type: e.id.Type, Reason: reasonOutside}]++
		return nil
	case item.Skip.Class == mappings.Deleted:
		finding.Reason = item.Skip.Reason
		return c.addMissing(finding)
	case item.Unread:
		finding.Status = Unknown
		finding.Reason = "the provider has not read it, as it is skipped: " + item.Skip.Reason
		c.add(finding)
		return nil
	}
	return c.checkValues(e, item, finding)
}

// checkValues adds the finding about a managed object that was read, unless it is in sync.
func (c *checker) checkValues(e *expectation, item *mappings.Item, finding *Finding) error {
	d, err := c.compare(e, item)
	if err == nil {
		err = c.compareInline(d, e.resource, item)
	}
	if err != nil {
		return err
	}
	c.noteUnchecked(e, d.unchecked)
	finding.Item = item
	finding.Changes = d.changes
	finding.Reason = d.unread
	finding.difference = d
	switch {
	case len(d.changes) > 0:
		finding.Status = Changed
	case d.unread != "":
		finding.Status = Unknown
	default:
		c.inSync++
		return nil
	}
	c.add(finding)
	return nil
}

func (c *checker) findingFor(e *expectation) *Finding {
	finding := &Finding{
		Type:        e.id.Type,
		ID:          e.importID(c.Survey.Catalog.Type(e.id.Type)),
		Key:         e.key,
		Root:        e.root,
		Translated:  e.part != nil,
		expectation: e,
	}
	finding.setResource(e.resource)
	return finding
}

func (c *checker) noteUnchecked(e *expectation, paths []model.Path) {
	const reason = "one side does not hold its value, or ignore_changes names it"
	typeName := e.id.Type
	if e.resource != nil {
		typeName = e.resource.Type
	}
	noted := map[string]bool{}
	for _, path := range paths {
		if name := path.Dotted(); !noted[name] {
			noted[name] = true
			c.attributes[Tally{Type: typeName, Attribute: name, Reason: reason}]++
		}
	}
}

// outsideKeys reports whether the user's --match takes none of an object's names.
func (c *checker) outsideKeys(names ...string) bool {
	return c.ChosenKeys && !slices.ContainsFunc(c.Survey.Request.Match, func(pattern string) bool {
		return slices.ContainsFunc(names, mappings.Glob(pattern).MatchString)
	})
}

// checkAbsent settles a managed object that was not seen. It is missing only if every
// listing that could have shown it was read whole, or a read by its id found nothing.
func (c *checker) checkAbsent(e *expectation) error {
	roots := c.possibleRoots(e)
	if len(roots) == 0 || !c.selected[e.id.Type] || c.outsideKeys(e.key) {
		c.notChecked[Tally{Type: e.id.Type, Reason: reasonOutside}]++
		return nil
	}
	finding := c.findingFor(e)
	if len(roots) == 1 {
		finding.Root = roots[0]
	}
	for _, root := range roots {
		listing := discover.Listing{Type: e.id.Type, Root: root.ID}
		if !c.whole[listing] && !c.Survey.ProvedGone(e.id, root.ID) {
			finding.Status = Unknown
			finding.Reason = c.whyNotRead(listing)
			c.add(finding)
			return nil
		}
	}
	if e.part != nil && e.part.Optional {
		c.noteUnchecked(e, []model.Path{e.part.Values[0].From})
		return nil
	}
	if e.isPlannedCreate() {
		finding.Reason = "the plan would create it"
	}
	return c.addMissing(finding)
}

// possibleRoots returns the roots of the scope in which an object would have been
// seen. There are none if its state ought to name its root and does not.
func (c *checker) possibleRoots(e *expectation) []discover.Root {
	t := c.Survey.Catalog.Type(e.id.Type)
	anywhere := e.root.ID == "" && (!t.NamesRoot() || e.isPlannedCreate())
	var roots []discover.Root
	for _, root := range c.Survey.Inventory.Roots {
		if slices.Contains(t.Roots, root.Kind) && (anywhere || strings.EqualFold(root.ID, e.root.ID)) {
			roots = append(roots, root)
		}
	}
	return roots
}

// checkUntranslated reports the resources of another major release as unknown, unless they are outside the scope.
func (c *checker) checkUntranslated() {
	catalog := c.Survey.Catalog
	chosenTypes := len(c.Survey.Request.Types) > 0
	for _, resource := range c.untranslated {
		isSelected := func(claim mappings.Claim) bool { return c.selected[claim.Type] }
		claims := catalog.Claims(resource.Type, resource.Attributes)
		root, isInScope := c.rootNamedBy(resource)
		if !isInScope || ((chosenTypes || len(claims) > 0) && !slices.ContainsFunc(claims, isSelected)) {
			c.notChecked[Tally{Type: resource.Type, Reason: reasonOutside}]++
			continue
		}
		finding := &Finding{
			Status: Unknown,
			Type:   resource.Type,
			ID:     resource.Attributes.Text("id"),
			Root:   root,
			Reason: "its state is from another major release of the provider, and this type is not translated",
			Next: "Move to release " + majorOf(catalog.Table.Version) +
				" of the provider, check it with a plan, or add an ignore rule.",
		}
		finding.setResource(resource)
		c.add(finding)
	}
}

// rootNamedBy finds the root whose id a resource has in an attribute such as zone_id.
// One that names a kind of root in the scope, and another root of it, is not in the scope.
func (c *checker) rootNamedBy(resource *Resource) (_ discover.Root, isInScope bool) {
	isInScope = true
	for _, root := range c.Survey.Inventory.Roots {
		id := resource.Attributes.Text(root.Kind + "_id")
		if id == root.ID {
			return root, true
		}
		isInScope = isInScope && id == ""
	}
	return discover.Root{}, isInScope
}
