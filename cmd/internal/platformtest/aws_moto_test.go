package platformtest_test

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/aws"
	"github.com/import-infra/import-infra/mappings/model"
)

var awsCatalog = sync.OnceValue(func() *mappings.Catalog { return clitest.Must(aws.Catalog()) })

func awsProvider() plantest.Provider {
	return plantest.Provider{Source: awsCatalog().Table.Source, Version: awsCatalog().Table.Version}
}

// awsVariables point the program and the provider at an endpoint, and at nothing else.
func awsVariables(endpoint string) map[string]string {
	return map[string]string{
		"AWS_ENDPOINT_URL":            endpoint,
		"AWS_ACCESS_KEY_ID":           "test",
		"AWS_SECRET_ACCESS_KEY":       "test",
		"AWS_EC2_METADATA_DISABLED":   "true",
		"AWS_CONFIG_FILE":             os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		// The provider asks for a bucket's tags at ACCOUNT.127.0.0.1, which only a proxy can reach.
		"HTTP_PROXY": endpoint,
	}
}

// moto is a running moto server.
type moto struct {
	url       string
	variables map[string]string
	env       console.Env
	// outputs holds what the named calls returned.
	outputs map[string]string
}

// startMoto starts an empty moto on a free loopback port, or skips the test.
func startMoto(t *testing.T) *moto {
	t.Helper()
	if testing.Short() {
		t.Skip("moto is ruled out by -short")
	}
	server := exec.CommandContext(t.Context(), plantest.NeedProgram(t, "moto_server"), "-H", "127.0.0.1", "-p", "0")
	server.Env = console.Env{"PATH=" + os.Getenv("PATH"), "PYTHONUNBUFFERED=1", "AWS_EC2_METADATA_DISABLED=true"}
	log := clitest.Must(server.StderrPipe())
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has ended it
	giveUp := time.AfterFunc(5*time.Minute, func() { _ = server.Process.Kill() })
	defer giveUp.Stop()
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+`)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if url := address.FindString(lines.Text()); url != "" {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return &moto{
				url:       url,
				variables: awsVariables(url),
				env:       console.Env{}.With(awsVariables(url)),
				outputs:   map[string]string{},
			}
		}
	}
	t.Fatal("moto_server ended before it listened")
	return nil
}

// seededMoto starts a moto that holds testdata/aws/estate.txt.
func seededMoto(t *testing.T) *moto {
	t.Helper()
	m := startMoto(t)
	m.call(t, clitest.ReadFile(t, clitest.RepositoryPath("testdata/aws"), "estate.txt"))
	return m
}

// reset empties the server.
func (m *moto) reset(t *testing.T) {
	t.Helper()
	response, err := http.DefaultClient.Do(clitest.Must(http.NewRequestWithContext(t.Context(), http.MethodPost,
		m.url+"/moto-api/reset", nil)))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
}

var (
	awsCall      = regexp.MustCompile(`(?m)^(?:(\w+) = )?(\w+\.\w+)(?:@(\S+))? (.*(?:\n[ \t].*)*)`)
	earlierField = regexp.MustCompile(`<<(\w+)\.([\w.]+)>>`)
)

// fill replaces each <<NAME.path>> by that field of an earlier output.
func (m *moto) fill(text string) string {
	return earlierField.ReplaceAllStringFunc(text, func(found string) string {
		parts := earlierField.FindStringSubmatch(found)
		return gjson.Get(m.outputs[parts[1]], parts[2]).String()
	})
}

// call makes the calls of a script, whose form testdata/aws/estate.txt describes.
func (m *moto) call(t *testing.T, script string) {
	t.Helper()
	for _, found := range awsCall.FindAllStringSubmatch(script, -1) {
		name := found[1]
		method := found[2]
		region := found[3]
		if region == "" {
			region = "eu-west-1"
		}
		call := awsOperations(sdk.Config{
			Region: region, BaseEndpoint: &m.url,
			Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
		})[method]
		input, err := model.ParseJSON(m.fill(found[4]))
		if err == nil && call != nil {
			m.outputs[name], err = call(t.Context(), model.JSON(withTexts(input)))
		}
		if err != nil || call == nil {
			t.Fatalf("cannot call %s: %v", strings.TrimSpace(found[0]), err)
		}
	}
}

// withTexts replaces each {"$text": X} by X as a string of JSON.
func withTexts(v model.Value) model.Value {
	object, _ := v.(model.Object)
	if document := object["$text"]; document != nil {
		return model.String(model.JSON(document))
	}
	for key, member := range object {
		object[key] = withTexts(member)
	}
	return v
}

type awsOperation func(ctx context.Context, input string) (output string, err error)

// asJSON lets one of the SDK's methods take and give JSON.
func asJSON[In, Out, Options any](method func(context.Context, *In, ...func(*Options)) (*Out, error)) awsOperation {
	return func(ctx context.Context, text string) (string, error) {
		input := new(In)
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(input); err != nil {
			return "", err
		}
		output, err := method(ctx, input)
		return string(clitest.Must(json.Marshal(output))), err
	}
}
