package model

import (
	"slices"
	"testing"
)

func TestANameIsGivenOnce(t *testing.T) {
	names := Names{"zone_2": true}
	got := []string{names.Claim("zone"), names.Claim("zone"), names.Claim("zone_3")}
	if want := []string{"zone", "zone_3", "zone_3_2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := Unused("zone", "_2", func(name string) bool { return names[name] }); got != "zone_2_2" {
		t.Errorf("got %q, want zone_2_2", got)
	}
}
