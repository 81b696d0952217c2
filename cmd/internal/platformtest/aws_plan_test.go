package platformtest_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/mappings"
)

// excluding returns the flag that leaves out some types. Unlike --type it does not rule out a census.
func excluding(unwanted func(*mappings.Type) bool) string {
	var names []string
	for _, declared := range awsCatalog().Types {
		if unwanted(declared) {
			names = append(names, declared.Name)
		}
	}
	return "--exclude-type=" + strings.Join(names, ",")
}

func isSolved(declared *mappings.Type) bool { return declared.Solved != nil }

// mappedTypes are those that need no provider to be read, which the test estate is made of.
func mappedTypes() []*mappings.Type {
	return slices.DeleteFunc(slices.Clone(awsCatalog().Types), isSolved)
}

// awsScope takes in the whole test estate.
func awsScope(command string, flags ...string) []string {
	scope := []string{command, "--platform", "aws", "--region", "eu-west-1", "--region", "us-east-1"}
	return append(append(scope, excluding(isSolved)), flags...)
}

func generateAWS(t *testing.T, m *moto, flags ...string) string {
	t.Helper()
	out := clitest.NewOut(t)
	clitest.Run(t, m.env, awsScope("generate", append([]string{"--out", out, "--strict"}, flags...)...)...).Want(t, 0)
	return out
}

// An import changes nothing, so both tools share one estate.
func TestAWSEstatePlansAsImportsOnlyAndThenShowsItsDrift(t *testing.T) {
	t.Parallel()
	m := seededMoto(t)
	m.call(t, clitest.ReadFile(t, clitest.RepositoryPath("testdata/aws"), "oddities.txt"))
	generated := generateAWS(t, m)
	applied := t.TempDir()
	plantest.EachTool(t, awsProvider(), func(t *testing.T, tool plantest.Tool) {
		out := filepath.Join(applied, tool.Name)
		if err := os.CopyFS(out, os.DirFS(generated)); err != nil {
			t.Fatal(err)
		}
		wantAWSAdopted(t, tool.With(m.variables), out)
		clitest.Run(t, m.env, "drift", out).Want(t, 0)
		state := filepath.Join(out, "terraform.tfstate")
		clitest.Run(t, m.env, "drift", "--state", state, excluding(isSolved)).Want(t, 0)
	})
	dirs := clitest.Must(filepath.Glob(filepath.Join(applied, "*")))
	m.call(t, `ec2.AuthorizeSecurityGroupIngress {"GroupId": "<<web.GroupId>>", "IpPermissions": [
		{"IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "IpRanges": [{"CidrIp": "0.0.0.0/0"}]}]}`)
	m.call(t, `sqs.SetQueueAttributes {"QueueUrl": "<<dead.QueueUrl>>", "Attributes": {"DelaySeconds": "9"}}`)
	m.call(t, `s3.DeleteBucketPolicy {"Bucket": "shop-assets"}`)
	for _, out := range dirs {
		clitest.Run(t, m.env, "drift", out).Want(t, 2, "1 unmanaged", "web/tcp/22/0.0.0.0/0",
			"1 changed", "delay_seconds", "1 missing", "aws_s3_bucket_policy")
	}
	t.Run("patch", func(t *testing.T) {
		tool := plantest.Need(t, "tofu", awsProvider()).With(m.variables)
		out := filepath.Join(applied, tool.Name)
		clitest.Run(t, m.env, "patch", out, "--write", "--remove-missing").Want(t, 2, "1 changed, 1 added, 1 removed")
		tool.Plan(t, out).WantImports(t, 1)
	})
}

func wantAWSAdopted(t *testing.T, tool plantest.Tool, out string) {
	t.Helper()
	plan := tool.Adopt(t, out)
	if plan.Imports() != len(clitest.ReadLock(t, out).Objects) {
		t.Fatalf("%d clean imports, want %d", plan.Imports(), len(clitest.ReadLock(t, out).Objects))
	}
	t.Logf("%d imports", plan.Imports())
	for _, declared := range mappedTypes() {
		if !slices.ContainsFunc(plan.Changes, func(c plantest.Change) bool { return c.Type == declared.Name }) {
			t.Errorf("the estate has no %s", declared.Name)
		}
	}
	wantStatesRecognised(t, awsCatalog(), plan)
	if tool.Name == "tofu" {
		tool.Lint(t, out)
	}
}

// The subtests share one moto, which the last one empties.
func TestAWSEstateIsAdoptedByAModuleAndIsRebuilt(t *testing.T) {
	t.Parallel()
	tool := plantest.Need(t, "tofu", awsProvider())
	m := seededMoto(t)
	t.Run("module", func(t *testing.T) { wantAWSModuleVerified(t, tool, m) })
	t.Run("rebuild", func(t *testing.T) { wantAWSRebuilt(t, tool, m) })
}

func wantAWSModuleVerified(t *testing.T, tool plantest.Tool, m *moto) {
	dir := t.TempDir()
	module := filepath.Join(dir, "module")
	live := filepath.Join(dir, "live")
	clitest.Run(t, m.env, "module", "--platform", "aws", "--region", "eu-west-1", excluding(isSolved),
		"--out", module, "--adopt", live).Want(t, 0)
	clitest.WantNoText(t, "the module", clitest.ConfigText(t, module), "123456789012", m.fill("<<vpc.Vpc.VpcId>>"))
	clitest.Run(t, tool.With(m.variables).Env, "verify", live).Want(t, 0, "imports only")
}

func wantAWSRebuilt(t *testing.T, tool plantest.Tool, m *moto) {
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
