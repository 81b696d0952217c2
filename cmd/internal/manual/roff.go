package main

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	heading = regexp.MustCompile(`^[A-Z][A-Za-z ]+:$`)
	// flagLine and commandLine take a line of help apart into a term and what it means.
	flagLine    = regexp.MustCompile(`^ +(-.*?) {2,}(\S.*)$`)
	commandLine = regexp.MustCompile(`^  (\S+) +(\S.*)$`)
	escape      = strings.NewReplacer(`\`, `\e`, "-", `\-`).Replace
)

// manPage sets a command's help as roff, so that the two cannot differ. cobra's
// own generator needs the command tree, which is no part of the promised API.
func manPage(name, help string) string {
	summary, _, _ := strings.Cut(help, "\n")
	page := fmt.Sprintf(".TH %s 1\n.ad l\n.nh\n.SH NAME\n%s \\- %s\n.SH DESCRIPTION\n",
		strings.ToUpper(name), escape(name), escape(summary))
	entry := flagLine
	for line := range strings.SplitSeq(strings.TrimSpace(help), "\n") {
		if line == commandsHeading {
			entry = commandLine
		} else if heading.MatchString(line) {
			entry = flagLine
		}
		page += roffLine(line, entry.FindStringSubmatch(line))
	}
	return page
}

// roffLine sets one line of help. entry is its parts, if it explains a term.
func roffLine(line string, entry []string) string {
	switch {
	case heading.MatchString(line):
		return ".SH " + strings.ToUpper(strings.TrimSuffix(line, ":")) + "\n"
	case entry != nil:
		return ".TP\n\\fB" + escape(entry[1]) + "\\fR\n\\&" + escape(entry[2]) + "\n"
	case line == "":
		return ".PP\n"
	case strings.HasPrefix(line, " "):
		return ".nf\n\\&" + escape(strings.TrimPrefix(line, "  ")) + "\n.fi\n"
	}
	return "\\&" + escape(line) + "\n"
}
