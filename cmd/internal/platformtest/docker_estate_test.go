package platformtest_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/mappings/model"
)

// dockerSecrets are the values in the estate that may appear only in secrets.auto.tfvars.
var dockerSecrets = []string{
	"hunter2",
	"in-a-url-9f3",
	"on-the-command-line",
	"overrides-the-image",
	"in-mount-options",
}

// The size of the estate.
const dockerContainers, dockerNetworks, dockerVolumes = 15, 3, 4

// populate makes containers that use every attribute which the engine can run here.
func (e *dockerEngine) populate(t *testing.T) {
	t.Helper()
	for _, line := range []string{
		"network create front --subnet 10.71.0.0/24 --ip-range 10.71.0.128/25 --gateway 10.71.0.1 --aux-address " +
			"router=10.71.0.2 --label tier=front",
		"network create back --internal -o com.docker.network.driver.mtu=1400",
		"network create dual --ipv6 --subnet fd00:71::/64 --subnet 10.72.0.0/24",
		"volume create data --label tier=front",
		"volume create cache",
		"volume create scratch -o type=tmpfs -o device=tmpfs -o o=size=1m",
		"volume create share -o type=cifs -o device=//files.example.test/x -o " +
			"o=username=me,password=in-mount-options,vers=3",

		"run -d --name plain base:1",
		"run -d --name web -p 18090:80 -p 127.0.0.1:18443:443 -p 9000 --network front --network-alias www --ip " +
			"10.71.0.10 --restart unless-stopped" +
			" -v data:/data -v " + t.TempDir() +
			":/site:ro --label tier=front --label note=${not}%{code} --log-opt max-size=1m" +
			" -e MODE=live -e EMPTY= -e DB_PASSWORD=hunter2 -e DB_URL=postgres://app:in-a-url-9f3@db/app -e " +
			"OLD_TOKEN=overrides-the-image -e KEY_FILE=/run/k app:1",
		"network connect --alias inner back web",
		"run -d --name db --network back --memory 64m --memory-reservation 32m --cpus 0.5 --cpu-shares 512 " +
			"--cpuset-cpus 0 --shm-size 16m" +
			" --ulimit nofile=512:1024 --restart on-failure:3 --mount type=volume,src=cache,dst=/cache --mount " +
			"type=tmpfs,dst=/t,tmpfs-size=1m" +
			" --mount type=bind,src=" + t.TempDir() + ",dst=/b,readonly,bind-propagation=rprivate" +
			" --health-cmd true --health-interval 90s --health-timeout 3s --health-retries 2 base:1",
		"run -d --name locked --read-only --cap-drop ALL --cap-add CHOWN --security-opt no-new-privileges --user 7:7 " +
			"--group-add 44 --tmpfs /tmp:size=1m" +
			" --device /dev/null:/dev/sink:rw --device /dev/zero --sysctl net.ipv4.ip_unprivileged_port_start=80 " +
			"--init --cpus 1 --cgroupns private" +
			" --hostname vault --domainname example.test --dns 127.0.0.2 --dns-search example.test --dns-option " +
			"ndots:2 --add-host a.test:192.0.2.1" +
			" --stop-signal SIGQUIT --stop-timeout 3 --workdir /tmp --log-driver local --ipc shareable base:1",
		"create --name stopped -p 18091:80 -v /anonymous --cpu-period 50000 --cpu-quota 25000 --memory 32m " +
			"--memory-swap -1 base:1 true --password=on-the-command-line",
		"run -d --name dns -p 15353:53/tcp -p 15353:53/udp --cpus 0.05 --add-host six.test:2001:db8::1 -it base:1 sh",
		"network connect --ip6 fd00:71::9 dual dns",
		"run -d --name one-address -p 127.0.0.1:15354:53/tcp -p 127.0.0.1:15354:53/udp --entrypoint /bin/sleep " +
			"app:1 9999",
		"run -d --name sidecar --network container:plain --pid container:plain --volumes-from web:ro base:1",
		"run -d --name on-host --network host --security-opt systempaths=unconfined --entrypoint= app:1 sleep 9998",
		"run -d --name all-ports -P --rm app:1",
		"run -d --name offline --network none --no-healthcheck base:1",
		"run -d --name two-ports -p 127.0.0.1:18093:80 -p 127.0.0.1:18094:80 --mount " +
			"type=volume,src=cache,dst=/c base:1",
		"run -d --name unbound --network back -p 18092:80 base:1",
		"create --name gpu --cap-add CAP_NET_ADMIN --gpus all --privileged base:1",
	} {
		e.docker(t, line)
	}
	e.post(t, "/containers/create?name=shop-api-1", `{
		"Image": "base:1", "Labels": {"com.docker.compose.project": "shop", "com.docker.compose.service": "api"},
		"HostConfig": {"NetworkMode": "front", "Mounts": [
			{"Type": "volume", "Source": "scratch", "Target": "/s", "VolumeOptions": {}},
			{"Type": "bind", "Source": "`+t.TempDir()+`", "Target": "/b", "BindOptions": {}}]},
		"NetworkingConfig": {"EndpointsConfig": {"front": {"Aliases": ["shop-api-1", "api"]}}}}`)
	e.docker(t, "start shop-api-1")
}

