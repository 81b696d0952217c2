package providers

import (
	"github.com/import-infra/import-infra/discover"
	declarations "github.com/import-infra/import-infra/mappings/docker"
	"github.com/import-infra/import-infra/providers/docker"
)

func dockerPlatform() *Platform {
	return &Platform{
		Name:  "docker",
		Title: "Docker",
		Flags: []Flag{
			{
				Name:  declarations.LabelFlag,
				Usage: "take only objects with this label, as KEY or KEY=VALUE; all that are given must match",
			},
		},
		Catalog: declarations.Catalog,
		Open:    docker.Open,
		// The environment chooses the one engine.
		ScopeOf: func([]discover.Root) discover.Scope { return discover.Scope{} },
	}
}
