package docker

import (
	"maps"
	"regexp"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

var (
	skipAnonymous = mappings.Unowned.Because("an anonymous volume, which belongs to its container")
	// fullID matches the engine's ids. Before Docker 23, only such a name marks an anonymous volume.
	fullID = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

func volume() *mappings.Type {
	return &mappings.Type{
		Name: volumeType, File: "volumes", Permissions: []string{"GET /volumes"}, PreventDestroy: true,
		Skip: mappings.FirstOf(
			skipAnonymouslyNamed,
			skipLabelled(skipAnonymous, "Labels", "com.docker.volume.anonymous"),
			skipSwarm.When("ClusterVolume"),
			skipLabelled(skipSwarm, "Labels", stackLabel),
			skipUnlabelled("Labels"),
		),
		Reshape: reshapeVolume,
		Rules: mappings.Rules{
			"driver":      {mappings.Default(model.String("local")), mappings.Offer},
			"driver_opts": {mappings.SecretIf(secretInOption), mappings.Offer},
		},
	}
}

func skipAnonymouslyNamed(live *mappings.Live) mappings.Skip {
	if fullID.MatchString(live.ID) {
		return skipAnonymous
	}
	return mappings.Skip{}
}

func reshapeVolume(live *mappings.Live) {
	body := live.Body
	maps.Copy(body, names{"name": "Name", "driver": "Driver", "driver_opts": "Options",
		"mountpoint": "Mountpoint"}.from(body))
	body["labels"] = labelBlocks(body.Object("Labels"))
}
