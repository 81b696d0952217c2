package providers

import (
	"github.com/import-infra/import-infra/discover"
	declarations "github.com/import-infra/import-infra/mappings/ovirt"
	"github.com/import-infra/import-infra/providers/ovirt"
)

func ovirtPlatform() *Platform {
	return &Platform{
		Name:  "ovirt",
		Title: "oVirt",
		Flags: []Flag{
			{Name: ovirt.ClusterFlag, Usage: "only what is in this cluster, by name or id"},
			{Name: ovirt.InsecureFlag, Switch: true, Usage: "do not check the engine's certificate"},
		},
		Catalog: declarations.Catalog,
		Open:    ovirt.Open,
		ScopeOf: func([]discover.Root) discover.Scope { return discover.Scope{} },
	}
}
