package plugin

import (
	"fmt"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/mappings/model"
)

func TestAConfigurationThatWritesIsRefused(t *testing.T) {
	const (
		version4 = `{"resource_provider_registrations": %s, "resource_providers_to_register": %s}`
		addNone  = `add resource_provider_registrations = "none" to its block`
	)
	for _, c := range []struct{ config, env, want string }{
		{config: `{"region": "a"}`},
		{config: fmt.Sprintf(version4, "null", "null"), want: addNone},
		{config: fmt.Sprintf(version4, `"none"`, "[]")},
		{config: fmt.Sprintf(version4, "null", "null"), env: "ARM_RESOURCE_PROVIDER_REGISTRATIONS=none"},
		{config: fmt.Sprintf(version4, `"core"`, "[]"), env: "ARM_RESOURCE_PROVIDER_REGISTRATIONS=none", want: addNone},
		{config: fmt.Sprintf(version4, `"none"`, `["Microsoft.Web"]`), want: "take resource_providers_to_register out"},
		{config: `{"skip_provider_registration": null}`, want: "add skip_provider_registration = true"},
		{config: `{"skip_provider_registration": true}`},
		{config: `{"skip_provider_registration": null}`, env: "ARM_SKIP_PROVIDER_REGISTRATION=true"},
	} {
		config, _ := model.ParseJSON(c.config)
		err := refuseWrites(model.ToCty(config), []string{c.env})
		if (err == nil) != (c.want == "") || (err != nil && !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s %s: got %v, want %q", c.config, c.env, err, c.want)
		}
	}
}
