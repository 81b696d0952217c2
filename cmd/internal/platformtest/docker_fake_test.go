package platformtest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
)

// fakeDocker is a fake engine with two projects. A test may change its answers between runs.
type fakeDocker struct {
	// answers holds bodies by path, and statuses the errors. Any other path is not found.
	answers  map[string]string
	statuses map[string]int
	version  string
	env      console.Env
}

func serveDocker(t *testing.T, wrappers ...wrapper) *fakeDocker {
	t.Helper()
	const image = `{"Id": "sha256:1", "Config": {"Env": ["IMAGE_TOKEN=inherited-secret",
		"OLD_TOKEN=overridden-secret"], "Cmd": ["serve"]}}`
	f := &fakeDocker{version: "1.47", statuses: map[string]int{}, answers: map[string]string{
		"/_ping":                "OK",
		"/info":                 `{"ID": "e1", "Name": "host", "LoggingDriver": "json-file", "DefaultRuntime": "runc"}`,
		"/images/sha256:1/json": image,
		"/images/app:1/json":    image,
		"/containers/json":      `[{"Id": "c1"}, {"Id": "c2"}]`,
		"/containers/c1/json":   fakeContainer("c1", "shop", 1),
		"/containers/c2/json":   fakeContainer("c2", "blog", 1),
		"/networks":             `[{"Id": "n0"}, {"Id": "n1"}]`,
		"/networks/n0":          `{"Id": "n0", "Name": "bridge"}`,
		"/networks/n1": `{"Id": "n1", "Name": "front", "Driver": "bridge", "IPAM": {"Driver": "default"},
			"Labels": {"project": "shop"}}`,
		"/volumes":      `{"Volumes": [{"Name": "data"}]}`,
		"/volumes/data": `{"Name": "data", "Driver": "local"}`,
	}}
	server := httptest.NewServer(wrapped(wrappers, func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			t.Errorf("a request that is not a read: %s %s", r.Method, r.URL)
		}
		path := regexp.MustCompile(`^/v1\.\d+`).ReplaceAllString(r.URL.Path, "")
		w.Header().Set("Api-Version", f.version)
		switch {
		case f.answers[r.URL.Path] != "":
			fmt.Fprint(w, f.answers[r.URL.Path])
		case f.statuses[path] != 0:
			w.WriteHeader(f.statuses[path])
		case f.answers[path] == "":
			w.WriteHeader(http.StatusNotFound)
		default:
			fmt.Fprint(w, f.answers[path])
		}
	}))
	t.Cleanup(server.Close)
	f.env = console.Env{"DOCKER_HOST=tcp://" + server.Listener.Addr().String()}
	return f
}

// fakeContainer is a container of the project with its name, after some starts.
func fakeContainer(id, name string, starts int) string {
	return fmt.Sprintf(
		`{"Id": %[1]q, "Name": "/%[2]s", "Image": "sha256:1", "RestartCount": %[3]d,
			"Args": ["--token=argument-secret"],
		"State": {"Running": true, "Pid": %[3]d, "Health": {"Log": [{"Output": "logged-secret"}]}},
		"Config": {"Image": "app:1", "Labels": {"project": %[2]q}, "Cmd": ["serve", "--token=argument-secret"],
			"Env": ["IMAGE_TOKEN=inherited-secret", "OLD_TOKEN=own-secret", "PIN_PASSWORD=x1y",
				"DSN=mysql://me:url-secret@db/x", "MODE=live"]},
		"HostConfig": {"NetworkMode": "front", "RestartPolicy": {"Name": "no"}, "Binds": ["data:/data"],
			"Memory": 67108864},
		"NetworkSettings": {"SandboxKey": "/run/%[3]d", "Networks": {"front": {"NetworkID": "n1",
			"IPAddress": "10.0.0.%[3]d"}}}}`,
		id,
		name,
		starts,
	)
}

func (f *fakeDocker) run(t *testing.T, command string, args ...string) clitest.Result {
	t.Helper()
	return clitest.Run(t, f.env, append([]string{command, "--platform", "docker"}, args...)...)
}

