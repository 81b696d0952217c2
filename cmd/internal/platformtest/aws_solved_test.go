package platformtest_test

import (
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
)

// These tests are of the types that the provider reads.

var oneRegion = []string{"--platform", "aws", "--region", "eu-west-1"}

// copyFixture adds a directory of testdata/aws/services to another.
func copyFixture(t *testing.T, name, dir string) {
	t.Helper()
	if err := os.CopyFS(dir, os.DirFS(clitest.RepositoryPath("testdata/aws/services/"+name))); err != nil {
		t.Fatal(err)
	}
}

// withFewRetries spares a test the waits on calls that moto lacks, and keeps its provider out of the user's cache.
func withFewRetries(t *testing.T, tool plantest.Tool) console.Env {
	return tool.Env.With(map[string]string{"AWS_MAX_ATTEMPTS": "2", "XDG_CACHE_HOME": t.TempDir()})
}

// The steps share one account, which takes two minutes to make.
func TestAWSWholeAccount(t *testing.T) {
	t.Parallel()
	tool := plantest.Need(t, "tofu", awsProvider())
	m := startMoto(t)
	tool = tool.With(m.variables)
	env := withFewRetries(t, tool)
	made := t.TempDir()
	copyFixture(t, ".", made)
	clitest.RenameFile(t, made, "account/more.tf", "more.tf")
	tool.Link(t, made, awsProvider())
	tool.Run(t, made, "apply", "-auto-approve", "-no-color", "-parallelism=80") // most of the time goes in waits

	out := clitest.NewOut(t)
	generated := clitest.Run(t, env, slices.Concat([]string{"generate", "--out", out}, oneRegion)...).Want(t, 0)
	clitest.WantNoText(t, "the summary", generated.Output(), "Held for review", "the provider did not read it")
	for name, content := range clitest.ReadTree(t, out) {
		if name != workspace.SecretsFile {
			clitest.WantNoText(t, name, content, "seed-secret")
		}
	}
	wantSecrets(t, out, "seed-secret-token", "seed-secret-parameter", "seed-secret-header")
	clitest.WantNoText(t, "the secrets", clitest.ReadFile(t, out, workspace.SecretsFile), "seed-secret-db")
	t.Run("snapshot", func(t *testing.T) { wantSameFromASnapshot(t, env, out) })
	t.Run("terraform", func(t *testing.T) {
		other := plantest.Need(t, "terraform", awsProvider()).With(m.variables)
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(out)); err != nil {
			t.Fatal(err)
		}
		other.Plan(t, dir).WantImports(t, len(clitest.ReadLock(t, out).Objects))
	})
	plan := tool.Adopt(t, out)
	plan.WantImports(t, len(clitest.ReadLock(t, out).Objects))
	t.Logf("%d imports", plan.Imports())
	wantStatesRecognised(t, awsCatalog(), plan)
	wantUnplannedTypesListed(t, plan)
	clitest.Run(t, env, "drift", out).Want(t, 0, "No drift")

	copyFixture(t, "account/changed", made)
	tool.Run(t, made, "apply", "-auto-approve", "-no-color", "-target=aws_lambda_function.resize",
		"-target=aws_cloudwatch_event_rule.placed", "-target=aws_s3_bucket_acl.site", "-target=aws_iam_user_policy.eve")
	if diff := cmp.Diff(wholeAccountDrift, outlineOf(clitest.DriftReport(t, env, 2, out))); diff != "" {
		t.Errorf("findings (-want +got):\n%s", diff)
	}
	clitest.Run(t, env, "patch", out, "--write").Want(t, 2, "2 changed, 3 added")
	// moto gives a parameter no source, so the provider's refresh loses it.
	tool.Plan(t, out, "-exclude=aws_db_parameter_group.eu_west_1_works-postgres").WantImports(t, 3)
}

// wholeAccountDrift is what testdata/aws/services/account/changed does, as outlineOf spells it.
var wholeAccountDrift = []string{
	"high unmanaged aws_iam_user eve",
	"high unmanaged aws_iam_user_policy eve/everything",
	"high unmanaged aws_s3_bucket_acl works-site",
	`normal changed aws_cloudwatch_event_rule.eu_west_1["orders/placed"] state updated`,
	"normal changed aws_lambda_function.eu_west_1_works-resize memory_size updated",
}

// wantSameFromASnapshot checks that a snapshot holds no secret, and gives the same code with no provider at hand.
func wantSameFromASnapshot(t *testing.T, env console.Env, live string) {
	saved := clitest.Run(t, env, slices.Concat([]string{"snapshot", "--output", "-"}, oneRegion)...).Want(t, 0).Stdout
	clitest.WantNoText(t, "the snapshot", saved, "seed-secret")
	out := clitest.NewOut(t)
	clitest.Run(t, nil, "generate", "--snapshot", clitest.WriteFile(t, t.TempDir(), "s.json", saved), "--out", out).
		Want(t, 0)
	if diff := cmp.Diff(clitest.ConfigText(t, live), clitest.ConfigText(t, out)); diff != "" {
		t.Errorf("the code differs (-live +snapshot):\n%s", diff)
	}
}

// wantUnplannedTypesListed keeps true the list from which docs/aws.md marks the types that no real plan has judged.
func wantUnplannedTypesListed(t *testing.T, plan plantest.Plan) {
	var unplanned []string
	for _, declared := range awsCatalog().Types {
		isPlanned := slices.ContainsFunc(plan.Changes, func(c plantest.Change) bool { return c.Type == declared.Name })
		if isSolved(declared) && !isPlanned {
			unplanned = append(unplanned, declared.Name)
		}
	}
	slices.Sort(unplanned)
	if diff := cmp.Diff(unplannedTypes(t), unplanned); diff != "" {
		t.Errorf("testdata/aws/unplanned.txt (-listed +found):\n%s", diff)
	}
}

func TestWithoutTerraformTheOtherAWSTypesAreWritten(t *testing.T) {
	t.Parallel()
	m := startMoto(t)
	m.call(t, `logs.CreateLogGroup {"LogGroupName": "app"}`)
	m.call(t, `iam.CreateUser {"UserName": "ada"}`)
	out := clitest.NewOut(t)
	others := excluding(func(declared *mappings.Type) bool {
		return declared.Name != "aws_iam_user" && declared.Name != "aws_cloudwatch_log_group"
	})
	clitest.Run(t, m.env, slices.Concat([]string{"generate", "--out", out, others}, oneRegion)...).
		Want(t, 0, "1 cloudwatch_log_group", "Not read: 1 type", "iam_user: the provider reads this type", "tofu")
}
