//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/import-infra/import-infra/mappings/cloudflare"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

const demoZone = "/zones/" + fake.DemoZoneID

// zoneCases count the requests of whole zones, between the most and the least that the bulk call for settings saves.
func zoneCases() []benchCase {
	allZones := []string{programName, "generate", "--all-zones", "--out", "out"}
	return []benchCase{
		{
			name: "`generate`, a whole zone, 9 settings listed", latency: far,
			prepare: prepareDemo, command: generateZone,
		},
		{
			name: "`generate`, whole zones, every setting listed", size: 1, latency: far,
			prepare: prepareZones, command: allZones,
		},
	}
}

// prepareZones serves copies of the demo's first zone.
func prepareZones(ctx context.Context, s *stage, size int) error {
	const zone = `{"id":%q,"name":"example-%d.com","type":"full","account":{"id":%q}}`
	demo, err := fake.Demo()
	if err != nil {
		return err
	}
	demo[demoZone+"/settings"].List, err = everySetting()
	if err != nil {
		return err
	}
	estate := maps.Clone(demo)
	zones := make([]json.RawMessage, size)
	for i := range zones {
		zones[i] = fmt.Appendf(nil, zone, objectID(i), i, fake.DemoAccountID)
		for path, route := range demo {
			if below, isInZone := strings.CutPrefix(path, demoZone); isInZone {
				estate["/zones/"+objectID(i)+below] = route
			}
		}
	}
	estate["/zones"].List = zones
	return s.serve(ctx, estate)
}

func everySetting() ([]json.RawMessage, error) {
	catalog, err := cloudflare.Catalog()
	if err != nil {
		return nil, err
	}
	var settings []json.RawMessage
	for _, id := range catalog.Type("cloudflare_zone_setting").Endpoint.Known {
		settings = append(settings, fmt.Appendf(nil, `{"id":%q,"value":"on","editable":true}`, id))
	}
	return settings, nil
}

func prepareDemo(ctx context.Context, s *stage, _ int) error {
	demo, err := fake.Demo()
	if err != nil {
		return err
	}
	return s.serve(ctx, demo)
}
