package solve

import (
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
)

// This file holds what is known of particular providers, and that no call to them reveals. It only ever adds warnings.

// misread lists the attributes that a provider reads as false when they are not set, although
// they then default to true. The plan is quiet, and the next update of the object sets them to false.
var misread = map[string][]string{
	"kubernetes": {"automount_service_account_token", "enable_service_links"},
}

// unstated holds, by type, what a rebuild needs that is in no attribute.
var unstated = map[string]string{
	"aws_api_gateway_deployment": "a rebuild needs depends_on its API's methods and integrations, " +
		"which no attribute names",
}

// knownFaults returns the warnings that this file has for the object.
func (s *solver) knownFaults() []string {
	var warnings []string
	provider, _, _ := strings.Cut(s.object.Type(), "_")
	fields := s.tree.where(func(f *field) bool {
		return slices.Contains(misread[provider], f.name) && f.value == model.Value(model.Bool(false))
	})
	if len(fields) > 0 {
		warnings = append(warnings, "the provider may have misread "+names(fields)+": it reads an unset value as "+
			"false, though that means true, and the next update would set false. Check the live object")
	}
	if warning := unstated[s.object.Type()]; warning != "" {
		warnings = append(warnings, warning)
	}
	return warnings
}
