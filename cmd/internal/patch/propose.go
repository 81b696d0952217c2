package patch

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/patch/document"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings/model"
)

// proposer gathers candidate edits for one instance, the likeliest first. It need not be right:
// the search evaluates each.
type proposer struct {
	*run
	task     *task
	instance *config.Instance
	body     *config.Body
	// value is the body with its origins, or a JSON document within it. written is then false.
	value     cty.Value
	isWritten bool

	// path is the place in value that is being edited, and live the same in the live object.
	path, live model.Path
	// outer is as in a difference.
	outer func(length int) (model.Value, bool)
	// takesBlocks is as in a difference.
	takesBlocks bool

	// ids holds, by each id of a sibling, that of the new object which is to be like it.
	ids map[string]string

	candidates []candidate
	// why is the reason to give if no candidate has a better one.
	why reason
}

func (r *run) newProposer(t *task, instance *config.Instance) *proposer {
	body := instance.Body()
	return &proposer{run: r, task: t, instance: instance, body: body, value: body.Value(), isWritten: true}
}

// propose adds a candidate. literal, which may be nil, is the origin that its first edit rewrites.
func (p *proposer) propose(literal *config.Origin, edits ...document.Edit) *candidate {
	c := candidate{edits: edits, place: p.placeFor(edits[0].Node)}
	if literal != nil {
		c.literals = []*config.Origin{literal}
		c.oldText = model.Text(edits[0].Node.Value())
	}
	p.candidates = append(p.candidates, c)
	return &p.candidates[len(p.candidates)-1]
}

// collect returns the candidates that a function proposes, and leaves them out of the proposer's own.
func (p *proposer) collect(propose func()) []candidate {
	earlier := p.candidates
	p.candidates = nil
	propose()
	collected := p.candidates
	p.candidates = earlier
	return collected
}

// together proposes one candidate of each of several lists at once: their first ones, their second, and so on.
func (p *proposer) together(parts [][]candidate) {
	const most = 4
	longest := 0
	for _, part := range parts {
		if len(part) == 0 {
			return
		}
		longest = max(longest, len(part))
	}
	for i := range min(longest, most) {
		joined := candidate{}
		for _, part := range parts {
			c := part[min(i, len(part)-1)]
			joined.edits = append(joined.edits, c.edits...)
			joined.literals = append(joined.literals, c.literals...)
			if joined.place.file == "" {
				joined.place = c.place
			}
		}
		p.candidates = append(p.candidates, joined)
	}
}

func (p *proposer) refuse(text string, node *document.Node) {
	if p.why.text == "" {
		p.why = reason{text: text, place: p.placeFor(node)}
	}
}

// finished returns the candidates without repeats, and with their new values as the user's code would have them.
func (p *proposer) finished() []candidate {
	var all []candidate
	var seen [][]document.Identity
	for _, c := range p.candidates {
		var identities []document.Identity
		for _, edit := range c.edits {
			identities = append(identities, edit.Identity())
		}
		if slices.ContainsFunc(seen, func(other []document.Identity) bool { return slices.Equal(other, identities) }) {
			continue
		}
		seen = append(seen, identities)
		c.edits = p.dressed(p.task, p.instance.Module, c.edits)
		c.kind = p.instance.Resource.Address.String() + " " + p.path.Dotted() + " " + strconv.Itoa(len(all))
		all = append(all, c)
	}
	p.candidates = nil
	return all
}

// settle proposes the edits that would settle a difference.
func (p *proposer) settle(d *difference) {
	p.path = d.path
	p.live = d.live
	p.outer = d.outer
	p.takesBlocks = d.takesBlocks
	if d.steps != nil {
		p.rearrange(d.steps)
	} else {
		p.assign(d.wanted)
	}
}

// assign proposes the edits that would give p.path a value.
func (p *proposer) assign(wanted model.Value) {
	current, rest := descend(p.value, p.path)
	switch {
	case len(rest) > 0 && !current.IsNull():
		p.addMember(current, rest, wanted)
	case len(rest) > 0:
		if whole, fits := nested(rest, wanted); fits {
			p.at(p.path[:len(p.path)-len(rest)]).assignLeaf(current, whole, p)
		}
	case isLeaf(current):
		p.assignLeaf(current, wanted, p)
	default:
		p.assignCollection(current, wanted)
	}
}

// at returns a proposer for another place in the same value.
func (p *proposer) at(path model.Path) *proposer {
	other := *p
	other.path = path
	other.candidates = nil
	return &other
}

