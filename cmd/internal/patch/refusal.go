package patch

import (
	"bytes"
	"path/filepath"
	"strconv"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
)

const (
	reasonSecret     = "it holds a secret"
	reasonUndeclared = "the code does not declare it"
)

// place is a position in one version of a file. It has no file if there is no code to point at.
type place struct {
	file   string
	text   []byte
	offset int
}

func (p place) line() int { return 1 + bytes.Count(p.text[:min(p.offset, len(p.text))], []byte("\n")) }

func (p place) String() string { return p.file + ":" + strconv.Itoa(p.line()) }

// reason says why something is not done. It has no text if there is none.
type reason struct {
	text  string
	place place
}

// or returns the reason, with another's text or place where it has none.
func (why reason) or(other reason) reason {
	if why.text == "" {
		why.text = other.text
	}
	if why.place.file == "" {
		why.place = other.place
	}
	return why
}

// refusal is a Refusal whose line is yet to be counted.
type refusal struct {
	Refusal
	reason
}

// refuse lists a finding, or some of its changes, for a person.
func (t *task) refuse(why reason, changes ...mappings.Change) {
	left := refusal{Refusal: Refusal{Status: t.Status, Subject: t.Address}, reason: why}
	if t.Status == drift.Unmanaged {
		left.Subject = t.Type + " " + t.Root.Name + ": " + t.Key + " (id " + t.ID + ")"
	}
	if len(changes) == 0 {
		t.refusals = append(t.refusals, left)
	}
	for _, change := range changes {
		left.Attribute = change.Path.String()
		left.Live = describe(change)
		t.refusals = append(t.refusals, left)
	}
}

func describe(change mappings.Change) string {
	const longest = 500
	switch {
	case change.Edit == mappings.Removed:
		return "(removed)"
	case change.Edit == mappings.Moved:
		return "(moved to " + change.LivePath.String() + ")"
	case change.Sensitive():
		return report.Masked
	}
	return console.Shortened(emit.Inline(change.Live, nil), longest)
}

// lineMaps holds what report.LineMap gave for each two versions of a file, by their first bytes.
type lineMaps map[[2]*byte][]int

// in returns the refusal with its line as one version of its file has it.
func (left refusal) in(dir string, version []byte, known lineMaps) Refusal {
	done := left.Refusal
	done.Reason = left.text
	at := left.place
	if at.file == "" {
		return done
	}
	done.File = filepath.Join(dir, at.file)
	done.Line = at.line()
	// Versions that differ only in their encoding have the same lines.
	if len(at.text) == 0 || len(version) == 0 || !isPlainText(version[:min(len(version), 2)]) {
		return done
	}
	versions := [2]*byte{&at.text[0], &version[0]}
	if versions[0] == versions[1] {
		return done
	}
	if known[versions] == nil {
		known[versions] = report.LineMap(at.text, version)
	}
	if lines := known[versions]; done.Line < len(lines) {
		done.Line = lines[done.Line]
	}
	return done
}
