package generate

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

const (
	readmeFile  = "README.md"
	ignoreFile  = ".gitignore"
	backendFile = "backend.tf"
)

const ignoreRules = `# States, saved plans and variable files hold secrets.
*.tfstate
*.tfstate.*
*.tfplan
tfplan
*secrets.auto.tfvars
.terraform/
.import-infra.*
`

// bodyAttributes keeps git from changing line ends, which would change what is uploaded.
const bodyAttributes = "* -text\n"

// backendExample is a commented-out backend whose state is kept under a prefix.
func backendExample(prefix string) []byte {
	backend := emit.Block{Type: "backend", Labels: []string{"s3"}, Groups: [][]emit.Argument{{
		{Name: "bucket", Value: model.String("example-terraform-state")},
		{Name: "key", Value: model.String(prefix + "/terraform.tfstate")},
		{Name: "region", Value: model.String("eu-west-1")},
		{Name: "use_lockfile", Value: model.Bool(true)},
	}}}
	const advice = "Keep the state in a remote backend with locking before the first apply. For example:"
	return emit.Example(advice, []emit.Block{{Type: "terraform", Blocks: []emit.Block{backend}}})
}

// render returns the changes that bring the module's directory up to date.
func (m *module) render() ([]workspace.Change, error) {
	files, err := m.emit()
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(m.checkRequirement(), m.checkOverwrite(files)); err != nil {
		return nil, err
	}
	m.noticeDeleted(files)
	changes, err := m.changes(files, m.next, m.job.Force)
	if err != nil || m.job.Options.NoSecrets {
		return changes, err
	}
	secrets, err := workspace.SecretsChange(m.path, m.secretsFile(), m.report.Variables)
	return append(changes, m.inOutput(secrets)...), err
}

// emit returns the module's files by name, and completes its report.
func (m *module) emit() (map[string][]byte, error) {
	config, err := m.assemble()
	if err != nil {
		return nil, err
	}
	m.report.Roots = m.next.Roots
	m.report.Variables = emit.ConfigVariables(config)
	m.report.count(m.items)
	files := map[string][]byte{}
	for name, content := range emit.Files(config, m.job.Options.Syntax) {
		files[m.fileName(name)] = content
		if strings.HasPrefix(name, "files/") {
			files["files/.gitattributes"] = []byte(bodyAttributes)
		}
	}
	if m.lock.Files[backendFile] != "" {
		files[backendFile] = nil // it is there to be edited, and says where the state is
	} else if !m.hasTheirFiles() {
		files[backendFile] = backendExample(path.Join(m.job.Survey.Platform.Name, m.name))
	}
	m.addIgnoreRules(files)
	if m.keepsReadme() {
		files[m.fileName(readmeFile)] = nil
		return files, nil
	}
	files[m.fileName(readmeFile)], err = m.report.readme()
	return files, err
}

// addIgnoreRules adds a .gitignore, unless the user has their own.
func (m *module) addIgnoreRules(files map[string][]byte) {
	rules, _ := workspace.ReadFile(m.path, ignoreFile) // an error recurs when it is compared
	hasSecrets := slices.ContainsFunc(m.report.Variables, func(v model.Variable) bool { return v.Secret != "" })
	if m.lock.Files[ignoreFile] != "" || rules == nil || string(rules) == ignoreRules {
		files[ignoreFile] = []byte(ignoreRules)
	} else if hasSecrets && !strings.Contains(string(rules), "tfvars") {
		m.report.warnf("add %s to your %s: it holds secrets", m.secretsFile(), ignoreFile)
	}
}

// noticeDeleted warns of each deleted file that the configuration needs. Moves
// that the state may still need are written again: without them it plans a destroy.
func (m *module) noticeDeleted(files map[string][]byte) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		switch {
		case m.lock.Files[name] == "" || m.exists(name):
		case isFile(name, emit.MovedFile) && m.movesArePending():
			delete(m.lock.Files, name)
		case !m.job.Force && !isDisposable(name) && name != backendFile && !strings.HasPrefix(path.Base(name), "."):
			m.report.warnf("%s was deleted, so a plan may fail, or destroy what it held; "+
				"restore it, or pass --force to write it again", filepath.Join(m.path, name))
		}
	}
}

func (m *module) movesArePending() bool {
	vacated := map[string]bool{}
	for _, entry := range m.next.Objects {
		for _, address := range entry.Former {
			vacated[address] = true
		}
		vacated[entry.Address] = entry.Status == workspace.Forgotten
	}
	for instance := range m.states.own() {
		if vacated[instance.Address] {
			return true
		}
	}
	return m.states.unknown
}

// changes compares files, and the lock file that describes them, with the directory.
func (t *target) changes(files map[string][]byte, lock *workspace.Lock, force bool) ([]workspace.Change, error) {
	update := workspace.Update{Files: files, Before: t.hashes(), Disposable: isDisposable, Restore: force}
	changes, hashes, err := update.Changes(t.path)
	if err != nil {
		return nil, err
	}
	lock.Files = hashes
	content, err := lock.Encode()
	if err != nil {
		return nil, err
	}
	old, err := workspace.ReadFile(t.path, workspace.LockFile)
	if !workspace.Holds(old, content) {
		changes = append(changes, workspace.Change{Path: workspace.LockFile, Old: old, New: content})
	}
	return t.inOutput(changes), err
}

// hashes returns those of the last run's files. Where the lock file is
// missing they match nothing, so that each file counts as edited.
func (t *target) hashes() map[string]string {
	if !t.isNew() {
		return t.lock.Files
	}
	hashes := map[string]string{}
	for name, author := range t.files {
		if author == edited {
			hashes[name] = "unknown"
		}
	}
	return hashes
}

func (t *target) inOutput(changes []workspace.Change) []workspace.Change {
	for i := range changes {
		changes[i].Path = t.name + changes[i].Path
	}
	return changes
}
