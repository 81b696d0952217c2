package platformtest_test

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/mappings/docker"
)

// engineVariable names the directory into which the engine's packages are unpacked.
const engineVariable = "IMPORT_INFRA_TEST_DOCKER"

func dockerProvider() plantest.Provider {
	table := clitest.Must(docker.Catalog()).Table
	return plantest.Provider{Source: table.Source, Version: table.Version}
}

// dockerEngine is a real engine that belongs to one test. It has its own
// networks, mounts and processes, all of which end with it.
type dockerEngine struct {
	programs, dir, socket string
	// variables point the program and the provider at the engine; env is the same as an environment.
	variables map[string]string
	env       console.Env
}

// startDocker starts an engine with the images base:1 and app:1, or skips the test.
func startDocker(t *testing.T) *dockerEngine {
	t.Helper()
	e := &dockerEngine{
		programs: needDockerPrograms(t),
		dir:      clitest.Must(os.MkdirTemp("/tmp", "ii")),
	} // a socket's path must be short
	t.Cleanup(func() { os.RemoveAll(e.dir) })
	e.socket = filepath.Join(e.dir, "docker.sock")
	e.variables = map[string]string{"DOCKER_HOST": "unix://" + e.socket, "DOCKER_CONFIG": e.dir}
	e.env = console.Env{}.With(e.variables)
	e.launch(t)
	e.importImage(t, "base:1", `CMD ["sleep", "9999"]`)
	e.importImage(t, "app:1", `ENTRYPOINT ["sleep"]`, `CMD ["9999"]`,
		"ENV PATH=/bin MODE=image LICENCE_TOKEN=baked-into-the-image OLD_TOKEN=overridden-in-the-image",
		"LABEL vendor=acme", "EXPOSE 8000", "USER 1000", "WORKDIR /bin")
	return e
}

func needDockerPrograms(t *testing.T) string {
	t.Helper()
	cache, _ := os.UserCacheDir() // without one, nothing is found
	programs := cmp.Or(os.Getenv(engineVariable), filepath.Join(cache, "import-infra", "docker", "root"))
	if testing.Short() {
		t.Skip("a real Docker engine is ruled out by -short")
	}
	if os.Geteuid() != 0 {
		t.Skip("a real Docker engine needs root")
	}
	for _, name := range []string{
		"usr/sbin/dockerd", "usr/bin/docker", "usr/bin/containerd", "usr/bin/runc", "usr/bin/tini-static",
		"bin/busybox",
	} {
		if _, err := os.Stat(filepath.Join(programs, name)); err != nil {
			t.Skipf("%s is not in %s (source .ci/docker, or set %s)", name, programs, engineVariable)
		}
	}
	plantest.NeedProgram(t, "ip")
	if output, err := exec.CommandContext(t.Context(), plantest.NeedProgram(t, "unshare"), "--net", "--mount", "true").
		CombinedOutput(); err != nil {
		t.Skipf("a real Docker engine needs namespaces of its own: %s", output)
	}
	return programs
}

func (e *dockerEngine) launch(t *testing.T) {
	t.Helper()
	// An empty /run hides any engine or containerd that the machine has.
	const isolated = `mount -t tmpfs tmpfs /run; ip link set lo up; exec tini-static -- "$@"`
	cgroup := "import-infra-" + filepath.Base(e.dir)
	daemon := exec.CommandContext(context.WithoutCancel(t.Context()), "unshare", "--net", "--mount", "--pid", "--fork",
		"--kill-child", "--mount-proc", "sh", "-ec", isolated, "sh", "dockerd", "-H", "unix://"+e.socket,
		"--config-file", clitest.WriteFile(t, e.dir, "daemon.json", e.settings(t)), "--data-root", e.dir+"/data",
		"--exec-root", e.dir+"/exec", "--pidfile", e.dir+"/pid", "--cgroup-parent", "/"+cgroup, "--iptables=false",
		"--ip6tables=false", "--ip-masq=false", "--storage-driver", "vfs", "--dns", "127.0.0.1")
	var log bytes.Buffer
	daemon.Env = []string{"PATH=" + e.programs + "/usr/bin:" + e.programs + "/usr/sbin:" + os.Getenv("PATH")}
	daemon.Stdout = &log
	daemon.Stderr = &log
	if err := daemon.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		_ = daemon.Wait() // it is killed
		close(ended)
	}()
	t.Cleanup(func() {
		_ = daemon.Process.Kill()
		<-ended
		removeCgroup(cgroup)
	})
	for deadline := time.After(2 * time.Minute); e.command(t, "version").Run() != nil; {
		select {
		case <-ended:
			t.Fatalf("the engine did not start:\n%s", &log)
		case <-deadline:
			t.Fatal("the engine does not answer")
		case <-time.After(300 * time.Millisecond):
		}
	}
}

