package patch_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
)

// This file composes, at random, configurations that declare some records.

// host is one record. Its address is shared if it is that of local.shared, which several read.
type host struct {
	name, ip, note string
	ttl            int
	isShared       bool
}

// composition is a configuration that is being put together.
type composition struct {
	*rand.Rand
	files map[string]string
	names int
}

func (c *composition) name(stem string) string {
	c.names++
	return fmt.Sprint(stem, c.names)
}

func (c *composition) write(file, format string, args ...any) {
	c.files[file] += fmt.Sprintf(format, args...) + "\n"
}

func spellEach(hosts []*host, format, separator string) string {
	lines := make([]string, len(hosts))
	for i, h := range hosts {
		ip := `"` + h.ip + `"`
		if h.isShared {
			ip = "local.shared"
		}
		values := strings.NewReplacer("NAME", h.name, `"IP"`, ip, "IP", h.ip, "TTL", fmt.Sprint(h.ttl), "NOTE", h.note)
		lines[i] = values.Replace(format)
	}
	return strings.Join(lines, separator)
}

const (
	hclEntry  = `NAME = { ip = "IP", ttl = TTL, note = "NOTE" }`
	yamlEntry = "NAME:\n  ip: IP # why\n  ttl: TTL\n  note: 'NOTE'"
	hostsType = "map(object({ ip = string, ttl = optional(number, 1), note = optional(string) }))"
)

// source writes some hosts down, and returns an expression that gives them as a map.
func (c *composition) source(hosts []*host) string {
	name := c.name("hosts")
	switch c.IntN(8) {
	case 0:
		hosts[0].isShared = true
		hosts[0].ip = "192.0.2.200"
		return "{\n" + spellEach(hosts, hclEntry, "\n") + "\n}"
	case 1:
		c.write("main.tf", "variable %q {\ndefault = { %s }\n}", name, spellEach(hosts, hclEntry, ", "))
		return "var." + name
	case 2:
		c.write("main.tf", "variable %q {\ntype = %s\n}", name, hostsType)
		c.write(name+".auto.tfvars", "%s = {\n%s\n}", name, spellEach(hosts, hclEntry, "\n"))
		return "var." + name
	case 3:
		c.write(name+".yaml", "%s", spellEach(hosts, yamlEntry, "\n"))
		return fmt.Sprintf(`yamldecode(file("%s.yaml"))`, name)
	case 4:
		c.write(name+".json", "{\n%s\n}", spellEach(hosts, `  "NAME": {"ip": "IP", "ttl": TTL, "note": "NOTE"}`, ",\n"))
		return fmt.Sprintf(`jsondecode(file("${path.module}/%s.json"))`, name)
	case 5:
		c.write(name+".csv", "name,ip,ttl,note\n%s", spellEach(hosts, "NAME,IP,TTL,NOTE", "\n"))
		return fmt.Sprintf(`{ for row in csvdecode(file("%s.csv")) : row.name => row }`, name)
	case 6:
		c.write("main.tf", "locals {\n%s = <<EOT\n%s\nEOT\n}", name, spellEach(hosts, yamlEntry, "\n"))
		return "yamldecode(local." + name + ")"
	}
	const element = `{ name = "NAME", ip = "IP", ttl = TTL, note = "NOTE" },`
	return "{ for h in [\n" + spellEach(hosts, element, "\n") + "\n] : h.name => h }"
}

// passages each give the map that they are given.
var passages = []string{
	"{ for name, h in %s : name => h }",
	"{ for name, h in %s : name => { ip = h.ip, ttl = tonumber(h.ttl), note = h.note } }",
	`{ for name, h in %s : name => merge({ ttl = 1, note = null }, h) if name != "none" }`,
	"{ for h in flatten([for group in [%s] : [for name, h in group : merge(h, { key = name })]]) : h.key => h }",
	`lookup({ live = %s }, "live", {})`,
	"try(%s, {})",
	"concat([%s], [])[0]",
}

// nest returns an expression that gives some hosts through so many forms.
func (c *composition) nest(hosts []*host, depth int) string {
	if depth == 0 {
		return c.source(hosts)
	}
	choice := c.IntN(len(passages) + 6)
	if half := len(hosts) / 2; choice < 3 && half > 0 {
		return "merge(" + c.nest(hosts[:half], depth-1) + ", " + c.nest(hosts[half:], depth-1) + ")"
	}
	inner, name := c.nest(hosts, depth-1), c.name("step")
	switch choice {
	case 0, 1, 2, 3:
		c.write("main.tf", "locals {\n%s = %s\n}", name, inner)
		return "local." + name
	case 4:
		c.write("main.tf", "locals {\n%s = %s\n}", name, inner)
		return fmt.Sprintf("zipmap(keys(local.%s), values(local.%[1]s))", name)
	case 5:
		c.files["relay/main.tf"] = "variable \"hosts\" { type = " + hostsType + " }\n" +
			"output \"hosts\" { value = var.hosts }"
		c.write("main.tf", "module %q {\nsource = \"./relay\"\nhosts = %s\n}", name, inner)
		return "module." + name + ".hosts"
	}
	return fmt.Sprintf(passages[choice-6], inner)
}

func recordBlock(name, each, key, value string) string {
	const block = `resource "cloudflare_dns_record" %q {
%s
zone_id = %q
name = "${%s}.example.com"
type = "A"
content = %s.ip
ttl = %[5]s.ttl
comment = %[5]s.note
}
`
	return fmt.Sprintf(block, name, each, clitest.ZoneID, key, value)
}

// declare makes records of some hosts: in a block, in a module, or in a module for each.
func (c *composition) declare(hosts []*host) {
	const depth = 3
	given, name := c.nest(hosts, depth), c.name("records")
	switch c.IntN(3) {
	case 0:
		c.files["main.tf"] += recordBlock(name, "for_each = "+given, "each.key", "each.value")
	case 1:
		c.files["many/main.tf"] = "variable \"hosts\" {}\n" +
			recordBlock("all", "for_each = var.hosts", "each.key", "each.value")
		c.write("main.tf", "module %q {\nsource = \"./many\"\nhosts = %s\n}", name, given)
	default:
		c.files["one/main.tf"] = "variable \"name\" {}\nvariable \"host\" {}\n" +
			recordBlock("this", "", "var.name", "var.host")
		c.write("main.tf", "module %q {\nsource = \"./one\"\nfor_each = %s\nname = each.key\nhost = each.value\n}",
			name, given)
	}
}

// compose returns the files of a configuration, and its hosts. Many of their values are equal.
func compose(random *rand.Rand) (map[string]string, []*host) {
	c := &composition{Rand: random, files: map[string]string{}}
	hosts := make([]*host, 8)
	for i := range hosts {
		hosts[i] = &host{name: fmt.Sprint("h", i), ip: fmt.Sprint("192.0.2.", c.IntN(2)), ttl: 300, note: "usual"}
	}
	c.declare(hosts[:4])
	c.declare(hosts[4:])
	c.write("main.tf", "locals {\nshared = \"192.0.2.200\"\n}")
	witness := &host{name: "witness", ip: "192.0.2.200", ttl: 300, note: "usual", isShared: true}
	c.files["main.tf"] += recordBlock("witness", "for_each = { "+spellEach([]*host{witness}, hclEntry, "")+" }",
		"each.key", "each.value")
	return c.files, append(hosts, witness)
}
