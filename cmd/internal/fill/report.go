package fill

import (
	"embed"
	"io"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/mappings/model"
)

//go:embed summary.tmpl
var templates embed.FS

var prose = report.MustParse(templates, "*.tmpl")

// Report says what became of each target.
type Report struct {
	Dir    string
	DryRun bool
	// Clean counts the objects for which the provider plans no change.
	Clean int
	// Changing objects are written all the same. Failed ones are not.
	Changing, Failed []Remarks
	Warnings         []Remarks
	Files            []string
	// SecretsFile is empty if no secret was read.
	SecretsFile string
}

// Remarks are what there is to say of one object.
type Remarks struct {
	Address string
	Lines   []string
}

func (j *job) report(files []File) *Report {
	r := &Report{Dir: j.session.Config.Dir}
	for _, file := range files {
		if file.Secret {
			r.SecretsFile = file.Path()
		} else {
			r.Files = append(r.Files, file.Path())
		}
	}
	twins := j.twins()
	for _, t := range slices.CompactFunc(slices.Clone(j.targets), func(a, b *target) bool { return a.To == b.To }) {
		address := t.To.String()
		if t.failure != "" {
			r.Failed = append(r.Failed, Remarks{address, []string{j.session.Secrets.Mask(t.failure)}})
			continue
		}
		var changes []string
		for _, hold := range t.solution.Configuration.Holds {
			changes = append(changes, hold.String())
		}
		if len(changes) > 0 {
			r.Changing = append(r.Changing, Remarks{address, changes})
		} else {
			r.Clean++
		}
		warnings := t.solution.Configuration.Warnings
		if twin, ok := twins[t]; ok {
			warnings = append(warnings, "it has the same id as "+twin.String()+"; one object must have one address")
		}
		if len(warnings) > 0 {
			r.Warnings = append(r.Warnings, Remarks{address, warnings})
		}
	}
	return r
}

// twins finds the targets that are managed, or imported, at another address too. Terraform does not notice.
func (j *job) twins() map[*target]addrs.Address {
	type identity struct{ typeName, id, arn, region string }
	identityOf := func(address addrs.Address, values model.Object) identity {
		return identity{address.Type, values.Text("id"), values.Text("arn"), values.Text("region")}
	}
	first := map[identity]addrs.Address{}
	for _, managed := range j.session.State {
		first[identityOf(managed.Addr(), managed.Attributes)] = managed.Addr()
	}
	twins := map[*target]addrs.Address{}
	for _, t := range j.pending() {
		key := identityOf(t.To, t.solution.Values)
		if other, seen := first[key]; !seen {
			first[key] = t.To
		} else if key.id != "" && other != t.To {
			twins[t] = other
		}
	}
	return twins
}

// Filled counts the objects that are written.
func (r *Report) Filled() int { return r.Clean + len(r.Changing) }

// WriteSummary writes the whole report for a terminal.
func (r *Report) WriteSummary(to io.Writer) error { return r.write(to, "summary") }

// WriteProblems writes only what must not be missed.
func (r *Report) WriteProblems(to io.Writer) error { return r.write(to, "problems") }

func (r *Report) write(to io.Writer, template string) error {
	text, err := prose.Render(template, r)
	if err == nil {
		_, err = to.Write(text)
	}
	return err
}
