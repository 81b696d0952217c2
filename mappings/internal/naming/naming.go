// Package naming makes the keys and names of addresses out of any text. What it
// returns for a text must never change: users' states hold the results.
package naming

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	longestKey  = 72
	digestBytes = 3
)

// Digest is a short, stable stand-in for text, for telling keys apart.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:digestBytes])
}

// Key makes text fit to be typed in an address. Whatever it has to drop is
// made up for by a digest, so that different texts keep different keys.
func Key(text string) string {
	clean := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || r == unicode.ReplacementChar || strings.ContainsRune("\"\\{}`", r) {
			return -1
		}
		return r
	}, text))
	key := norm.NFC.String(string(clean[:min(len(clean), longestKey)]))
	if key != text {
		return strings.TrimSpace(key) + "-" + Digest(text)
	}
	return key
}

var spelledOut = strings.NewReplacer("@/", "apex/", "*.", "wildcard.", "*/", "wildcard/")

func isNotInNames(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' }

// Slug reduces text to the characters of an HCL name, in lower case. Text with
// letters outside ASCII gains a digest, as so much of it is lost.
func Slug(text string) string {
	words := strings.FieldsFunc(spelledOut.Replace(strings.ToLower(text)), isNotInNames)
	slug := strings.Trim(strings.Join(words, "_"), "_-")
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) || (slug == "" && text != "") {
		return strings.TrimPrefix(slug+"_"+Digest(text), "_")
	}
	return slug
}

var (
	// legibleKey matches a name as it stands, or words with single separators:
	// the keys whose slugs are all but certain to be theirs alone.
	legibleKey = regexp.MustCompile(`^[\w-]*$|^(@/|\*[./])?[A-Za-z0-9-]+([./: ][A-Za-z0-9-]+)*$`)
	// speltOutKey matches the keys that begin with a word that Slug makes of a symbol.
	speltOutKey = regexp.MustCompile(`^(apex|wildcard)[./]`)
)

// Label is the part of a block's name that stands for a key. A collection may
// hold "a.b" beside "a_b", and neither may be renamed when the other appears, so
// a key that is not legible gains a digest, unless its type is plain.
func Label(key string, plain bool) string {
	slug := Slug(key)
	legible := legibleKey.MatchString(key) && !speltOutKey.MatchString(key)
	if plain || legible || strings.HasSuffix(slug, Digest(key)) {
		return slug
	}
	return slug + "_" + Digest(key)
}

// File returns the name of a file without its extension. One that file systems would refuse is cut, and gains a digest.
func File(name, extension string) string {
	const longestName, cutTo = 255, 200
	if len(name)+len(extension) <= longestName {
		return name
	}
	return name[:min(len(name), cutTo)] + "_" + Digest(name)
}

// Identifier joins slugs into a name that HCL accepts.
func Identifier(parts ...string) string {
	name := ""
	for _, part := range parts {
		if part != "" {
			name += "_" + part
		}
	}
	switch {
	case name == "":
		return "this"
	case name[1] >= '0' && name[1] <= '9':
		return name
	}
	return name[1:]
}
