package addrs_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
)

func parse(t *testing.T, text string) addrs.Address {
	t.Helper()
	address, err := addrs.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return address
}

func TestParseReadsWhatTerraformPrints(t *testing.T) {
	for text, config := range map[string]string{
		`t.a`:                                 `t.a`,
		`t.a[0]`:                              `t.a`,
		`t.a[""]`:                             `t.a`,
		`data.t.a["x"]`:                       `data.t.a`,
		`ephemeral.t.a`:                       `ephemeral.t.a`,
		`module.m`:                            `module.m`,
		`module.m["a].b"].module.n[1].t.a`:    `module.m.module.n.t.a`,
		`module.module.t.module["\"$${x}"]`:   `module.module.t.module`,
		`module.m["module.x"].data.t.data[2]`: `module.m.data.t.data`,
	} {
		address := parse(t, text)
		if address.String() != text || address.Config().String() != config {
			t.Errorf("%s is read as %s, of the block %s", text, address, address.Config())
		}
	}
	for _, text := range []string{``, `t`, `t.a.b`, `t[0].a`, `t.a[0][1]`, `t.a[1.5]`, `data.t`, `module.m.t`, `t.a[`} {
		if address, err := addrs.Parse(text); err == nil {
			t.Errorf("%q is read as %s", text, address)
		}
	}
}

func TestAnyKeySurvivesPrinting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key, _ := addrs.KeyOf(addrs.StringKey(rapid.String().Draw(t, "key")).Value()) // Terraform normalises it
		address := addrs.Address{Module: addrs.Root.Child("m", key), Type: "t", Name: "a", Key: key}
		parsed, err := addrs.Parse(address.String())
		if err != nil || parsed != address || parsed.Module.Steps()[0].Key != key {
			t.Fatalf("%s is read as %s: %v", address, parsed, err)
		}
	})
}

func TestMove(t *testing.T) {
	for _, test := range []struct{ address, from, to, want string }{
		{`t.a["k"]`, `t.a`, `t.b`, `t.b["k"]`},
		{`t.a`, `t.a`, `module.m[0].t.b["k"]`, `module.m[0].t.b["k"]`},
		{`t.a[0]`, `t.a[0]`, `t.a`, `t.a`},
		{`t.a[1]`, `t.a`, `t.b["k"]`, ``},
		{`t.ab`, `t.a`, `t.b`, ``},
		{`module.m["k"].module.n.t.a`, `module.m`, `module.x`, `module.x["k"].module.n.t.a`},
		{`module.m.t.a`, `module.m`, `module.m["k"]`, `module.m["k"].t.a`},
		{`module.m["j"].t.a`, `module.m`, `module.m["k"]`, ``},
		{`module.m[1].t.a`, `module.m[1]`, `module.x`, `module.x.t.a`},
		{`module.mm.t.a`, `module.m`, `module.x`, ``},
	} {
		moved, applies := parse(t, test.address).Move(parse(t, test.from), parse(t, test.to))
		if applies != (test.want != "") || (applies && moved.String() != test.want) {
			t.Errorf("%+v gives %s, %t", test, moved, applies)
		}
	}
}

func TestContains(t *testing.T) {
	inner := parse(t, `module.m["k"].t.a[0]`)
	for outer, want := range map[string]bool{
		`module.m`: true, `module.m["k"]`: true, `module.m["k"].t.a`: true, `module.m["k"].t.a[0]`: true,
		`module.m["j"]`: false, `module.m["k"].t.a[1]`: false, `t.a`: false, `module.m["k"].module.n`: false,
	} {
		if parse(t, outer).Contains(inner) != want {
			t.Errorf("%s contains %s: want %t", outer, inner, want)
		}
	}
}
