// Package fieldstest builds fields and values from JSON, for tests.
package fieldstest

import (
	"encoding/json"
	"testing"

	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// Build returns the fields for the attributes of a table's resource.
func Build(t testing.TB, attributes string) fields.List {
	t.Helper()
	var resource schema.Resource
	if err := json.Unmarshal([]byte(attributes), &resource.Attributes); err != nil {
		t.Fatal(err)
	}
	all, err := fields.Build(&resource)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// Object parses a JSON object.
func Object(t testing.TB, text string) model.Object {
	t.Helper()
	var object model.Object
	if err := json.Unmarshal([]byte(text), &object); err != nil {
		t.Fatal(err)
	}
	return object
}
