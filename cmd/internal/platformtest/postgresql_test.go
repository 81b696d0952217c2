package platformtest_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
)

var postgresqlProvider = plantest.Provider{Source: "cyrilgdn/postgresql", Version: "1.26.0"}

// postgresql is a running server, by its port.
type postgresql string

func startPostgreSQL(t *testing.T) postgresql {
	t.Helper()
	plantest.NeedProgram(t, "psql")
	var asUser []string
	if os.Geteuid() == 0 { // the server refuses to run as root
		asUser = []string{plantest.NeedProgram(t, "setpriv"), "--reuid=65534", "--regid=65534", "--clear-groups"}
	}
	home := clitest.Must(os.MkdirTemp("", "postgresql")) //nolint:usetesting // another user must reach it
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	if asUser != nil {
		if err := os.Chown(home, 65534, 65534); err != nil {
			t.Fatal(err)
		}
	}
	data := filepath.Join(home, "data")
	words := slices.Concat(asUser,
		[]string{plantest.NeedProgram(t, "initdb"), "-D", data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "-N"})
	if output, err := exec.CommandContext(t.Context(), words[0], words[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	server := postgresql(freePort(t))
	ready := func() bool { return server.client(t, "SELECT 1").Run() == nil }
	words = []string{plantest.NeedProgram(t, "postgres"), "-D", data, "-h", "127.0.0.1", "-p", string(server), "-k", ""}
	runServer(t, ready, slices.Concat(asUser, words)...)
	return server
}

func (p postgresql) client(t *testing.T, script string) *exec.Cmd {
	t.Helper()
	client := exec.CommandContext(t.Context(),
		"psql", "-X", "-v", "ON_ERROR_STOP=1", "-h", "127.0.0.1", "-p", string(p), "-U", "postgres", "postgres")
	client.Stdin = strings.NewReader(script)
	return client
}

func (p postgresql) run(t *testing.T, script string) {
	t.Helper()
	if output, err := p.client(t, script).CombinedOutput(); err != nil {
		t.Fatalf("psql: %v\n%s", err, output)
	}
}

const postgresqlEstate = `
CREATE ROLE readers;
CREATE ROLE app LOGIN PASSWORD 'seed-secret-app' CONNECTION LIMIT 20 IN ROLE readers;
CREATE ROLE "Ops team" LOGIN CREATEDB CREATEROLE NOINHERIT VALID UNTIL '2040-01-01';
ALTER ROLE app SET search_path = billing, public;
ALTER ROLE app SET statement_timeout = 5000;
CREATE DATABASE shop OWNER app;
CREATE DATABASE archive TEMPLATE template0 CONNECTION LIMIT 0;
\connect shop
CREATE SCHEMA billing AUTHORIZATION app;
CREATE SCHEMA reports;
GRANT USAGE ON SCHEMA reports TO readers;
`

func TestFillOnPostgreSQL(t *testing.T) {
	t.Parallel()
	plantest.Need(t, "tofu", postgresqlProvider)
	server := startPostgreSQL(t)
	server.run(t, postgresqlEstate)
	c := fillCase{
		provider:  postgresqlProvider,
		header:    requiring(postgresqlProvider),
		variables: map[string]string{"PGHOST": "127.0.0.1", "PGPORT": string(server), "PGSSLMODE": "disable"},
		ids: map[string]string{
			"postgresql_role.readers":     "readers",
			"postgresql_role.app":         "app",
			"postgresql_role.ops":         "Ops team",
			"postgresql_database.shop":    "shop",
			"postgresql_database.archive": "archive",
			"postgresql_schema.billing":   "shop.billing",
			"postgresql_schema.reports":   "shop.reports",
		},
	}
	dir, result := c.fill(t)
	result.Want(t, 0, "7 clean")
	clitest.WantText(t, "imported.tf", clitest.ReadFile(t, dir, "imported.tf"),
		"roles = [postgresql_role.readers.name]", "database = postgresql_database.shop.name",
		"connection_limit = 0", "inherit = false", "statement_timeout = 5000")
	c.wantClean(t, dir)

	env := c.adopt(t, dir).Env
	clitest.Run(t, env, "drift", dir, "--ask-provider").Want(t, 0, "7 in sync")
	server.run(t, "ALTER ROLE app SUPERUSER; DROP DATABASE archive;")
	clitest.Run(t, env, "drift", dir, "--ask-provider").
		Want(t, 2, "superuser: false -> true", "missing postgresql_database.archive")

	clitest.WriteFile(t, dir, "grant.tf", "import {\n  to = postgresql_grant.read\n  id = \"read\"\n}\n")
	clitest.Run(t, env, "fill", dir).Want(t, 3, "support import; delete the import block")
}
