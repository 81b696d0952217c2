package patch

import (
	"bytes"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/patch/document"
	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings/model"
)

const byteOrderMark = "\ufeff"

// contents holds files by their path within a root module. nil is a file that does not exist.
type contents map[string][]byte

// reading is a root module with some files replaced, evaluated against a state.
type reading struct {
	*config.Config
	root  *config.ModuleInstance
	files contents
	state config.State
	// tried, if set, is the same code as a trial has evaluated it, without origins.
	tried *reading

	// The rest is worked out when it is first needed.
	documents map[documentKey]*document.Document
	obstacles map[string]string
	graphs    map[*config.Module]*graph
	scanned   *inventory
	imported  map[addrs.Address]importBlock
	holdings  []holding
	moves     map[addrs.Address][]*config.Block
	// moduleCounts counts the instances of the module in each directory.
	moduleCounts map[string]int
}

type documentKey struct {
	name   string
	format document.Format
}

func newReading(loaded *config.Config, files contents, state config.State) *reading {
	return newReadingWith(loaded, loaded.Evaluate(state), files, state)
}

func newReadingWith(loaded *config.Config, root *config.ModuleInstance, files contents, state config.State) *reading {
	return &reading{
		Config: loaded, root: root, files: files, state: state,
		documents: map[documentKey]*document.Document{}, obstacles: map[string]string{},
		graphs: map[*config.Module]*graph{},
	}
}

// newTrialReading is for code that is only compared. Its values have no origins to propose edits from.
func newTrialReading(loaded *config.Config, files contents, state config.State) *reading {
	return newReadingWith(loaded, loaded.EvaluateValues(state), files, state)
}

var errUnreadable = errors.New("the edited code would not parse")

// edited returns the reading after some edits of its documents, with some objects of the state replaced.
func (r *reading) edited(edits []document.Edit, objects config.State) (*reading, error) {
	texts, err := document.Apply(edits)
	if err != nil {
		return nil, err
	}
	files := contents{}
	maps.Copy(files, r.files)
	for name, text := range texts {
		if bytes.HasPrefix(r.Raw(name), []byte(byteOrderMark)) {
			text = byteOrderMark + strings.TrimPrefix(text, byteOrderMark)
		}
		files[name] = append([]byte{}, text...)
	}
	loaded, err := r.With(files)
	if err != nil {
		return nil, errUnreadable
	}
	state := r.state
	if len(objects) > 0 {
		state = maps.Clone(state)
		maps.Copy(state, objects)
	}
	return newTrialReading(loaded, files, state), nil
}

// instance also finds an instance that has gained or lost its count since the state was written.
func (r *reading) instance(address addrs.Address) *config.Instance {
	if instance := r.root.Instance(address); instance != nil {
		return instance
	}
	switch address.Key {
	case addrs.NoKey:
		address.Key = addrs.IntKey(0)
	case addrs.IntKey(0):
		address.Key = addrs.NoKey
	}
	return r.root.Instance(address)
}

// whyUnexpanded says why it is not known whether the code has an instance. It has no text if that is known.
func (r *reading) whyUnexpanded(address addrs.Address) reason {
	for _, block := range r.inventory().unexpanded {
		if !block.Contains(address) {
			continue
		}
		if !block.IsModule() {
			return reason{text: r.whyUnknown("its count or for_each"), place: r.placeAt(r.Resource(block).DefRange)}
		}
		steps := block.Module.Steps()
		call := r.Root.Calls[steps[0].Name]
		for _, step := range steps[1:] {
			call = call.Module.Calls[step.Name]
		}
		why := reason{text: r.whyUnknown("its module's count or for_each"), place: r.placeAt(call.DefRange)}
		if call.Module == nil {
			why.text = "it is in a remote module that is not installed; run `tofu init`"
		}
		return why
	}
	if r.Terragrunt != nil && len(r.Root.Resources)+len(r.Root.Calls) == 0 {
		return reason{text: "the unit's source is not downloaded; run `terragrunt init`"}
	}
	return reason{}
}

func (r *reading) whyUnknown(what string) string {
	if encrypted := r.Encrypted(); len(encrypted) > 0 {
		return what + " cannot be worked out, and " + strings.Join(encrypted, ", ") + " is encrypted"
	}
	return what + " cannot be worked out; pass the plan's variables with --var-file"
}

// file returns the document of a file of configuration or variables, which need not exist yet. It is nil
// if the file is something else.
func (r *reading) file(name string) *document.Document {
	key := documentKey{name: name}
	if known := r.documents[key]; known != nil {
		return known
	}
	body, isNative := r.Syntax(name).(*hclsyntax.Body)
	switch {
	case isNative, r.Source(name) == nil && r.isAbsent(name):
		r.documents[key] = document.FromHCL(name, string(r.Source(name)), body)
	case config.IsConfigFile(name):
		r.documents[key] = r.data(name, document.JSONConfig)
	case r.Syntax(name) != nil:
		r.documents[key] = r.data(name, document.JSON)
	}
	return r.documents[key]
}

