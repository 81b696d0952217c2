// Package platformtest holds the tests that run the whole program against AWS, Docker
// and oVirt, or their stand-ins, and the tests that every platform must pass.
package platformtest
