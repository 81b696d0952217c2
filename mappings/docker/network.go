package docker

import (
	"maps"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

const stackLabel = "com.docker.stack.namespace"

func network() *mappings.Type {
	return &mappings.Type{
		Name: networkType, File: "networks", Permissions: []string{"GET /networks"},
		Skip: mappings.FirstOf(
			mappings.Unowned.Because("built into the engine").When("Name", "bridge", "host", "none"),
			skipSwarm.When("Scope", "swarm"),
			skipSwarm.When("Name", "docker_gwbridge"),
			skipLabelled(skipSwarm, "Labels", stackLabel),
			skipUnlabelled("Labels"),
			mappings.Unimportable.Because("the provider cannot make a configuration-only network").When("ConfigOnly"),
		),
		Reshape: reshapeNetwork,
		Adjust:  adjustNetwork,
		Order:   []string{"name", "driver", "subnet", "ip_range", "gateway"},
		Rules: mappings.Rules{
			"driver":       {mappings.Default(model.String("bridge"))},
			"internal":     {mappings.OmitEmpty},
			"ipam_driver":  {mappings.Default(model.String("default"))},
			"ipam_options": {mappings.SecretIf(secretInOption)},
			"options":      {mappings.SecretIf(secretInOption)},
		},
	}
}

func reshapeNetwork(live *mappings.Live) {
	body := live.Body
	maps.Copy(body, names{
		"name": "Name", "driver": "Driver", "scope": "Scope", "options": "Options", "internal": "Internal",
		"attachable": "Attachable",
		"ingress":    "Ingress", "ipv6": "EnableIPv6", "ipam_driver": "IPAM.Driver", "ipam_options": "IPAM.Options",
	}.from(body))
	body["labels"] = labelBlocks(body.Object("Labels"))
	body["ipam_config"] = names{
		"subnet": "Subnet", "ip_range": "IPRange", "gateway": "Gateway", "aux_address": "AuxiliaryAddresses",
	}.fromEach(body.Objects("IPAM.Config"))
}

func adjustNetwork(item *mappings.Item, live *mappings.Live) {
	if live.Body.Text("ConfigFrom.Network") != "" {
		warnOfLoss(item, "ConfigFrom")
	}
	if live.Body.Text("EnableIPv4") == "false" {
		warnOfLoss(item, "EnableIPv4 = false")
	}
	ignoreIfUnset(item, "ipam_driver")
}
