package drift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
)

const (
	// slackFindings keeps a message within Slack's 50 blocks, as each finding has two.
	slackFindings = 20
	slackDetails  = 6
	// slackText is the most characters of one text.
	slackText = 3000
)

// slackMessage is the body of a request to an incoming webhook.
type slackMessage struct {
	// Text is what a notification shows. It has only our own words.
	Text   string       `json:"text"`
	Blocks []slackBlock `json:"blocks"`
}

type slackBlock struct {
	Type     string         `json:"type"`
	Text     *slackElement  `json:"text,omitempty"`
	Elements []slackElement `json:"elements,omitempty"`
}

type slackElement struct {
	Type string `json:"type"`
	Text string `json:"text"`
	// Emoji is false for plain text, so that :words: stay words.
	Emoji *bool `json:"emoji,omitempty"`
}

// Slack returns the report as a message for an incoming webhook. The platform's text
// is only ever plain text, in which Slack reads no formatting, mention or link.
func (r *Report) Slack() ([]byte, error) {
	summary := []string{r.subtitle(), r.Counts() + "."}
	if r.Since != nil {
		summary = append(summary, r.Since.String())
	}
	summary = append(summary, r.Census.lines()...)
	message := slackMessage{
		Text: r.verdict() + ": " + r.Counts() + ".",
		Blocks: []slackBlock{
			{Type: "header", Text: plainText(r.verdict())},
			{Type: "section", Text: plainText(append(summary, r.Warnings...)...)},
		},
	}
	findings := slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Leftover })
	for _, f := range findings[:min(len(findings), slackFindings)] {
		message.Blocks = append(message.Blocks, slackFinding(f)...)
	}
	if rest := len(findings) - slackFindings; rest > 0 {
		text := plainText(console.Count(rest, "more finding") + " not shown. The JSON and HTML reports hold them all.")
		message.Blocks = append(message.Blocks, slackBlock{Type: "section", Text: text})
	}
	return indentedJSON(message)
}

func slackFinding(f Finding) []slackBlock {
	lines := []string{strings.TrimSpace(fmt.Sprintf("%s %s %s", f.Since, f.Status, f.title())), f.why()}
	lines = append(lines, firstOf(f.details(console.Clean), slackDetails)...)
	context := []slackElement{*plainText(strings.TrimSuffix(f.heading()+", "+f.when(), ", "))}
	if f.Link != "" {
		link := "<" + slackEscaper.Replace(linkEscaper.Replace(console.Clean(f.Link))) + "|Open>"
		context = append(context, slackElement{Type: "mrkdwn", Text: link})
	}
	return []slackBlock{{Type: "section", Text: plainText(lines...)}, {Type: "context", Elements: context}}
}

var slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// plainText joins the lines that are not empty.
func plainText(lines ...string) *slackElement {
	var kept []string
	for _, line := range lines {
		if line != "" {
			kept = append(kept, slackEscaper.Replace(console.Clean(line)))
		}
	}
	text := console.Shortened(strings.Join(kept, "\n"), slackText-len("..."))
	return &slackElement{Type: "plain_text", Text: text, Emoji: new(false)}
}
