package plugin

import (
	"errors"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// refuseWrites fails for a configuration under which configuring would itself change the
// platform. It goes by the schema's attributes and not by a name, so that it holds for forks.
func refuseWrites(config cty.Value, env []string) error {
	const registers = "this provider registers Azure resource providers when it is configured, which is a write; "
	skipped := setting(config, "skip_provider_registration", env, "ARM_SKIP_PROVIDER_REGISTRATION") == "true"
	switch has := config.Type().HasAttribute; {
	case has("resource_providers_to_register") && isFilled(config.GetAttr("resource_providers_to_register")):
		return errors.New(registers + "take resource_providers_to_register out of its block")
	case skipped:
	case has("resource_provider_registrations"):
		if setting(config, "resource_provider_registrations", env, "ARM_RESOURCE_PROVIDER_REGISTRATIONS") != "none" {
			return errors.New(registers + `add resource_provider_registrations = "none" to its block`)
		}
	case has("skip_provider_registration"):
		return errors.New(registers + "add skip_provider_registration = true to its block")
	}
	return nil
}

func isFilled(list cty.Value) bool {
	return !list.IsNull() && list.CanIterateElements() && list.LengthInt() > 0
}

// setting returns an argument as text, or else the variable that the provider takes it from.
func setting(config cty.Value, name string, env []string, variable string) string {
	if config.Type().HasAttribute(name) {
		switch v := config.GetAttr(name); {
		case v.IsNull():
		case v.Type() == cty.String:
			return v.AsString()
		case v.RawEquals(cty.True):
			return "true"
		default:
			return ""
		}
	}
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, variable+"="); ok {
			return value
		}
	}
	return ""
}
