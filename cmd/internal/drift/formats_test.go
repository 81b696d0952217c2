package drift

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

const hostile = "</code></script><img src=x onerror=\"document.title='ran'\"> `[a](http://a.example)` | " +
	"<!channel> *bold* @team\x1b[2J\u202e\n# end"

// longReport has findings of each status in turn, the first with hostile text wherever a platform's text can go.
func longReport(findings int) *Report {
	r := &Report{
		Platform: "cloudflare",
		Scope:    hostile,
		NotRead:  []Tally{{Type: "x_a", Reason: hostile, Count: 1}},
		Warnings: []string{hostile},
	}
	for i := range findings {
		name := fmt.Sprintf("host-%d.", i)
		if i == 0 {
			name = hostile
		}
		f := Finding{
			Status:   statuses[i%len(statuses)],
			Severity: []Severity{High, Normal, Normal, Normal, Normal}[i%5],
			Root:     discover.Root{Name: []string{"a.example", "b.example"}[i/12%2]},
			Values:   model.Object{"content": model.String(name)},
			Type:     []string{"x_a", "x_b", "x_c"}[i%3],
			Key:      name,
			ID:       name,
			Reason:   name,
			Next:     "Look.",
		}
		if f.Status == Changed {
			f.Changes = []Change{newChange(mappings.Change{
				Edit:     mappings.Updated,
				Path:     model.PathTo("labels").Key(name),
				Element:  name,
				Expected: model.String("was " + name),
				Live:     model.String("is " + name),
			})}
		}
		r.Findings = append(r.Findings, f)
		*r.Summary.of(f.Status)++
	}
	return r
}

func TestAPlatformsTextStaysTextInATerminalAndInMarkdown(t *testing.T) {
	r := longReport(1)
	for text, unwanted := range map[string][]string{
		string(r.Text(func(_ console.Colour, text string) string { return text })): {"\x1b", "\u202e", "\n# end"},
		string(r.Markdown()): {"\x1b", "\u202e", "\n# end", "<img", "[a](", "http://", "@team"},
	} {
		for _, part := range unwanted {
			if strings.Contains(text, part) || !strings.Contains(text, "onerror") {
				t.Errorf("%q is live, or the text is lost:\n%s", part, text)
			}
		}
	}
}

func TestMarkdownIsCutToFitAnIssueAndCountsTheRest(t *testing.T) {
	const findings, issueSize = 10_000, 65_536
	text := string(longReport(findings).Markdown())
	rest := fmt.Sprintf("**%d more findings not shown.**", findings-strings.Count(text, "- Next: "))
	if len(text) > issueSize || !strings.Contains(text, rest) || !strings.Contains(text, "Not read (1)") {
		t.Errorf("%d bytes, which should say %s and what was not read:\n%s", len(text), rest, text[len(text)-1000:])
	}
}

func TestPrometheusHasOneWellFormedSampleForEachSeries(t *testing.T) {
	r := longReport(24)
	r.Since = &Trend{Resolved: 1}
	r.Findings[0].Since = Resolved
	wellFormed := regexp.MustCompile(`^(import_infra_drift_[a-z_]+\{[a-z]+="\w+"(,[a-z]+="\w+")*\}) (-?\d+)\n$`)
	samples := map[string]string{}
	for line := range strings.Lines(string(r.Prometheus())) {
		if match := wellFormed.FindStringSubmatch(line); match != nil && samples[match[1]] == "" {
			samples[match[1]] = match[3]
		} else if !strings.HasPrefix(line, "# ") {
			t.Errorf("malformed or repeated: %s", line)
		}
	}
	for series, want := range map[string]string{
		`objects{platform="cloudflare",status="missing"}`:             "6",
		`findings{platform="cloudflare",status="changed",type="x_a"}`: "1",
		`findings_since{platform="cloudflare",since="resolved"}`:      "1",
	} {
		if got := samples["import_infra_drift_"+series]; got != want {
			t.Errorf("%s is %q, want %s", series, got, want)
		}
	}
}

func TestALongValueIsShownWhereItDiffers(t *testing.T) {
	padding := strings.Repeat("same ", 1000)
	change := newChange(mappings.Change{
		Path:     model.PathTo("script"),
		Expected: model.String(padding + "older " + padding),
		Live:     model.String(padding + "newer " + padding),
	})
	line := change.line(console.Clean)
	if len(line) > 600 || !strings.Contains(line, "older") || !strings.Contains(line, "newer") {
		t.Errorf("in a line: %s", line)
	}
	got := newCard(Finding{Changes: []Change{change}}).Rows[0]
	if got.Expected.Differs != "older" || got.Live.Differs != "newer" || len(got.Live.Before) > 500 {
		t.Errorf("side by side: %+v", got)
	}
}

func TestAPolicyIsShownByItsPathsAndNeverEscaped(t *testing.T) {
	const policy = `{"Statement": [{"Sid": "a", "Action": ["s3:GetObject"]}, {"Sid": "b", "Principal": %s}]}`
	before := model.String(fmt.Sprintf(policy, `{"AWS": "1"}`))
	after := model.String(fmt.Sprintf(policy, `{"AWS": "*"}`))
	f := Finding{Changes: []Change{
		newChange(mappings.Change{Path: model.PathTo("policy"), Expected: before, Live: after}),
		newChange(mappings.Change{Path: model.PathTo("other"), Live: model.String(`{"Version": "1"}`)}),
	}}
	want := []string{`policy.Statement[1].Principal.AWS: "1" -> "*"`, `other: null -> {"Version":"1"}`}
	if got := f.details(console.Clean); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASlackMessageKeepsTextAsTextAndFitsTheLimits(t *testing.T) {
	const findings, mostBlocks = 100, 50
	r := longReport(findings)
	r.Findings[1].Reason = strings.Repeat("long ", 2000)
	r.Findings[1].Link = "https://dash.example/a|b>"
	text, err := r.Slack()
	var message slackMessage
	err = cmp.Or(err, json.Unmarshal(text, &message))
	if err != nil || len(message.Blocks) > mostBlocks {
		t.Fatalf("%v, or %d blocks", err, len(message.Blocks))
	}
	for _, block := range message.Blocks {
		if block.Text != nil {
			block.Elements = append(block.Elements, *block.Text)
		}
		for _, element := range block.Elements {
			isLink := element.Text == "<https://dash.example/a%7Cb%3E|Open>"
			isPlain := element.Type == "plain_text" && !strings.ContainsAny(element.Text, "<>\x1b\u202e")
			if (!isLink && !isPlain) || element.Text == "" || len([]rune(element.Text)) > slackText {
				t.Errorf("Slack would interpret or refuse %+v", element)
			}
		}
	}
	for _, part := range []string{"&lt;!channel&gt; *bold*", "|Open>", "80 more findings", "objects not compared"} {
		if !strings.Contains(string(text), part) {
			t.Errorf("the message lacks %q", part)
		}
	}
}
