package cloudflare

import "github.com/import-infra/import-infra/mappings"

func waitingRoomsArea() area {
	const rooms = zones + "/waiting_rooms"
	inRoom := map[string]string{"waiting_room_id": "{parent}"}
	return area{file: "waiting_rooms", types: []*mappings.Type{
		{
			Name:     "cloudflare_waiting_room",
			Endpoint: inPagesOf(100, rooms),
			Plain:    true,
			Order:    []string{"name", "description", "host", "path"},
			Rules:    mappings.Rules{"custom_page_html": {mappings.InFile(".html")}},
		},
		{
			Name:     "cloudflare_waiting_room_event",
			Parent:   "cloudflare_waiting_room",
			Endpoint: inPagesOf(100, rooms+"/{parent}/events"),
			Set:      inRoom,
			Order:    []string{"name", "description", "prequeue_start_time", "event_start_time", "event_end_time"},
			Rules:    mappings.Rules{"custom_page_html": {mappings.InFile(".html")}},
		},
		{
			Name:     "cloudflare_waiting_room_rules",
			Parent:   "cloudflare_waiting_room",
			Endpoint: single(rooms + "/{parent}/rules"),
			Set:      inRoom,
			Plain:    true,
			Skip:     offWithout("items"),
			Rules:    mappings.Rules{"rules": {mappings.From("items")}, "rules.expression": {namesLists}},
		},
		{
			Name:     "cloudflare_waiting_room_settings",
			Endpoint: single(rooms + "/settings"),
			Skip:     offWithout("search_engine_crawler_bypass"),
		},
	}}
}