func (r *reading) isAbsent(name string) bool {
	content, err := workspace.ReadFile(r.Dir, name)
	return err == nil && content == nil && r.files[name] == nil
}

// data returns a file that has been read as a document of some format, or nil if it is none.
func (r *reading) data(name string, format document.Format) *document.Document {
	key := documentKey{name, format}
	if known, isParsed := r.documents[key]; isParsed {
		return known
	}
	parsed, err := document.Parse(name, string(r.Source(name)), format)
	if err != nil {
		parsed = nil
	}
	r.documents[key] = parsed
	return parsed
}

// nodeAt returns what is written in a range of configuration, or nil.
func (r *reading) nodeAt(at hcl.Range) *document.Node {
	if r.Source(at.Filename) == nil || r.file(at.Filename) == nil {
		return nil
	}
	return r.file(at.Filename).At(at.Start.Byte, at.End.Byte)
}

// block returns the node of a block, or nil. In JSON that is an object.
func (r *reading) block(block *config.Block) *document.Node {
	at := block.Range
	if strings.HasSuffix(at.Filename, ".json") {
		at.Start.Byte = at.End.Byte - 1 // the closing brace
	}
	if node := r.nodeAt(at); node != nil && node.IsKeyed() {
		return node
	}
	return nil
}

// site returns the node that an origin stands for, or nil. Where a document cannot be followed, as
// that of a template may not, it is the text that holds the document.
func (r *reading) site(origin *config.Origin) *document.Node {
	format := document.Format(origin.Format)
	if origin.Expr != nil {
		node := r.nodeAt(origin.Expr.Range())
		if node == nil || format == "" {
			return node
		}
		if nested, err := node.Nested(format); err == nil && nested.Root.Find(origin.Path) != nil {
			return nested.Root.Find(origin.Path)
		}
		return node
	}
	if origin.Default != nil || origin.File == "" {
		return nil
	}
	if format != "" && r.data(origin.File, format) != nil {
		if node := r.data(origin.File, format).Root.Find(origin.Path); node != nil {
			return node
		}
	}
	return r.data(origin.File, document.Text).Root
}

func (r *reading) placeAt(at hcl.Range) place {
	return place{file: at.Filename, text: r.Source(at.Filename), offset: at.Start.Byte}
}

// placeOf takes a node that may be nil.
func (r *reading) placeOf(node *document.Node) place {
	if node == nil {
		return place{}
	}
	return place{file: node.Document.Name, text: r.Source(node.Document.Name), offset: node.Offset()}
}

// obstacle says why a file is not to be edited, or is "".
func (r *reading) obstacle(name string) string {
	if _, isKnown := r.obstacles[name]; !isKnown {
		r.obstacles[name] = r.findObstacle(name)
	}
	return r.obstacles[name]
}

func (r *reading) findObstacle(name string) string {
	switch {
	case isInstalled(r.Root, name):
		return "it is in a module that is not yours to edit, which has no argument for it"
	case !filepath.IsLocal(name):
		return name + " is outside the directory, where other configuration may share it"
	case !isPlainText(r.Raw(name)):
		return name + " is not UTF-8"
	case bytes.HasPrefix(r.Raw(name), []byte("# Generated by Terragrunt")):
		return name + " is written by Terragrunt at each run; edit its generate block"
	}
	root, _ := filepath.EvalSymlinks(r.Dir) // the directory has just been read
	for within := name; within != "."; within = path.Dir(within) {
		actual, err := filepath.EvalSymlinks(filepath.Join(r.Dir, within))
		if err == nil && actual != filepath.Join(root, within) {
			return name + " is reached by a symbolic link, and other configuration may share it"
		}
	}
	return ""
}

// isInstalled reports whether a file is in a module that init fetched, among one and those that it calls.
func isInstalled(module *config.Module, name string) bool {
	if module.Installed && strings.HasPrefix(name, module.Dir+"/") {
		return true
	}
	for _, call := range module.Calls {
		if call.Module != nil && isInstalled(call.Module, name) {
			return true
		}
	}
	return false
}

func isPlainText(raw []byte) bool { return utf8.Valid(raw) && !bytes.Contains(raw, []byte{0}) }

// importBlock is one instance of an import block.
type importBlock struct {
	*config.Block
	// id is "" if it is not known.
	id string
}

// imports returns the import blocks by their targets. One whose keys are not known is under its block's address.
func (r *reading) imports() map[addrs.Address]importBlock {
	if r.imported == nil {
		r.imported = map[addrs.Address]importBlock{}
		for _, block := range r.root.Imports() {
			r.imported[block.To] = importBlock{block.Block, model.Text(plainValue(block.ID))}
		}
	}
	return r.imported
}

// plainValue returns a value without its origins, and with the Unknown that comparisons take.
func plainValue(value cty.Value) model.Value {
	plain := model.FromCty(value)
	if !model.Holds[model.Code](plain) {
		return plain
	}
	return model.MapLeaves(plain, nil, func(_ model.Path, leaf model.Value) model.Value {
		if leaf == model.Unknown {
			return unknown
		}
		return leaf
	})
}
