package workspace

import (
	"fmt"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/model"
)

// encoded returns the lock file of one object, and checks that it reads back.
func encoded(t *testing.T, attributes model.Object, roots ...discover.Root) []byte {
	t.Helper()
	lock := &Lock{Platform: "cloudflare", Roots: roots, Objects: []Entry{{Type: "t", Model: attributes}}}
	text, err := lock.Encode()
	if err != nil {
		t.Fatal(err)
	}
	read, err := ParseLock(text)
	if err != nil {
		t.Fatal(err)
	}
	if read.FormatVersion != 1 || !model.Equal(read.Objects[0].Model, attributes) {
		t.Errorf("the lock file does not read back:\n%.2000s", text)
	}
	return text
}

func TestOneChangedItemIsOneChangedLine(t *testing.T) {
	items := make(model.List, 1000)
	members := model.Object{}
	for i := range items {
		items[i] = model.Object{"ip": model.String(fmt.Sprint("2001:db8::", i)), "comment": model.String(`"],{`)}
		members[fmt.Sprint(`key"`, i)] = model.Int(int64(i))
	}
	attributes := model.Object{
		"rules": model.List{model.Object{"items": items}}, "map": members,
		"text": model.String(strings.Repeat("[", 2*longestLine)),
	}
	before := encoded(t, attributes)
	items[500] = model.Object{"ip": model.String("192.0.2.1")}
	members[`key"500`] = nil
	var changed []string
	for line := range strings.Lines(report.Secrets{}.Diff("lock", before, encoded(t, attributes))) {
		if strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "+ ") {
			changed = append(changed, line[:1]+strings.TrimSpace(line[1:]))
		}
	}
	const want = `-"key\"500":500, +"key\"500":null, -{"comment":"\"],{","ip":"2001:db8::500"}, +{"ip":"192.0.2.1"},`
	if got := strings.Join(changed, " "); got != want {
		t.Errorf("got %.500s, want %s", got, want)
	}
}

func TestHiddenControlsAreEscapedInTheLockFile(t *testing.T) {
	text := encoded(t, model.Object{"comment": model.String("a\u009b2J\u202eb")}, discover.Root{Name: "x\u2066"})
	for _, want := range []string{`"model":{"comment":"a\u009b2J\u202eb"}`, `"x\u2066"`} {
		if !strings.Contains(string(text), want) {
			t.Errorf("%s is not in %q", want, text)
		}
	}
}
