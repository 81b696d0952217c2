package cloudflare

import (
	"fmt"
	"maps"
	"net/netip"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func listsArea() area {
	const lists = accounts + "/rules/lists"
	return area{
		file: "lists",
		types: []*mappings.Type{{
			Name: "cloudflare_list",
			Endpoint: discover.Endpoint{
				List: lists, Get: lists + "/{id}",
				Parts: []discover.Part{
					{Field: "items", From: discover.Endpoint{List: lists + "/{parent}/items", PerPage: 500}},
				},
			},
			Aliases: []mappings.Alias{{Type: "cloudflare_list_item", ImportID: importID("{account_id}/{list_id}")}},
			Plain:   true,
			Reads:   2,
			Slow:    slowList,
			Reshape: reshapeItems,
			Adjust:  holdRefusedItems,
			Order: []string{
				"name", "kind", "description", "ip", "asn", "hostname", "redirect", "url_hostname", "source_url",
				"target_url",
			},
			Rules: mappings.Rules{"items": {mappings.OmitEmpty, mappings.Bulk}},
		}},
		unsupported: map[string]string{
			"cloudflare_list_item": "cloudflare_list owns the same objects: importing a list loads all its items",
		},
	}
}

// longList is the number of items from which a plan takes too long to pass without a word.
const longList = 200

func slowList(attributes model.Object) string {
	count := len(attributes.List("items"))
	if count < longList {
		return ""
	}
	return fmt.Sprintf("it has %d items, and the provider checks each against all the others in every plan", count)
}

// reshapeItems leaves of each item what the provider imports, to which an empty hostname or redirect is null.
func reshapeItems(live *mappings.Live) {
	for _, entry := range live.Body.Objects("items") {
		for _, field := range []string{"id", "created_on", "modified_on"} {
			delete(entry, field)
		}
		for _, part := range []string{"hostname", "redirect"} {
			if model.IsZero(entry[part]) {
				delete(entry, part)
			}
		}
	}
}

// holdRefusedItems respells the items that the provider's validators refuse as
// the API returns them. Items are a set, so the difference cannot be ignored.
func holdRefusedItems(list *mappings.Item, _ *mappings.Live) {
	entries := list.Attributes.List("items")
	for i, element := range entries {
		entry, _ := element.(model.Object)
		if respelt := acceptedParts(list, entry); respelt != nil {
			entry = maps.Clone(entry)
			maps.Copy(entry, respelt)
			entries[i] = entry
		}
	}
}

// acceptedParts returns the attributes of an item that must be written in another way, or nil, and holds the list.
func acceptedParts(list *mappings.Item, entry model.Object) model.Object {
	const flag = "exclude_exact_hostname"
	ip := entry.Text("ip")
	hostname := maps.Clone(entry.Object("hostname"))
	wildcard := strings.HasPrefix(hostname.Text("url_hostname"), "*")
	switch canonical := canonicalRange(ip); {
	case ip != canonical:
		list.AddHold(mappings.Hold{Attribute: "items.ip", From: model.Quote(ip), To: model.Quote(canonical)})
		return model.Object{"ip": model.String(canonical)}
	case wildcard && hostname[flag] == nil:
		list.AddHold(mappings.Hold{Attribute: "items.hostname." + flag, From: "null", To: "true"})
		hostname[flag] = model.Bool(true) // what the API takes when none is sent
		return model.Object{"hostname": hostname}
	case !wildcard && hostname[flag] != nil:
		list.AddHold(mappings.Hold{Attribute: "items.hostname." + flag, From: hostname.Text(flag), To: "null"})
		delete(hostname, flag)
		return model.Object{"hostname": hostname}
	}
	return nil
}

// canonicalRange spells an address or a range in its shortest form, and leaves other text alone.
func canonicalRange(text string) string {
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
	return prefix.Masked().String()
}
