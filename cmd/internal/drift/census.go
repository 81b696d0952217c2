package drift

import (
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
)

// Census is what exists, or may exist, beyond the supported types. None of it is compared.
type Census struct {
	Unsupported []ServiceCount `json:"unsupported"`
	// Limits says what the census cannot see, and what else could not be read.
	Limits []string `json:"limits"`
}

// ServiceCount counts the objects of one service.
type ServiceCount struct {
	Service string `json:"service"`
	Count   int    `json:"count"`
}

// censusOf returns nil where there is nothing to say.
func censusOf(s *survey.Survey) *Census {
	remainder := s.Remainder(s.Inventory.Roots)
	census := &Census{Unsupported: []ServiceCount{}, Limits: slices.Concat(remainder.Limits, remainder.Caveats)}
	if len(census.Limits) == 0 {
		return nil
	}
	for _, sighted := range remainder.Unsupported {
		census.Unsupported = append(census.Unsupported, ServiceCount{Service: sighted.Service, Count: len(sighted.IDs)})
	}
	return census
}

func (c *Census) notes() []note {
	if c == nil {
		return nil
	}
	var lines []string
	for _, each := range c.Unsupported {
		lines = append(lines, each.Service+" ("+console.Count(each.Count, "object")+")")
	}
	return []note{{"Seen but not supported", lines}, {"Out of sight", c.Limits}}
}

// lines puts the notes briefly, for a message.
func (c *Census) lines() []string {
	var lines []string
	for _, n := range c.notes() {
		if len(n.Lines) > 0 {
			lines = append(lines, n.Heading+": "+strings.Join(n.Lines, "; "))
		}
	}
	return lines
}
