package mappings

import "github.com/import-infra/import-infra/mappings/internal/dnsowner"

// DNSRecord is what tells whether a controller owns a record.
type DNSRecord = dnsowner.Record

// DNSControllers returns a Type's FindControlled for DNS records. It finds those of
// external-dns with their ownership records, and the tokens of ACME clients.
func DNSControllers(recordOf func(*Item) DNSRecord) func([]*Item) {
	return func(items []*Item) {
		records := make([]DNSRecord, len(items))
		for i, item := range items {
			records[i] = recordOf(item)
		}
		for i, reason := range dnsowner.Find(records) {
			items[i].Controller = reason
		}
	}
}

// findControlled gives each type that declares FindControlled the items of each of its listings.
func findControlled(items []*Item) {
	type listing struct {
		t            *Type
		root, parent string
	}
	listings := map[listing][]*Item{}
	for _, item := range items {
		if item.Type.FindControlled != nil {
			key := listing{item.Type, item.Root.ID, item.ParentID}
			listings[key] = append(listings[key], item)
		}
	}
	for key, siblings := range listings {
		key.t.FindControlled(siblings)
	}
}
