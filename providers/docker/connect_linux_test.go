package docker_test

import (
	"os"
	"syscall"
	"testing"
)

func TestASocketWithoutPermissionIsNamed(t *testing.T) {
	socket := serveSocket(t, engineWith("1.47"))
	if err := os.Chmod(socket, 0); err != nil {
		t.Fatal(err)
	}
	if os.Geteuid() == 0 { // who may open anything
		const nobody = 65534
		if err := syscall.Seteuid(nobody); err != nil {
			t.Skipf("the test cannot stop being root: %v", err)
		}
		defer func() {
			if err := syscall.Seteuid(0); err != nil {
				t.Error(err)
			}
		}()
	}
	wantOpen(t, map[string]string{"DOCKER_HOST": "unix://" + socket}, "permission denied on the Docker socket "+socket)
}
