package docker

import (
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// shortID is the length of the start of its id that a container has for a host name and an alias.
const shortID = 12

func shortIDOf(body model.Object) string { return body.Text("Id")[:min(shortID, len(body.Text("Id")))] }

func ownLabels(body model.Object) model.Object {
	labels := maps.Clone(body.Object("Config.Labels"))
	maps.DeleteFunc(labels, func(name string, value model.Value) bool {
		return model.Equal(value, body.Object("ImageConfig.Labels")[name])
	})
	return labels
}

// dropInheritedEnv leaves the image's variables out. They go only now, after
// their secrets have been found, so that a snapshot loses those too.
func dropInheritedEnv(item *mappings.Item, body model.Object) {
	inherited := texts(body.List("ImageConfig.Env"))
	written := model.List{}
	for i, variable := range item.Attributes.List("env") {
		if !slices.Contains(inherited, model.Text(item.Values.List("env")[i])) {
			written = append(written, variable)
		}
	}
	item.Attributes["env"] = written
	if len(written) == 0 {
		delete(item.Attributes, "env")
	}
	item.Ignore(model.PathTo("env"), mappings.ReasonNotReadBack) // even if it is left out, it would force a replacement
}

// noteInheritedLabels completes the live values, now that the container's own labels are written.
func noteInheritedLabels(item *mappings.Item, body model.Object) {
	item.Values["labels"] = labelBlocks(body.Object("Config.Labels"))
}

// dropInherited leaves out the settings that only repeat the image's.
func dropInherited(item *mappings.Item, body model.Object) {
	config := body.Object("Config")
	image := body.Object("ImageConfig")
	same := func(field string) bool {
		return model.Equal(config[field], image[field]) || (model.IsEmpty(config[field]) && model.IsEmpty(image[field]))
	}
	for attribute, field := range (names{
		"user": "User", "working_dir": "WorkingDir", "stop_signal": "StopSignal", "healthcheck": "Healthcheck",
		"entrypoint": "Entrypoint",
	}) {
		if same(field) {
			delete(item.Attributes, attribute)
		}
	}
	switch {
	case same("Entrypoint") && same("Cmd"): // a container with an entrypoint of its own inherits no command
		delete(item.Attributes, "command")
	case !same("Entrypoint") && model.IsEmpty(config["Entrypoint"]):
		item.Attributes["entrypoint"] = model.Strings("")
		item.Ignore(model.PathTo("entrypoint"), `[""] clears the image's entrypoint, and is read back as [].`)
	}
}

// dropEngineDefaults leaves out what the engine would choose again by itself.
func dropEngineDefaults(item *mappings.Item, body model.Object) {
	defaults := body.Object("EngineDefaults")
	mode := body.Text("network_mode")
	for attribute, field := range (names{"runtime": "Runtime", "log_driver": "LogDriver"}) {
		if body.Text(attribute) == defaults.Text(field) {
			delete(item.Attributes, attribute)
		}
	}
	hostname := body.Text("hostname")
	if hostname == shortIDOf(body) || strings.HasPrefix(mode, "container:") ||
		(mode == "host" && hostname == defaults.Text("Hostname")) {
		delete(item.Attributes, "hostname")
	}
	sharesWithHost := body.Flag("privileged") || body.Text("pid_mode") == "host" || body.Text("ipc_mode") == "host"
	if sharesWithHost && model.Equal(body["security_opts"], model.Strings("label=disable")) {
		delete(item.Attributes, "security_opts")
	}
}
