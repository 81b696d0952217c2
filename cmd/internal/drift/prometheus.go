package drift

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
)

// Prometheus returns the report's counts in the text format of node_exporter's textfile
// collector. Labels hold only our own words and types' names, so there are few series.
func (r *Report) Prometheus() []byte {
	m := metrics{platform: r.Platform}
	m.family("objects", "Objects by status.")
	m.sample(r.Summary.InSync, "status", "in_sync")
	for _, status := range statuses {
		m.sample(*r.Summary.of(status), "status", string(status))
	}
	m.family("findings", "Findings by status and resource type.")
	for _, status := range statuses {
		byType := map[string]int{}
		for _, f := range r.Findings {
			if f.Status == status && f.Since != Resolved {
				byType[f.Type]++
			}
		}
		for _, name := range slices.Sorted(maps.Keys(byType)) {
			m.sample(byType[name], "status", string(status), "type", name)
		}
	}
	if r.Since != nil {
		m.family("findings_since", "Findings against the earlier report.")
		m.sample(r.Since.New, "since", string(New))
		m.sample(r.Since.Known, "since", string(Known))
		m.sample(r.Since.Resolved, "since", string(Resolved))
	}
	if r.Census != nil {
		m.family("unsupported_objects", "Objects that the census saw, of types that are not supported.")
		for _, each := range r.Census.Unsupported {
			m.sample(each.Count, "service", each.Service)
		}
	}
	incomplete := 0
	if r.Incomplete {
		incomplete = 1
	}
	m.family("high_severity_findings", "Findings that open access or weaken protection.").sample(r.Summary.High)
	m.family("leftover_objects", "Unmanaged objects that generate left out, unchanged.").sample(r.Summary.Leftover)
	m.family("not_compared_objects", "Managed objects that were not compared.").sample(r.Summary.NotCompared)
	m.family("not_checked_objects", "Objects that the report lists as not checked.").sample(total(r.NotChecked))
	m.family("not_checked_attributes", "Attributes of compared objects that were not.").sample(total(r.NotCompared))
	m.family("ignored_findings", "Findings, or parts of them, that an ignore rule hid.").sample(total(r.Ignored))
	m.family("incomplete", "1 if something that had to be read was not.").sample(incomplete)
	m.family("last_run_timestamp_seconds", "When the check ran.").sample(int(r.CheckedAt.Unix()))
	return m.out.Bytes()
}

type metrics struct {
	out            bytes.Buffer
	platform, name string
}

func (m *metrics) family(name, help string) *metrics {
	m.name = "import_infra_drift_" + name
	fmt.Fprintf(&m.out, "# HELP %[1]s %[2]s\n# TYPE %[1]s gauge\n", m.name, help)
	return m
}

// sample adds to the last family. labels are names and values in turn.
func (m *metrics) sample(value int, labels ...string) {
	fmt.Fprintf(&m.out, "%s{platform=%q", m.name, m.platform)
	for pair := range slices.Chunk(labels, 2) {
		fmt.Fprintf(&m.out, ",%s=%q", pair[0], pair[1])
	}
	fmt.Fprintf(&m.out, "} %d\n", value)
}
