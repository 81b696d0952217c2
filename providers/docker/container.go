package docker

import (
	"context"
	"net/url"
	"slices"
	"sync"

	"github.com/containerd/errdefs"

	"github.com/import-infra/import-infra/mappings/model"
)

// container returns a container's settings, and adds three fields:
// EngineDefaults; ImageConfig; and NamedImage, the id of the image that the
// container's image name stands for now.
func (s *source) container(ctx context.Context, id string) (model.Object, error) {
	whole, err := s.inspect(ctx, containers, id)
	if err != nil {
		return nil, err
	}
	image, err := s.image(ctx, whole.Text("Image"))
	if err != nil {
		return nil, err
	}
	named, err := s.image(ctx, whole.Text("Config.Image"))
	body := whole.Pick("Id", "Name", "Image", "Platform", "Config", "HostConfig")
	body["State"] = whole.Object("State").Pick("Running")
	body["NetworkSettings"] = settledNetworking(whole.Object("NetworkSettings"))
	body["EngineDefaults"] = s.defaults
	body["NamedImage"] = named["Id"]
	body["ImageConfig"] = imageConfig(image.Object("Config"), whole.Object("Config"))
	return body, err
}

// settledNetworking drops the addresses and ids that each start hands out anew.
func settledNetworking(settings model.Object) model.Object {
	networks := model.Object{}
	for name, endpoint := range settings.Object("Networks") {
		whole, _ := endpoint.(model.Object)
		networks[name] = whole.Pick("NetworkID", "IPAMConfig", "Aliases", "Links", "DriverOpts", "GwPriority")
	}
	return model.Object{"Ports": settings["Ports"], "Networks": networks}
}

// imageConfig returns the settings that a container may inherit. Of variables
// and labels it keeps only those that were inherited: one that the container
// overrides is of no use, and may be a secret that nothing else would remove.
func imageConfig(image, container model.Object) model.Object {
	config := image.Pick("Cmd", "Entrypoint", "User", "WorkingDir", "StopSignal", "Healthcheck", "ExposedPorts",
		"Volumes")
	config["Env"] = slices.DeleteFunc(slices.Clone(image.List("Env")), func(variable model.Value) bool {
		return !slices.ContainsFunc(container.List("Env"), func(own model.Value) bool {
			return model.Equal(own, variable)
		})
	})
	labels := model.Object{}
	for name, value := range image.Object("Labels") {
		if model.Equal(value, container.Object("Labels")[name]) {
			labels[name] = value
		}
	}
	config["Labels"] = labels
	return config
}

// image inspects an image, once. It returns nil for one that the engine no longer has.
func (s *source) image(ctx context.Context, reference string) (model.Object, error) {
	return s.images.once(reference, func() (model.Object, error) {
		image, err := s.engine.object(ctx, "/images/"+(&url.URL{Path: reference}).EscapedPath()+"/json")
		if errdefs.IsNotFound(err) {
			return nil, nil
		}
		return image, err
	})
}

// memo remembers what was read, by key. It is safe for concurrent use.
type memo struct {
	mu    sync.Mutex
	reads map[string]func() (model.Object, error)
}

func (m *memo) once(key string, read func() (model.Object, error)) (model.Object, error) {
	m.mu.Lock()
	if m.reads == nil {
		m.reads = map[string]func() (model.Object, error){}
	}
	if m.reads[key] == nil {
		m.reads[key] = sync.OnceValues(read)
	}
	read = m.reads[key]
	m.mu.Unlock()
	return read()
}