func TestAContainerThatDisappearsIsDroppedQuietly(t *testing.T) {
	f := serveDocker(t)
	out := clitest.NewOut(t)
	f.answers["/containers/json"] = `[{"Id": "c1"}, {"Id": "vanished"}, {"Id": "leaving"}]`
	f.answers["/containers/leaving/json"] = `{"Id": "leaving", "State": {"Status": "removing"}}`
	generated := f.run(t, "generate", "--out", out, "--strict").Want(t, 0, "1 container")
	clitest.WantNoText(t, "the output", generated.Output()+clitest.ReadFile(t, out, "README.md"), "vanished", "leaving")
}

func TestWhatDockerCouldNotListIsNotTakenToBeGone(t *testing.T) {
	for name, spoil := range map[string]func(*fakeDocker){
		"an inspection fails": func(f *fakeDocker) {
			f.statuses["/containers/c2/json"] = http.StatusInternalServerError
		},
		"an image's fails": func(f *fakeDocker) {
			f.statuses["/images/sha256:1/json"] = http.StatusInternalServerError
		},
		"a listing is refused": func(f *fakeDocker) { f.statuses["/networks"] = http.StatusForbidden },
		"a driver is silent": func(f *fakeDocker) {
			f.answers["/volumes"] = `{"Volumes": [], "Warnings": ["nfs: timed out"]}`
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := serveDocker(t)
			out := clitest.NewOut(t)
			f.run(t, "generate", "--out", out).Want(t, 0)
			before := clitest.ReadFile(t, out, "imports.tf")
			spoil(f)
			f.run(t, "generate", "--out", out).Want(t, 3)
			if after := clitest.ReadFile(t, out, "imports.tf"); after != before {
				t.Errorf("the imports changed:\n%s", after)
			}
		})
	}
}

func TestAnotherEngineDoesNotShowTheFirstOnesObjectsAsDeleted(t *testing.T) {
	f := serveDocker(t)
	out := clitest.NewOut(t)
	f.run(t, "generate", "--out", out).Want(t, 0)
	f.answers["/info"] = `{"ID": "e2", "Name": "laptop"}`
	f.answers["/containers/json"] = "[]"
	f.run(t, "generate", "--out", out)
	clitest.WantText(t, "containers.tf", clitest.ReadFile(t, out, "containers.tf"), `"docker_container" "shop"`,
		`"docker_container" "blog"`)
}

func TestALabelNarrowsARunAndDeletesNothing(t *testing.T) {
	f := serveDocker(t)
	out := clitest.NewOut(t)
	f.run(t, "generate", "--out", out, "--label", "project=shop").Want(t, 0, "do not match --label")
	clitest.WantText(t, "containers.tf", clitest.ReadFile(t, out, "containers.tf"), `docker_network.front.name`,
		`volume_name = "data"`)
	clitest.Run(t, f.env, "generate", "--out", out).Want(t, 0) // the directory remembers the label
	clitest.WantNoText(t, "the configuration", clitest.ConfigText(t, out), "blog", "docker_volume")

	f.run(t, "generate", "--out", out, "--label", "project", "--label", "project=blog").Want(t, 0)
	clitest.WantText(t, "the configuration", clitest.ConfigText(t, out), `"docker_container" "shop"`,
		`"docker_container" "blog"`, `"docker_network" "front"`)

	baseline := clitest.WriteFile(t, t.TempDir(), "snapshot.json",
		f.run(t, "snapshot", "--output", "-").Want(t, 0).Stdout)
	f.run(t, "drift", "--baseline", baseline, "--label", "project=blog").Want(t, 0, "0 missing")
}

