package docker

import (
	"maps"
	"regexp"
	"strings"
	"time"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

var (
	// sharedWith finds the container whose namespace a mode shares.
	sharedWith = regexp.MustCompile(`^container:(.+)$`)
	beforeMode = regexp.MustCompile(`^([^:]+)`)
)

func container() *mappings.Type {
	return &mappings.Type{
		Name: containerType, File: "containers", Permissions: []string{"GET /containers", "GET /images"}, Reads: 2,
		Skip: mappings.FirstOf(
			skipLabelled(skipSwarm, "Config.Labels", "com.docker.swarm.task.id"),
			skipLabelled(mappings.Unowned.Because("Kubernetes owns it"), "Config.Labels", "io.kubernetes.pod.uid"),
			skipUnlabelled("Config.Labels"),
		),
		Reshape: reshapeContainer,
		Adjust:  adjustContainer,
		Drift:   mappings.Drift{Respell: respellContainer, Watched: watchUnsaid, Risk: containerRisk()},
		Order: []string{
			"name", "image", "entrypoint", "command", "restart", "type", "source", "target", "volume_name", "host_path",
			"container_path", "internal", "external", "test", "label", "soft",
		},
		Rules: containerRules(),
	}
}

func containerRules() mappings.Rules {
	text := func(value string) mappings.Rule { return mappings.Default(model.String(value)) }
	byName := mappings.RefersWithin(sharedWith, containerType, "name")
	byID := mappings.RefersWithin(sharedWith, containerType, "id")
	rules := mappings.Rules{
		"cgroup_parent":                        {mappings.NotReadBack},
		"cgroupns_mode":                        {mappings.NotReadBack},
		"command":                              {mappings.SecretIf(secretInText)},
		"cpu_period":                           {mappings.NotReadBack},
		"cpu_quota":                            {mappings.NotReadBack},
		"device_requests":                      {mappings.NotReadBack},
		"device_requests.driver":               {text("cdi")},
		"devices":                              {mappings.NotReadBack},
		"devices.permissions":                  {text("rwm")},
		"entrypoint":                           {mappings.SecretIf(secretInText)},
		"env":                                  {mappings.NotReadBack, mappings.SecretIf(secretInAssignment)},
		"gpus":                                 {mappings.NotReadBack},
		"healthcheck.interval":                 {text("0s")},
		"healthcheck.start_interval":           {text("0s")},
		"healthcheck.start_period":             {text("0s")},
		"healthcheck.test":                     {mappings.SecretIf(secretInText)},
		"healthcheck.timeout":                  {text("0s")},
		"init":                                 {mappings.OmitEmpty},
		"ipc_mode":                             {text("private"), byName, byID},
		"labels":                               {mappings.NotReadBack},
		"log_opts":                             {mappings.NotReadBack, mappings.SecretIf(secretInOption)},
		"mounts.source":                        {mappings.RefersBy(volumeType, "name")},
		"mounts.volume_options.driver_options": {mappings.SecretIf(secretInOption)},
		// The provider crashes on a block with nothing in it.
		"mounts.tmpfs_options.size_bytes": {mappings.Keep},
		"mounts.volume_options.no_copy":   {mappings.Keep},
		"must_run":                        {mappings.Default(model.Bool(true))},
		"network_mode": {text("bridge"), mappings.RefersBy(networkType, "name"),
			mappings.Refers(networkType), byName, byID},
		"networks_advanced":             {mappings.NotReadBack},
		"networks_advanced.driver_opts": {mappings.SecretIf(secretInAssignment)},
		"networks_advanced.name":        {mappings.RefersBy(networkType, "name")},
		"pid_mode":                      {byName, byID},
		// The engine reports only the system, so that anything written here would force a replacement.
		"platform":               {mappings.Omit},
		"ports.ip":               {text("0.0.0.0")},
		"ports.protocol":         {text("tcp")},
		"restart":                {text("no")},
		"shm_size":               {mappings.Default(model.Int(64))},
		"stop_timeout":           {mappings.OmitEmpty},
		"upload":                 {mappings.NotReadBack},
		"volumes":                {mappings.NotReadBack},
		"volumes.from_container": {mappings.RefersWithin(beforeMode, containerType, "name")},
		"volumes.volume_name":    {mappings.RefersBy(volumeType, "name")},
	}
	for _, name := range []string{
		"attach", "container_read_refresh_timeout_milliseconds", "destroy_grace_seconds", "logs", "remove_volumes",
		"wait", "wait_timeout",
	} {
		rules[name] = []mappings.Rule{mappings.Omit}
	}
	return rules
}

// fromConfig and fromHostConfig are the attributes that need only a new name.
var (
	fromConfig = names{
		"image": "Image", "hostname": "Hostname", "domainname": "Domainname", "user": "User",
		"working_dir": "WorkingDir",
		"command":     "Cmd", "entrypoint": "Entrypoint", "env": "Env", "tty": "Tty", "stdin_open": "OpenStdin",
		"stop_signal": "StopSignal", "stop_timeout": "StopTimeout",
	}
	fromHostConfig = names{
		"rm": "AutoRemove", "read_only": "ReadonlyRootfs", "privileged": "Privileged", "init": "Init",
		"runtime": "Runtime",
		"restart": "RestartPolicy.Name", "max_retry_count": "RestartPolicy.MaximumRetryCount",
		"dns": "Dns", "dns_opts": "DnsOptions", "dns_search": "DnsSearch", "publish_all_ports": "PublishAllPorts",
		"network_mode": "NetworkMode", "ipc_mode": "IpcMode", "pid_mode": "PidMode", "userns_mode": "UsernsMode",
		"cgroupns_mode": "CgroupnsMode", "cgroup_parent": "CgroupParent", "security_opts": "SecurityOpt",
		"group_add":  "GroupAdd",
		"log_driver": "LogConfig.Type", "log_opts": "LogConfig.Config", "storage_opts": "StorageOpt",
		"sysctls": "Sysctls", "tmpfs": "Tmpfs",
		"cpu_shares": "CpuShares", "cpu_set": "CpusetCpus", "cpu_period": "CpuPeriod", "cpu_quota": "CpuQuota",
	}
)

// reshapeContainer adds the provider's attributes to the body, beside the engine's fields.
func reshapeContainer(live *mappings.Live) {
	body := live.Body
	config := live.Body.Object("Config")
	host := live.Body.Object("HostConfig")
	maps.Copy(body, fromConfig.from(config))
	maps.Copy(body, fromHostConfig.from(host))
	maps.Copy(body, limitsOf(host))
	body["name"] = model.String(nameOf(body))
	body["platform"] = body["Platform"]
	body["must_run"] = body.At("State.Running")
	body["labels"] = labelBlocks(ownLabels(body))
	body["healthcheck"] = healthcheckOf(config.Object("Healthcheck"))
	body["ports"] = portsOf(body)
	body["host"] = hostsOf(host)
	body["networks_advanced"] = endpointsOf(body)
	body["mounts"] = mountsOf(body)
	body["volumes"] = volumesOf(body)
	if capabilities := (names{"add": "CapAdd", "drop": "CapDrop"}).from(host); !model.IsZero(capabilities) {
		body["capabilities"] = model.List{capabilities}
	}
	if body.Text("cgroupns_mode") == body.Text("EngineDefaults.CgroupnsMode") {
		delete(body, "cgroupns_mode")
	}
}

func healthcheckOf(check model.Object) model.List {
	if check == nil {
		return nil
	}
	block := names{"test": "Test", "retries": "Retries"}.from(check)
	for attribute, field := range (names{
		"interval": "Interval", "timeout": "Timeout", "start_period": "StartPeriod", "start_interval": "StartInterval",
	}) {
		block[attribute] = model.String(time.Duration(integer(check[field])).String())
	}
	return model.List{block}
}

func hostsOf(host model.Object) model.List {
	blocks := model.List{}
	for _, entry := range texts(host.List("ExtraHosts")) {
		name, address, _ := strings.Cut(entry, ":")
		blocks = append(blocks, model.Object{"host": model.String(name), "ip": model.String(address)})
	}
	return blocks
}

func adjustContainer(item *mappings.Item, live *mappings.Live) {
	for _, adjust := range []func(*mappings.Item, model.Object){
		dropInheritedEnv, noteInheritedLabels, dropInherited, dropEngineDefaults,
		adjustPorts, adjustNetworking, adjustStorage, adjustLimits,
		adjustHosts, adjustCapabilities, adjustSystemPaths, adjustProviderSettings, warnOfUnsaid,
	} {
		adjust(item, live.Body)
	}
	ignoreIfUnset(item, "restart")
}
