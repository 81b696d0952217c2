package starter

import (
	"cmp"
	"math/big"
	"net/netip"
	"slices"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

const (
	prefixVariable = "name_prefix"
	rangeVariable  = "base_cidr"
)

// copyInputs is what a second copy of a source needs its own of, to stand beside the first in one account.
type copyInputs struct {
	// findNames is nil if the platform declares no unique names.
	findNames mappings.NameFinder
	prefix    placeholder
	// ranges and domains begin with the narrowest.
	ranges  []*addressRange
	domains []domainInput
}

// addressRange is a range that an entry occupies.
type addressRange struct {
	mappings.Range
	entry *entry
	// input is set for a range that lies in no other, unless the platform assigns it.
	input placeholder
}

type domainInput struct {
	*domain
	input placeholder
}

func (s *scope) findCopyInputs(src *genericSource) *copyInputs {
	const prefixPattern = `^([a-z][a-z0-9-]*)?$`
	c := &copyInputs{prefix: newInput(prefixVariable, model.String(""),
		`Goes before each name that must be unique, as in "shop-". Without one, the names are the source's own.`,
		validation(matches(prefixPattern, varRef(prefixVariable)),
			prefixVariable+" must begin with a letter, and hold only lower-case letters, digits and hyphens."))}
	declared := s.catalog.Starter
	if declared.UniqueNames != nil {
		c.findNames = declared.UniqueNames(src.items)
	}
	names := model.Names{}
	for _, e := range src.entries {
		if declared.Ranges != nil {
			for _, r := range declared.Ranges(e.item) {
				c.ranges = append(c.ranges, &addressRange{Range: r, entry: e})
			}
		}
		if declared.Domain != nil {
			c.addDomain(declared.Domain(e.item), names)
		}
	}
	c.nameRanges(names)
	slices.SortStableFunc(c.domains, func(a, b domainInput) int { return cmp.Compare(len(b.name), len(a.name)) })
	return c
}

func (c *copyInputs) addDomain(domain string, names model.Names) {
	if domain == "" || slices.ContainsFunc(c.domains, func(d domainInput) bool { return d.name == domain }) {
		return
	}
	variable := claimFirst(names, string(domainKind), nameOf(string(domainKind), domain))
	input := newInput(variable, model.String(domain), "The domain that takes the place of "+domain,
		validation(matches("", varRef(variable)), "%s must be a domain name.", variable))
	c.domains = append(c.domains, domainInput{newDomain(domain), input})
}

// nameRanges gives a variable to each range that lies in no other. Equal ranges share one.
func (c *copyInputs) nameRanges(names model.Names) {
	slices.SortStableFunc(c.ranges, func(a, b *addressRange) int {
		return cmp.Compare(a.Prefix.Bits(), b.Prefix.Bits())
	})
	var named []*addressRange
	for _, r := range c.ranges {
		if slices.ContainsFunc(named, func(wider *addressRange) bool { return wider.Prefix.Overlaps(r.Prefix) }) {
			continue
		}
		named = append(named, r)
		if r.Assigned {
			continue
		}
		variable := claimFirst(names, rangeVariable, nameOf(rangeVariable, r.entry.key))
		r.input = newInput(variable, model.String(r.Prefix.String()),
			"The range of "+r.entry.typ.Name+" "+r.entry.key+". The subnets and addresses within it follow it.",
			validation(emit.Compose("can(cidrhost(_1, 0))", varRef(variable)),
				"%s must be a range in CIDR notation, such as %s.", variable, r.Prefix))
	}
	slices.Reverse(c.ranges)
}

// replaceNames puts the prefix before each unique name in text.
func (g *generaliser) replaceNames(v model.Value, at model.Path) model.Value {
	if g.copies.findNames == nil {
		return v
	}
	findStarts := func(text string) (spans [][]int) {
		for _, start := range g.copies.findNames(g.entry.item, at, text) {
			spans = append(spans, []int{start, start})
		}
		return spans
	}
	return replaceFound(v, findStarts, func(string) model.Value {
		return g.src.placeholders.add(g.copies.prefix)
	})
}

// replaceDomains replaces the domains that the source's own objects are authoritative for.
func (g *generaliser) replaceDomains(v model.Value) model.Value {
	for _, d := range g.copies.domains {
		v = replaceFound(v, d.find, func(spelling string) model.Value {
			if spelling != d.name {
				return model.String(spelling)
			}
			return g.src.placeholders.add(d.input)
		})
	}
	return v
}

// deriveAddress returns the expression for text that is an address or a range within one of the source's, or nil.
func (g *generaliser) deriveAddress(text string) model.Value {
	if len(g.copies.ranges) == 0 {
		return nil
	}
	if address, err := netip.ParseAddr(text); err == nil && address.String() == text {
		return g.deriveHost(address)
	}
	prefix, err := netip.ParsePrefix(text)
	if err != nil || prefix.Masked().String() != text {
		return nil
	}
	if !prefix.IsSingleIP() {
		return g.deriveRange(prefix)
	}
	// One address stays one, however wide the caller's range is.
	if host := g.deriveHost(prefix.Addr()); host != nil {
		return model.Join(host, model.String(text[len(prefix.Addr().String()):]))
	}
	return nil
}

// deriveHost counts from the narrowest range around an address, so that it stays in its subnet.
func (g *generaliser) deriveHost(address netip.Addr) model.Value {
	for _, r := range g.copies.ranges {
		if r.Prefix.Contains(address) {
			number := numberWithin(r.Prefix, address, address.BitLen())
			return model.Call{Function: "cidrhost", Arguments: model.List{g.deriveRange(r.Prefix), number}}
		}
	}
	return nil
}

func (g *generaliser) deriveRange(prefix netip.Prefix) model.Value {
	var widest *addressRange
	for _, r := range g.copies.ranges {
		if r.Prefix.Contains(prefix.Addr()) && r.Prefix.Bits() <= prefix.Bits() {
			widest = r
		}
	}
	if widest == nil {
		return nil
	}
	var base model.Value = model.Reference{To: widest.entry.id(), Attribute: widest.Attribute}
	if !widest.Assigned {
		base = g.src.placeholders.add(widest.input)
	}
	if widest.Prefix == prefix {
		return base
	}
	newBits := model.Int(int64(prefix.Bits() - widest.Prefix.Bits()))
	number := numberWithin(widest.Prefix, prefix.Addr(), prefix.Bits())
	return model.Call{Function: "cidrsubnet", Arguments: model.List{base, newBits, number}}
}

// numberWithin says which of a range's blocks with a prefix length begins at an address, counting from 0.
func numberWithin(outer netip.Prefix, address netip.Addr, bits int) model.Number {
	offset := new(big.Int).SetBytes(address.AsSlice())
	offset.Sub(offset, new(big.Int).SetBytes(outer.Addr().AsSlice()))
	return model.Number(offset.Rsh(offset, uint(address.BitLen()-bits)).String())
}
