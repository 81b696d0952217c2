package patch_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

const (
	patchRulesets = clitest.ZonePath + "/rulesets"
	rulesetID     = "7142742830c85a8723de71ec6cf47ce1"
)

// patchBothWays prints a diff, and then writes. It checks that the first changes
// nothing, that git makes of the diff what --write makes, and that a further run has no diff.
func patchBothWays(t *testing.T, env console.Env, dir string, flags ...string) clitest.Result {
	t.Helper()
	args, before, applied := append([]string{"patch", dir}, flags...), clitest.ReadTree(t, dir), t.TempDir()
	printed := clitest.Run(t, env, args...).Want(t, 2)
	clitest.WantSameTree(t, before, dir)
	for name, content := range before {
		clitest.WriteFile(t, applied, name, content)
	}
	if printed.Stdout != "" {
		gitApply(t, applied, printed.Stdout)
	}
	if written := clitest.Run(t, env, append(args, "--write")...).Want(t, 2); written.Stdout != "" {
		t.Errorf("--write printed:\n%s", written.Stdout)
	}
	clitest.WantSameTree(t, clitest.ReadTree(t, applied), dir)
	code := 0
	if strings.Contains(printed.Stderr, "Left for you") {
		code = 2
	}
	if again := clitest.Run(t, env, args...).Want(t, code); again.Stdout != "" {
		t.Errorf("a second patch prints:\n%s", again.Stdout)
	}
	return printed
}

func gitApply(t *testing.T, dir, diff string) {
	t.Helper()
	git := exec.CommandContext(t.Context(), plantest.NeedProgram(t, "git"), "apply", "--whitespace=nowarn")
	git.Dir, git.Stdin, git.Env = dir, strings.NewReader(diff), []string{"GIT_CONFIG_NOSYSTEM=1"}
	if output, err := git.CombinedOutput(); err != nil {
		t.Fatalf("git apply: %v\n%s\n%s", err, output, diff)
	}
}

// wantTouched compares the lines that a diff removes and adds in a file, but for those that it realigns or moves.
func wantTouched(t *testing.T, diff, name string, want ...string) {
	t.Helper()
	balance, inFile := map[string]int{}, false
	for line := range strings.Lines(diff) {
		switch {
		case strings.HasPrefix(line, "--- "):
		case strings.HasPrefix(line, "+++ "):
			inFile = strings.TrimSpace(line) == "+++ b/"+name
		case inFile && len(clitest.Squeeze(line)) > 1:
			balance[clitest.Squeeze(line[1:])] += map[byte]int{'+': 1, '-': -1}[line[0]]
		}
	}
	var got []string
	for line, count := range balance {
		got = append(got, slices.Repeat([]string{"+" + line}, max(count, 0))...)
		got = append(got, slices.Repeat([]string{"-" + line}, max(-count, 0))...)
	}
	if difference := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); difference != "" {
		t.Errorf("the lines touched in %s (-want +got):\n%s", name, difference)
	}
}

func liveRule(name string) string {
	return fmt.Sprintf(`{"id": "%032x", "ref": %q, "description": %[2]q, "action": "block", `+
		`"expression": "http.host eq \"%[2]s\"", "enabled": true, "version": "1"}`, name, name)
}

// setRules gives the zone one firewall ruleset.
func setRules(c *clitest.Cloud, rules ...string) {
	ruleset := `{"id": "` + rulesetID + `", "name": "default", "description": "", "kind": "zone",
		"phase": "http_request_firewall_custom", "version": "3", "rules": [` + strings.Join(rules, ",") + `]}`
	c.Route(patchRulesets, &fake.Route{Paging: "cursors", Brief: []string{"rules"}, List: clitest.RawEntries(ruleset)})
}

// importedState writes the state that importing a generated directory would give, as far as the items know it.
func importedState(t testing.TB, dir string, items []*mappings.Item) {
	t.Helper()
	var resources []string
	for _, entry := range clitest.ReadLock(t, dir).Objects {
		address := clitest.Must(model.ParseAddress(entry.Address))
		key := ""
		if address.Key != "" {
			key = `"index_key": ` + model.JSON(model.String(address.Key)) + ","
		}
		item := items[slices.IndexFunc(items, func(item *mappings.Item) bool { return item.ID() == entry.ID() })]
		const resource = `{"mode": "managed", "type": %q, "name": %q, "instances": [{%s "attributes": %s}]}`
		resources = append(resources, fmt.Sprintf(resource, address.Type, address.Name, key, model.JSON(item.Values)))
	}
	clitest.WriteFile(t, dir, "terraform.tfstate", clitest.SavedState(resources...))
}
