// Command tablegen writes the schema table of a provider. It is run by
// `go generate`, and needs tofu or terraform with access to that provider.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/schema"
)

type options struct {
	provider, version, source, only, output string
	needsSource                             bool
}

func main() {
	var o options
	flag.StringVar(&o.provider, "provider", "", "the provider, as NAMESPACE/NAME")
	flag.StringVar(&o.version, "version", "", "its exact version")
	flag.BoolVar(&o.needsSource, "with-source", false,
		"add facts from the provider's Go source, in the directory that PROVIDER_SOURCE names")
	flag.StringVar(&o.only, "only", "",
		"a file with the types whose attributes are wanted, one to a line (default: all); "+
			"TYPE.BLOCK leaves out what a block holds")
	flag.StringVar(&o.output, "output", "table.json", "the file to write")
	flag.Parse()
	o.source = os.Getenv("PROVIDER_SOURCE")
	if err := run(context.Background(), o); err != nil {
		fmt.Fprintln(os.Stderr, "tablegen:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	if o.needsSource && o.source == "" {
		return fmt.Errorf("set PROVIDER_SOURCE to a checkout of %s at v%s", o.provider, o.version)
	}
	resources, err := readProviderSchema(ctx, o.provider, o.version)
	if err != nil {
		return err
	}
	if o.needsSource {
		if err := addSourceFacts(o.source, resources); err != nil {
			return err
		}
	}
	if o.only != "" {
		if err := keepAttributesOf(o.only, resources); err != nil {
			return err
		}
	}
	table, err := format(o, resources)
	if err != nil {
		return err
	}
	return os.WriteFile(o.output, table, 0o644)
}

func keepAttributesOf(listFile string, resources map[string]*schema.Resource) error {
	list, err := os.ReadFile(listFile)
	if err != nil {
		return err
	}
	wanted := strings.Fields(string(list))
	for name, resource := range resources {
		if !slices.Contains(wanted, name) {
			resources[name] = &schema.Resource{NoImporter: resource.NoImporter, Deprecated: resource.Deprecated}
		}
	}
	for _, word := range wanted {
		if name, path, cuts := strings.Cut(word, "."); cuts {
			cutAt(resources[name], path)
		}
	}
	return nil
}

// cutAt makes a nested block's content dynamic. It is for a schema that spells out a recursion, level by level.
func cutAt(resource *schema.Resource, path string) {
	maps.DeleteFunc(resource.Attributes, func(inner string, _ *schema.Attribute) bool {
		return strings.HasPrefix(inner, path+".")
	})
	resource.Attributes[path].Type = schema.Type(schema.Blocks + " " + schema.Dynamic)
}

// format writes one attribute to a line, so that a provider upgrade reads as a diff.
func format(o options, resources map[string]*schema.Resource) ([]byte, error) {
	var entries []string
	var failures []error
	for _, name := range slices.Sorted(maps.Keys(resources)) {
		resource := resources[name]
		text, err := json.Marshal(resource)
		failures = append(failures, err)
		for path := range resource.Attributes {
			start := fmt.Sprintf(`%q:{"type":"`, path)
			text = bytes.Replace(text, []byte(start), []byte("\n  "+start), 1)
		}
		entries = append(entries, fmt.Sprintf("%q:%s", name, text))
	}
	const layout = "{\"source\":%q,\"version\":%q,\"resources\":{\n%s\n}}\n"
	table := fmt.Appendf(nil, layout, o.provider, o.version, strings.Join(entries, ",\n"))
	return table, errors.Join(failures...)
}
