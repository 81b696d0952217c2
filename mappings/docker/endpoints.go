package docker

import (
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

const reasonModeLeftOut = "Left out on purpose: a container that is made with this set to one of its networks loses " +
	"its aliases and addresses there."

// firstNetwork is the name of the network that network_mode joins, if the container is still on it.
func firstNetwork(body model.Object) string {
	mode := body.Text("HostConfig.NetworkMode")
	networks := body.Object("NetworkSettings.Networks")
	if mode == "default" {
		mode = "bridge"
	}
	if networks[mode] != nil {
		return mode
	}
	for _, name := range networks.Keys() {
		if endpoint, _ := networks[name].(model.Object); len(mode) >= shortID &&
			strings.HasPrefix(endpoint.Text("NetworkID"), mode) {
			return name
		}
	}
	return ""
}

// endpointsOf returns a block for each network, unless network_mode says it all.
// Once there is any block, the provider takes the container off the default bridge.
func endpointsOf(body model.Object) model.List {
	networks := body.Object("NetworkSettings.Networks")
	blocks := model.List{}
	for _, name := range networks.Keys() {
		block := endpointOf(body, name)
		if name != firstNetwork(body) || !model.IsZero(block) || (name == "bridge" && len(networks) > 1) {
			block["name"] = model.String(name)
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// endpointOf returns what the user chose for the container on one network.
func endpointOf(body model.Object, network string) model.Object {
	endpoint, _ := body.Object("NetworkSettings.Networks")[network].(model.Object)
	block := names{
		"ipv4_address": "IPAMConfig.IPv4Address", "ipv6_address": "IPAMConfig.IPv6Address",
		"link_local_ips": "IPAMConfig.LinkLocalIPs", "gw_priority": "GwPriority",
	}.from(endpoint)
	var options []string
	for _, name := range endpoint.Object("DriverOpts").Keys() {
		options = append(options, name+"="+model.Text(endpoint.Object("DriverOpts")[name]))
	}
	block["aliases"] = except(endpoint.List("Aliases"), shortIDOf(body))
	block["driver_opts"] = model.Strings(options...)
	if network == firstNetwork(body) && hasAPI(body, apiWithEndpointMAC) {
		block["mac_address"] = body.At("Config.MacAddress")
	}
	return block
}

func adjustNetworking(item *mappings.Item, body model.Object) {
	mode := body.Text("network_mode")
	first := firstNetwork(body)
	networks := body.Object("NetworkSettings.Networks")
	switch {
	case mode == "host" || mode == "none" || strings.HasPrefix(mode, "container:"):
	case len(networks) == 0:
		item.Warn("it is connected to no network, and a rebuilt one would be on " + mode)
	case mode == "default" || mode == "bridge":
	case first == "" || !model.IsZero(endpointOf(body, first)):
		delete(item.Attributes, "network_mode")
		item.Ignore(model.PathTo("network_mode"), reasonModeLeftOut)
	}
	if body.Text("Config.MacAddress") != "" && !hasAPI(body, apiWithEndpointMAC) {
		warnOfLoss(item, "MacAddress on this engine")
	}
	for _, name := range networks.Keys() {
		if endpoint, _ := networks[name].(model.Object); len(endpoint.List("Links")) > 0 {
			warnOfLoss(item, "Links")
		}
	}
}
