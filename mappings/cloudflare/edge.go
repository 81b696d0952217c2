package cloudflare

// edgeAreas are the products that stand in front of a site.
func edgeAreas() []area {
	return []area{zoneArea(), settingsArea(), dnsArea(), rulesetsArea(), rulesArea(), cacheArea(), securityArea()}
}
