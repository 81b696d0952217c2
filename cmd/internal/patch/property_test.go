package patch_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	tfrun "github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings/model"
)

// declared returns the text of each attribute of each record, and its address, under the record's name.
func declared(dir string) map[[2]string]string {
	texts := map[[2]string]string{}
	for _, instance := range instancesOf(clitest.Must(config.Load(dir, config.Options{})), nil, recordType) {
		values := valuesOf(instance)
		texts[[2]string{values.Text("name"), "address"}] = instance.Address.String()
		for name, value := range values {
			texts[[2]string{values.Text("name"), name}] = model.Text(value)
		}
	}
	return texts
}

// night is a composed configuration that was applied, and the changes made to its records since.
type night struct {
	*clitest.Cloud
	dir string
	// live holds the changed values. shared holds those of them that have no literal of their own.
	live   map[[2]string]string
	shared map[[2]string]bool
}

var awkwardNotes = []string{"no", "1.10", `it's "${x}" %{y}`, "a, b: #c", " é\\", "null"}

func newNight(t *testing.T, seed uint64) *night {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	n := &night{Cloud: clitest.ServeZoneWith(t), dir: t.TempDir()}
	n.live = map[[2]string]string{}
	n.shared = map[[2]string]bool{}
	files, hosts := compose(random)
	for name, content := range files {
		clitest.WriteFile(t, n.dir, name, content)
	}
	clitest.WriteFile(t, n.dir, tfrun.LocalState, apply(n.Cloud, clitest.Must(config.Load(n.dir, config.Options{}))))
	for _, h := range hosts[:len(hosts)-1] {
		name := h.name + ".example.com"
		change := func(field string, value model.Value) {
			n.Set(clitest.RecordsPath, "name", name, field, model.JSON(value))
			n.live[[2]string{name, field}] = model.Text(value)
		}
		if random.IntN(3) == 0 {
			change("content", model.String(fmt.Sprint("203.0.113.", random.IntN(2))))
			n.shared[[2]string{name, "content"}] = h.isShared
		}
		if random.IntN(4) == 0 {
			change("ttl", model.Int(60))
		}
		if random.IntN(4) == 0 {
			change("comment", model.String(awkwardNotes[random.IntN(len(awkwardNotes))]))
		}
	}
	added := model.Object{
		"name": model.String("new.example.com"), "content": model.String("203.0.113.9"), "ttl": model.Int(120),
		"comment": model.String("added"),
	}
	n.Add(clitest.RecordsPath, model.JSON(liveRecord(added)))
	return n
}

func TestComposedCodeGetsACorrectEditOrAListedRefusal(t *testing.T) {
	t.Parallel()
	const configurations = 60
	own, edited, entries := 0, 0, 0
	for seed := range uint64(configurations) {
		n := newNight(t, seed)
		want := declared(n.dir)
		result := clitest.Run(t, n.Env, "patch", n.dir, "--type", "dns_record", "--write").Want(t, 2)
		got := declared(n.dir)
		for at, live := range n.live {
			isListed := strings.Contains(result.Stderr, want[[2]string{at[0], "address"}]+": "+at[1])
			if !n.shared[at] {
				own++
			}
			if !isListed {
				want[at] = live
				edited++
			}
		}
		address := got[[2]string{"new.example.com", "address"}]
		if strings.Contains(address, `["`) {
			entries++
		}
		for name, value := range map[string]string{
			"address": address, "zone_id": clitest.ZoneID, "name": "new.example.com", "type": "A",
			"content": "203.0.113.9", "ttl": "120", "comment": "added",
		} {
			want[[2]string{"new.example.com", name}] = value
		}
		if !maps.Equal(want, got) {
			t.Fatalf("seed %d (-want +got):\n%s\n%s%s",
				seed, cmp.Diff(want, got), result.Stderr, clitest.ConfigText(t, n.dir))
		}
	}
	t.Logf("edited %d of the %d values that have a literal of their own; %d of %d new records became entries",
		edited, own, entries, configurations)
	if edited*100 < own*95 || entries*100 < configurations*95 {
		t.Error("that is under 95%")
	}
}

func TestComposedCodeIsVerifiedByARealPlan(t *testing.T) {
	t.Parallel()
	tool := plantest.Need(t, "tofu", clitest.CloudflareProvider())
	for seed := range uint64(4) {
		n := newNight(t, seed)
		if err := requireProvider(n.dir); err != nil {
			t.Fatal(err)
		}
		result := clitest.Run(t, tool.With(n.Variables).Env, "patch", n.dir, "--type", "dns_record", "--verify")
		clitest.WantNoText(t, result.Stderr, result.Want(t, 2, "Verified").Stderr, "withdrawn")
	}
}
