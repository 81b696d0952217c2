// Command serve is the toy provider as a program, for the tests of packages that cannot import it.
package main

import "github.com/import-infra/import-infra/providers/internal/plugin/toy"

func main() { toy.ServeIfAsked() }
