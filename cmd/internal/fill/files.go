package fill

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/emit"
)

const (
	// mark begins each file that fill writes. It adds to a file only if that has it.
	mark          = "Written by import-infra fill."
	header        = mark + " Yours to edit: a later run only adds to it."
	secretsHeader = mark + " Secrets that the provider read: never commit this file."
)

// File is an addition to one file.
type File struct {
	// Dir is a module's directory, and Name a file in it.
	Dir, Name string
	// Added is the new text, and content the whole file with it.
	Added, content []byte
	Secret         bool
}

// Path is where the file is.
func (f File) Path() string { return filepath.Join(f.Dir, f.Name) }

func outputName(options Options) (string, error) {
	dir, name := filepath.Split(cmp.Or(options.Output, DefaultOutput))
	extension := filepath.Ext(name)
	base := strings.TrimSuffix(name, extension)
	switch {
	case dir != "" && filepath.Clean(dir) != filepath.Clean(options.Dir) && filepath.Clean(dir) != ".":
		return "", fmt.Errorf("--output names a file in %s itself; give a name such as %s", options.Dir, DefaultOutput)
	case extension != ".tf" || !config.IsConfigFile(name):
		return "", fmt.Errorf("%q would not be loaded; give --output a name such as %s", name, DefaultOutput)
	case base == "override" || strings.HasSuffix(base, "_override"):
		return "", fmt.Errorf("%s would be an override file; give --output a name such as %s", name, DefaultOutput)
	}
	return name, nil
}

func (j *job) dirOf(module *config.ModuleInstance) string {
	return filepath.Join(j.session.Config.Dir, filepath.FromSlash(module.Module.Dir))
}

// checkOutputs refuses, before any provider runs, a file that could not be written.
func (j *job) checkOutputs() error {
	for _, module := range j.modules() {
		path := filepath.Join(j.dirOf(module), j.output)
		if _, err := ownText(path); err != nil {
			return err
		}
		shadow := strings.TrimSuffix(path, ".tf") + ".tofu"
		if _, err := os.Stat(shadow); err == nil {
			return fmt.Errorf("%s would hide %s; name another file with --output", shadow, j.output)
		}
	}
	return nil
}

var errForeign = errors.New("exists, and fill did not write it; name another file with --output")

// ownText returns the text of a file that fill wrote, or nil if there is no file.
func ownText(path string) ([]byte, error) {
	text, err := textfile.Read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case len(bytes.TrimSpace(text)) == 0:
		return nil, nil
	case !bytes.Contains(text, []byte("# "+mark)):
		return nil, fmt.Errorf("%s %w", path, errForeign)
	}
	return text, nil
}

// files returns what to write, in an order in which nothing is used before it is declared.
func (j *job) files() ([]File, error) {
	var files []File
	for _, module := range j.modules() {
		blocks := append(j.resourceBlocks(module), j.variableBlocks(module)...)
		documents := map[string][]emit.Block{
			j.output: blocks,
			strings.TrimSuffix(j.output, ".tf") + "_override.tf": j.overrideBlocks(module),
		}
		for _, name := range slices.Sorted(maps.Keys(documents)) {
			if len(documents[name]) == 0 {
				continue
			}
			file := File{Dir: j.dirOf(module), Name: name}
			old, err := ownText(file.Path())
			if err != nil {
				return nil, err
			}
			file.add(old, header, func(comment string) []byte { return emit.HCL.Document(comment, documents[name]) })
			files = append(files, file)
		}
	}
	secrets, err := j.secretsFile()
	return append(files, secrets...), err
}

// add puts text after a file's old text, with the file's own line ends, or else under a heading.
func (f *File) add(old []byte, heading string, text func(comment string) []byte) {
	if old == nil {
		f.Added = text(heading)
		f.content = f.Added
		return
	}
	f.Added = text("")
	addition := slices.Concat([]byte("\n"), f.Added)
	if !bytes.HasSuffix(old, []byte("\n")) {
		addition = slices.Concat([]byte("\n"), addition)
	}
	// A heredoc would take a carriage return for part of its text.
	if bytes.Contains(old, []byte("\r\n")) && !bytes.Contains(addition, []byte("<<")) {
		addition = bytes.ReplaceAll(addition, []byte("\n"), []byte("\r\n"))
	}
	f.content = slices.Concat(old, addition)
}

// secretsFile returns the file that sets the new variables, if there are any.
// It has the usual name unless that is someone else's.
func (j *job) secretsFile() ([]File, error) {
	values := map[string]string{}
	for _, variable := range j.variablesWithin(j.session.Root) {
		if variable.StandIn == "" {
			values[variable.Name] = variable.Secret
		}
	}
	if len(values) == 0 {
		return nil, nil
	}
	file := File{Dir: j.session.Config.Dir, Name: workspace.SecretsFile, Secret: true}
	old, err := ownText(file.Path())
	lock, _ := workspace.ReadLock(file.Dir) // generate would take the usual name for its own
	if errors.Is(err, errForeign) || lock != nil {
		file.Name = strings.TrimSuffix(j.output, ".tf") + "." + workspace.SecretsFile
		old, err = ownText(file.Path())
	}
	if err != nil {
		return nil, err
	}
	old, err = withoutValues(old, file.Name, values)
	if err != nil {
		return nil, err
	}
	file.add(old, secretsHeader, func(comment string) []byte { return emit.Values(comment, values) })
	return []File{file}, nil
}

// withoutValues cuts out of a secrets file the assignments that are left from blocks which the user deleted.
func withoutValues(text []byte, name string, values map[string]string) ([]byte, error) {
	if text == nil {
		return nil, nil
	}
	body, err := config.Parse(text, name)
	if err != nil {
		return nil, err
	}
	attributes, _ := body.JustAttributes()
	var stale []hcl.Range
	for name, attribute := range attributes {
		if _, again := values[name]; again {
			stale = append(stale, attribute.Range)
		}
	}
	slices.SortFunc(stale, func(a, b hcl.Range) int { return b.Start.Byte - a.Start.Byte })
	for _, cut := range stale {
		text = slices.Concat(text[:cut.Start.Byte], bytes.TrimLeft(text[cut.End.Byte:], "\r\n"))
	}
	return text, nil
}

// Write writes the files, those of each directory altogether or not at all.
func (r *Result) Write() error {
	var dirs []*workspace.Dir
	changes := map[string][]workspace.Change{}
	for _, file := range r.Files {
		path := filepath.Clean(file.Dir)
		if changes[path] == nil {
			dir, err := workspace.Open(path)
			if err != nil {
				return err
			}
			defer dir.Close()
			dirs = append(dirs, dir)
		}
		changes[path] = append(changes[path], workspace.Change{Path: file.Name, New: file.content, Secret: file.Secret})
	}
	for _, dir := range dirs {
		if err := dir.Commit(changes[dir.Path]); err != nil {
			return err
		}
	}
	return nil
}
