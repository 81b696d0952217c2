package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// These rules find credentials in free text, such as an expression, a script or a comment.
// They go by looks alone, so they miss some credentials and take some other text for one.

// shortest is the fewest bytes of a value that is taken for a credential.
const shortest = 6

// textRule finds credentials of one form.
type textRule struct {
	// hints are lower-case words of which a match holds one. Only the text around them is searched.
	hints []string
	// reach is how far a match may go on after its hint, if it is long and has several words.
	reach int
	// pattern has the credential as its last group, and its name, if any, as the first.
	pattern *regexp.Regexp
	// accepts, if set, judges a match.
	accepts func(name, value string) bool
}

var nameHints = []string{"pass", "secret", "token", "credential", "key", "auth", "cookie", "sig", "pwd", "psk"}

var textRules = []textRule{
	{ // keys that their issuers mark, and JSON web tokens
		hints: []string{
			"akia", "asia", "ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_", "glpat-", "xox", "k_live_",
			"k_test_", "whsec_", "sk-", "aiza", "npm_", "sg.", "cfut_", "cfat_", "cfk_", "eyj",
		},
		pattern: regexp.MustCompile(`\b((?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{35}|SG\.[\w-]{16,}\.[\w-]{16,}|` +
			`(?:gh[posur]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_|whsec_|cf(?:ut|at|k)_)[\w-]{10,}|` +
			`npm_[A-Za-z0-9]{30,}|sk-(?:[a-z0-9]+-)*\w{20}[\w-]*|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})`),
	},
	{
		hints:   []string{"private key-----"},
		reach:   8 << 10,
		pattern: regexp.MustCompile(`(-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]{32,}(?:-----END [A-Z ]+-----)?)`),
	},
	{
		hints:   []string{"bearer ", "basic "},
		pattern: regexp.MustCompile(`\b(?i:bearer|basic) ([\w.~+/-]{8,}=*)`),
		accepts: func(_, value string) bool { return isIrregular(value) },
	},
	{
		hints:   []string{"://"},
		pattern: regexp.MustCompile(`://[^/\s:@"']*:([^/\s"']+)@`),
	},
	{ // the path of a webhook
		hints:   []string{"hook"},
		pattern: regexp.MustCompile(`https://(?:hooks?\.[\w.-]+|[\w./-]+/webhook\w*)/([\w/-]{16,})`),
		accepts: func(_, value string) bool { return isIrregular(value) },
	},
	{ // quoted text that is given to a name or compared with it: TOKEN = "...", headers["x-key"][0] eq "..."
		hints: append([]string{"header"}, nameHints...),
		pattern: regexp.MustCompile(`((?i:headers(?:\[|\.get\()["'])?[\w.-]+)["'\])*\d\[]*\s*` +
			`(?:[=!]==?|[:=]|\b(?:eq|ne|contains|in)\b)[\s{]*["'\x60]([^\s"'\x60]{6,})["'\x60]`),
		accepts: isQuotedCredential,
	},
	{ // a setting in a query, a cookie or a sentence: ?token=..., "password: ..."
		hints:   nameHints,
		pattern: regexp.MustCompile(`([\w-]+)(?:=|: ?| = | is )([\w+/~!@#%^*-]{6,}=*)(?:$|[\s"'&;,)]|\.(?:$|\s))`),
		accepts: func(name, value string) bool {
			return LooksSecret(name) && !namesPointer(name) && hasLetterAndDigit(value) &&
				(surelySecret.MatchString(name) || IsRandom(value))
		},
	},
	{
		hints:   []string{"is_timed_hmac_valid"},
		pattern: regexp.MustCompile(`is_timed_hmac_valid_v\d\(\s*"([^"]+)"`),
	},
}

var (
	// surelySecret matches the names that end in a word for a credential.
	surelySecret = regexp.MustCompile(`(?i)(passw(or)?d|passphrase|pwd|secret|token|(api|access|private)[-_]?key)$`)
	// pointer matches the names of what describes a credential, or says where it is.
	pointer = regexp.MustCompile(`(?i)[-_.](name|header|path|file|url|uri|endpoint|type|ttl|prefix|domain)$|` +
		`[a-z](?-i:Name|Header|Path|File|Url|Type|Prefix)$`)
	// identifier matches the names of values that look random and are public.
	identifier = regexp.MustCompile(`(?i)(^|[-_])(id|uuid|sha|commit|hash|version|release|aud|tag)$|public|site_?key`)
	// placeholder matches what stands in for a value: an interpolation, a blank to fill, the name of a variable.
	placeholder = regexp.MustCompile(`\$\{|\{\{|^[<$]|^[A-Z]+(_[A-Z]+)+$`)
	randomWord  = regexp.MustCompile(`^[\w+/-]{16,}={0,2}$`)
	hexWord     = regexp.MustCompile(`^(?i:[0-9a-f-]+)$`)
)

