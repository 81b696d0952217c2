package secret

import (
	"regexp"
	"strings"
)

// These are the rules for URLs and headers on every platform. Where a string holds
// several secrets, a range runs from the first to the last.

var (
	// urlPassword finds the password in scheme://user:password@host.
	urlPassword = regexp.MustCompile(`://[^/\s:@]*:([^/\s]+)@`)
	// urlParts finds a URL's host, and what follows the first slash or question mark after it.
	urlParts = regexp.MustCompile(`(?i)\bhttps?://(?:[^/?\s]*@)?([^/?\s"']+)[/?]([^\s"']+)`)
	// webhook matches the host and path of a service that takes the path for the credential.
	webhook        = regexp.MustCompile(`(?i)^hooks?\.|/webhook\w*/.|^api\.telegram\.org/bot`)
	queryParameter = regexp.MustCompile(`[?&]([^?&=\s]+)=([^&\s"']+)`)
	// authorization matches a value of the Authorization header, under whatever name it stands.
	authorization = regexp.MustCompile(`^(?i:bearer) \S{8,}$|^(?i:basic) [A-Za-z0-9+/]+[A-Z0-9][A-Za-z0-9+/]*=*$`)
	// originHeader matches the headers by which a CDN proves itself to an origin.
	originHeader = regexp.MustCompile(`(?i)^x-.*-verif(y|ication)$`)
)

// span is a range that grows to take in others. The zero span is empty.
type span struct{ start, end int }

func (s *span) add(start, end int) {
	if s.end == 0 {
		s.start = start
	}
	s.start = min(s.start, start)
	s.end = max(s.end, end)
}

// HasURLPassword reports whether text holds a URL with a password.
func HasURLPassword(text string) bool { return urlPassword.MatchString(text) }

// InURL is the Finder for text that may hold URLs, or a path with a query. It takes
// passwords, parameters that are named like credentials, and the paths of webhooks.
func InURL(_, text string) (start, end int) {
	var found span
	if strings.Contains(text, "://") {
		for _, match := range urlPassword.FindAllStringSubmatchIndex(text, -1) {
			found.add(match[2], match[3])
		}
		for _, match := range urlParts.FindAllStringSubmatchIndex(text, -1) {
			if webhook.MatchString(text[match[2]:match[5]]) {
				found.add(match[4], match[5])
			}
		}
	}
	if strings.Contains(text, "?") {
		for _, match := range queryParameter.FindAllStringSubmatchIndex(text, -1) {
			if LooksSecret(text[match[2]:match[3]]) {
				found.add(match[4], match[5])
			}
		}
	}
	return found.start, found.end
}

// InEndpoint is the Finder for a URL that something is delivered to. Knowing it is often
// all the permission that a sender needs, so it takes the whole path and query as well.
func InEndpoint(name, text string) (start, end int) {
	var found span
	found.start, found.end = InURL(name, text)
	if match := urlParts.FindStringSubmatchIndex(text); match != nil {
		found.add(match[4], len(text))
	}
	return found.start, found.end
}

// NamesHeader reports whether a header of that name holds a credential.
func NamesHeader(name string) bool { return LooksSecret(name) || originHeader.MatchString(name) }

// ByName is the Finder for the value of a header, a parameter or a variable. It takes all
// of one that is named or spelt like a credential, and otherwise the secrets of its URLs.
func ByName(name, text string) (start, end int) {
	switch {
	case NamesHeader(name), authorization.MatchString(text):
		return 0, len(text)
	case strings.Contains(strings.ToLower(name), "webhook"):
		return InEndpoint(name, text)
	}
	return InURL(name, text)
}
