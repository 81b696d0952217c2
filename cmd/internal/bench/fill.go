//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/tidwall/gjson"
)

// fillCases stand beside the generator's own, for a Plugin Framework provider and for one of SDKv2.
func fillCases() []benchCase {
	fill := []string{programName, "fill", "."}
	return []benchCase{
		{name: "`fill`, records", size: 500, latency: far, prepare: prepareImports, command: fill, inspect: ownPeak},
		{
			name: "`fill`, AWS log groups", size: 500, latency: far,
			prepare: prepareLogGroups, command: fill, inspect: ownPeak,
		},
		{
			name: "`tofu plan -generate-config-out`, AWS log groups", size: 500, latency: far,
			prepare: prepareLogGroups, command: []string{"tofu", "plan", "-generate-config-out=generated.tf"},
			exit: 1, inspect: ownPeak, // it refuses what it wrote: name conflicts with name_prefix
		},
	}
}

// ownPeak checks that a run wrote every block, and gives its memory without the provider's.
func ownPeak(r result) (string, error) {
	var written []byte
	for _, name := range []string{"imported.tf", "generated.tf"} {
		text, _ := os.ReadFile(r.dir + "/" + name) // a run writes one of the two
		written = append(written, text...)
	}
	if count := strings.Count(string(written), "\nresource "); count != r.size {
		return "", fmt.Errorf("%d blocks, want %d: %.2000s", count, r.size, r.output)
	}
	return fmt.Sprintf("%d MiB without the provider", r.ownPeak>>20), nil
}

const requireAWS = `provider "aws" {
  region                      = "eu-west-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}
`

// prepareLogGroups serves a log group of any name, and writes an import block for so many.
func prepareLogGroups(ctx context.Context, s *stage, size int) error {
	s.serveAWS(serveLogGroup)
	config := []byte(requireAWS)
	for i := range size {
		config = fmt.Appendf(config, "import {\n  to = aws_cloudwatch_log_group.g%d\n  id = \"/app/%d\"\n}\n", i, i)
	}
	if err := s.write("main.tf", config); err != nil {
		return err
	}
	return s.run(ctx, "tofu", "init")
}

// serveLogGroup answers both DescribeLogGroups and ListTagsForResource.
func serveLogGroup(w http.ResponseWriter, r *http.Request) {
	const answer = `{"tags": {"Team": "shop"}, "logGroups": [{"logGroupName": "%[1]s", "retentionInDays": 30,
		"logGroupClass": "STANDARD", "arn": "arn:aws:logs:eu-west-1:123456789012:log-group:%[1]s:*"}]}`
	request, _ := io.ReadAll(r.Body) // a client that hangs up gets no use of the answer
	fmt.Fprintf(w, answer, gjson.GetBytes(request, "logGroupNamePrefix").String())
}