func (e *dockerEngine) isVersion20(t *testing.T) bool {
	t.Helper()
	version := clitest.Must(exec.CommandContext(t.Context(), filepath.Join(e.programs, "usr/sbin/dockerd"),
		"--version").Output())
	return bytes.Contains(version, []byte(" 20.10."))
}

// settings keep Docker 20.10 from writing a key to /etc. Later engines have none, and refuse the setting.
func (e *dockerEngine) settings(t *testing.T) string {
	t.Helper()
	if e.isVersion20(t) {
		return `{"deprecated-key-path": "` + e.dir + `/key.json"}`
	}
	return "{}"
}

// removeCgroup removes the groups that killed containers leave, once they are empty.
func removeCgroup(name string) {
	for range 50 {
		var left []string
		for _, pattern := range []string{"*/" + name + "/*/", "*/" + name, name + "/*/", name} {
			left = append(left, clitest.Must(filepath.Glob(filepath.Join("/sys/fs/cgroup", pattern)))...)
		}
		left = slices.DeleteFunc(left, func(path string) bool { return os.Remove(path) == nil })
		if len(left) == 0 {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func (e *dockerEngine) command(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	command := exec.CommandContext(t.Context(), filepath.Join(e.programs, "usr/bin/docker"), args...)
	command.Env = e.env
	return command
}

// docker runs the docker command, with the words of line and then any others as they are.
func (e *dockerEngine) docker(t *testing.T, line string, more ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	command := e.command(t, append(strings.Fields(line), more...)...)
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("docker %s: %v\n%s", line, err, &stderr)
	}
	return strings.TrimSpace(string(output))
}

// post calls the API as Compose and the SDKs do, without the defaults that the docker command fills in.
func (e *dockerEngine) post(t *testing.T, path, body string) {
	t.Helper()
	transport := &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return (&net.Dialer{}).DialContext(ctx, "unix", e.socket)
		},
	}
	request := clitest.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, "http://localhost"+path,
		strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	answer, err := transport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	if answer.StatusCode >= http.StatusBadRequest {
		t.Fatalf("POST %s: %s", path, clitest.Must(io.ReadAll(answer.Body)))
	}
}

// importImage makes an image of busybox, with some lines of a Dockerfile.
func (e *dockerEngine) importImage(t *testing.T, name string, changes ...string) {
	t.Helper()
	var archive bytes.Buffer
	files := tar.NewWriter(&archive)
	busybox := clitest.ReadFile(t, e.programs, "bin/busybox")
	err := files.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: "bin/", Mode: 0o755})
	err = cmp.Or(err, files.WriteHeader(&tar.Header{Name: "bin/busybox", Mode: 0o755, Size: int64(len(busybox))}))
	clitest.Must(io.WriteString(files, busybox))
	for _, applet := range []string{"sh", "sleep", "true"} {
		err = cmp.Or(err, files.WriteHeader(&tar.Header{Typeflag: tar.TypeSymlink, Name: "bin/" + applet,
			Linkname: "busybox"}))
	}
	err = cmp.Or(err, files.Close())
	if err != nil {
		t.Fatal(err)
	}
	var args []string
	for _, change := range changes {
		args = append(args, "--change", change)
	}
	e.docker(t, "import", append(args, clitest.WriteFile(t, e.dir, "image.tar", archive.String()), name)...)
}
