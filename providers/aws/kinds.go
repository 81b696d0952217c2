package aws

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"
)

//go:embed kinds.txt
var kindsText string

// kinds holds the rows of kinds.txt, which says what ARNs and CloudFormation call each type.
type kinds struct {
	// byService holds the patterns of ARNs.
	byService map[string][]arnPattern
	// byStackType holds the names of types, and inStacks the same as a set.
	byStackType map[string][]string
	inStacks    map[string]bool
}

type arnPattern struct {
	typeName string
	resource *regexp.Regexp
}

var knownKinds = sync.OnceValue(func() kinds {
	k := kinds{byService: map[string][]arnPattern{}, byStackType: map[string][]string{}, inStacks: map[string]bool{}}
	for line := range strings.Lines(kindsText) {
		fields := strings.Fields(line)
		if len(fields) < 2 || fields[0] == "#" {
			continue
		}
		typeName := "aws_" + fields[0]
		if service, resource, hasARN := strings.Cut(fields[1], ":"); hasARN {
			pattern := arnPattern{typeName: typeName, resource: regexp.MustCompile("^" + resource)}
			k.byService[service] = append(k.byService[service], pattern)
		}
		for _, stackType := range fields[2:] {
			k.byStackType[stackType] = append(k.byStackType[stackType], typeName)
			k.inStacks[typeName] = true
		}
	}
	return k
})
