package docker

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

var (
	// bindSyntax is [SOURCE:]TARGET[:OPTIONS], where the source may be a path on Windows.
	bindSyntax = regexp.MustCompile(`^(?:((?:[a-zA-Z]:\\)?[^:]+):)?(/[^:]*)(?::(.*))?$`)
	volumeName = regexp.MustCompile(`^[^/\\]+$`)
	// idleOptions are the options of a bind that change nothing.
	idleOptions = []string{"", "rw", "rprivate", "consistent", "cached", "delegated"}
)

// volumesOf returns the blocks for -v and --volumes-from.
func volumesOf(body model.Object) model.List {
	blocks := model.List{}
	for _, bind := range texts(body.List("HostConfig.Binds")) {
		if block, _ := parseBind(bind); block != nil {
			blocks = append(blocks, block)
		}
	}
	for _, from := range body.List("HostConfig.VolumesFrom") {
		blocks = append(blocks, model.Object{"from_container": from})
	}
	for _, target := range anonymousTargets(body) {
		if body.Object("ImageConfig.Volumes")[target] == nil {
			blocks = append(blocks, model.Object{"container_path": model.String(target)})
		}
	}
	return blocks
}

// parseBind returns the block for a bind, and what that block cannot say.
func parseBind(bind string) (block model.Object, lost []string) {
	parts := bindSyntax.FindStringSubmatch(bind)
	if parts == nil {
		return nil, []string{bind}
	}
	block = model.Object{"container_path": model.String(parts[2])}
	if volumeName.MatchString(parts[1]) {
		block["volume_name"] = model.String(parts[1])
	} else {
		block["host_path"] = model.String(parts[1])
	}
	for option := range strings.SplitSeq(parts[3], ",") {
		switch {
		case option == "ro":
			block["read_only"] = model.Bool(true)
		case option == "z" || option == "Z":
			block["selinux_relabel"] = model.String(option)
		case !slices.Contains(idleOptions, option):
			lost = append(lost, option+" on "+parts[2])
		}
	}
	return block, lost
}

// anonymousTargets returns the paths that are declared to be volumes, and at which nothing else is mounted.
func anonymousTargets(body model.Object) []string {
	taken := body.Object("HostConfig.Tmpfs").Keys()
	for _, bind := range texts(body.List("HostConfig.Binds")) {
		block, _ := parseBind(bind)
		taken = append(taken, block.Text("container_path"))
	}
	for _, mount := range body.Objects("HostConfig.Mounts") {
		taken = append(taken, mount.Text("Target"))
	}
	return slices.DeleteFunc(body.Object("Config.Volumes").Keys(), func(target string) bool {
		return slices.ContainsFunc(taken, func(other string) bool { return path.Clean(other) == path.Clean(target) })
	})
}

// mountsOf returns the blocks for --mount, as the provider reads them.
func mountsOf(body model.Object) model.List {
	blocks := model.List{}
	for _, mount := range body.Objects("HostConfig.Mounts") {
		block := names{"type": "Type", "source": "Source", "target": "Target", "read_only": "ReadOnly"}.from(mount)
		if options := mount.Object("BindOptions"); options != nil {
			block["bind_options"] = model.List{names{"propagation": "Propagation"}.from(options)}
		}
		if options := mount.Object("TmpfsOptions"); options != nil {
			block["tmpfs_options"] = model.List{
				model.Object{"size_bytes": model.Int(integer(options["SizeBytes"])), "mode": options["Mode"]},
			}
		}
		if options := mount.Object("VolumeOptions"); options != nil {
			inner := names{
				"driver_name": "DriverConfig.Name", "driver_options": "DriverConfig.Options", "subpath": "Subpath",
			}.from(options)
			inner["no_copy"] = model.Bool(options.Flag("NoCopy"))
			inner["labels"] = labelBlocks(options.Object("Labels"))
			block["volume_options"] = model.List{inner}
		}
		blocks = append(blocks, block)
	}
	return blocks
}

func adjustStorage(item *mappings.Item, body model.Object) {
	for _, bind := range texts(body.List("HostConfig.Binds")) {
		_, lost := parseBind(bind)
		for _, what := range lost {
			warnOfLoss(item, what)
		}
	}
	anonymous := anonymousTargets(body)
	for _, mount := range body.Objects("HostConfig.Mounts") {
		if mount.Text("Type") == "volume" && mount.Text("Source") == "" {
			anonymous = append(anonymous, mount.Text("Target"))
		}
		warnOfMountOptions(item, mount)
	}
	if len(anonymous) > 0 {
		item.Warn("a rebuilt container starts with an empty anonymous volume at " + strings.Join(anonymous, ", "))
	}
	if mounts, _ := item.Attributes["mounts"].(model.Blocks); len(mounts) > 0 {
		item.Attributes["mounts"] = slices.DeleteFunc(mounts, func(v model.Value) bool {
			mount, _ := v.(model.Object)
			return !fitMount(item, mount, hasAPI(body, apiWithSubpath))
		})
	}
}

func warnOfMountOptions(item *mappings.Item, mount model.Object) {
	for _, field := range []string{
		"BindOptions.NonRecursive", "BindOptions.ReadOnlyNonRecursive", "BindOptions.ReadOnlyForceRecursive",
		"TmpfsOptions.Options",
	} {
		if !model.IsZero(mount.At(field)) {
			warnOfLoss(item, field+" on "+mount.Text("Target"))
		}
	}
}

// fitMount amends a mount's block so that the provider can make the container
// again, and reports whether it can have the mount at all.
func fitMount(item *mappings.Item, mount model.Object, takesVolumeOptions bool) bool {
	const reasonEmptyOptions = "The provider reads back options that it cannot make a container with, " +
		"and so they are left out. An edit takes effect only with -replace."
	mounts := model.PathTo("mounts")
	if kind := mount.Text("type"); kind != "bind" && kind != "volume" && kind != "tmpfs" {
		warnOfLoss(item, "a mount of type "+kind)
		item.Ignore(mounts, reasonEmptyOptions)
		return false
	}
	if options := onlyBlock(mount["bind_options"]); options != nil && len(options) == 0 {
		delete(mount, "bind_options")
		item.Ignore(mounts, reasonEmptyOptions)
	}
	options := onlyBlock(mount["volume_options"])
	if options["labels"] != nil {
		item.Ignore(mounts, mappings.ReasonNotReadBack)
	}
	if options != nil && !takesVolumeOptions {
		if !model.IsZero(options) {
			warnOfLoss(item, "the volume options of "+mount.Text("target")+" on an engine before Docker 26")
		}
		delete(mount, "volume_options")
		item.Ignore(mounts, reasonEmptyOptions)
	}
	return true
}

func onlyBlock(v model.Value) (block model.Object) {
	if blocks, _ := v.(model.Blocks); len(blocks) > 0 {
		block, _ = blocks[0].(model.Object)
	}
	return block
}
