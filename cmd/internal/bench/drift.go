//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

func driftCases() []benchCase {
	drift := func(args ...string) []string { return append([]string{programName, "drift"}, args...) }
	return []benchCase{
		{
			name: "`drift`, records", size: 10_000, prepare: prepareAdoptedRecords,
			command: drift("out"), inspect: demand("No drift"),
		},
		{
			name: "`drift --state`, items of one list", size: 50_000, prepare: prepareChangedList(),
			command: drift("--state", "out/terraform.tfstate", "--type", "list"), exit: 2, inspect: demand(changedItem),
		},
		{
			name: "`drift` of a generated directory, items of one list", size: 50_000,
			prepare: prepareChangedList("generate", "--out", "out"),
			command: drift("out"), exit: 2, inspect: demand(changedItem),
		},
		{
			name: "`drift --baseline`, items of one list", size: 50_000,
			prepare: prepareChangedList("snapshot", "--output", "before.json"),
			command: drift("--baseline", "before.json"), exit: 2, inspect: demand(changedItem),
		},
	}
}

// demand fails a run that did not print a text.
func demand(text string) func(result) (string, error) {
	return func(r result) (string, error) {
		if !strings.Contains(r.output, text) {
			return "", fmt.Errorf("the output lacks %q: %.2000s", text, r.output)
		}
		return "", nil
	}
}

// savedResource spells one resource of a state.
func savedResource(typeName, name string, instances ...string) string {
	const resource = `{"mode":"managed","type":%q,"name":%q,"instances":[%s]}`
	return fmt.Sprintf(resource, typeName, name, strings.Join(instances, ","))
}

// writeState saves a state in "out", indented as Terraform does it.
func (s *stage) writeState(resources ...string) error {
	const state = `{"version":4,"resources":[%s]}`
	var text bytes.Buffer
	err := json.Indent(&text, fmt.Appendf(nil, state, strings.Join(resources, ",")), "", "  ")
	if err != nil {
		return err
	}
	return s.write("out/terraform.tfstate", text.Bytes())
}

// prepareAdoptedRecords leaves the records generated in "out", with the state that their import gives.
func prepareAdoptedRecords(ctx context.Context, s *stage, size int) error {
	if err := prepareGenerated(ctx, s, size); err != nil {
		return err
	}
	return s.writeRecordsState(size)
}

// writeRecordsState saves so many records as the instances of one block.
func (s *stage) writeRecordsState(size int) error {
	const instance = `{"index_key":"host-%d/A/%s","attributes":{"zone_id":%q,%s}`
	instances := make([]string, size)
	for i, record := range records(size, 0) {
		instances[i] = fmt.Sprintf(instance, i, address(i), fake.DemoZoneID, record[1:])
	}
	return s.writeState(savedResource("cloudflare_dns_record", "example_com", instances...))
}

const changedItem = `comment: "number 0" -> "changed"`

// prepareChangedList runs a command on one list, if it is given one, writes the list's state, and changes an item.
func prepareChangedList(command ...string) func(context.Context, *stage, int) error {
	return func(ctx context.Context, s *stage, size int) error {
		const (
			item     = `{"asn":null,"comment":"number %d","hostname":null,"ip":%q,"redirect":null}`
			instance = `{"attributes":{"id":%q,"account_id":%q,"name":"blocked","kind":"ip","items":[%s]}}`
		)
		items := make([]string, size)
		for i := range items {
			items[i] = fmt.Sprintf(item, i, address(i))
		}
		if len(command) > 0 {
			if err := s.runOnList(ctx, size, command); err != nil {
				return err
			}
		}
		saved := fmt.Sprintf(instance, objectID(0), fake.DemoAccountID, strings.Join(items, ","))
		if err := s.writeState(savedResource("cloudflare_list", "account_blocked", saved)); err != nil {
			return err
		}
		return s.serveBlocked(ctx, size, "changed")
	}
}

func (s *stage) runOnList(ctx context.Context, size int, command []string) error {
	if err := s.serveBlocked(ctx, size, "number 0"); err != nil {
		return err
	}
	scope := []string{"--account", fake.DemoAccountID, "--type", "list"}
	return s.run(ctx, slices.Concat([]string{programName}, command, scope)...)
}

// serveBlocked serves the demo with one list of addresses, whose first item has a comment.
func (s *stage) serveBlocked(ctx context.Context, size int, firstComment string) error {
	const item = `{"id":%q,"ip":%q,"comment":%q,` +
		`"created_on":"2026-01-01T00:00:00Z","modified_on":"2026-01-01T00:00:00Z"}`
	demo, err := fake.Demo()
	if err != nil {
		return err
	}
	items := make([]json.RawMessage, size)
	for i := range items {
		items[i] = fmt.Appendf(nil, item, objectID(i), address(i), fmt.Sprint("number ", i))
	}
	items[0] = fmt.Appendf(nil, item, objectID(0), address(0), firstComment)
	lists := "/accounts/" + fake.DemoAccountID + "/rules/lists"
	list := fmt.Appendf(nil, `{"id":%q,"name":"blocked","kind":"ip"}`, objectID(0))
	demo[lists] = &fake.Route{List: []json.RawMessage{list}}
	demo[lists+"/"+objectID(0)+"/items"] = &fake.Route{List: items, Paging: "cursors", MaxPage: 500}
	return s.serve(ctx, demo)
}
