//go:build unix

package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
)

const logGroupARN = "arn:aws:logs:eu-west-1:123456789012:log-group:"

var logGroupScope = []string{"--platform", "aws", "--region", "eu-west-1", "--type", "cloudwatch_log_group"}

// serveAWS points the environment at a stand-in for every service, in place of any earlier one.
func (s *stage) serveAWS(handler http.HandlerFunc) {
	server := httptest.NewServer(s.counted(handler))
	s.onClose(server.Close)
	s.env = s.env.With(map[string]string{
		"AWS_ENDPOINT_URL": server.URL, "AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test",
		"AWS_EC2_METADATA_DISABLED": "true",
	})
}

// serveLogGroups serves an account that has nothing but so many log groups.
func (s *stage) serveLogGroups(size, retention int) {
	const (
		identity = `<GetCallerIdentityResponse><GetCallerIdentityResult><Account>123456789012</Account>` +
			`<Arn>arn:aws:iam::123456789012:user/bench</Arn></GetCallerIdentityResult></GetCallerIdentityResponse>`
		noStacks = `<ListStacksResponse><ListStacksResult></ListStacksResult></ListStacksResponse>`
		group    = `{"logGroupName":"/app/%d","retentionInDays":%d,"logGroupClass":"STANDARD",` +
			`"logGroupArn":"` + logGroupARN + `/app/%[1]d","arn":"` + logGroupARN + `/app/%[1]d:*"}`
	)
	groups := make([]string, size)
	for i := range groups {
		groups[i] = fmt.Sprintf(group, i, retention)
	}
	s.serveAWS(func(w http.ResponseWriter, r *http.Request) {
		switch target := r.Header.Get("X-Amz-Target"); {
		case strings.HasSuffix(target, "DescribeLogGroups"):
			fmt.Fprintf(w, `{"logGroups":[%s]}`, strings.Join(groups, ","))
		case target != "":
			fmt.Fprint(w, "{}")
		case r.FormValue("Action") == "GetCallerIdentity":
			fmt.Fprint(w, identity)
		default:
			fmt.Fprint(w, noStacks)
		}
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
