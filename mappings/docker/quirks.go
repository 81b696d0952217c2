package docker

import (
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// What this file makes up for was seen in provider 4.2.0.

const (
	reasonMisread = "The provider reads this back wrongly. An edit takes effect only with -replace."
	reasonUnset   = "The engine reports this as empty, which cannot be written. " +
		"Take it off this list before you set it."
	reasonSettings = "The provider's own settings, which an import leaves empty."
	reasonRespelt  = "The container spells these without CAP_, and a rebuilt one will not. " +
		"Take this off the list once it has been replaced."
)

// The minor versions of the engine's API from which the provider can set something.
const (
	apiWithEndpointMAC = 44
	apiWithSubpath     = 45
)

func hasAPI(body model.Object, minor int64) bool {
	return integer(model.String(strings.TrimPrefix(body.Text("EngineDefaults.APIVersion"), "1."))) >= minor
}

func warnOfLoss(item *mappings.Item, what string) {
	item.Warn("the provider cannot set " + what + ", which a rebuild would lose")
}

// ignoreIfUnset covers an attribute with a default that the engine leaves empty,
// as it does when a client other than the docker command made the object.
func ignoreIfUnset(item *mappings.Item, attribute string) {
	if item.Values.Text(attribute) == "" {
		delete(item.Attributes, attribute)
		item.Ignore(model.PathTo(attribute), reasonUnset)
	}
}

// adjustProviderSettings covers the attributes that steer the provider, and are no part of a container.
func adjustProviderSettings(item *mappings.Item, body model.Object) {
	if !body.Flag("State.Running") {
		item.Attributes["start"] = model.Bool(false)
	}
	for _, name := range []string{
		"attach", "container_read_refresh_timeout_milliseconds", "logs", "must_run", "remove_volumes", "start", "wait",
		"wait_timeout",
	} {
		item.Ignore(model.PathTo(name), reasonSettings)
	}
}

// adjustHosts covers IPv6 addresses, which the provider reads only as far as their first colon.
func adjustHosts(item *mappings.Item, _ model.Object) {
	for _, host := range item.Values.Objects("host") {
		if read, _, cut := strings.Cut(host.Text("ip"), ":"); cut {
			host["ip"] = model.String(read)
			item.Ignore(model.PathTo("host"), reasonMisread)
		}
	}
}

// adjustCapabilities covers an old client's spelling. The provider compares
// text and creates with the full names, so that either spelling alone would plan
// a replacement: the full one at the import, the old one ever after a rebuild.
func adjustCapabilities(item *mappings.Item, _ model.Object) {
	for list := range model.Find[model.List](item.Attributes["capabilities"]) {
		for i, spelt := range texts(list) {
			full := strings.ToUpper(spelt)
			if full != "ALL" && !strings.HasPrefix(full, "CAP_") {
				full = "CAP_" + full
			}
			if full != spelt {
				list[i] = model.String(full)
				item.Ignore(model.PathTo("capabilities"), reasonRespelt)
			}
		}
	}
}

// adjustSystemPaths restores an option that clients turn into an empty list of masked paths.
func adjustSystemPaths(item *mappings.Item, body model.Object) {
	if masked := body.List("HostConfig.MaskedPaths"); masked != nil && len(masked) == 0 && !body.Flag("privileged") {
		item.Attributes["security_opts"] = append(item.Attributes.List("security_opts"),
			model.String("systempaths=unconfined"))
		item.Ignore(model.PathTo("security_opts"), mappings.ReasonNotReadBack)
	}
}

// reshaped are the fields of HostConfig that a function turns into attributes,
// and incidental those that say nothing of how a container runs.
var (
	reshaped = []string{
		"Binds", "CapAdd", "CapDrop", "DeviceRequests", "Devices", "ExtraHosts", "LogConfig", "MaskedPaths", "Mounts",
		"NanoCpus", "PortBindings", "ReadonlyPaths", "RestartPolicy", "Ulimits", "VolumesFrom",
	}
	incidental = []string{"ConsoleSize", "ContainerIDFile", "Isolation"}
)

// unsaid returns the settings that no attribute holds, those of future engines included.
func unsaid(body model.Object) model.Object {
	settings := model.Object{}
	for field, value := range body.Object("HostConfig") {
		said := slices.Contains(reshaped, field) || fromHostConfig.has(field) ||
			inMebibytes.has(field) || throttles.has(field)
		isSet := !model.IsZero(value)
		if field == "MemorySwappiness" { // zero is a choice, and -1 is none
			isSet = value != nil && integer(value) >= 0
		}
		if isSet && !said && !slices.Contains(incidental, field) {
			settings[field] = model.WithoutNulls(value)
		}
	}
	return settings
}

// watchUnsaid adds the network that a container was made on and has left, which network_mode goes on naming.
func watchUnsaid(live *mappings.Live) model.Object {
	watched := unsaid(live.Body)
	mode := live.Body.Text("HostConfig.NetworkMode")
	// The provider itself takes a container off the default bridge, if it has other networks.
	hasLeftBridge := (mode == "default" || mode == "bridge") && len(live.Body.Object("NetworkSettings.Networks")) > 0
	needsNone := mode == "" || mode == "host" || mode == "none" || sharedWith.MatchString(mode)
	if firstNetwork(live.Body) == "" && !hasLeftBridge && !needsNone {
		watched["disconnected_from"] = model.String(mode)
	}
	return watched
}

// warnOfUnsaid names what a rebuild would lose.
func warnOfUnsaid(item *mappings.Item, body model.Object) {
	for _, field := range unsaid(body).Keys() {
		warnOfLoss(item, field)
	}
	if body.Text("stop_timeout") == "0" {
		warnOfLoss(item, "a StopTimeout of 0")
	}
	if slices.Contains(texts(body.List("command")), "") && item.Attributes["command"] != nil {
		item.Warn("the provider refuses to make a container whose command has an empty argument")
	}
	if body.Text("NamedImage") != body.Text("Image") {
		item.Warn("the name of its image no longer stands for the image that it runs, so a rebuild would run another")
	}
}
