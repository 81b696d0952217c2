package docker

import (
	"regexp"
	"strings"

	"github.com/import-infra/import-infra/mappings/internal/secret"
)

// setting finds name=value in a command line, a connection string, a query or mount options.
var setting = regexp.MustCompile(`([\w.-]+)=([^\s,;&=][^\s,;&]*)`)

// namesSecret reports whether a name is a credential's. By convention NAME_FILE
// holds the path of a file with the secret, and not the secret.
func namesSecret(name string) bool {
	lower := strings.ToLower(name)
	return secret.NamesHeader(name) && !strings.HasSuffix(lower, "_file") && !strings.HasSuffix(lower, "-file")
}

// secretInAssignment finds the secret in NAME=value.
func secretInAssignment(_, text string) (start, end int) {
	name, value, _ := strings.Cut(text, "=")
	start, end = secretInOption(name, value)
	if end <= start {
		return 0, 0
	}
	return len(name) + 1 + start, len(name) + 1 + end
}

// secretInOption finds the secret in the value of a named option.
func secretInOption(name, text string) (start, end int) {
	if namesSecret(name) {
		return 0, len(text)
	}
	return secretInText(name, text)
}

// secretInText finds the secrets of URLs, and settings that are named like
// credentials. Where there are several, the range runs from the first to the last.
func secretInText(name, text string) (start, end int) {
	if secret.NamesHeader(name) {
		name = "" // namesSecret judges such a name
	}
	start, end = secret.ByName(name, text)
	if end <= start {
		start, end = len(text), 0
	}
	for _, match := range setting.FindAllStringSubmatchIndex(text, -1) {
		if namesSecret(text[match[2]:match[3]]) {
			start = min(start, match[4])
			end = max(end, match[5])
		}
	}
	return min(start, end), end
}
