package compare

import "net/netip"

// freeText names the attributes in which an address is only text.
var freeText = map[string]bool{"comment": true, "content": true, "description": true, "name": true, "notes": true}

// PlainAddress spells an IP address or range in one way, and leaves other text as it is.
func PlainAddress(text string) string {
	if address, err := netip.ParseAddr(text); err == nil {
		return address.String()
	}
	prefix, err := netip.ParsePrefix(text)
	switch {
	case err != nil:
		return text
	case prefix.IsSingleIP():
		return prefix.Addr().String()
	}
	return prefix.String()
}
