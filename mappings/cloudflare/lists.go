package cloudflare

import (
	"fmt"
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
			Reshape: dropEmptyItemParts,
			Adjust:  holdRefusedItems,
			Order: []string{
				"name", "kind", "description", "ip", "asn", "hostname", "redirect", "url_hostname", "source_url",
				"target_url",
			},
			Rules: mappings.Rules{"items": {mappings.OmitEmpty}},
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

// dropEmptyItemParts follows the provider, which imports an empty hostname or redirect as null.
func dropEmptyItemParts(live *mappings.Live) {
	for _, entry := range live.Body.Objects("items") {
		for _, part := range []string{"hostname", "redirect"} {
			if model.IsZero(entry[part]) {
				delete(entry, part)
			}
		}
	}
}

// holdRefusedItems respells the items that the provider's validators refuse as
// the API returns them. Items are a set, so the difference cannot be ignored.
func holdRefusedItems(item *mappings.Item, _ *mappings.Live) {
	for _, entry := range item.Attributes.Objects("items") {
		if ip := entry.Text("ip"); ip != canonicalRange(ip) {
			entry["ip"] = model.String(canonicalRange(ip))
			item.AddHold(mappings.Hold{Attribute: "items.ip", From: model.Quote(ip), To: model.JSON(entry["ip"])})
		}
		const flag = "exclude_exact_hostname"
		hostname := entry.Object("hostname")
		wildcard := strings.HasPrefix(hostname.Text("url_hostname"), "*")
		switch {
		case wildcard && hostname[flag] == nil:
			hostname[flag] = model.Bool(true) // what the API takes when none is sent
			item.AddHold(mappings.Hold{Attribute: "items.hostname." + flag, From: "null", To: "true"})
		case !wildcard && hostname[flag] != nil:
			item.AddHold(mappings.Hold{Attribute: "items.hostname." + flag, From: hostname.Text(flag), To: "null"})
			delete(hostname, flag)
		}
	}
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
