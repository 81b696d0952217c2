package docker

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

const (
	mebibyte = 1 << 20
	nanoCPUs = 1e9
)

var (
	// inMebibytes are the sizes that the engine counts in bytes.
	inMebibytes = names{
		"memory": "Memory", "memory_reservation": "MemoryReservation", "memory_swap": "MemorySwap",
		"shm_size": "ShmSize",
	}
	throttles = names{
		"device_read_bps": "BlkioDeviceReadBps", "device_write_bps": "BlkioDeviceWriteBps",
		"device_read_iops": "BlkioDeviceReadIOps", "device_write_iops": "BlkioDeviceWriteIOps",
	}
)

func integer(v model.Value) int64 {
	n, _ := strconv.ParseInt(model.Text(v), 10, 64) // the engine leaves out a zero
	return n
}

// limitsOf returns the attributes for what a container may use of its host.
func limitsOf(host model.Object) model.Object {
	limits := model.Object{
		"cpus":    model.String(cpusAsRead(integer(host["NanoCpus"]))),
		"ulimit":  names{"name": "Name", "soft": "Soft", "hard": "Hard"}.fromEach(host.Objects("Ulimits")),
		"devices": devicesOf(host), "device_requests": deviceRequestsOf(host),
	}
	for attribute, field := range inMebibytes {
		size := integer(host[field])
		if size > 0 { // -1 is no limit
			size /= mebibyte
		}
		limits[attribute] = model.Int(size)
	}
	for attribute, field := range throttles {
		limits[attribute] = names{"path": "Path", "rate": "Rate"}.fromEach(host.Objects(field))
	}
	return limits
}

// cpusAsRead spells a number of CPUs as provider 4.2.0 does, for it compares the
// text. It rounds any number that has nine zeros to one decimal, 0.05 included.
func cpusAsRead(nano int64) string {
	text := fmt.Sprintf("%d.%09d", nano/nanoCPUs, nano%nanoCPUs)
	switch {
	case nano <= 0:
		return ""
	case strings.Count(text, "0") == 9:
		tenths := (nano + nanoCPUs/20) / (nanoCPUs / 10)
		return fmt.Sprintf("%d.%d", tenths/10, tenths%10)
	}
	return strings.TrimRight(text, "0")
}

func devicesOf(host model.Object) model.List {
	blocks := model.List{}
	for _, device := range host.Objects("Devices") {
		block := names{"host_path": "PathOnHost", "permissions": "CgroupPermissions"}.from(device)
		if device.Text("PathInContainer") != device.Text("PathOnHost") {
			block["container_path"] = device["PathInContainer"]
		}
		blocks = append(blocks, block)
	}
	return blocks
}

func deviceRequestsOf(host model.Object) model.List {
	blocks := model.List{}
	for _, request := range host.Objects("DeviceRequests") {
		block := names{"driver": "Driver", "count": "Count", "device_ids": "DeviceIDs",
			"options": "Options"}.from(request)
		if alternatives := request.List("Capabilities"); len(alternatives) > 0 {
			block["capabilities"] = alternatives[0]
		}
		blocks = append(blocks, block)
	}
	return blocks
}

func adjustLimits(item *mappings.Item, body model.Object) {
	host := body.Object("HostConfig")
	exact := float64(integer(host["NanoCpus"])) / nanoCPUs
	if read, err := strconv.ParseFloat(body.Text("cpus"), 64); err == nil && read != exact {
		item.Attributes["cpus"] = model.String(strconv.FormatFloat(exact, 'f', -1, 64))
		item.Ignore(model.PathTo("cpus"), reasonMisread)
	}
	for _, attribute := range inMebibytes.attributes() {
		if size := integer(host[inMebibytes[attribute]]); size > 0 && size%mebibyte != 0 {
			item.Warn(fmt.Sprintf("%s is %d bytes, which the provider rounds down to whole MiB", attribute, size))
		}
	}
	for _, request := range host.Objects("DeviceRequests") {
		if len(request.List("Capabilities")) > 1 {
			warnOfLoss(item, "alternative capabilities in a device request")
		}
	}
}