func TestADockerSnapshotIsStableAndHoldsNoSecret(t *testing.T) {
	f := serveDocker(t)
	live := clitest.NewOut(t)
	replayed := clitest.NewOut(t)
	snapshot := f.run(t, "snapshot", "--output", "-").Want(t, 0, "MODE=live").Stdout
	clitest.WantNoText(t, "the snapshot", snapshot, "-secret", "x1y")

	f.answers["/containers/json"], f.answers["/containers/c1/json"] = `[{"Id": "c2"}, {"Id": "c1"}]`,
		fakeContainer("c1", "shop", 2)
	if again := f.run(t, "snapshot", "--output", "-").Want(t, 0).Stdout; again != snapshot {
		t.Errorf("a restart changed the snapshot:\n%s", again)
	}

	path := clitest.WriteFile(t, t.TempDir(), "snapshot.json", snapshot)
	f.run(t, "generate", "--out", live).Want(t, 0)
	f.run(t, "generate", "--out", replayed, "--snapshot", path).Want(t, 0)
	for _, name := range []string{"containers.tf", "networks.tf", "volumes.tf", "variables.tf", "imports.tf"} {
		if text := clitest.ReadFile(t, replayed, name); text != clitest.ReadFile(t, live, name) {
			t.Errorf("the snapshot gives another %s:\n%s", name, text)
		}
	}

	f.run(t, "drift", "--baseline", path).Want(t, 0)
	f.answers["/containers/c1/json"] = strings.NewReplacer("67108864", "134217728", "MODE=live",
		"NEW_TOKEN=new-secret").
		Replace(fakeContainer("c1", "shop", 2))
	drifted := f.run(t, "drift", "--baseline", path).Want(t, 2, "memory: 64 -> 128", "env")
	clitest.WantNoText(t, "the report", drifted.Output(), "-secret", "x1y")
}

func TestDockersTypesAreAllExplained(t *testing.T) {
	listed := serveDocker(t).run(t, "types").
		Want(t, 0, "docker_container engine yes", "docker_image other no: the provider has no importer")
	clitest.WantNoText(t, "the list", listed.Stdout, "has no mapping")
}

func TestOneOddDockerObjectCostsOnlyItself(t *testing.T) {
	f := serveDocker(t)
	out := clitest.NewOut(t)
	const network = `{"Id": "n1", "Name": "front", "Driver": "bridge",
		"IPAM": {"Driver": "default", "Config": [{"Subnet": "fd00::/64", "Gateway": "fd00::1/64"}]}}`
	f.answers["/networks"] = "[" + network + "]"
	f.answers["/networks/n1"] = network
	f.answers["/containers/c1/json"] = `{"Id": "c1", "Name": "/db", "Image": "sha256:1",
		"Config": {"Image": "app:1", "ExposedPorts": {"33060-33061/tcp": {}}}, "HostConfig": {}}`
	f.answers["/containers/c2/json"] = `{"Id": "c2", "Name": `
	f.run(t, "generate", "--out", out).Want(t, 3, "1 container", "1 network", "cut short")
	clitest.WantText(t, "the configuration", clitest.ConfigText(t, out), `gateway = "fd00::1/64"`, `name = "db"`)
}

func TestADockerAnswerThatIsNoListingFails(t *testing.T) {
	for _, spoilt := range [][2]string{
		{"/containers/json", "null"}, {"/networks", `[{"Name": "front"}]`}, {"/networks", "{}"}, {"/volumes", "{}"},
	} {
		f := serveDocker(t)
		f.answers[spoilt[0]] = spoilt[1]
		f.run(t, "generate", "--out", clitest.NewOut(t)).Want(t, 3)
	}
	f := serveDocker(t)
	f.answers["/volumes"] = `{"Volumes": null, "Warnings": null}`
	f.run(t, "generate", "--out", clitest.NewOut(t)).Want(t, 0)
}

// Docker 29 gives Config.MacAddress only to a client that asks for API 1.51 or less.
func TestAFixedMACAddressIsKeptOnAPI152(t *testing.T) {
	f := serveDocker(t)
	f.version = "1.52"
	const container = `{"Id": "c1", "Name": "/web", "Image": "sha256:1", "Config": {%s "Image": "app:1"},
		"HostConfig": {"NetworkMode": "front"},
		"NetworkSettings": {"Networks": {"front": {"NetworkID": "n1", "MacAddress": "02:00:00:00:00:07"}}}}`
	f.answers["/containers/c1/json"] = fmt.Sprintf(container, "")
	f.answers["/v1.51/containers/c1/json"] = fmt.Sprintf(container, `"MacAddress": "02:00:00:00:00:07",`)
	out := clitest.NewOut(t)
	f.run(t, "generate", "--out", out).Want(t, 0)
	clitest.WantText(t, "the configuration", clitest.ConfigText(t, out), `mac_address = "02:00:00:00:00:07"`)
}
