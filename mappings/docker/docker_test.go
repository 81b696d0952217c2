package docker

import (
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// plainContainer is what a recent engine reports of a container without options.
const plainContainer = `{"Id": "0123456789abcdef", "Name": "/app", "Image": "sha256:1", "NamedImage": "sha256:1",
	"State": {"Running": true},
	"Config": {"Image": "app:1", "Hostname": "0123456789ab", "Cmd": ["serve"], "Env": ["PATH=/bin"],
		"Labels": {"vendor": "acme"}},
	"ImageConfig": {"Cmd": ["serve"], "Env": ["PATH=/bin"], "Labels": {"vendor": "acme"}},
	"EngineDefaults": {"APIVersion": "1.47", "LogDriver": "json-file", "Runtime": "runc", "CgroupnsMode": "private"},
	"HostConfig": {"NetworkMode": "bridge", "RestartPolicy": {"Name": "no"}, "LogConfig": {"Type": "json-file"},
		"Runtime": "runc",
		"CgroupnsMode": "private", "IpcMode": "private", "ShmSize": 67108864, "ConsoleSize": [24, 80],
			"MemorySwappiness": -1},
	"NetworkSettings": {"Networks": {"bridge": {}}}}`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func object(text string) model.Object {
	parsed, _ := must(model.ParseJSON(text)).(model.Object)
	return parsed
}

// merged lays one object over another. A null removes a field.
func merged(base, over model.Object) model.Object {
	for name, value := range over {
		inner, isObject := value.(model.Object)
		switch old, wasObject := base[name].(model.Object); {
		case value == nil:
			delete(base, name)
		case isObject && wasObject:
			merged(old, inner)
		default:
			base[name] = value
		}
	}
	return base
}

func convert(typeName, id string, body model.Object) *mappings.Item {
	catalog := must(Catalog())
	inventory := &discover.Inventory{Objects: []*discover.Object{{Type: typeName, ID: id, Body: model.JSON(body)}}}
	return must(catalog.Convert(inventory, mappings.Selection{Types: catalog.Types}))[0]
}

func containerWith(fields string) *mappings.Item {
	return convert(containerType, "0123456789abcdef", merged(object(plainContainer), object(fields)))
}

// literal turns blocks into lists, to compare them with JSON.
func literal(v model.Value) model.Value {
	switch v := v.(type) {
	case model.Blocks:
		for i := range v {
			v[i] = literal(v[i])
		}
		return model.List(v)
	case model.Object:
		for name := range v {
			v[name] = literal(v[name])
		}
	}
	return v
}

func TestTheDeclarationsFitTheSchema(t *testing.T) {
	if err := must(Catalog()).Validate(); err != nil {
		t.Fatal(err)
	}
}

func TestContainers(t *testing.T) {
	// written and ignored are what a container has besides its name and image, and besides what all ignore.
	for name, c := range map[string]struct{ fields, written, ignored, warning string }{
		"nothing but defaults": {fields: `{}`, written: `{}`},
		"an image that is gone": {
			fields: `{"ImageConfig": null,
				"NamedImage": null}`, ignored: "labels", warning: "a rebuild would run another",
			written: `{"command": ["serve"], "env": ["PATH=/bin"], "labels": [{"label": "vendor", "value": "acme"}]}`,
		},
		"the image's health check": {
			fields: `{"Config": {"Healthcheck": {"Test": ["CMD", "x"]}},
				"ImageConfig": {"Healthcheck": {"Test": ["CMD", "x"]}}}`, written: `{}`,
		},
		"empty volume options, which a recent engine takes": {
			fields: `{"HostConfig": {"Mounts": [{"Type": "volume", "Source": "v", "Target": "/v",
				"VolumeOptions": {}}]}}`,
			written: `{"mounts": [{"type": "volume", "source": "v", "target": "/v",
				"volume_options": [{"no_copy": false}]}]}`,
		},
		"a mount that the provider lacks": {
			fields: `{"HostConfig": {"Mounts": [{"Type": "image", "Source": "i", "Target": "/i"},
				{"Type": "tmpfs", "Target": "/t"}]}}`,
			written: `{"mounts": [{"type": "tmpfs",
				"target": "/t"}]}`, ignored: "mounts", warning: "a mount of type image",
		},
		"binds": {
			fields: `{"HostConfig": {"Binds": ["C:\\site:/a:ro",
				"/x:/b:Z,rshared"]}}`, ignored: "volumes", warning: "rshared on /b",
			written: `{"volumes": [{"host_path": "C:\\site", "container_path": "/a", "read_only": true},
				{"host_path": "/x", "container_path": "/b", "selinux_relabel": "Z"}]}`,
		},
		"a network by id, with a MAC address": {
			fields: `{"Config": {"MacAddress": "02:00:00:00:00:01"}, "HostConfig": {"NetworkMode": "abcdefabcdef"},
				"NetworkSettings": {"Networks": {"bridge": null, "lan": {"NetworkID": "abcdefabcdef99"}}}}`,
			written: `{"networks_advanced": [{"name": "lan",
				"mac_address": "02:00:00:00:00:01"}]}`, ignored: "network_mode networks_advanced",
		},
		"ports by number, one from a range": {
			fields: `{"Config": {"ExposedPorts": {"80/tcp": {}, "443/tcp": {}}},
				"HostConfig": {"PortBindings": {"80/tcp": [{"HostPort": "8000-8010"}], "443/tcp": [{"HostPort": "0"}]}},
				"NetworkSettings": {"Ports": {"80/tcp": [{"HostIp": "0.0.0.0", "HostPort": "8003"}],
					"443/tcp": [{"HostIp": "0.0.0.0", "HostPort": "32768"}]}}}`,
			written: `{"ports": [{"internal": 80, "external": 8003},
				{"internal": 443}]}`, warning: "a range of host ports",
		},
		"a port on every address": {
			fields: `{"HostConfig": {"PortBindings": {"80/tcp": [{"HostPort": "80"}]}},
				"NetworkSettings": {"Ports": {"80/tcp": [{"HostIp": "0.0.0.0", "HostPort": "80"}, {"HostIp": "::",
					"HostPort": "80"}]}}}`,
			written: `{"ports": [{"internal": 80, "external": 80}, {"internal": 80, "external": 80,
				"ip": "::"}]}`, ignored: "ports[0].ip ports[1].ip",
		},
		"capabilities in full": {fields: `{"HostConfig": {"CapAdd": ["CAP_CHOWN"]}}`,
			written: `{"capabilities": [{"add": ["CAP_CHOWN"]}]}`},
		"ten CPUs": {fields: `{"HostConfig": {"NanoCpus": 10000000000}}`, written: `{"cpus": "10."}`},
		"an odd size": {fields: `{"HostConfig": {"Memory": 10000000}}`, written: `{"memory": 9}`,
			warning: "memory is 10000000 bytes"},
		"an unknown setting": {fields: `{"HostConfig": {"PidsLimit": 100}}`, written: `{}`,
			warning: "cannot set PidsLimit"},
		"a zero that is a choice": {
			fields: `{"HostConfig": {"MemorySwappiness": 0}}`, written: `{}`, warning: "cannot set MemorySwappiness",
		},
	} {
		t.Run(name, func(t *testing.T) {
			item := containerWith(c.fields)
			if want := merged(object(`{"name": "app",
				"image": "app:1"}`), object(c.written)); !model.Equal(literal(item.Attributes), want) {
				t.Errorf("wrote %s\nwant  %s", model.JSON(literal(item.Attributes)), model.JSON(want))
			}
			var ignored []string
			for _, entry := range item.Lifecycle.Ignored {
				if entry.Reason != reasonSettings && entry.Path.String() != "env" {
					ignored = append(ignored, entry.Path.String())
				}
			}
			slices.Sort(ignored)
			if strings.Join(ignored, " ") != c.ignored {
				t.Errorf("ignores %q, want %q", ignored, c.ignored)
			}
			if warnings := strings.Join(item.Warnings, "; "); !strings.Contains(warnings, c.warning) ||
				(warnings == "") != (c.warning == "") || item.Held() {
				t.Errorf("warns of %q and holds for %q, want %q", warnings, item.Holds, c.warning)
			}
		})
	}
}

func TestWhatIsNotTheUsersIsSkipped(t *testing.T) {
	for _, c := range []struct{ typeName, id, body, reason string }{
		{containerType, "c", `{"Config": {"Labels": {"com.docker.swarm.task.id": "t"}}}`, "Swarm"},
		{containerType, "c", `{"Config": {"Labels": {"io.kubernetes.pod.uid": "p"}}}`, "Kubernetes"},
		{networkType, "n", `{"Name": "host"}`, "built into"},
		{networkType, "n", `{"Name": "ingress", "Scope": "swarm"}`, "Swarm"},
		{networkType, "n", `{"Name": "docker_gwbridge", "Scope": "local"}`, "Swarm"},
		{networkType, "n", `{"Name": "template", "ConfigOnly": true}`, "configuration-only"},
		{volumeType, strings.Repeat("ab", 32), `{}`, "anonymous"},
		{volumeType, "v", `{"Labels": {"com.docker.volume.anonymous": ""}}`, "anonymous"},
		{volumeType, "v", `{"ClusterVolume": {"ID": "1"}}`, "Swarm"},
		{volumeType, "v", `{"Labels": {"com.docker.stack.namespace": "shop"}}`, "Swarm"},
	} {
		if got := convert(c.typeName, c.id, object(c.body)).Skip.Reason; !strings.Contains(got, c.reason) {
			t.Errorf("%s %s is skipped as %q, want %q", c.typeName, c.body, got, c.reason)
		}
	}
}

func TestSecretsInVariables(t *testing.T) {
	for variable, want := range map[string]string{
		"PGPASSWORD=a=b c":                        "a=b c",
		"API_KEY=":                                "",
		"API_KEY":                                 "",
		"DB_PASSWORD_FILE=/run/secrets/db":        "",
		"KEYBOARD=uk":                             "",
		"URL=https://example.test:8443/a@b":       "",
		"URL=redis://:p@ss@cache:6379":            "p@ss",
		"PEERS=amqp://a:one@h1/ amqp://b:two@h2/": "one@h1/ amqp://b:two",
		"CONNECTION=Server=db;Password=pw;Pool=5": "pw",
		"HOOK=https://example.test/?token=t0&x=1": "t0",
		"JAVA_OPTS=-Xmx1g -Ddb.password=pw -Dx=y": "pw",
	} {
		if start, end := secretInAssignment("env", variable); variable[start:end] != want {
			t.Errorf("%s: found %q, want %q", variable, variable[start:end], want)
		}
	}
}

func TestDriftGoesByMeaning(t *testing.T) {
	const port = `"HostConfig": {"PortBindings": {"80/tcp": [{"HostPort": "8080"}]}}, "State": {"Running": false}`
	const twoNetworks = `{"HostConfig": {"NetworkMode": "front"}, "NetworkSettings": {"Networks": {"bridge": null,
		"front": {}, "back": {"Aliases": ["a"]}}}}`
	for name, c := range map[string]struct{ fields, state, changed string }{
		"the image's variables and labels": {`{"Config": {"Env": ["PATH=/bin", "A=1"]}}`, `{"env": ["A=1"],
			"labels": []}`, ""},
		"which the state may repeat": {`{}`, `{"env": ["PATH=/bin"], "labels": [{"label": "vendor",
			"value": "acme"}]}`, ""},
		"another value": {`{"Config": {"Env": ["PATH=/bin", "A=2"]}}`, `{"env": ["A=1"]}`, "env"},
		"the provider's settings": {`{}`, `{"start": true, "wait_timeout": 60, "remove_volumes": true,
			"gpus": "all"}`, ""},
		"a stop": {`{"State": {"Running": false}}`, `{"must_run": true}`, "must_run"},
		"the ports of a stopped container": {`{` + port + `}`, `{"must_run": false, "ports": [
			{"internal": 80, "external": 8080, "ip": "::", "protocol": "tcp"}, {"internal": 80, "external": 8080,
				"ip": "0.0.0.0", "protocol": "tcp"}]}`, ""},
		"another port": {`{` + port + `}`, `{"must_run": false, "ports": [{"internal": 80, "external": 81,
			"ip": "0.0.0.0", "protocol": "tcp"}]}`, "ports"},
		"a network by id": {twoNetworks, `{"networks_advanced": [{"name": "front"},
			{"name": "` + strings.Repeat("0", 64) + `", "aliases": ["a"]}]}`, ""},
		"another network": {twoNetworks, `{"networks_advanced": [{"name": "back", "aliases": ["a"]},
			{"name": "left"}]}`, "networks_advanced"},
		"a limit that is new": {`{"HostConfig": {"NanoCpus": 1500000000}}`, `{"cpus": null}`, "cpus"},
	} {
		t.Run(name, func(t *testing.T) {
			state := merged(containerWith(c.fields).Values, object(c.state))
			var changed []string
			for _, change := range must(must(Catalog()).Compare(mappings.Expected{Attributes: state},
				containerWith(c.fields))).Changes {
				changed = append(changed, change.Path[0].Name)
			}
			if got := strings.Join(slices.Compact(changed), " "); got != c.changed {
				t.Errorf("%q changed, want %q", got, c.changed)
			}
		})
	}
}
