//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const logGroupARN = "arn:aws:logs:eu-west-1:123456789012:log-group:"

var logGroupScope = []string{"--platform", "aws", "--region", "eu-west-1", "--type", "cloudwatch_log_group"}

func awsCases() []benchCase {
	return []benchCase{{
		name: "`generate`, AWS objects that the provider reads", size: 200, prepare: prepareEventBuses,
		command: []string{
			programName, "generate", "--platform", "aws", "--region", "eu-west-1", "--type", "cloudwatch_event_bus",
			"--out", "out",
		},
		inspect: func(r result) (string, error) { return demand(fmt.Sprintf("Wrote %d objects", r.size))(r) },
	}}
}

// serveAWS points the environment at a stand-in for every service, in place of any earlier one.
func (s *stage) serveAWS(handler http.HandlerFunc) {
	server := httptest.NewServer(s.counted(handler))
	s.onClose(server.Close)
	s.env = s.env.With(map[string]string{
		"AWS_ENDPOINT_URL": server.URL, "AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test",
		"AWS_EC2_METADATA_DISABLED": "true",
	})
}

// serveAccount serves an account without stacks. answer speaks for the services whose protocol is JSON.
func (s *stage) serveAccount(answer func(operation string, request gjson.Result) string) {
	const (
		identity = `<GetCallerIdentityResponse><GetCallerIdentityResult><Account>123456789012</Account>` +
			`<Arn>arn:aws:iam::123456789012:user/bench</Arn></GetCallerIdentityResult></GetCallerIdentityResponse>`
		noStacks = `<ListStacksResponse><ListStacksResult></ListStacksResult></ListStacksResponse>`
	)
	s.serveAWS(func(w http.ResponseWriter, r *http.Request) {
		switch _, operation, isJSON := strings.Cut(r.Header.Get("X-Amz-Target"), "."); {
		case isJSON:
			request, _ := io.ReadAll(r.Body) // a client that hangs up gets no use of the answer
			fmt.Fprint(w, answer(operation, gjson.ParseBytes(request)))
		case r.FormValue("Action") == "GetCallerIdentity":
			fmt.Fprint(w, identity)
		default:
			fmt.Fprint(w, noStacks)
		}
	})
}

// serveLogGroups serves an account that has nothing but so many log groups.
func (s *stage) serveLogGroups(size, retention int) {
	const group = `{"logGroupName":"/app/%d","retentionInDays":%d,"logGroupClass":"STANDARD",` +
		`"logGroupArn":"` + logGroupARN + `/app/%[1]d","arn":"` + logGroupARN + `/app/%[1]d:*"}`
	groups := make([]string, size)
	for i := range groups {
		groups[i] = fmt.Sprintf(group, i, retention)
	}
	s.serveAccount(func(operation string, _ gjson.Result) string {
		if operation == "DescribeLogGroups" {
			return `{"logGroups":[` + strings.Join(groups, ",") + `]}`
		}
		return "{}"
	})
}

// prepareChangedLogGroups adopts half of so many log groups and changes those. The other half are new.
func prepareChangedLogGroups(ctx context.Context, s *stage, size int) error {
	const (
		resource = "resource \"aws_cloudwatch_log_group\" \"g%d\" {\n" +
			"  name              = \"/app/%[1]d\"\n  retention_in_days = 30\n}\n\n"
		saved = `{"mode":"managed","type":"aws_cloudwatch_log_group","name":"g%d","instances":[{"attributes":` +
			`{"id":"/app/%[1]d","name":"/app/%[1]d","region":"eu-west-1","retention_in_days":30,` +
			`"log_group_class":"STANDARD","arn":"` + logGroupARN + `/app/%[1]d"}}]}`
	)
	code := []byte(requireAWS + "\n")
	var resources []string
	for i := range size / 2 {
		code = fmt.Appendf(code, resource, i)
		resources = append(resources, fmt.Sprintf(saved, i))
	}
	if err := s.write("out/main.tf", code); err != nil {
		return err
	}
	state := fmt.Appendf(nil, `{"version":4,"resources":[%s]}`, strings.Join(resources, ","))
	if err := s.write("out/terraform.tfstate", state); err != nil {
		return err
	}
	s.serveLogGroups(size/2, 30)
	if err := s.run(ctx, slices.Concat([]string{programName, "drift", "out"}, logGroupScope)...); err != nil {
		return err
	}
	s.serveLogGroups(size, 90)
	return nil
}

// prepareEventBuses serves an account that has nothing but so many objects of a type that the provider reads.
func prepareEventBuses(_ context.Context, s *stage, size int) error {
	const bus = `{"Name":%[1]q,"Description":"Orders","Arn":"arn:aws:events:eu-west-1:123456789012:event-bus/%[1]s"}`
	buses := make([]string, size)
	for i := range buses {
		buses[i] = fmt.Sprintf(bus, fmt.Sprint("bus-", i))
	}
	s.serveAccount(func(operation string, request gjson.Result) string {
		switch operation {
		case "ListEventBuses":
			return `{"EventBuses":[` + strings.Join(buses, ",") + `]}`
		case "DescribeEventBus":
			return fmt.Sprintf(bus, request.Get("Name").String())
		}
		return "{}"
	})
	return nil
}
