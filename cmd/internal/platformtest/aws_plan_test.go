package platformtest_test

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
)

// awsScope takes in the whole test estate.
func awsScope(command string, flags ...string) []string {
	return append([]string{command, "--platform", "aws", "--region", "eu-west-1", "--region", "us-east-1"}, flags...)
}

func generateAWS(t *testing.T, m *moto, flags ...string) string {
	t.Helper()
	out := clitest.NewOut(t)
	clitest.Run(t, m.env, awsScope("generate", append([]string{"--out", out, "--strict"}, flags...)...)...).Want(t, 0)
	return out
}

func TestAWSEstatePlansAsImportsOnlyAndThenShowsItsDrift(t *testing.T) {
	t.Parallel()
	plantest.EachTool(t, awsProvider(), func(t *testing.T, tool plantest.Tool) {
		m := seededMoto(t)
		m.call(t, clitest.ReadFile(t, clitest.RepositoryPath("testdata/aws"), "oddities.txt"))
		out := generateAWS(t, m)
		tool = tool.With(m.variables)
		plan := tool.Plan(t, out)
		plan.WantNoChanges(t)
		if plan.Imports() != len(clitest.ReadLock(t, out).Objects) {
			t.Fatalf("%d clean imports, want %d", plan.Imports(), len(clitest.ReadLock(t, out).Objects))
		}
		t.Logf("%d imports", plan.Imports())
		tool.Run(t, out, "apply", "-no-color", plan.File)
		for _, declared := range awsCatalog().Types {
			if !slices.ContainsFunc(plan.Changes,
				func(change plantest.Change) bool { return change.Type == declared.Name }) {
				t.Errorf("the estate has no %s", declared.Name)
			}
		}
		wantStatesRecognised(t, awsCatalog(), plan)
		if tool.Name == "tofu" {
			tool.Lint(t, out)
		}

		clitest.Run(t, m.env, "drift", out).Want(t, 0)
		clitest.Run(t, m.env, "drift", "--state", filepath.Join(out, "terraform.tfstate")).Want(t, 0)
		m.call(t, `ec2.AuthorizeSecurityGroupIngress {"GroupId": "<<web.GroupId>>", "IpPermissions": [
			{"IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "IpRanges": [{"CidrIp": "0.0.0.0/0"}]}]}`)
		clitest.Run(t, m.env, "drift", out).Want(t, 2, "1 unmanaged", "web/tcp/22/0.0.0.0/0")
		m.call(t, `sqs.SetQueueAttributes {"QueueUrl": "<<dead.QueueUrl>>", "Attributes": {"DelaySeconds": "9"}}`)
		m.call(t, `s3.DeleteBucketPolicy {"Bucket": "shop-assets"}`)
		clitest.Run(t, m.env, "drift", out).
			Want(t, 2, "1 changed", "delay_seconds", "1 missing", "aws_s3_bucket_policy")
		if tool.Name == "tofu" {
			wantAWSPatched(t, tool, m, out)
		}
	})
}

// wantAWSPatched brings an added rule, a changed queue and a deleted policy into the code.
func wantAWSPatched(t *testing.T, tool plantest.Tool, m *moto, out string) {
	t.Helper()
	clitest.Run(t, m.env, "patch", out, "--write", "--remove-missing").Want(t, 2, "1 changed, 1 added, 1 removed")
	tool.Plan(t, out).WantImports(t, 1)
}

func TestAWSModuleAdoptsTheEstateAndVerifySaysSo(t *testing.T) {
	t.Parallel()
	tool := plantest.Need(t, "tofu", awsProvider())
	m := seededMoto(t)
	dir := t.TempDir()
	env := tool.With(m.variables).Env
	module := filepath.Join(dir, "module")
	live := filepath.Join(dir, "live")
	clitest.Run(t, m.env, "module", "--platform", "aws", "--region", "eu-west-1", "--out", module, "--adopt", live).
		Want(t, 0)
	clitest.WantNoText(t, "the module", clitest.ConfigText(t, module), "123456789012", m.fill("<<vpc.Vpc.VpcId>>"))
	clitest.Run(t, env, "verify", live).Want(t, 0, "imports only")
}

func TestAWSConfigurationRebuildsTheSameEstate(t *testing.T) {
	t.Parallel()
	tool := plantest.Need(t, "tofu", awsProvider())
	m := seededMoto(t)
	first := generateAWS(t, m)
	want := configurationWithoutIDs(t, first)

	m.reset(t)
	clitest.DeleteFile(t, first, "imports.tf")
	tool = tool.With(m.variables)
	tool.Init(t, first)
	// Most of the time goes in the provider's waits.
	tool.Run(t, first, "apply", "-auto-approve", "-no-color", "-parallelism=40")
	if diff := cmp.Diff(want, configurationWithoutIDs(t, generateAWS(t, m))); diff != "" {
		t.Errorf("the rebuilt estate differs (-first +rebuilt):\n%s", diff)
	}
	// A state that was made by creating spells many things as the configuration did.
	clitest.Run(t, m.env, "drift", first).Want(t, 0)
}

// configurationWithoutIDs returns the lines of each file that does not hold import ids.
func configurationWithoutIDs(t *testing.T, dir string) map[string][]string {
	t.Helper()
	files := clitest.ReadTree(t, dir)
	maps.DeleteFunc(files, func(name, _ string) bool {
		return name == "imports.tf" || (!strings.HasSuffix(name, ".tf") && !strings.HasPrefix(name, "files/"))
	})
	// moto picks a NAT gateway's private address itself, whichever it is asked for.
	picked := regexp.MustCompile(`(allocation_id .*\n *private_ip +=) ".*"`)
	lines := map[string][]string{}
	for name, content := range files {
		lines[name] = strings.Split(picked.ReplaceAllString(content, "$1"), "\n")
	}
	return lines
}
