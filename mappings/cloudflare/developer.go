package cloudflare

// developerAreas are the products that run code and store data.
func developerAreas() []area {
	return []area{workersArea()}
}
