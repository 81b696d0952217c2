package cmd_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/settings"
	"github.com/import-infra/import-infra/cmd/internal/textfile"
	tfrun "github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
)

// formats holds a sample of every format that users may have stored. The samples never change.
const formats = "../testdata/formats"

func TestFormatOneStillOpensWhole(t *testing.T) {
	out := clitest.NewOut(t)
	if err := os.CopyFS(out, os.DirFS(filepath.Join(formats, "directory-1"))); err != nil {
		t.Fatal(err)
	}
	before := clitest.ReadLock(t, out)
	// With a type that has no objects, everything must come from the lock file.
	clitest.Run(t, nil, "generate", "--out", out, "--demo", "--type", "healthcheck").Want(t, 0, "kept as they were")
	for _, entry := range before.Objects {
		clitest.WantText(t, "imports.tf", clitest.ReadFile(t, out, "imports.tf"),
			"to = "+entry.Address+` id = "`+entry.ImportID)
	}
	clitest.WantText(t, "the configuration", clitest.ConfigText(t, out), `content = "192.0.2.30"`, "nonsensitive(var.",
		"moved {", "prevent_destroy")

	fresh := clitest.NewOut(t)
	clitest.Run(t, nil, "generate", "--out", fresh, "--snapshot", filepath.Join(formats, "snapshot-1.json"),
		"--config", filepath.Join(formats, "import-infra-1.hcl")).Want(t, 0)
	clitest.WantText(t, "the configuration", clitest.ConfigText(t, fresh), `"www.example.org/CNAME" = {`)
}

func TestABadSnapshotIsExplained(t *testing.T) {
	dryRun := func(snapshot string, flags ...string) clitest.Result {
		path := clitest.WriteFile(t, t.TempDir(), "s.json", snapshot)
		return clitest.Run(t, nil, append([]string{"generate", "--dry-run", "--snapshot", path}, flags...)...)
	}
	sample := clitest.ReadFile(t, formats, "snapshot-1.json")
	dryRun(sample[:len(sample)/2]).Want(t, 1, "cut short")
	dryRun(strings.Replace(sample, `"format_version": 1`, `"format_version": 99`, 1)).Want(t, 1, "newer import-infra")
	dryRun(clitest.ReadFile(t, formats, "directory-1/"+workspace.LockFile)).Want(t, 1, "not a snapshot")

	saved := clitest.AsPowerShellSavesIt(sample)
	dryRun(saved, "--zone", "https://Example.ORG/", "--type", "dns_record").Want(t, 0, "5 dns_record")
	dryRun(saved, "--type", "page_rule").Want(t, 3, "the snapshot does not hold this type")
	dryRun(saved, "--zone", "example.net").Want(t, 1, "it holds zone example.org")
}

// fuzzReader checks that a reader either refuses its input with a reason, or accepts it. It must never crash.
func fuzzReader(f *testing.F, read func(t *testing.T, text []byte) error, samples ...string) {
	for _, sample := range samples {
		f.Add([]byte(sample))
		f.Add([]byte(clitest.AsPowerShellSavesIt(sample)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := textfile.Decode(data)
		if err == nil {
			err = read(t, text)
		}
		if err != nil && err.Error() == "" {
			t.Error("refused without a reason")
		}
	})
}

func FuzzState(f *testing.F) {
	fuzzReader(f, func(_ *testing.T, text []byte) error {
		instances, err := tfrun.ParseState(text)
		for _, instance := range instances {
			clitest.CloudflareCatalog().Claims(instance.Type, instance.Attributes)
		}
		return err
	}, clitest.SavedState(clitest.SavedResource(`cloudflare_record.a["k"]`, `"id": "1"`)),
		`{"format_version": "1.0", "values": {"root_module": {}}}`)
}

func FuzzLock(f *testing.F) {
	fuzzReader(f, func(t *testing.T, text []byte) error {
		lock, err := workspace.ParseLock(text)
		if err != nil {
			return err
		}
		if _, err := workspace.ParseLock(clitest.Must(lock.Encode())); err != nil {
			t.Errorf("what was read cannot be read again: %v", err)
		}
		for _, entry := range lock.Objects {
			if _, err := entry.Item(clitest.CloudflareCatalog(), discover.Root{}); err != nil {
				return err
			}
		}
		return nil
	}, clitest.ReadFile(f, formats, "directory-1/"+workspace.LockFile))
}

func FuzzSnapshot(f *testing.F) {
	everything := clitest.Must(clitest.CloudflareCatalog().Select(nil, nil))
	fuzzReader(f, func(_ *testing.T, text []byte) error {
		inventory, err := discover.ParseSnapshot(text)
		if err == nil {
			_, err = clitest.CloudflareCatalog().Convert(inventory, everything)
		}
		return err
	}, clitest.ReadFile(f, formats, "snapshot-1.json"))
}

func FuzzSettings(f *testing.F) {
	fuzzReader(f, func(_ *testing.T, text []byte) error {
		_, err := settings.Parse(text, settings.FileName, []string{"type", "layout", "strict"})
		return err
	}, clitest.ReadFile(f, formats, "import-infra-1.hcl"))
}
