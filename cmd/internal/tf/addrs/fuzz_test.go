package addrs_test

import (
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
)

// Whatever parses is spelt in a way that parses to the same address.
func FuzzParse(f *testing.F) {
	for _, text := range []string{
		`t.a`, `data.t.a[0]`, `ephemeral.t.a`, `module.m["k.\"]"].module.n[2].t.a["$${x} \u202e é"]`,
		`module.m`, `module.module.data.data.data`, ` t . a [ 1e2 ]`, `t.a[1e99999999]`, "t.a[\"\xc1\xb8\"]",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		address, err := addrs.Parse(text)
		if err != nil {
			return
		}
		again, err := addrs.Parse(address.String())
		if err != nil || again != address {
			t.Errorf("%q is spelt %s, which parses to %s, %v", text, address, again, err)
		}
		module := addrs.Root
		for _, step := range address.Module.Steps() {
			module = module.Child(step.Name, step.Key)
		}
		if module != address.Module {
			t.Errorf("the steps of %s make %s", address.Module, module)
		}
	})
}
