package generate

import (
	"fmt"
	"path"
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

const backendExample = `# Keep the state in a remote backend with locking before the first apply. For example:
#
# terraform {
#   backend "s3" {
#     bucket       = "example-terraform-state"
#     key          = "%s/terraform.tfstate"
#     region       = "eu-west-1"
#     use_lockfile = true
#   }
# }
`

// draw returns the module's files by name, and its variables.
func (m *module) draw() (map[string][]byte, []model.Variable, error) {
	config, err := m.assemble()
	if err != nil {
		return nil, nil, err
	}
	variables := emit.ConfigVariables(config)
	m.report.count(m, variables)
	files := emit.Files(config, m.job.Options.Syntax)
	m.addCompanions(files, variables)
	named := make(map[string][]byte, len(files))
	for name, content := range files {
		named[m.freeName(name)] = content
	}
	return named, variables, nil
}

// render returns the changes that bring the module's directory up to date.
func (m *module) render() ([]workspace.Change, error) {
	named, variables, err := m.draw()
	if err != nil {
		return nil, err
	}
	m.noticeMissing(named)
	changes, err := m.changes(named, m.next, m.job.Force)
	if err != nil || m.job.Options.NoSecrets {
		return changes, err
	}
	secrets, err := workspace.SecretsChange(m.path, m.secretsFile(), variables)
	return append(changes, m.inOutput(secrets)...), err
}

// addCompanions adds the files that are not configuration.
func (m *module) addCompanions(files map[string][]byte, variables []model.Variable) {
	for name := range files {
		if strings.HasPrefix(name, "files/") {
			files["files/.gitattributes"] = []byte(bodyAttributes)
			break
		}
	}
	if m.lock.Files[backendFile] != "" {
		files[backendFile] = nil // it is there to be edited, and says where the state is
	} else if !m.hasTheirFiles {
		files[backendFile] = fmt.Appendf(nil, backendExample, path.Join(m.job.Survey.Platform.Name, m.name))
	}
	theirRules, _ := workspace.ReadFile(m.path, ignoreFile)
	if m.lock.Files[ignoreFile] != "" || theirRules == nil || string(theirRules) == ignoreRules {
		files[ignoreFile] = []byte(ignoreRules)
	} else if !strings.Contains(string(theirRules), "tfvars") && slices.ContainsFunc(variables, func(v model.Variable) bool { return v.Secret != "" }) {
		m.report.warn("add " + m.secretsFile() + " to your " + ignoreFile + ": it holds secrets")
	}
	files[readmeFile] = readme(m.report)
}

// secretsFile steps aside if the user has a file of the usual name.
func (t *target) secretsFile() string {
	const other = AsidePrefix + workspace.SecretsFile
	usual, _ := workspace.ReadFile(t.path, workspace.SecretsFile)
	if aside, _ := workspace.ReadFile(t.path, other); aside != nil || (t.hasTheirFiles && usual != nil && !workspace.IsSecretsFile(usual)) {
		return other
	}
	return workspace.SecretsFile
}

// changes compares files, and the lock file that describes them, with the directory.
func (t *target) changes(files map[string][]byte, lock *workspace.Lock, force bool) ([]workspace.Change, error) {
	update := workspace.Update{Files: files, Before: t.before(), Disposable: isDisposable, Restore: force}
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
	if !workspace.Matches(old, workspace.Hash(content)) {
		changes = append(changes, workspace.Change{Path: workspace.LockFile, Old: old, New: content})
	}
	return t.inOutput(changes), err
}

// before returns the hashes of the last run's files. Those of a run whose lock
// file is lost match nothing, and so count as edited.
func (t *target) before() map[string]string {
	if !t.isNew() {
		return t.lock.Files
	}
	hashes := map[string]string{}
	for name := range t.unlocked {
		hashes[name] = "unknown"
	}
	return hashes
}

func (t *target) inOutput(changes []workspace.Change) []workspace.Change {
	for i := range changes {
		changes[i].Path = t.name + changes[i].Path
	}
	return changes
}

func isDisposable(name string) bool {
	name = strings.TrimPrefix(name, AsidePrefix)
	return strings.HasPrefix(name, emit.ImportsFile+".") || strings.HasPrefix(name, emit.MovedFile+".") ||
		strings.HasPrefix(name, emit.ReviewDir) || name == readmeFile
}
