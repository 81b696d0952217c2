package workspace

import (
	"strings"
	"syscall"
	"testing"
)

// A limit on the size of files fails a write halfway, as a full disk does.
func TestAFullDiskLeavesTheOldOutputWhole(t *testing.T) {
	dir := oldDirectory(t)
	var usual syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
	err := commit(t, dir, append(changes[:2:2], Change{Path: "large.tf", New: make([]byte, 2<<20)}))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	if err == nil || !strings.Contains(err.Error(), "left as it was") {
		t.Errorf("got %v", err)
	}
	wantFiles(t, dir, oldFiles)
}
