package nesting

// longList is the size, in bytes, from which a list is worth leaving out of a first reading.
const longList = 1 << 20

// WithoutLongLists returns JSON with null for each list of over a megabyte that is nested at a depth, or nil if
// it has none. The document itself is at depth 1. It does not check the text.
func WithoutLongLists(text []byte, at int) []byte {
	var short []byte
	var depth, start, copied int
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = endOfString(text, i+1)
		case '[', '{':
			depth++
			if depth == at {
				start = i
			}
		case ']', '}':
			if depth == at && text[start] == '[' && i-start > longList {
				short = append(append(short, text[copied:start]...), "null"...)
				copied = i + 1
			}
			depth--
		}
	}
	if short == nil {
		return nil
	}
	return append(short, text[copied:]...)
}
