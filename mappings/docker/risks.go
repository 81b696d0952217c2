package docker

import (
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/internal/risk"
	"github.com/import-infra/import-infra/mappings/model"
)

// containerRisk returns the findings about a container that are of high severity.
func containerRisk() risk.Rule {
	return risk.FirstOf(
		risk.Becomes("a container is privileged", risk.Is("privileged", "true")),
		risk.Becomes("a container shares the host's network", risk.Is("network_mode", "host")),
		risk.Becomes("a container shares the host's processes", risk.Is("pid_mode", "host")),
		risk.Becomes("a container can control the engine", mountsTheSocket),
		risk.Gains("a port is open to the world", portsOnEveryAddress),
		risk.Gains("a container has another capability", addedCapabilities),
	)
}

func mountsTheSocket(container model.Object) bool {
	mounts := slices.Concat(container.Objects("mounts"), container.Objects("volumes"))
	return slices.ContainsFunc(mounts, func(mount model.Object) bool {
		return strings.HasSuffix(mount.Text("source")+mount.Text("host_path"), "/docker.sock")
	})
}

func portsOnEveryAddress(container model.Object) []string {
	var ports []string
	for _, port := range container.Objects("ports") {
		if slices.Contains([]string{"", "0.0.0.0", "::"}, port.Text("ip")) {
			ports = append(ports, port.Text("internal"))
		}
	}
	return ports
}

func addedCapabilities(container model.Object) []string {
	var added []string
	for _, block := range container.Objects("capabilities") {
		for _, capability := range block.List("add") {
			added = append(added, strings.TrimPrefix(strings.ToUpper(model.Text(capability)), "CAP_"))
		}
	}
	return added
}
