package cloudflare

import (
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// edgeAreas are the products that stand in front of a site.
func edgeAreas() []area {
	return []area{
		zoneArea(), settingsArea(), dnsArea(), nameServersArea(), rulesetsArea(), rulesArea(), listsArea(), cacheArea(),
		securityArea(), apiShieldArea(), tlsArea(), mutualTLSArea(), hostnamesArea(), loadBalancingArea(),
		spectrumArea(),
		waitingRoomsArea(), customPagesArea(), emailRoutingArea(), logsArea(), speedArea(),
	}
}

// inPagesOf is listed for a collection with numbered pages, of a size that
// the API accepts. Zero leaves the size to the API.
func inPagesOf(size int, path string) discover.Endpoint {
	endpoint := listed(path)
	endpoint.PerPage = size
	endpoint.Paged = true
	return endpoint
}

// knownBy names the field that identifies a collection's objects, where that is not "id".
func knownBy(field string, endpoint discover.Endpoint) discover.Endpoint {
	endpoint.ID = field
	return endpoint
}

// switchedBy is for a listing that the API refuses while a field of the setting at a path has the value off.
func switchedBy(path, field, off string, endpoint discover.Endpoint) discover.Endpoint {
	endpoint.Switch = discover.Switch{Get: path, Off: discover.Match{Field: field, Values: []string{off}}}
	return endpoint
}

// soldWith is for a listing that is not in the plan if the setting at a path is refused for that reason.
func soldWith(path string, endpoint discover.Endpoint) discover.Endpoint {
	endpoint.Switch = discover.Switch{Get: path}
	return endpoint
}

// offWithout skips an object in which a field is absent, false or empty.
func offWithout(field string) func(*mappings.Live) mappings.Skip {
	return func(live *mappings.Live) mappings.Skip {
		if model.IsZero(live.Body.At(field)) {
			return skipOff
		}
		return mappings.Skip{}
	}
}

// neverConfigured drops a field that is null after an import, and that the
// provider replaces the object for if it is configured at all.
func neverConfigured(field string) func(*mappings.Live) {
	return func(live *mappings.Live) { delete(live.Body, field) }
}
