package patch

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/import-infra/import-infra/cmd/internal/terraform"
	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
)

const (
	byteOrderMark = "\ufeff"
	reasonJSON    = "a .tf.json file is not editable"
)

// contents holds files by their path within a root module. nil is a file that does not exist.
type contents map[string][]byte

// tree is a root module's directory, as it would be with some files replaced.
type tree struct {
	dir      string
	replaced contents
	// parsed holds the latest reading of each file, for the trees of one directory to share.
	parsed map[string]*file
}

func (t tree) read(name string) ([]byte, error) {
	if content, replaced := t.replaced[name]; replaced {
		return content, nil
	}
	return workspace.ReadFile(t.dir, name)
}

func (t tree) configFiles(dir string) ([]string, error) {
	names, err := terraform.ConfigFiles(filepath.Join(t.dir, dir))
	for i, name := range names {
		names[i] = path.Join(dir, name)
	}
	for name := range t.replaced {
		if path.Dir(name) == dir && terraform.IsConfigFile(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		content, replaced := t.replaced[name]
		return replaced && content == nil
	}), err
}

// file is a configuration file, or a body that one reads.
type file struct {
	name string
	// raw is nil for a file that does not exist yet.
	raw []byte
	// text is what edits apply to. In configuration it has no byte-order mark, and ends in a line end.
	text string
	body hcl.Body
	// obstacle says why the file cannot be edited, if it cannot.
	obstacle string
}

// open reads a file, and parses it if it is configuration.
func (t tree) open(name string) (_ *file, err error) {
	f := &file{name: name}
	if f.raw, err = t.read(name); err != nil {
		return nil, err
	}
	if known := t.parsed[name]; known != nil && f.raw != nil && known.raw != nil && bytes.Equal(known.raw, f.raw) {
		return known, nil
	}
	f.text, f.obstacle = string(f.raw), t.obstacleTo(name, f.raw)
	if !terraform.IsConfigFile(name) {
		return f, nil
	}
	if !isPlainText(f.raw) {
		decoded, _ := textfile.Decode(f.raw) // what cannot be decoded does not parse
		f.text = string(decoded)
	}
	if f.text = strings.TrimPrefix(f.text, byteOrderMark); f.text != "" && !strings.HasSuffix(f.text, "\n") {
		f.text += lineEndOf(f.raw)
	}
	if f.body, err = terraform.Parse([]byte(f.text), filepath.Join(t.dir, name)); err != nil {
		return nil, err
	}
	t.parsed[name] = f
	return f, nil
}

func (t tree) obstacleTo(name string, raw []byte) string {
	switch {
	case terraform.IsConfigFile(name) && strings.HasSuffix(name, ".json"):
		return reasonJSON
	case !filepath.IsLocal(name):
		return "the file is outside the directory, where other configuration may share it"
	case !isPlainText(raw):
		return "the file is not UTF-8"
	}
	root, _ := filepath.EvalSymlinks(t.dir) // the directory has just been read
	if actual, err := filepath.EvalSymlinks(filepath.Join(t.dir, name)); err == nil && actual != filepath.Join(root, name) {
		return "the file is reached by a symbolic link, and other configuration may share it"
	}
	return ""
}

func isPlainText(raw []byte) bool { return utf8.Valid(raw) && !bytes.Contains(raw, []byte{0}) }

func lineEndOf(raw []byte) string {
	if 2*bytes.Count(raw, []byte("\r\n")) > bytes.Count(raw, []byte("\n")) {
		return "\r\n"
	}
	return "\n"
}

// withLineEnds gives text the line ends of a file's content.
func withLineEnds(text string, like []byte) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", lineEndOf(like))
}

// encodeLike gives text the byte-order mark and the ending of a file's content.
func encodeLike(text string, like []byte) []byte {
	if len(like) > 0 && !bytes.HasSuffix(like, []byte("\n")) {
		text = strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
	}
	if bytes.HasPrefix(like, []byte(byteOrderMark)) {
		text = byteOrderMark + text
	}
	return append([]byte{}, text...)
}

// span is a range of bytes in a file's text.
type span struct{ start, end int }

func spanOf(r hcl.Range) span { return span{r.Start.Byte, r.End.Byte} }

func (s span) holds(inner span) bool { return s.start <= inner.start && inner.end <= s.end }

func (f *file) slice(s span) string { return f.text[s.start:s.end] }

func (f *file) lineOf(offset int) int { return 1 + strings.Count(f.text[:offset], "\n") }

func (f *file) lineStart(offset int) int { return strings.LastIndexByte(f.text[:offset], '\n') + 1 }

// nextLine is the offset of the line after the one that holds an offset.
func (f *file) nextLine(offset int) int {
	return offset + 1 + strings.IndexByte(f.text[offset:], '\n')
}

func (f *file) indentAt(offset int) string {
	line := f.text[f.lineStart(offset):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// indented indents each line of new code but the first.
func indented(code, indent string) string {
	lines := strings.Split(code, "\n")
	for i, line := range lines {
		if i > 0 && line != "" {
			lines[i] = indent + line
		}
	}
	return strings.Join(lines, "\n")
}

// edit replaces a span.
type edit struct {
	span
	text string
}

// splice returns a part of a file with edits applied. It fails if two overlap.
func (f *file) splice(part span, edits []edit) (string, bool) {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	var text strings.Builder
	done := part.start
	for _, e := range edits {
		if e.start < done {
			return "", false
		}
		text.WriteString(f.text[done:e.start] + e.text)
		done = e.end
	}
	return text.String() + f.text[done:part.end], true
}

// edited returns the file's content after some operations, or false if they do not fit together.
func (f *file) edited(operations []operation) ([]byte, bool) {
	if f.body == nil {
		return []byte(operations[0].text), len(operations) == 1
	}
	r, byContainer := &rewriting{file: f, sound: true}, map[*container][]operation{}
	for _, o := range operations {
		if o.in == nil {
			r.put(o.span, o.text)
		} else {
			byContainer[o.in] = append(byContainer[o.in], o)
		}
	}
	// Inner containers come first, so that an element moves with what changed in it.
	for _, c := range slices.SortedFunc(maps.Keys(byContainer), func(a, b *container) int {
		return cmp.Or(cmp.Compare(a.end-a.start, b.end-b.start), cmp.Compare(a.start, b.start))
	}) {
		r.rearrange(c, byContainer[c])
	}
	text := r.take(span{0, len(f.text)}, true)
	if _, err := terraform.Parse([]byte(text), f.name); err != nil || !r.sound {
		return nil, false
	}
	if string(hclwrite.Format([]byte(f.text))) == f.text {
		text = string(hclwrite.Format([]byte(text)))
	}
	return encodeLike(text, f.raw), true
}
