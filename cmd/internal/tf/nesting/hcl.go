package nesting

import (
	"bytes"
	"regexp"
)

// CheckHCL checks a file or an expression in HCL's native syntax.
func CheckHCL(text []byte) error {
	s := &scanner{text: text}
	for s.more() {
		s.code(true) // it returns early at a bracket that closes nothing
	}
	return s.err
}

// CheckTemplate checks the text of a template file.
func CheckTemplate(text []byte) error {
	s := &scanner{text: text}
	s.template(func() bool { return false })
	return s.err
}

// EachBracket visits each [ and { of a file that CheckHCL accepts, but for those in comments and in the
// text of strings. visit returns how many bytes to pass over: 0, or those up to and with the closing bracket.
func EachBracket(text []byte, visit func(offset int) (length int)) {
	s := &scanner{text: text, visit: visit}
	for s.more() {
		s.code(true)
	}
}

// scanner follows HCL's brackets, strings and comments. HCL's own lexer would take
// gigabytes to find that a large file is too deep.
type scanner struct {
	text   []byte
	offset int
	depth  int
	// chain counts the operators of the expressions that are open.
	chain int
	err   error
	// visit, if set, is that of EachBracket.
	visit func(offset int) (length int)
}

var (
	heredocStart = regexp.MustCompile(`^<<-?([\pL_][\pL\pN_-]*)\r?\n`)
	directive    = regexp.MustCompile(`^%\{~?\s*(if|for|end)`)
)

func (s *scanner) more() bool {
	if s.err == nil && (s.depth > MaxDepth || s.chain > maxChain) {
		s.err = tooDeep(s.text, s.offset)
	}
	return s.err == nil && s.offset < len(s.text)
}

// skip steps over prefix, if it comes next.
func (s *scanner) skip(prefix string) bool {
	found := bytes.HasPrefix(s.text[s.offset:], []byte(prefix))
	if found {
		s.offset += len(prefix)
	}
	return found
}

func (s *scanner) skipUpTo(end string) {
	if length := bytes.Index(s.text[s.offset:], []byte(end)); length >= 0 {
		s.offset += length
	} else {
		s.offset = len(s.text)
	}
}

func (s *scanner) nested(linesEndItems bool) {
	s.depth++
	s.code(linesEndItems)
	s.depth--
}

// code scans up to and over the bracket that closes it.
func (s *scanner) code(linesEndItems bool) {
	outer := s.chain
	for s.more() {
		char := s.text[s.offset]
		s.offset++
		switch char {
		case ')', ']', '}':
			s.chain = outer
			return
		case '(', '[', '{':
			s.chain++ // an index or a splat goes on from what stands before it
			if char == '(' || !s.passesOver() {
				s.nested(char == '{')
			}
		case ',':
			s.chain = outer
		case '\n':
			if linesEndItems {
				s.chain = outer
			}
		case '"':
			s.quoted()
		case '#':
			s.skipUpTo("\n")
		case '/':
			s.afterSlash()
		case '<':
			s.afterLessThan()
		case '!', '-', '+', '*', '%', '?', '&', '|', '>', '=':
			s.chain++
		}
	}
}

// passesOver shows visit the bracket that was just read, and steps over what it has taken.
func (s *scanner) passesOver() bool {
	if s.visit == nil {
		return false
	}
	length := s.visit(s.offset - 1)
	if length > 0 {
		s.offset += length - 1
	}
	return length > 0
}

func (s *scanner) afterSlash() {
	switch {
	case s.skip("/"):
		s.skipUpTo("\n")
	case s.skip("*"):
		s.skipUpTo("*/")
		s.skip("*/")
	default:
		s.chain++
	}
}

func (s *scanner) afterLessThan() {
	start := heredocStart.FindSubmatch(s.text[s.offset-1:])
	if start == nil {
		s.chain++
		return
	}
	s.offset += len(start[0]) - 1
	s.template(func() bool {
		if s.text[s.offset-1] != '\n' {
			return false
		}
		line, _, _ := bytes.Cut(s.text[s.offset:], []byte("\n"))
		return bytes.Equal(bytes.TrimSpace(line), start[1])
	})
}

func (s *scanner) quoted() {
	s.template(func() bool {
		for s.skip(`\\`) || s.skip(`\"`) {
			continue
		}
		return s.skip(`"`) || s.skip("\n")
	})
}

// template scans literal text with its interpolations and directives, until ends says to stop.
func (s *scanner) template(ends func() bool) {
	outer := s.depth
	for s.more() && !ends() && s.more() {
		if char := s.text[s.offset]; char != '$' && char != '%' {
			s.offset++
			continue
		}
		if match := directive.FindSubmatch(s.text[s.offset:]); match != nil && string(match[1]) == "end" {
			s.depth = max(s.depth-1, outer)
		} else if match != nil {
			s.depth++
		}
		switch {
		case s.skip("$${"), s.skip("%%{"):
		case s.skip("${"), s.skip("%{"):
			s.nested(false)
		default:
			s.offset++
		}
	}
	s.depth = outer
}