func namesPointer(name string) bool { return pointer.MatchString(name) }

func isQuotedCredential(name, value string) bool {
	switch {
	case namesPointer(name) || strings.Contains(value, "://") || strings.HasPrefix(value, "/"):
		return false
	case surelySecret.MatchString(name):
		return true
	case strings.Contains(strings.ToLower(name), "headers"):
		header := name[strings.LastIndexAny(name, `"'`)+1:]
		return IsRandom(value) || (NamesHeader(header) && !strings.EqualFold(header, "cookie"))
	}
	_, last, _ := strings.Cut(value, "=") // as in a cookie
	return LooksSecret(name) && !identifier.MatchString(name) && IsRandom(cmp.Or(last, value))
}

func hasLetterAndDigit(text string) bool {
	return strings.ContainsAny(text, "0123456789") && strings.ToLower(text) != strings.ToUpper(text)
}

// isIrregular reports whether text is unlike a word: it has a digit, or a capital after its first letter.
func isIrregular(text string) bool {
	return hasLetterAndDigit(text) || (strings.ToLower(text[1:]) != text[1:] && strings.ToUpper(text) != text)
}

// IsRandom reports whether text is one long word that a machine made up: hexadecimal, or
// changing between digits, capitals and small letters more often than words and numbers do.
func IsRandom(text string) bool {
	if !randomWord.MatchString(text) || !hasLetterAndDigit(text) {
		return false
	}
	changes := 0
	for i := 1; i < len(text); i++ {
		before, now := classOf(text[i-1]), classOf(text[i])
		beginsWord := before == 'A' && now == 'a'
		if before != now && before != '-' && now != '-' && !beginsWord {
			changes++
		}
	}
	return hexWord.MatchString(text) || 4*changes >= len(text)
}

// classOf returns '0', 'A' or 'a' for a digit, a capital or a small letter, and '-' for anything else.
func classOf(c byte) byte {
	switch {
	case '0' <= c && c <= '9':
		return '0'
	case 'A' <= c && c <= 'Z':
		return 'A'
	case 'a' <= c && c <= 'z':
		return 'a'
	}
	return '-'
}

// InText returns the ranges of text that look like credentials, in order and without overlaps.
func InText(text string) [][2]int {
	if len(text) < shortest {
		return nil
	}
	lower := asciiLower(text)
	var found [][2]int
	for _, rule := range textRules {
		for _, window := range rule.windows(lower) {
			for _, at := range rule.find(text[window[0]:window[1]]) {
				found = append(found, [2]int{window[0] + at[0], window[0] + at[1]})
			}
		}
	}
	return merged(found)
}

// asciiLower keeps each byte at its position, which strings.ToLower does not.
func asciiLower(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if classOf(c) == 'A' {
			lower[i] = c - 'A' + 'a'
		}
	}
	return string(lower)
}

// windows returns the ranges around the rule's hints. The patterns take a second for a megabyte of script.
func (rule textRule) windows(lower string) [][2]int {
	const before, after = 48, 96
	var around [][2]int
	for _, hint := range rule.hints {
		for done := 0; strings.Contains(lower[done:], hint); {
			at := done + strings.Index(lower[done:], hint)
			done = at + len(hint)
			end := min(len(lower), done+max(after, rule.reach))
			if rest := strings.IndexAny(lower[end:], " \n\"'`;,)"); rest >= 0 { // a long value stays whole
				end += rest + 1
			} else {
				end = len(lower)
			}
			around = append(around, [2]int{max(0, at-before), end})
			done = max(done, end-after) // the window already serves the hints up to there
		}
	}
	return merged(around)
}

func merged(ranges [][2]int) (joined [][2]int) {
	slices.SortFunc(ranges, func(a, b [2]int) int { return cmp.Compare(a[0], b[0]) })
	for _, next := range ranges {
		if last := len(joined) - 1; last >= 0 && next[0] <= joined[last][1] {
			joined[last][1] = max(joined[last][1], next[1])
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

func (rule textRule) find(text string) (found [][2]int) {
	for _, match := range rule.pattern.FindAllStringSubmatchIndex(text, -1) {
		start, end := match[len(match)-2], match[len(match)-1]
		name, value := text[match[2]:match[3]], text[start:end]
		if !placeholder.MatchString(value) && !IsMask(value) && (rule.accepts == nil || rule.accepts(name, value)) {
			found = append(found, [2]int{start, end})
		}
	}
	return found
}

// InVariable is the Finder for a setting that is meant to be plain, such as an environment
// variable. It takes the whole value if that, or its name, looks like a credential.
func InVariable(name, text string) (start, end int) {
	start, end = ByName(name, text)
	isRandom := IsRandom(text) && !identifier.MatchString(name)
	if end > start || isRandom || IsMask(text) || len(InText(text)) > 0 {
		return 0, len(text)
	}
	return 0, 0
}
