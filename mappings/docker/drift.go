package docker

import (
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// respellContainer covers the attributes of which a state holds what some
// configuration said, and the engine what came of that.
func respellContainer(expected model.Object, live *mappings.Item) {
	delete(expected, "start") // it matters only at creation
	addInherited(expected, live, "env", variableName)
	addInherited(expected, live, "labels", labelName)
	respellPorts(expected, live.Values)
	respellEndpoints(expected, live.Values)
	for _, device := range expected.Objects("devices") {
		if device.Text("container_path") == device.Text("host_path") {
			delete(device, "container_path")
		}
	}
}

func variableName(v model.Value) string {
	if parts, joined := v.(model.Template); joined {
		v = parts[0]
	}
	name, _, _ := strings.Cut(model.Text(v), "=")
	return name
}

func labelName(v model.Value) string {
	block, _ := v.(model.Object)
	return block.Text("label")
}

// addInherited adds to a recorded set the elements that come from the image:
// those that are live and that the item's configuration does not say.
func addInherited(expected model.Object, live *mappings.Item, attribute string, nameOf func(model.Value) string) {
	recorded := expected.List(attribute)
	written := live.Attributes.List(attribute)
	if blocks, nested := live.Attributes[attribute].(model.Blocks); nested {
		written = model.List(blocks)
	}
	if len(recorded) == 0 && len(written) > 0 { // an import recorded nothing
		return
	}
	said := slices.Concat(recorded, written)
	for _, element := range live.Values.List(attribute) {
		if !slices.ContainsFunc(said, func(other model.Value) bool { return nameOf(other) == nameOf(element) }) {
			recorded = append(recorded, element)
		}
	}
	expected[attribute] = recorded
}

// respellPorts takes ports to be the same if they differ only as a stop or a
// start makes them differ: in order, in the ports that the engine picks, and in
// whether "every address" is one binding or two.
func respellPorts(expected, live model.Object) {
	picked := map[string]bool{}
	for _, port := range live.Objects("ports") {
		picked[port.Text("internal")+"/"+port.Text("protocol")] = port["external"] == nil
	}
	meanings := func(attributes model.Object) map[string]bool {
		all := map[string]bool{}
		for _, port := range attributes.Objects("ports") {
			inside := port.Text("internal") + "/" + port.Text("protocol")
			external := port.Text("external")
			address := port.Text("ip")
			if picked[inside] {
				external = ""
			}
			if address == "::" {
				address = "0.0.0.0"
			}
			all[inside+" "+address+" "+external] = true
		}
		return all
	}
	recorded := meanings(expected)
	bound := meanings(live)
	// It has given up the image's ports until it starts again.
	if live.Flag("publish_all_ports") && !live.Flag("must_run") {
		maps.DeleteFunc(recorded, func(meaning string, _ bool) bool { return !bound[meaning] })
	}
	if maps.Equal(recorded, bound) {
		expected["ports"] = live["ports"]
	}
}

// respellEndpoints covers a block that names its network by id, and one that only repeats network_mode.
func respellEndpoints(expected, live model.Object) {
	unmatched := slices.DeleteFunc(live.Objects("networks_advanced"), func(block model.Object) bool {
		return hasEndpoint(expected, block.Text("name"))
	})
	for _, block := range expected.Objects("networks_advanced") {
		i := slices.IndexFunc(unmatched, func(other model.Object) bool {
			return endpointSummary(other) == endpointSummary(block)
		})
		if i >= 0 && fullID.MatchString(block.Text("name")) {
			block["name"] = unmatched[i]["name"]
			unmatched = slices.Delete(unmatched, i, i+1)
		}
	}
	if mode := live.Text("network_mode"); !hasEndpoint(live, mode) {
		expected["networks_advanced"] = slices.DeleteFunc(expected.List("networks_advanced"), func(v model.Value) bool {
			block, _ := v.(model.Object)
			return block.Text("name") == mode && endpointSummary(block) == ""
		})
	}
}

func hasEndpoint(attributes model.Object, network string) bool {
	return slices.ContainsFunc(attributes.Objects("networks_advanced"), func(block model.Object) bool {
		return block.Text("name") == network
	})
}

func endpointSummary(block model.Object) string {
	return block.Text("ipv4_address") + block.Text("ipv6_address") +
		strings.Join(slices.Sorted(slices.Values(texts(block.List("aliases")))), " ")
}
