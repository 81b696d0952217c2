package docker

import (
	"cmp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

const (
	reasonPortsUnbound = "The provider reads only the ports that are bound just now. " +
		"An edit takes effect only with -replace, or once it is off this list."
	reasonPortsShuffled = "The provider reads the bindings of one port in no fixed order, " +
		"and would then plan a replacement. An edit takes effect only with -replace."
	reasonTwinsShuffled = "The engine may swap a port's addresses in a new container, " +
		"which every plan would then replace. These count the ports blocks from 0."
)

// portsAreBound reports whether the provider finds each port that was asked for.
// It finds none on a stopped container, or on one with only an internal network.
func portsAreBound(body model.Object) bool {
	asked := body.Object("HostConfig.PortBindings")
	return !slices.ContainsFunc(asked.Keys(), func(port string) bool {
		return len(asked.Objects(port)) > 0 &&
			(!body.Flag("State.Running") || len(body.Object("NetworkSettings.Ports").Objects(port)) == 0)
	})
}

// portsOf returns the ports in the provider's order. They are those that are
// bound, where "every address" has become one binding for IPv4 and one for
// IPv6. A port of the host that the engine picked is not the user's choice.
func portsOf(body model.Object) model.List {
	asked := body.Object("HostConfig.PortBindings")
	bindings := asked
	if portsAreBound(body) {
		bindings = body.Object("NetworkSettings.Ports")
	}
	ports := bindings.Keys()
	slices.SortStableFunc(ports, func(a, b string) int { return cmp.Compare(portNumber(a), portNumber(b)) })
	blocks := model.List{}
	for _, port := range ports {
		_, protocol, _ := strings.Cut(port, "/")
		for _, binding := range bindings.Objects(port) {
			block := model.Object{
				"internal": model.Int(portNumber(port)), "protocol": model.String(cmp.Or(protocol, "tcp")),
				"ip": model.String(cmp.Or(binding.Text("HostIp"), "0.0.0.0")),
			}
			external := portNumber(binding.Text("HostPort"))
			if external != 0 && wasChosen(external, asked.Objects(port)) {
				block["external"] = model.Int(external)
			}
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// portNumber reads the number that "80/tcp", "8080" or "8000-8010" starts with.
func portNumber(text string) int64 {
	number, _, _ := strings.Cut(strings.ReplaceAll(text, "-", "/"), "/")
	return integer(model.String(number))
}

// wasChosen reports whether one of the bindings names a port of the host, or a range with it.
func wasChosen(external int64, asked []model.Object) bool {
	return slices.ContainsFunc(asked, func(binding model.Object) bool {
		first, last, _ := strings.Cut(binding.Text("HostPort"), "-")
		return portNumber(first) <= external && external <= portNumber(cmp.Or(last, first))
	})
}

func adjustPorts(item *mappings.Item, body model.Object) {
	switch {
	case !portsAreBound(body) || (body.Flag("publish_all_ports") && !body.Flag("State.Running")):
		item.Ignore(model.PathTo("ports"), reasonPortsUnbound)
	case orderMisleads(body.Objects("ports")):
		item.Ignore(model.PathTo("ports"), reasonPortsShuffled)
	default:
		ignoreTwinAddresses(item, body.Objects("ports"))
	}
	asked := body.Object("HostConfig.PortBindings")
	for _, port := range body.Object("Config.ExposedPorts").Keys() {
		published := len(asked.Objects(port))+len(body.Object("NetworkSettings.Ports").Objects(port)) > 0
		if !published && body.Object("ImageConfig.ExposedPorts")[port] == nil {
			warnOfLoss(item, "a port that is exposed and not published ("+port+")")
		}
		isRange := func(binding model.Object) bool { return strings.Contains(binding.Text("HostPort"), "-") }
		if slices.ContainsFunc(asked.Objects(port), isRange) {
			warnOfLoss(item, "a range of host ports to pick from ("+port+")")
		}
	}
}

// orderMisleads reports whether an order that is left to chance can look like a
// change. The provider sorts by number alone, and its comparison makes up for
// that only if each port has one binding, at a given port of the host.
func orderMisleads(ports []model.Object) bool {
	var shared, ambiguous bool
	for i, port := range ports {
		ambiguous = ambiguous || port["external"] == nil
		if !followsSameNumber(ports, i) {
			continue
		}
		sameProtocol := ports[i-1].Text("protocol") == port.Text("protocol")
		if sameProtocol && ports[i-1].Text("external") != port.Text("external") {
			return true
		}
		shared = shared || !sameProtocol
		ambiguous = ambiguous || sameProtocol
	}
	return shared && ambiguous
}

func followsSameNumber(ports []model.Object, i int) bool {
	return i > 0 && ports[i-1].Text("internal") == ports[i].Text("internal")
}

// ignoreTwinAddresses covers the bindings that differ only in their address,
// which Docker 20.10 reports in the reverse of the order that they were given in.
func ignoreTwinAddresses(item *mappings.Item, ports []model.Object) {
	for i := range ports {
		if followsSameNumber(ports, i) && ports[i-1].Text("protocol") == ports[i].Text("protocol") {
			item.Ignore(model.PathTo("ports").Index(i-1).Attribute("ip"), reasonTwinsShuffled)
			item.Ignore(model.PathTo("ports").Index(i).Attribute("ip"), reasonTwinsShuffled)
		}
	}
}
