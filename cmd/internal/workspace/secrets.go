package workspace

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"

	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

// SecretsFile is the name of the only file that holds secret values.
const SecretsFile = "secrets.auto.tfvars"

// The file's hash stands in the file itself. In the lock file, which is
// committed, it would let anyone test guesses at the secrets.
const checksumLine = "# checksum "

// SecretsChange brings a secrets file up to date with the variables. It keeps
// the value of a variable whose secret was not read this time. The result is
// empty if the file already says the right thing.
func SecretsChange(dir, name string, variables []model.Variable) ([]Change, error) {
	old, err := ReadFile(dir, name)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Decode(old)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	stored := parseValues(text)
	wanted := map[string]string{}
	for _, variable := range variables {
		if variable.Secret != "" {
			wanted[variable.Name] = cty.NormalizeString(variable.Secret)
		} else if value, ok := stored[variable.Name]; ok {
			wanted[variable.Name] = value
		}
	}
	body, checksum, _ := bytes.Cut(text, []byte(checksumLine))
	change := Change{Path: name, Old: old, Secret: true}
	change.Edited = old != nil && Hash(body) != string(bytes.TrimSpace(checksum))
	if change.Edited { // values of the user's own are no reason to rewrite it
		maps.DeleteFunc(stored, func(name, _ string) bool {
			_, ours := wanted[name]
			return !ours
		})
	}
	if maps.Equal(stored, wanted) {
		return nil, nil
	}
	if len(wanted) > 0 {
		change.New = emit.Values("Secrets that the API returned. Never commit this file.", wanted)
		change.New = append(change.New, checksumLine+Hash(change.New)+"\n"...)
	}
	return []Change{change}, nil
}

// StoredSecrets returns the values of a secrets file by variable. A file that cannot be read has none.
func StoredSecrets(dir, name string) map[string]string {
	text, _ := textfile.Read(filepath.Join(dir, name))
	return parseValues(text)
}

// IsSecretsFile reports whether content began as a secrets file of this program's.
func IsSecretsFile(content []byte) bool { return bytes.Contains(content, []byte(checksumLine)) }

// parseValues returns the strings that a .tfvars file sets. A file that does
// not parse has been edited, which its checksum shows.
func parseValues(text []byte) map[string]string {
	values := map[string]string{}
	body, _ := config.Parse(text, SecretsFile)
	attributes, _ := body.JustAttributes()
	for name, attribute := range attributes {
		if value := config.LiteralText(attribute.Expr); value != "" {
			values[name] = value
		}
	}
	return values
}
