package platformtest_test

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/cmd/internal/ask"
	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// TestAWSServices applies testdata/aws/services to moto, which takes a minute, and so holds all that needs it.
func TestAWSServices(t *testing.T) {
	t.Parallel()
	source := clitest.RepositoryPath("testdata/aws/services")
	c := fillCase{provider: awsProvider(), header: clitest.ReadFile(t, source, "provider.tf")}
	c.tool(t, "tofu")
	m := startMoto(t)
	c.variables = m.variables
	made := t.TempDir()
	if err := os.CopyFS(made, os.DirFS(source)); err != nil {
		t.Fatal(err)
	}
	c.ids = applyServices(t, c, made)
	before := importAll(t, c, made)

	filled, result := c.fill(t)
	result.Want(t, 0, "aws_lambda_function.resize: a rebuild would lack one of filename",
		"aws_lambda_layer_version.shared: if it was made from filename",
		"aws_s3_object.code: if it was made from content",
		"aws_rds_cluster.orders: if it has a secret in master_password",
		"aws_vpc_peering_connection.peer: a rebuild would not be accepted",
		"aws_api_gateway_deployment.first: a rebuild needs depends_on")
	wantSecrets(t, filled, "seed-secret-token", "seed-secret-url", "seed-secret-task", "seed-secret-header")
	c.wantClean(t, filled)

	t.Run("rebuild", func(t *testing.T) {
		m.reset(t)
		clitest.DeleteFile(t, filled, "imports.tf")
		clitest.WriteFile(t, filled, "ids.tf", clitest.ReadFile(t, source, "ids.tf"))
		clitest.WriteFile(t, filled, "named_override.tf", clitest.ReadFile(t, source, "rebuild/named_override.tf"))
		c.ids = applyServices(t, c, filled)
		wantSameObjects(t, before, importAll(t, c, filled))
	})
}

// applyServices creates a directory's objects, and returns their import ids.
func applyServices(t *testing.T, c fillCase, dir string) map[string]string {
	t.Helper()
	tool := c.tool(t, "tofu")
	tool.Link(t, dir, c.provider)
	tool.Run(t, dir, "apply", "-auto-approve", "-no-color", "-parallelism=60") // most of the time goes in waits
	ids := map[string]string{}
	for _, instance := range clitest.Must(run.ReadStateFile(filepath.Join(dir, run.LocalState))).Instances {
		ids[instance.Address] = instance.Attributes.Text("id")
	}
	for address, id := range gjson.Get(clitest.ReadFile(t, dir, run.LocalState), "outputs.import_ids.value").Map() {
		ids[address] = id.String()
	}
	return ids
}

// importedObject is an object as its provider imports it.
type importedObject struct {
	kind   *mappings.ProviderType
	values model.Object
}

// importAll imports a case's objects through the provider of a directory.
func importAll(t *testing.T, c fillCase, dir string) map[string]importedObject {
	t.Helper()
	user := &console.Console{Env: c.tool(t, "tofu").Env, Quiet: true}
	session := clitest.Must(ask.Open(user, ask.Options{Dir: dir}))
	defer session.Close()
	plugin := clitest.Must(session.Plugin(t.Context(), session.Root.Provider(config.ProviderRef{Name: "aws"})))
	objects := map[string]importedObject{}
	for address, id := range c.ids {
		typeName, _, _ := strings.Cut(address, ".")
		kind := clitest.Must(plugin.Resource(typeName))
		object, err := kind.Import(t.Context(), id)
		if object == nil {
			t.Fatalf("cannot import %s: %v", address, err)
		}
		values, _ := model.FromCty(object.State()).(model.Object)
		objects[address] = importedObject{mappings.NewProviderType(kind.Schema), values}
	}
	return objects
}

// wantSameObjects compares each configurable attribute, with the ids that moto made the second time for the first's.
func wantSameObjects(t *testing.T, before, after map[string]importedObject) {
	t.Helper()
	renamed := map[string]string{}
	for address, object := range before {
		for _, name := range []string{"id", "arn", "root_resource_id"} {
			if old := object.values.Text(name); old != after[address].values.Text(name) {
				renamed[old] = after[address].values.Text(name)
			}
		}
	}
	var pairs []string
	longerFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
	for _, old := range slices.SortedFunc(maps.Keys(renamed), longerFirst) {
		pairs = append(pairs, old, renamed[old])
	}
	rename := strings.NewReplacer(pairs...)
	for address, object := range before {
		expected, _ := clitest.Must(model.ParseJSON(rename.Replace(model.JSON(object.values)))).(model.Object)
		comparison := object.kind.Compare(mappings.Expected{Attributes: expected}, after[address].values)
		for _, change := range comparison.Changes {
			if place := address + " " + change.Path.Dotted(); !strings.HasPrefix(place, emptyInMoto) {
				t.Errorf("%s: %s became %s", place, mappings.Describe(change.Expected), mappings.Describe(change.Live))
			}
		}
	}
	t.Logf("%d objects were rebuilt", len(after))
}

// emptyInMoto is a block that moto reports, empty, for a cluster that has none. A quiet
// plan needs it written, and a rebuild then gets the provider's defaults within it.
const emptyInMoto = "aws_rds_cluster.orders scaling_configuration."
