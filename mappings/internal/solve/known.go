package solve

import (
	"slices"
	"strings"
)

// This file holds what is known of particular providers, and that no call to them reveals. It only ever adds warnings.

// misread lists, by the beginning of a type's name, the attributes that the provider reads as false or 0 when they
// are not set, although that is not their default. The plan is quiet, and the next update of the object sets them so.
var misread = map[string][]string{
	"kubernetes_":         {"automount_service_account_token", "enable_service_links"},
	"kubernetes_cron_job": {"backoff_limit", "parallelism"},
}

// unstated holds, by type, what a rebuild needs that is in no attribute.
var unstated = map[string]string{
	"aws_api_gateway_deployment": "a rebuild needs depends_on its API's methods and integrations, " +
		"which no attribute names",
	"aws_vpc_peering_connection": "a rebuild would not be accepted without auto_accept, which is not read back, " +
		"or an aws_vpc_peering_connection_accepter",
}

// knownFaults returns the warnings that this file has for the object.
func (s *solver) knownFaults() []string {
	var warnings []string
	var doubtful []string
	for prefix, attributes := range misread {
		if strings.HasPrefix(s.object.Type(), prefix) {
			doubtful = append(doubtful, attributes...)
		}
	}
	fields := s.tree.where(func(f *field) bool {
		return slices.Contains(doubtful, f.name) && f.value != nil && f.zero()
	})
	if len(fields) > 0 {
		warnings = append(warnings, "the provider may have misread "+names(fields)+": it reads an unset value as "+
			"false or 0, which is not the default, and the next update would set that. Check the live object")
	}
	if warning := unstated[s.object.Type()]; warning != "" {
		warnings = append(warnings, warning)
	}
	return warnings
}
