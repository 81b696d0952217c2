package model

import "strconv"

// Names is a set of names that are taken.
type Names map[string]bool

// Claim takes the first of wanted, wanted_2, wanted_3 and so on that is free.
func (n Names) Claim(wanted string) string {
	name := wanted
	for i := 2; n[name]; i++ {
		name = wanted + "_" + strconv.Itoa(i)
	}
	n[name] = true
	return name
}

// Unused returns name with as many copies of suffix as make it free. It is for a
// name that must not depend on the order of claims: the suffix comes from an id.
func Unused(name, suffix string, isTaken func(name string) bool) string {
	for isTaken(name) {
		name += suffix
	}
	return name
}
