package platformtest_test

import (
	"fmt"
	"io"
	"net/http"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/mappings/model"
)

// requestCertificate returns the ARN of a new certificate.
func (m *moto) requestCertificate(t *testing.T, domain string) string {
	t.Helper()
	body := strings.NewReader(fmt.Sprintf(`{"DomainName": %q, "ValidationMethod": "DNS"}`, domain))
	request := clitest.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, m.url, body))
	request.Header.Set("X-Amz-Target", "CertificateManager.RequestCertificate")
	request.Header.Set("Content-Type", "application/x-amz-json-1.1")
	// moto takes the service and the region from here, and checks no signature.
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=test/20260101/eu-west-1/acm/aws4_request")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return gjson.GetBytes(clitest.Must(io.ReadAll(response.Body)), "CertificateArn").Str
}

const teamCall = `
module %[1]q {
  source       = "../module"
  account_id   = "123456789012"
  name_prefix  = "%[1]s-"
  domain       = "%[1]s.test"
  base_cidr    = "10.%[2]d.0.0/16"
  external_ids = { %[3]s = %[4]q }
}
`

func TestAnAWSModuleAppliesTwiceBesideItsSource(t *testing.T) {
	t.Parallel()
	tool := plantest.Need(t, "tofu", awsProvider())
	m := seededMoto(t)
	tool = tool.With(m.variables)
	certificate := m.requestCertificate(t, "shop.example.test")
	m.call(t, `elb.CreateListener {"LoadBalancerArn": "<<alb.LoadBalancers.0.LoadBalancerArn>>", "Protocol": "HTTPS",
		"Port": 443, "Certificates": [{"CertificateArn": "`+certificate+`"}],
		"DefaultActions": [{"Type": "forward", "TargetGroupArn": "<<blue.TargetGroups.0.TargetGroupArn>>"}]}`)
	dir := t.TempDir()
	module := filepath.Join(dir, "module")
	clitest.Run(t, m.env, "module", "--platform", "aws", "--region", "eu-west-1", "--out", module).Want(t, 0)
	clitest.WantNoText(t, "the module", clitest.ConfigText(t, module), path.Base(certificate))

	teams := filepath.Join(dir, "teams")
	calls := `provider "aws" { region = "eu-west-1" }`
	for i, team := range []string{"red", "blue"} {
		calls += fmt.Sprintf(teamCall, team, 50+i, "certificate_shop_443", m.requestCertificate(t, team+".test"))
	}
	clitest.WriteFile(t, teams, "main.tf", calls)
	tool.Init(t, teams)
	// Most of the time goes in the provider's waits. moto gives every database the same resource id, by which
	// the provider reads it, so it can hold only one. The copies of that are planned, and not applied.
	var databases string
	for _, change := range tool.Plan(t, teams).Changes {
		if change.Type == "aws_db_instance" {
			databases += change.Change.After.Text("identifier") + " "
		}
	}
	clitest.WantText(t, "the databases", databases, "red-shop", "blue-shop")
	tool.Run(t, teams, "apply", "-auto-approve", "-no-color", "-parallelism=100",
		"-exclude=module.red.aws_db_instance.shop", "-exclude=module.blue.aws_db_instance.shop")

	// To create a queue or a topic that exists is no error, so the state must show that nothing is shared.
	state := clitest.ReadFile(t, teams, "terraform.tfstate")
	owners := map[string]string{}
	for _, resource := range gjson.Get(state, "resources").Array() {
		for _, arn := range resource.Get("instances.#.attributes.arn").Array() {
			if owners[arn.Str] != "" && arn.Str != "" {
				t.Errorf("%s belongs to both %s and %s", arn.Str, owners[arn.Str], resource.Get("module").Str)
			}
			owners[arn.Str] = resource.Get("module").Str
		}
	}
	red := model.JSON(clitest.Must(model.ParseJSON(gjson.Get(state, `resources.#(module=="module.red")#`).Raw)))
	clitest.WantText(t, "a copy", red, `"cidr_block":"10.50.1.0/24"`, `"private_ip":"10.50.1.10"`,
		`"cidr_ipv4":"10.50.0.0/16"`, `"cidr_ipv4":"10.0.0.0/8"`, `"name":"red-ledger.fifo"`,
		`"name":"alias/red-shop"`, `"name":"/red-shop/app"`, `"fqdn":"www.red.test"`, `"port":443`,
		`arn:aws:s3:::red-shop-assets/home/`)
	// A key is an address, and keeps the source's name.
	values := regexp.MustCompile(`"index_key":"[^"]*"`).ReplaceAllString(red, "")
	clitest.WantNoText(t, "a copy", values, ":orders", ":::shop-assets", "role/app", "example.test", certificate)
}
