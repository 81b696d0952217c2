package ovirt

import (
	"regexp"
	"strconv"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// credentialInScript finds a script that sets a password or holds a key.
var credentialInScript = regexp.MustCompile(`(?i)(passw(or)?d|chpasswd|secret|token|api[-_]?key)\w*["']?\s*[:=]|` +
	`PRIVATE KEY-----|://[^/\s:@]*:[^/\s]+@`)

func virtualMachine() *mappings.Type {
	return &mappings.Type{
		Name:    "ovirt_vm",
		File:    "vms",
		Plain:   true,
		Key:     mappings.Fields("name"),
		Skip:    mappings.FirstOf(skipForeignVM, skipUnreadableVM),
		Reshape: reshapeVM,
		Adjust:  adjustVM,
		Order:   []string{"name", "comment", "cluster_id", "template_id"},
		Rules: mappings.Rules{
			"cpu_cores":   {mappings.From("cores")},
			"cpu_sockets": {mappings.From("sockets")},
			"cpu_threads": {mappings.From("threads")},
			"initialization_custom_script": {
				mappings.From("custom_script"), mappings.SecretIf(secretScript), mappings.InFile(".yaml"),
			},
			"initialization_hostname":   {mappings.From("host_name")},
			"maximum_memory":            {mappings.From("max_memory")},
			"memory_ballooning":         {mappings.From("ballooning"), mappings.Keep},
			"os_type":                   {mappings.From("os")},
			"placement_policy_affinity": {mappings.From("affinity")},
			"placement_policy_host_ids": {mappings.Keep}, // the affinity is refused without it, even empty
			"serial_console":            {mappings.From("console"), mappings.Keep},
			"soundcard_enabled":         {mappings.Keep},
			"template_id":               {mappings.Refers("ovirt_template")},
			"vm_type":                   {mappings.From("type")},
		},
	}
}

func secretScript(_, script string) (start, end int) {
	if credentialInScript.MatchString(script) {
		return 0, len(script)
	}
	return 0, 0
}

// skipForeignVM gives the reasons that also cover a VM's NICs and attachments.
func skipForeignVM(vm *mappings.Live) mappings.Skip {
	hostedEngine := mappings.Unowned.Because("the hosted engine's own VM").When("origin", "hosted_engine",
		"managed_hosted_engine")
	return mappings.FirstOf(hostedEngine, outsideCluster)(vm)
}

// skipUnreadableVM finds the VMs on which provider 2.2.0 fails, taking the whole plan with it.
func skipUnreadableVM(vm *mappings.Live) mappings.Skip {
	if _, err := strconv.ParseUint(hugePages(vm.Body), 10, 64); vm.Body["custom_properties"] != nil && err != nil {
		return mappings.Unimportable.Because("the provider cannot read a VM that has custom properties but no " +
			"hugepages among them")
	}
	if first := firstNetwork(vm.Body); first != nil &&
		(first["name"] == nil || len(first.Object("ipv4").Pick("address", "gateway", "netmask")) < 3) {
		return mappings.Unimportable.Because("the provider cannot read a VM whose first cloud-init network lacks an " +
			"address, a gateway or a netmask")
	}
	return mappings.Skip{}
}

func hugePages(vm model.Object) string {
	for _, property := range vm.Objects("custom_properties.list") {
		if property.Text("name") == "hugepages" {
			return property.Text("value")
		}
	}
	return ""
}

func firstNetwork(vm model.Object) model.Object {
	for _, network := range vm.Objects("nic_configurations") {
		return network
	}
	return nil
}

func reshapeVM(live *mappings.Live) {
	vm := live.Body
	vm["cluster_id"] = vm.At("cluster.id")
	vm["template_id"] = vm.At("template.id")
	vm["instance_type_id"] = vm.At("instance_type.id")
	if size := hugePages(vm); size == "2048" || size == "1048576" {
		vm["huge_pages"] = model.Number(size)
	}
	if vm["affinity"] != nil {
		hosts := model.List{}
		for _, host := range vm.Objects("hosts") {
			hosts = append(hosts, host["id"])
		}
		vm["placement_policy_host_ids"] = hosts
	}
	if network := firstNetwork(vm); network != nil {
		block := model.Object{"name": network["name"], "ipv4": model.List{network["ipv4"]}}
		if !model.IsZero(network["ipv6"]) {
			block["ipv6"] = model.List{network["ipv6"]}
		}
		vm["initialization_nic"] = model.List{block}
	}
}

func adjustVM(item *mappings.Item, live *mappings.Live) {
	nameLocal(item, "cluster_id", "cluster", live.Body.Object("cluster"))
	if live.Body.Text("template.id") == blankTemplate {
		item.Locals["template_id"] = "template_blank"
	}
	if len(live.Body.List("nic_configurations")) > 1 {
		item.Warn("the provider has room for one cloud-init network; a VM made from this would lack the others")
	}
	if properties := len(live.Body.List("custom_properties.list")); properties > 1 ||
		(properties == 1 && live.Body["huge_pages"] == nil) {
		item.Warn("the provider cannot express this VM's custom properties; a VM made from this would lack them")
	}
}

func vmStart() *mappings.Type {
	return &mappings.Type{
		Name:   "ovirt_vm_start",
		File:   "vms",
		Parent: "ovirt_vm",
		OptIn:  true,
		Set:    map[string]string{"vm_id": "{parent}", "status": "{parent.status}"},
		Rules:  mappings.Rules{"vm_id": {mappings.Refers("ovirt_vm")}},
		Skip: func(live *mappings.Live) mappings.Skip {
			return mappings.FirstOf(skipForeignVM, skipUnreadableVM, skipStopped)(live.Parent)
		},
		Adjust: func(item *mappings.Item, _ *mappings.Live) {
			for _, name := range []string{"force_stop", "stop_behavior"} {
				item.Ignore(model.PathTo(name),
					"Only Terraform knows this, so an import leaves it null and the default would be planned.")
			}
		},
	}
}

func skipStopped(vm *mappings.Live) mappings.Skip {
	if vm.Body.Text("status") != "up" {
		return mappings.Unowned.Because("the VM is not running")
	}
	return mappings.Skip{}
}
