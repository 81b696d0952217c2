package clitest

import (
	"errors"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

// NewRecord is a DNS record that the fixtures do not have.
const NewRecord = `{"id": "7b1d", "name": "new.example.com", "type": "A", "content": "192.0.2.77",
	"ttl": 1, "proxied": false}`

// ServeZone serves the fixtures of the zone and of a few of its types.
func ServeZone(t testing.TB, wrappers ...func(http.Handler) http.Handler) *Cloud {
	t.Helper()
	estate := FixtureEstate(t, "dns_record", "zone_setting", "page_rule", "workers_route", "ruleset")
	return Serve(t, estate, wrappers...)
}

// Generate runs generate against the API.
func (c *Cloud) Generate(t testing.TB, out string, flags ...string) Result {
	t.Helper()
	return Run(t, c.Env, append([]string{"generate", "--out", out}, flags...)...)
}

// GenerateZone writes the fixtures' zone to a new directory, and must succeed.
func (c *Cloud) GenerateZone(t testing.TB, flags ...string) (out string) {
	t.Helper()
	out = NewOut(t)
	c.Generate(t, out, append([]string{"--zone", "example.com"}, flags...)...).Want(t, 0)
	return out
}

// WantAbsent fails the test if a file or a directory exists.
func WantAbsent(t testing.TB, path string) {
	t.Helper()
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%s exists", path)
	}
}

// WantSameTree fails the test unless a directory is as ReadTree found it before.
func WantSameTree(t testing.TB, want map[string]string, dir string) {
	t.Helper()
	if diff := cmp.Diff(want, ReadTree(t, dir)); diff != "" {
		t.Errorf("the directory changed:\n%s", diff)
	}
}

// Exits is the scripts' exits command, for other commands to build on.
var Exits Command = exits

// AsPowerShellSavesIt returns text in UTF-16 with its mark, and with some CRLF line ends.
func AsPowerShellSavesIt(text string) string {
	encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	return Must(encoder.String(strings.ReplaceAll(text, ", ", ",\r\n")))
}
