package dnsowner

import (
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	t.Parallel()
	// A record is NAME/TYPE, in example.com. OWNER is an ownership record, and "!" marks what is a controller's.
	for name, zone := range map[string]string{
		"the type in front":   "!a-app/OWNER !app/A !app/A app/AAAA app/MX www/A !cname-Shop/OWNER !shop/CNAME",
		"the older form":      "!app/OWNER !app/A app/TXT !@/OWNER !@/A @/MX",
		"a name like a type":  "!a-team/OWNER !a-a-team/OWNER !a-team/A team/A",
		"a wildcard":          "!a-*.dev/OWNER !*.dev/A !cname-wildcard.qa/OWNER !*.qa/CNAME dev/A",
		"a prefix":            "!k8s.a-app/OWNER !app/A @/A",
		"a telling prefix":    "!_externaldns.app/OWNER !app/CNAME @/A",
		"a repeated prefix":   "!blue-app/OWNER !blue-shop/OWNER !app/A !shop/CNAME @/A",
		"a type in a prefix":  "!a-reg.app/OWNER !cname-reg.@/OWNER !app/A !@/CNAME",
		"a joined prefix":     "!txtcname-app/OWNER !app/CNAME",
		"a suffix":            "!a-app-owner/OWNER !app/A",
		"markers left behind": "!a-old/OWNER !old/OWNER !a-myapp/OWNER !a-new.app/OWNER @/A app/A",
		"ACME":                "!_acme-challenge/TXT !_acme-challenge.www/TXT _acme-challenge.api/CNAME acme/TXT",
	} {
		words := strings.Fields(zone)
		var records []Record
		for _, word := range words {
			host, kind, _ := strings.Cut(strings.TrimPrefix(word, "!"), "/")
			record := Record{Name: strings.ReplaceAll(host+".example.com", "@.", ""), Type: kind}
			if kind == "OWNER" {
				record.Type = "TXT"
				record.Text = `"heritage=external-dns,external-dns/owner=default"`
			}
			records = append(records, record)
		}
		reasons := Find(records)
		for i, word := range words {
			if (reasons[i] != "") != strings.HasPrefix(word, "!") {
				t.Errorf("%s: %s has the reason %q", name, word, reasons[i])
			}
		}
	}
}
