package clitest

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/import-infra/import-infra/cmd"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

const program = "import-infra"

// Main is the TestMain of a package that has scripts. It lets them run the test binary as the program.
func Main(m *testing.M) {
	testscript.Main(m, map[string]func(){
		program: func() {
			os.Exit(cmd.Run(context.Background(), os.Args[1:], os.Environ(), os.Stdin, os.Stdout, os.Stderr))
		},
	})
}

// Command is a command of a script.
type Command = func(script *testscript.TestScript, negated bool, args []string)

// Scripts runs each .txtar file of a directory as a test. With UPDATE_SCRIPTS=1, a failing `cmp` rewrites the
// expected file. $ZONE and $ACCOUNT are the fixtures' ids, which {zone} and {account} stand for in an estate's file.
// Beside testscript's own commands and the extra ones, a script has:
//
//	exits CODE ARG...                  run the program, and demand an exit code
//	expand FILE...                     replace {zone} and {account} in files
//	serve TYPE|FILE.json...            start a fake Cloudflare with the zone, some types' fixtures and some routes
//	routes FILE.json                   replace what the file's paths answer; null removes a path
//	refuse PATH                        answer as to a token without the permission
//	add-entry PATH JSON                add an entry to a listing
//	remove-entry PATH FIELD VALUE      remove the entries in which a field has a value
//	set-entry PATH FIELD VALUE F JSON  set the field F in those entries
func Scripts(t *testing.T, dir string, extra ...map[string]Command) {
	t.Helper()
	commands := map[string]Command{
		"exits":        exits,
		"expand":       expand,
		"serve":        serveScript,
		"routes":       replaceRoutes,
		"refuse":       onCloud(1, func(c *Cloud, a []string) { c.Refuse(a[0]) }),
		"add-entry":    onCloud(2, func(c *Cloud, a []string) { c.Add(a[0], a[1]) }),
		"remove-entry": onCloud(3, func(c *Cloud, a []string) { c.Remove(a[0], a[1], a[2]) }),
		"set-entry":    onCloud(5, func(c *Cloud, a []string) { c.Set(a[0], a[1], a[2], a[3], a[4]) }),
	}
	for _, more := range extra {
		maps.Copy(commands, more)
	}
	testscript.Run(t, testscript.Params{
		Dir:           dir,
		Cmds:          commands,
		UpdateScripts: os.Getenv("UPDATE_SCRIPTS") == "1",
		Setup: func(env *testscript.Env) error {
			env.Setenv("ZONE", ZoneID)
			env.Setenv("ACCOUNT", AccountID)
			env.Values[stateKey{}] = &scriptState{t: t}
			return nil
		},
	})
}

type stateKey struct{}

// scriptState is what the commands of one script share.
type scriptState struct {
	t     *testing.T
	cloud *Cloud
}

func stateOf(script *testscript.TestScript) *scriptState {
	state, _ := script.Value(stateKey{}).(*scriptState)
	return state
}

// CloudOf returns the fake API that a script serves.
func CloudOf(script *testscript.TestScript) *Cloud {
	cloud := stateOf(script).cloud
	if cloud == nil {
		script.Fatalf("no API is running: begin with `serve`")
	}
	return cloud
}

func exits(script *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		script.Fatalf("usage: exits CODE ARG...")
	}
	err := script.Exec(program, args[1:]...)
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		script.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		script.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func expand(script *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		text := placeholders.Replace(script.ReadFile(name))
		script.Check(os.WriteFile(script.MkAbs(name), []byte(text), 0o600))
	}
}

func serveScript(script *testscript.TestScript, _ bool, args []string) {
	types := []string{"zone"}
	routes := fake.Estate{}
	for _, arg := range args {
		if strings.HasSuffix(arg, ".json") {
			maps.Copy(routes, readEstate(script, arg))
		} else {
			types = append(types, arg)
		}
	}
	state := stateOf(script)
	estate := FixtureEstate(state.t, types...)
	maps.Copy(estate, routes)
	state.cloud = Serve(state.t, estate)
	for name, value := range state.cloud.Variables {
		script.Setenv(name, value)
	}
}

func replaceRoutes(script *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		script.Fatalf("usage: routes FILE.json")
	}
	for path, route := range readEstate(script, args[0]) {
		CloudOf(script).Route(path, route)
	}
}

func readEstate(script *testscript.TestScript, name string) fake.Estate {
	var estate fake.Estate
	script.Check(json.Unmarshal([]byte(placeholders.Replace(script.ReadFile(name))), &estate))
	return estate
}

// onCloud makes a command that takes a fixed number of arguments and changes the estate.
func onCloud(count int, change func(*Cloud, []string)) Command {
	return func(script *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) != count {
			script.Fatalf("the command takes %d arguments, and no negation", count)
		}
		change(CloudOf(script), args)
	}
}
