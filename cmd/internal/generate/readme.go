package generate

import (
	"embed"
	"math"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/emit"
)

//go:embed prose
var proseFiles embed.FS

var prose = report.MustParse(proseFiles, "prose/*")

// page is what the templates of the READMEs and of the summary have in common.
type page struct {
	*Report
	Header, Platform, Scope string
	// Dir is the output directory as the next commands spell it.
	Dir  string
	Demo bool
	// InParts says that there are several root modules.
	InParts bool
	// Unset are the first few variables that a plan would ask for.
	Unset []string
	// Budget is nil where the API has none, or nothing was written.
	Budget *budget
	// Remainder is what the roots hold beyond the supported types.
	Remainder survey.Remainder
}

// budget compares a plan with what the API allows.
type budget struct {
	First, Later, Allowed, Minutes int
	// SplitBy is the kind of root to split the directory by, if that would help.
	SplitBy string
}

func (r *Report) page(dir string) page {
	s := r.job.Survey
	isSplit := r.job.Options.Split != ""
	p := page{
		Report:    r,
		Header:    emit.Header,
		Platform:  s.Platform.Name,
		Scope:     survey.Describe(r.Roots),
		Dir:       dir,
		Demo:      s.Request.Demo,
		InParts:   isSplit && len(r.Roots) > 1,
		Remainder: s.Remainder(r.Roots),
	}
	for _, variable := range r.Variables {
		isUnset := variable.StandIn == "" && (variable.Secret == "" || r.job.Options.NoSecrets)
		if isUnset && len(p.Unset) < linesPerSection {
			p.Unset = append(p.Unset, variable.Name)
		}
	}
	if limit := s.Platform.Limit; limit.Requests > 0 && r.Requests > 0 {
		p.Budget = &budget{
			First:   2 * r.Requests, // an import reads each object twice
			Later:   r.Requests,
			Allowed: limit.Requests,
			Minutes: int(math.Round(limit.Window.Minutes())),
		}
		if !isSplit && len(r.Roots) > 1 {
			p.Budget.SplitBy = s.Catalog.Partition
		}
	}
	return p
}

// readme is the README of one root module.
func (r *Report) readme() ([]byte, error) {
	isAvailable := func(gap discover.Gap) bool { return !gap.Unavailable() }
	return prose.Render("readme.md", struct {
		page
		Held, Flawed, Skipped, NotRead, Unavailable []group
	}{
		page:        r.page("."),
		Held:        grouped(r.Held),
		Flawed:      grouped(r.Flawed),
		Skipped:     grouped(r.Skipped),
		NotRead:     grouped(r.gapNotes(isAvailable)),
		Unavailable: grouped(r.gapNotes(discover.Gap.Unavailable)),
	})
}

// indexReadme is the README at the top of a split directory.
func (r *Report) indexReadme(parts []string) ([]byte, error) {
	return prose.Render("index.md", struct {
		page
		Parts []string
	}{r.page("."), parts})
}
