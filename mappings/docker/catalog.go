// Package docker declares the resource types of the kreuzwerker/docker provider.
// That provider is written by hand, so each type has a function that turns the
// engine's JSON into the provider's attributes.
package docker

import (
	_ "embed"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

//go:generate go run ../internal/tablegen -provider kreuzwerker/docker -version 4.2.0 -only types.txt

//go:embed table.json
var table []byte

// LabelFlag narrows a run to the objects with a label, given as KEY or KEY=VALUE.
const LabelFlag = "label"

const (
	containerType = "docker_container"
	networkType   = "docker_network"
	volumeType    = "docker_volume"
)

var skipSwarm = mappings.Unowned.Because("Swarm owns it")

// Catalog returns the declarations, joined with the provider's schema table.
func Catalog() (*mappings.Catalog, error) {
	parsed, err := schema.Parse(table)
	if err != nil {
		return nil, err
	}
	types := []*mappings.Type{container(), network(), volume()}
	for _, t := range types {
		t.Roots = []string{"engine"}
		t.ImportID = func(attributes model.Object) string { return attributes.Text("id") }
		t.Key = func(live *mappings.Live) string { return nameOf(live.Body) }
		t.Rules["labels.value"] = []mappings.Rule{mappings.SecretIf(secretInText)}
	}
	const noImporter, swarms = "the provider has no importer for this type", "Swarm's objects are left to Swarm"
	return &mappings.Catalog{
		Table: parsed, Prefix: "docker", Types: types, ZeroIsAbsent: true,
		Unsupported: map[string]string{
			"docker_buildx_builder": noImporter, "docker_image": noImporter, "docker_registry_image": noImporter,
			"docker_secret": noImporter, "docker_tag": noImporter,
			"docker_config": swarms, "docker_service": swarms,
			"docker_plugin": "a plugin is part of the engine's installation",
		},
		Drift:           mappings.PlatformDrift{CreationTimestamps: []string{"Created", "CreatedAt"}},
		BasePermissions: map[string][]string{"engine": {"GET /_ping", "GET /info"}},
		Starter:         mappings.Starter{OnlyForImport: isOnlyForImport},
		Label:           func(discover.Root) string { return "" },
		ProviderComment: "The engine is the one at DOCKER_HOST, or else the local one. DOCKER_CERT_PATH turns on TLS.",
	}, nil
}

// isOnlyForImport holds for what the provider never reads, and so keeps as it was written once it has created it.
func isOnlyForImport(item *mappings.Item, ignored model.Ignored) bool {
	return ignored.Reason == reasonSettings || item.IsNotReadBack(ignored.Path[0].Name)
}

func nameOf(body model.Object) string { return strings.TrimPrefix(body.Text("Name"), "/") }

// skipUnlabelled applies --label, as the engine's own filter would, to the labels at a path.
func skipUnlabelled(path string) func(*mappings.Live) mappings.Skip {
	return func(live *mappings.Live) mappings.Skip {
		for _, filter := range live.Scope[LabelFlag] {
			name, wanted, exact := strings.Cut(filter, "=")
			if value, has := live.Body.Object(path)[name]; !has || (exact && model.Text(value) != wanted) {
				return mappings.Filtered.Because("its labels do not match --label")
			}
		}
		return mappings.Skip{}
	}
}

// skipLabelled skips the objects that have one of some labels at a path.
func skipLabelled(skip mappings.Skip, path string, names ...string) func(*mappings.Live) mappings.Skip {
	return func(live *mappings.Live) mappings.Skip {
		if len(live.Body.Object(path).Pick(names...)) > 0 {
			return skip
		}
		return mappings.Skip{}
	}
}
