package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/tf/config"
)

const recordBlock = `
resource "t" "zone" { name = "example.com" }
resource "t" "record" {
  for_each = local.records
  zone     = t.zone.name
  name     = each.value.name
  content  = each.value.content
  ttl      = lookup(local.records[each.key], "ttl", null)
  proxied  = try(each.value.proxied, false)
  comment  = "one of ${length(keys(local.records))}"
}
`

// styles holds ways to keep records, each as an archive and the row that repeats in it.
var styles = map[string]struct{ archive, row string }{
	"map": {
		"locals {\n records = {\n%s }\n}\n",
		`"h%d" = { name = "h%[1]d", content = "192.0.2.1", ttl = 300 }`,
	},
	"tfvars": {`
variable "rows" { type = list(object({ name = string, content = string, ttl = optional(number, 1) })) }
locals { records = var.rows == null ? {} : { for row in var.rows : row.name => row } }
-- terraform.tfvars --
rows = [
%s]`,
		`{ name = "h%d", content = "192.0.2.1" },`,
	},
	"yaml": {`
locals { records = { for row in toset(flatten([yamldecode(file("a.yaml"))])) : row.name => merge({ ttl = 1 }, row) } }
-- a.yaml --
%s`,
		`- { name: h%d, content: 192.0.2.1 }`,
	},
}

// BenchmarkEvaluate evaluates every instance of files that are already parsed. Ten times the
// records should take ten times as long.
func BenchmarkEvaluate(b *testing.B) {
	for name, style := range styles {
		for _, count := range []int{2_000, 20_000} {
			var rows strings.Builder
			for i := range count {
				fmt.Fprintf(&rows, style.row+"\n", i)
			}
			dir := extract(b, recordBlock+fmt.Sprintf(style.archive, rows.String()))
			for _, origins := range []bool{false, true} {
				b.Run(fmt.Sprintf("%s/%d/origins=%t", name, count, origins), func(b *testing.B) {
					benchmarkEvaluate(b, load(b, dir, config.Options{Origins: origins}), count)
				})
			}
		}
	}
}

func benchmarkEvaluate(b *testing.B, loaded *config.Config, count int) {
	b.ReportAllocs()
	for b.Loop() {
		known := 0
		for _, instance := range loaded.Evaluate(nil).Instances() {
			if instance.Body().Value().IsWhollyKnown() {
				known++
			}
		}
		if known != count+1 {
			b.Fatalf("%d instances are known", known)
		}
	}
}
