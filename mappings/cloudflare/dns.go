package cloudflare

import (
	"regexp"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

var tunnelHost = regexp.MustCompile(`^([0-9a-f-]{36})\.cfargotunnel\.com\.?$`)

func dnsArea() area {
	return area{file: "dns", types: []*mappings.Type{
		{
			Name: "cloudflare_dns_record",
			Endpoint: discover.Endpoint{
				List: zones + "/dns_records", Get: zones + "/dns_records/{id}", PerPage: 50_000, Paged: true,
			},
			Aliases: formerly("cloudflare_record"),
			Key:     recordKey,
			Skip:    skipRecord,
			FindControlled: mappings.DNSControllers(func(item *mappings.Item) mappings.DNSRecord {
				record := item.Values
				return mappings.DNSRecord{
					Name: record.Text("name"), Type: record.Text("type"), Text: record.Text("content"),
				}
			}),
			Adjust: adjustRecord,
			Order:  []string{"name", "type", "content", "data", "priority", "proxied", "ttl"},
			Rules: mappings.Rules{
				"comment": {mappings.Offer},
				"content": {mappings.Offer,
					mappings.RefersWithin(tunnelHost, "cloudflare_zero_trust_tunnel_cloudflared", "id")},
				"data":     {mappings.Offer},
				"priority": {mappings.Offer},
				"proxied":  {mappings.Offer},
				"settings": {mappings.Offer, mappings.OmitEmpty},
				"tags":     {mappings.Offer, mappings.OmitEmpty},
			},
		},
		{
			Name:     "cloudflare_zone_dnssec",
			Endpoint: single(zones + "/dnssec"),
			Skip:     skipOff.When("status", "disabled", "pending-disabled", ""),
			Reshape:  settleDNSSEC,
			Adjust:   ignorePassingStatus,
		},
	}}
}

func skipRecord(live *mappings.Live) mappings.Skip {
	switch {
	case live.Body.Flag("meta.read_only"):
		return mappings.Unowned.Because("locked by the Cloudflare product that made it")
	case live.Root.Mode == "secondary":
		return mappings.Unowned.Because("transferred from the zone's primary name server")
	}
	return mappings.Skip{}
}

// adjustRecord drops the content that the API derives from structured data: the two conflict.
func adjustRecord(item *mappings.Item, _ *mappings.Live) {
	if item.Attributes["data"] != nil {
		delete(item.Attributes, "content")
	}
}

// recordKey is the name within the zone, the type, and, where a name can have
// several records of the type, what tells them apart.
func recordKey(live *mappings.Live) string {
	name := strings.TrimSuffix(live.Body.Text("name"), "."+live.Root.Name)
	if name == live.Root.Name && live.Body.Text("name") == name {
		name = "@"
	}
	return strings.TrimSuffix(name+"/"+live.Body.Text("type")+"/"+recordDetail(live.Body), "/")
}

func recordDetail(record model.Object) string {
	content := record.Text("content")
	data := record.Object("data")
	kind := record.Text("type")
	switch {
	case kind == "CNAME":
		return ""
	case kind == "TXT":
		return textDetail(strings.Trim(content, `"`))
	case kind == "CAA" && data != nil:
		issuer, _, _ := strings.Cut(data.Text("value"), ";")
		return data.Text("tag") + "/" + strings.TrimSpace(issuer)
	case kind == "SRV" && data != nil:
		return data.Text("target") + ":" + data.Text("port")
	case (kind == "HTTPS" || kind == "SVCB") && data != nil:
		return data.Text("priority")
	case data != nil:
		return mappings.Digest(model.JSON(data))
	case kind == "OPENPGPKEY":
		return mappings.Digest(content)
	}
	return content
}

var (
	// policyText starts the records of which a name may have only one: SPF, DKIM, DMARC and their kin.
	policyText = regexp.MustCompile(`^v=((?i:spf|dkim|dmarc|bimi|stsv|tlsrptv)1)\b`)
	textTopic  = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,39}[=:]`)
)

func textDetail(text string) string {
	if policy := policyText.FindStringSubmatch(text); policy != nil {
		return strings.ToLower(policy[1])
	}
	if topic := textTopic.FindString(text); topic != "" {
		return topic[:len(topic)-1] + "-" + mappings.Digest(text)
	}
	return mappings.Digest(text)
}

// settleDNSSEC writes what the user asked for in place of a status that only
// the API may set: DNSSEC is pending until the registrar has the DS record.
func settleDNSSEC(live *mappings.Live) {
	if status := live.Body.Text("status"); status == "pending" || status == "error" {
		live.Body["status"] = model.String("active")
		live.Body["passing_status"] = model.String(status)
	}
}

func ignorePassingStatus(item *mappings.Item, live *mappings.Live) {
	if status := live.Body.Text("passing_status"); status != "" {
		item.Ignore(model.PathTo("status"),
			"The API reports "+status+", which cannot be written. Take this off the list once DNSSEC is active.")
	}
}
