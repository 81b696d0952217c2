package fake

import (
	_ "embed"
	"encoding/json"
)

// DemoAccount is the name of the account in the sample estate.
const DemoAccount = "Example"

//go:embed demo.json
var demo []byte

// Demo returns a fresh copy of the sample estate: an account with two zones.
func Demo() (Estate, error) {
	var estate Estate
	err := json.Unmarshal(demo, &estate)
	return estate, err
}
