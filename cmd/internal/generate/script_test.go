package generate_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	clitest.Main(m)
}

// Beside clitest's commands, these scripts have the following. Texts are compared white space aside.
//
//	generate CODE FLAG...       run generate --out out, and demand an exit code
//	[!] says TEXT...            the last run printed each text, or none of them
//	[!] holds PATH TEXT...      a file, or all the configuration of a directory, has each text, or none
//	occurs N PATH TEXT          it has a text so many times
//	edit FILE OLD NEW           replace text that a file must hold; \n is a line break
//	state FILE [ADDRESS ID]...  write a state of objects in the fixtures' zone
//	remember DIR, unchanged DIR demand that no byte has changed in between
//	crlf DIR                    change line ends as git does on Windows
//	add-record                  add new.example.com, an A record with the id 7b1d, to the zone
func TestScripts(t *testing.T) {
	t.Parallel()
	s := scripts{t}
	clitest.Scripts(t, "testdata", map[string]clitest.Command{
		"generate":   generate,
		"says":       says,
		"holds":      s.holds,
		"occurs":     s.occurs,
		"edit":       edit,
		"state":      state,
		"remember":   s.remember,
		"unchanged":  s.unchanged,
		"crlf":       s.crlf,
		"add-record": addRecord,
	})
}

// scripts holds the commands that need the test.
type scripts struct{ t *testing.T }

func generate(script *testscript.TestScript, negated bool, args []string) {
	clitest.Exits(script, negated, slices.Insert(args, 1, "generate", "--out", "out"))
}

func says(script *testscript.TestScript, negated bool, texts []string) {
	wantTexts(script, negated, script.ReadFile("stdout")+script.ReadFile("stderr"), texts)
}

func (s scripts) holds(script *testscript.TestScript, negated bool, args []string) {
	wantTexts(script, negated, s.textOf(script, args[0]), args[1:])
}

func (s scripts) occurs(script *testscript.TestScript, _ bool, args []string) {
	text := s.textOf(script, args[1])
	if got := fmt.Sprint(strings.Count(clitest.Squeeze(text), args[2])); got != args[0] {
		script.Fatalf("found %s times in:\n%s", got, text)
	}
}

func (s scripts) textOf(script *testscript.TestScript, name string) string {
	if info, err := os.Stat(script.MkAbs(name)); err == nil && info.IsDir() {
		return clitest.ConfigText(s.t, script.MkAbs(name))
	}
	return script.ReadFile(name)
}

func wantTexts(script *testscript.TestScript, negated bool, text string, parts []string) {
	for _, part := range parts {
		if strings.Contains(clitest.Squeeze(text), clitest.Squeeze(part)) == negated {
			script.Fatalf("wrong about %q in:\n%.5000s", part, text)
		}
	}
}

func write(script *testscript.TestScript, name, content string) {
	script.Check(os.WriteFile(script.MkAbs(name), []byte(content), 0o600))
}

func edit(script *testscript.TestScript, _ bool, args []string) {
	lineBreaks := strings.NewReplacer(`\n`, "\n")
	content, old := script.ReadFile(args[0]), lineBreaks.Replace(args[1])
	if !strings.Contains(content, old) {
		script.Fatalf("the file lacks that text:\n%s", content)
	}
	write(script, args[0], strings.ReplaceAll(content, old, lineBreaks.Replace(args[2])))
}

func state(script *testscript.TestScript, _ bool, args []string) {
	var resources []string
	for pair := range slices.Chunk(args[1:], 2) {
		resources = append(resources, clitest.SavedResource(pair[0], fmt.Sprintf(`"id": %q`, pair[1])))
	}
	write(script, args[0], clitest.SavedState(resources...))
}

func (s scripts) remember(script *testscript.TestScript, _ bool, args []string) {
	copied := script.MkAbs(args[0] + ".before")
	script.Check(os.RemoveAll(copied))
	script.Check(os.CopyFS(copied, os.DirFS(script.MkAbs(args[0]))))
}

func (s scripts) unchanged(script *testscript.TestScript, _ bool, args []string) {
	dir := script.MkAbs(args[0])
	if diff := cmp.Diff(clitest.ReadTree(s.t, dir+".before"), clitest.ReadTree(s.t, dir)); diff != "" {
		script.Fatalf("the directory changed:\n%s", diff)
	}
}

func (s scripts) crlf(script *testscript.TestScript, _ bool, args []string) {
	for name, content := range clitest.ReadTree(s.t, script.MkAbs(args[0])) {
		write(script, filepath.Join(args[0], name), strings.ReplaceAll(content, "\n", "\r\n"))
	}
}

func addRecord(script *testscript.TestScript, _ bool, _ []string) {
	clitest.CloudOf(script).Add(clitest.RecordsPath, clitest.NewRecord)
}
