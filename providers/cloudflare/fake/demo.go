package fake

import (
	_ "embed"
	"encoding/json"
)

const (
	// DemoAccount is the name of the account in the sample estate.
	DemoAccount = "Example"
	// DemoAccountID is its id.
	DemoAccountID = "ac2cb905bd038bb6b7a7d3ec07a2658f"
	// DemoZoneID is the id of example.com there.
	DemoZoneID = "b84e51d23ad949f5e198c90b1d4b0087"
)

//go:embed demo.json
var demo []byte

// Demo returns a fresh copy of the sample estate: an account with two zones.
func Demo() (Estate, error) {
	var estate Estate
	err := json.Unmarshal(demo, &estate)
	return estate, err
}
