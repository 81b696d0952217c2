package platformtest_test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
)

// fakeAWS answers what moto cannot: pages, throttling, denials and disabled regions.
type fakeAWS struct {
	env console.Env

	mu      sync.Mutex
	answers map[string]awsAnswer
}

// awsRequest is a call in any of the protocols: its Form, or else its Body, holds the input.
type awsRequest struct {
	Form              url.Values
	Body, Key, Region string
}

type awsAnswer func(awsRequest) (status int, body string)

var signedBy = regexp.MustCompile(`Credential=([^/]+)/\d+/([^/]+)/`)

func serveAWS(t *testing.T, wrappers ...wrapper) *fakeAWS {
	t.Helper()
	f := &fakeAWS{answers: map[string]awsAnswer{
		"GetCallerIdentity": callerIn("111111111111"),
		"DescribeVpcs":      answering("<r></r>"),
		"ListStacks":        answering("<r><ListStacksResult/></r>"),
		"/ListIndexes":      answering("{}"),
		"GetResources":      answering("{}"),
		"DescribeRegions": answering(
			`<r><regionInfo><item><regionName>eu-west-1</regionName></item>
				<item><regionName>us-east-1</regionName></item>
			<item><regionName>af-south-1</regionName><optInStatus>not-opted-in</optInStatus></item></regionInfo></r>`,
		),
	}}
	server := httptest.NewServer(wrapped(wrappers, func(w http.ResponseWriter, r *http.Request) {
		request := awsRequest{Body: string(clitest.Must(io.ReadAll(r.Body)))}
		request.Form, _ = url.ParseQuery(request.Body + "&" + r.URL.RawQuery)
		if signature := signedBy.FindStringSubmatch(r.Header.Get("Authorization")); signature != nil {
			request.Key = signature[1]
			request.Region = signature[2]
		}
		_, target, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
		name := cmp.Or(request.Form.Get("Action"), target, r.URL.Path)
		f.mu.Lock()
		answer := f.answers[name]
		f.mu.Unlock()
		if answer == nil {
			t.Errorf("an unexpected call: %s", name)
			answer = ec2Error(http.StatusBadRequest, "InvalidAction")
		}
		status, body := answer(request)
		if action := request.Form.Get("Action"); action != "" { // <r> is short for the root element
			body = strings.NewReplacer("<r>", "<"+action+"Response>", "</r>", "</"+action+"Response>").Replace(body)
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
	t.Cleanup(server.Close)
	f.env = console.Env{}.With(awsVariables(server.URL))
	return f
}

func (f *fakeAWS) on(name string, answer awsAnswer) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.answers[name] = answer
}

func answering(body string) awsAnswer {
	return func(awsRequest) (int, string) { return http.StatusOK, body }
}

func callerIn(account string) awsAnswer {
	return answering(`<r><GetCallerIdentityResult><Arn>arn:aws:iam::` +
		account + `:user/reader</Arn></GetCallerIdentityResult></r>`)
}

func ec2Error(status int, code string) awsAnswer {
	return func(awsRequest) (int, string) {
		return status, `<Response><Errors><Error><Code>` +
			code + `</Code><Message>No</Message></Error></Errors></Response>`
	}
}

func queryError(code string) awsAnswer {
	return func(awsRequest) (int, string) {
		return http.StatusForbidden, `<ErrorResponse><Error><Code>` +
			code + `</Code><Message>No</Message></Error></ErrorResponse>`
	}
}

func jsonError(code string) awsAnswer {
	return func(awsRequest) (int, string) { return http.StatusBadRequest, fmt.Sprintf(jsonFailure, code) }
}

// subnetPages serves subnets in pages of the size that is asked for.
func subnetPages(count int) awsAnswer {
	return func(r awsRequest) (int, string) {
		first, _ := strconv.Atoi(r.Form.Get("NextToken"))
		size, _ := strconv.Atoi(r.Form.Get("MaxResults"))
		body := "<r><subnetSet>"
		for i := first; i < min(first+size, count); i++ {
			body += fmt.Sprintf(`<item><subnetId>subnet-%d</subnetId><vpcId>vpc-1</vpcId>
				<cidrBlock>10.0.%d.0/24</cidrBlock></item>`, i, i)
		}
		body += "</subnetSet>"
		if first+size < count {
			body += fmt.Sprintf("<nextToken>%d</nextToken>", first+size)
		}
		return http.StatusOK, body + "</r>"
	}
}