// inspections returns each container's inspection by name, with its id and its neighbours' replaced by their names.
func (e *dockerEngine) inspections(t *testing.T) model.Object {
	t.Helper()
	var ids, renames []string
	for line := range strings.Lines(e.docker(t, "ps --all --no-trunc --format", "{{.ID}} {{.Names}}")) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		ids = append(ids, id)
		renames = append(renames, id, name, id[:12], "id of "+name)
	}
	text := strings.NewReplacer(renames...).Replace(e.docker(t, "inspect", ids...))
	byName := model.Object{}
	for _, container := range (model.Object{"all": clitest.Must(model.ParseJSON(text))}).Objects("all") {
		byName[container.Text("Id")] = settingsOf(container)
	}
	return byName
}

var (
	anonymousVolume = regexp.MustCompile(`^[0-9a-f]{64}$`)
	pickedPort      = regexp.MustCompile(`^[3-6]\d{4}$`)
)

// settingsOf takes from an inspection its ids, timestamps and whatever else a
// start hands out, and spells alike what clients spell differently.
func settingsOf(container model.Object) model.Value {
	config := container.Object("Config")
	host := container.Object("HostConfig")
	settings := container.Pick("Name", "Image", "Path", "Args", "Platform", "Config", "HostConfig", "Mounts")
	settings["Running"] = container.At("State.Running")
	settings["Ports"] = container.At("NetworkSettings.Ports")
	networks := model.Object{}
	for name, v := range container.Object("NetworkSettings.Networks") {
		endpoint, _ := v.(model.Object)
		networks[name] = model.Object{
			"on":      model.Bool(true),
			"IPAM":    endpoint["IPAMConfig"],
			"Aliases": sorted(endpoint["Aliases"], "id of "+container.Text("Id")),
		}
	}
	settings["Networks"] = networks
	// How the client was attached.
	for _, name := range []string{"AttachStdin", "AttachStdout", "AttachStderr", "StdinOnce"} {
		delete(config, name)
	}
	// The provider spells these otherwise. Their effects are in Mounts and Ports.
	delete(config, "Volumes")
	delete(host, "Binds")
	if !model.IsZero(settings["Ports"]) {
		delete(host, "PortBindings")
	}
	for _, mount := range container.Objects("Mounts") {
		delete(mount, "Mode")
		if anonymousVolume.MatchString(mount.Text("Name")) {
			mount["Name"] = nil
			mount["Source"] = nil
		}
	}
	for binding := range model.Find[model.Object](settings) {
		if pickedPort.MatchString(binding.Text("HostPort")) {
			binding["HostPort"] = model.String("picked")
		}
		if binding.Text("HostIp") == "0.0.0.0" {
			binding["HostIp"] = nil
		}
	}
	for _, port := range settings.Object("Ports").Keys() {
		settings.Object("Ports")[port] = sorted(settings.Object("Ports")[port])
	}
	config["Env"] = sorted(config["Env"])
	settings["Mounts"] = sorted(settings["Mounts"])
	host["Mounts"] = sorted(host["Mounts"])
	host["Devices"] = sorted(host["Devices"])
	return withoutZeros(settings)
}

func sorted(v model.Value, unwanted ...string) model.Value {
	list, _ := withoutZeros(v).(model.List)
	slices.SortFunc(list, func(a, b model.Value) int { return strings.Compare(model.JSON(a), model.JSON(b)) })
	return slices.DeleteFunc(list, func(element model.Value) bool {
		return slices.Contains(unwanted, model.Text(element))
	})
}

// withoutZeros drops the fields that hold null, false, 0 or nothing, which the engine treats alike.
func withoutZeros(v model.Value) model.Value {
	switch v := v.(type) {
	case model.List:
		for i := range v {
			v[i] = withoutZeros(v[i])
		}
	case model.Object:
		for name, member := range v {
			// A port, which counts even if it holds nothing.
			v[name] = withoutZeros(member)
			if strings.Contains(name, "/") {
				v[name] = model.List{model.String(name), v[name]}
			}
		}
		maps.DeleteFunc(v, func(_ string, member model.Value) bool { return model.IsZero(member) })
	}
	return v
}

// differingSettings names each field in which two inspections differ.
func differingSettings(at string, before, after model.Value) []string {
	old, wasObject := before.(model.Object)
	now, isObject := after.(model.Object)
	if model.Equal(before, after) {
		return nil
	}
	if !wasObject || !isObject {
		return []string{at + ": " + model.JSON(before) + " -> " + model.JSON(after)}
	}
	both := maps.Clone(old)
	maps.Copy(both, now)
	var found []string
	for _, name := range both.Keys() {
		found = append(found, differingSettings(strings.TrimPrefix(at+"."+name, "."), old[name], now[name])...)
	}
	return found
}