// assignLeaf adds its proposals to those of into, which may be p.
func (p *proposer) assignLeaf(current cty.Value, wanted model.Value, into *proposer) {
	sites := p.literalSites(current)
	isAliased := slices.ContainsFunc(sites, func(s site) bool { return s.node.IsAliased() })
	if isAliased {
		p.refuse("it is in a YAML anchor that has other readers", sites[0].node)
	}
	p.fillMissing(current, sites, wanted)
	if !p.flipConditions(current, wanted) {
		p.editEncoded(current, wanted)
		p.editJoined(current, sites, wanted)
		p.editLiterals(current, sites, wanted)
		p.replaceReferences(current, sites, wanted)
	}
	if !isAliased && !slices.ContainsFunc(sites, p.isDecisive) {
		p.overrideNearby(sites, wanted)
	}
	if into != p {
		into.candidates = append(into.candidates, p.candidates...)
		into.why = into.why.or(p.why)
	}
}

// site is an origin with the node that it stands for.
type site struct {
	origin  *config.Origin
	node    *document.Node
	readers int
}

// sites returns where the leaves of a value are written, those with the fewest readers first.
func (p *proposer) sites(value cty.Value, kinds ...config.Kind) []site {
	var all []site
	for _, origin := range config.Origins(value, kinds...) {
		if node := p.code.site(origin); node != nil {
			all = append(all, site{origin, node, len(p.code.readers(origin))})
		}
	}
	isPart := func(s site) int {
		if s.node.IsPart() || s.node.Parent == nil || s.node.Parent.Kind == document.Call {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(all, func(a, b site) int { return cmp.Or(a.readers-b.readers, isPart(a)-isPart(b)) })
	return all
}

func (p *proposer) literalSites(value cty.Value) []site {
	return slices.DeleteFunc(p.sites(value), func(s site) bool {
		return s.node.Kind != document.Scalar && s.node.Kind != document.List && s.node.Kind != document.Object
	})
}

// isDecisive reports whether a site leaves nothing to override: it is the instance's own, or is in its very block.
func (p *proposer) isDecisive(s site) bool {
	isOwn := s.readers == 1 && p.childModuleOf(s.node) == nil
	return isOwn || (p.isInOwnBlock(s.node) && s.node.Parent.Kind == document.Body)
}

func (p *proposer) isInOwnBlock(node *document.Node) bool {
	block := p.code.block(p.instance.Resource.Block)
	return block != nil && block.Holds(node)
}

// fillMissing sets the member for lack of which the value is a fallback.
func (p *proposer) fillMissing(current cty.Value, sites []site, wanted model.Value) {
	values := model.List{wanted}
	if len(sites) > 1 {
		values = nil
		for _, s := range sites {
			values = append(values, inversions(s.node.Value(), plainValue(current), wanted)...)
		}
	}
	for _, lack := range config.Origins(current, config.Missing) {
		for _, value := range values {
			p.putIn(lack.Value, lack.Path, value)
		}
	}
}

// flipConditions proposes to make a condition choose otherwise. It reports whether the other branch is what
// is wanted, and a flag decides: to edit this branch as well would leave the flag without a meaning.
func (p *proposer) flipConditions(current cty.Value, wanted model.Value) (isDecided bool) {
	for _, condition := range config.Origins(current, config.Condition) {
		isOther := isLeaf(condition.Value) && isSame(plainValue(condition.Value), wanted)
		if lack := condition.Of; lack.Kind == config.Missing {
			if isOther {
				p.putIn(lack.Value, lack.Path, model.Bool(true))
				p.putIn(lack.Value, lack.Path, model.Bool(false))
			}
			p.putIn(lack.Value, lack.Path, wanted)
			continue
		}
		node := p.code.site(condition.Of)
		if node == nil || node.Kind != document.Scalar || node.IsPart() || p.isInOwnBlock(node) {
			continue
		}
		switch flag, isFlag := node.Value().(model.Bool); {
		case isFlag && isOther:
			p.set(node, !flag, nil)
			isDecided = true
		case model.IsEmpty(node.Value()) && wanted != nil:
			p.set(node, wanted, nil)
		}
	}
	return isDecided
}

// editLiterals proposes what each literal that feeds the value would have to say.
func (p *proposer) editLiterals(current cty.Value, sites []site, wanted model.Value) {
	old := plainValue(current)
	for _, s := range sites {
		if s.node.Kind == document.Scalar && isSame(s.node.Value(), old) {
			p.editDocument(s, wanted)
		}
		values := inversions(s.node.Value(), old, wanted)
		if len(values) == 0 && len(sites) == 1 && !s.node.IsPart() && old != unknown {
			values = model.List{wanted}
		}
		if root := p.task.Root.Name; root != "" && wanted == model.String(root) && !s.node.IsPart() {
			values = append(values, model.String("@"))
		}
		for _, value := range values {
			p.set(s.node, value, s.origin)
		}
		// A module's own text is overridden as a whole.
		if s.node.IsPart() {
			p.mirror(s.node.Parent, nil, wanted)
		}
	}
}

// replaceReferences proposes another reference, or a literal, in place of one to an object that is not the live one.
func (p *proposer) replaceReferences(current cty.Value, literals []site, wanted model.Value) {
	references := p.sites(current, config.Reference)
	mayRefer := slices.ContainsFunc(references, func(s site) bool {
		names := strings.Split(s.node.Source(), ".")
		to := model.Reference{To: model.Address{Type: names[0]}, Attribute: names[len(names)-1]}
		return p.task.item.MayRefer(p.live, to)
	})
	for _, s := range references {
		whole := s.node
		if parent := whole.Parent; parent.Kind == document.Template || parent.Function == "format" {
			whole = parent
		}
		isOutside := func(l site) bool { return whole != s.node && !whole.Holds(l.node) }
		switch {
		case s.node.Top().Key == "output":
		case !mayRefer && len(literals) == 0:
			p.refuse(whyReference(s.node.Source()), s.node)
		case mayRefer && !slices.ContainsFunc(literals, isOutside):
			p.set(whole, wanted, s.origin)
		}
	}
}

func whyReference(source string) string {
	if strings.HasPrefix(source, "data.sops_") {
		return "it is read from an encrypted file, through " + source
	}
	return "it is a reference to " + source
}

// overrideNearby proposes a member beside the instance's own values, for one that takes a shared value by default.
func (p *proposer) overrideNearby(sites []site, wanted model.Value) {
	const mostHolders = 2
	for depth := len(p.path) - 1; depth >= 0; depth-- {
		names := []model.Path{p.path[depth:]}
		if len(sites) == 1 && sites[0].node.Parent != nil && sites[0].node.Parent.Kind == document.Object {
			names = slices.Insert(names, 0, model.Path{}.Attribute(sites[0].node.Key))
		}
		holders := p.holdersNear(p.path[:depth])
		for _, holder := range holders[:min(len(holders), mostHolders)] {
			for _, name := range names {
				p.insert(holder, name, wanted)
			}
		}
	}
}

// holdersNear returns the objects outside the block that the value at a path takes its members from.
func (p *proposer) holdersNear(path model.Path) []*document.Node {
	value, _ := descend(p.value, path)
	holders := p.holders(value)
	if len(path) == 0 && p.isWritten {
		holders = slices.Concat(p.holders(p.instance.Each), holders, p.holders(p.instance.Module.Each))
	}
	var kept []*document.Node
	for _, holder := range holders {
		if holder.Kind == document.Object && !holder.IsInLoop() && !slices.Contains(kept, holder) {
			kept = append(kept, holder)
		}
	}
	return kept
}

// assignCollection replaces or clears a whole list or object.
func (p *proposer) assignCollection(current cty.Value, wanted model.Value) {
	holders := p.holders(current)
	if node, rest, _ := p.written(p.path); node != nil && len(rest) == 0 && node.Kind != document.Body {
		holders = slices.Insert(holders, 0, node)
	}
	for _, holder := range holders {
		isLiteral := !model.Holds[model.Code](holder.Value())
		if isLiteral || (wanted == nil && (holder.IsKeyed() || holder.Kind == document.List)) {
			p.set(holder, wanted, nil)
		}
	}
	if wanted == nil && !hasKeys(current) {
		var steps []step
		for i := range config.Members(current) {
			steps = append(steps, step{edit: removed, from: i})
		}
		p.rearrange(steps)
	}
}

// explain says why a value has no edit, when no candidate has given a reason.
func (p *proposer) explain(path model.Path) reason {
	p.path = path
	current, _ := descend(p.value, p.path)
	node, _, _ := p.written(p.path)
	key, _ := p.instance.Address.Key.Text()
	variables := p.variablesBehind(p.path[0].Name)
	hasLiteral := len(config.Origins(current)) > 0
	switch {
	case key != "" && strings.Contains(model.Text(plainValue(current)), key) && len(p.literalSites(current)) < 2:
		p.refuse("it is the instance's key, which is its address", node)
	case !current.IsWhollyKnown() && len(p.code.Encrypted()) > 0:
		p.refuse(p.code.whyUnknown("it"), node)
	case len(variables) > 0 && (!current.IsWhollyKnown() || !hasLiteral):
		const remedy = "pass that file with --var-file"
		p.refuse("it comes from a variable, var."+variables[0]+", that no file sets; "+remedy, node)
	default:
		p.refuse("it is a computed expression, and no edit of one literal gives the live value", node)
	}
	return p.why
}
