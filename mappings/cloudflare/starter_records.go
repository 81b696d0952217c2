package cloudflare

import (
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

var (
	// proofText starts the TXT records by which services know who controls a domain.
	proofText = regexp.MustCompile(`(?i)^([\w.-]*(verif|validat|challenge|ownership|token|site-auth)[\w.-]*\s*[=:_]|` +
		`(ms|docusign|pardot\w*|amazonses|brevo-code|sendinblue-code|mailchimp|zoho|d365mktkey|sfmc|` +
		`ca3)[=:-]|v=verifydomain)`)
	// proofName matches the names that exist only to hold such a proof.
	proofName = regexp.MustCompile(
		`(?i)^(_[\w-]*(verif|validat|challenge|dnsauth|amazonses|cf-custom-hostname)[\w-]*|asuid|` +
			`cloudflare-verify|zendeskverification)\.`)
	// tokenName matches a name that is itself the token, and proofTarget where such a CNAME points.
	tokenName   = regexp.MustCompile(`(?i)^_?[0-9a-f]{32}\.`)
	proofTarget = regexp.MustCompile(
		`(?i)(\.acm-validations\.aws|\.dv\.googlehosted\.com|\.(sectigo|comodoca)\.com|dcv\.(digicert|` +
			`cloudflare)\.com|verify\.bing\.com|zmverify\.zoho\.\w+|\.dkim\.amazonses\.com)\.?$`)
	// bareToken is a TXT record that is nothing but a long random word.
	bareToken = regexp.MustCompile(`^[A-Za-z0-9+/_-]{20,}={0,2}$`)
)

// ownedRecord gives the reason why a record is of no use under another domain, or "".
func ownedRecord(record model.Object) string {
	name := strings.ToLower(record.Text("name"))
	kind := record.Text("type")
	content := strings.Trim(record.Text("content"), `"`)
	switch {
	case strings.HasPrefix(name, "_acme-challenge."):
		return "an ACME token"
	case strings.HasPrefix(name, "*._domainkey.") && strings.HasSuffix(strings.TrimRight(content, "; "), "p="):
		return "" // it says that the domain signs no mail
	case strings.Contains(name, "._domainkey.") || strings.HasPrefix(content, "v=DKIM1"):
		return "a DKIM key"
	case kind == "DS" || kind == "DNSKEY":
		return "a DNSSEC key"
	case slices.Contains([]string{"CERT", "OPENPGPKEY", "SMIMEA", "SSHFP", "TLSA"}, kind):
		return "a certificate, a key, or the fingerprint of one"
	case kind == "MX" && strings.HasSuffix(content, ".mail.protection.outlook.com"):
		return "a mail host that is named after the source"
	case kind == "TXT" && (proofText.MatchString(content) || bareToken.MatchString(content)),
		(kind == "TXT" || kind == "CNAME") && (proofName.MatchString(name) || isNamedByToken(record)):
		return "a site-verification token"
	}
	return ""
}

func isNamedByToken(record model.Object) bool {
	return tokenName.MatchString(record.Text("name")) || proofTarget.MatchString(record.Text("content"))
}

// starterKey drops from a key what differs from one owner to the next.
func starterKey(item *mappings.Item) string {
	switch item.Type.Name {
	case "cloudflare_dns_record":
		return portableRecordKey(item)
	case "cloudflare_account_member", "cloudflare_email_routing_address":
		return "person-" + mappings.Digest(item.Identity)
	}
	return item.Identity
}

func portableRecordKey(item *mappings.Item) string {
	name, _, _ := strings.Cut(item.Identity, "/")
	kind := item.Values.Text("type")
	owned := ownedRecord(item.Values) != ""
	topic := textTopic.FindString(strings.Trim(item.Values.Text("content"), `"`))
	switch {
	case owned && isNamedByToken(item.Values):
		return "verification/" + kind
	case owned && len(topic) > len("v=") && proofText.MatchString(topic):
		return name + "/" + kind + "/" + topic[:len(topic)-1]
	case owned || kind == "A" || kind == "AAAA":
		return name + "/" + kind
	case kind == "TXT": // a digest of the text must be the same under any domain
		text := strings.ReplaceAll(strings.Trim(item.Values.Text("content"), `"`), item.Root.Name, "@")
		return name + "/" + kind + "/" + textDetail(text)
	}
	return item.Identity
}

// recordGuards keeps a CNAME from standing beside another record. Cloudflare
// answers for one at the apex, or a proxied one, with addresses, so that only
// addresses clash with it. It tolerates the rest, and if a source relies on
// that, so does its module.
func recordGuards(items []*mappings.Item) []mappings.Guard {
	const (
		name      = `lower(trimsuffix(each.value.name, ".${var.domain}"))`
		addresses = `length([for type in local.record_types[` +
			name + `] : type if contains(["A", "AAAA", "CNAME"], type)]) == 1`
	)
	test := addresses
	if !hasCrowdedAlias(items) {
		test = `contains([var.domain, "@"], each.value.name) || try(each.value.proxied, false) == true` + "\n? " +
			addresses +
			"\n: length(local.record_types[" + name + "]) == 1"
	}
	record := func(kind, content string) model.Object {
		return model.Object{
			"name": model.String("clash"), "type": model.String(kind), "content": model.String(content),
			"ttl": model.Int(1),
		}
	}
	return []mappings.Guard{{
		Type: "cloudflare_dns_record", Name: "a_cname_beside_another_record",
		Condition: mappings.Condition{
			Test: model.Code(`try(each.value.type != "CNAME" || (` + "\n" + test + "\n), true)"),
			Message: model.Template{
				model.Code("each.key"),
				model.String(" is a CNAME beside another record of the same name. Remove one of them, " +
					"by setting its key to null."),
			},
		},
		Locals: model.Object{"record_types": model.Code("{\nfor record in local.dns_records :\n" +
			`try(lower(trimsuffix(record.name, ".${var.domain}")), "") => try(record.type, "")...` + "\n}")},
		Refused: model.Object{"clash/A": record("A", "192.0.2.1"), "clash/CNAME": record("CNAME", "host.invalid")},
	}}
}

func hasCrowdedAlias(items []*mappings.Item) bool {
	records := map[string]int{}
	place := func(item *mappings.Item) string { return item.Root.ID + strings.ToLower(item.Values.Text("name")) }
	items = slices.DeleteFunc(slices.Clone(items), func(item *mappings.Item) bool {
		return item.Type.Name != "cloudflare_dns_record"
	})
	for _, item := range items {
		records[place(item)]++
	}
	return slices.ContainsFunc(items, func(item *mappings.Item) bool {
		flattened := item.Values.Text("name") == item.Root.Name || item.Values.Flag("proxied")
		return item.Values.Text("type") == "CNAME" && !flattened && records[place(item)] > 1
	})
}
