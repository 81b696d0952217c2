package cloudflare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// workerScript reads the settings as a part, not as the detail: a Worker that was never deployed has none.
func workerScript() *mappings.Type {
	return &mappings.Type{
		Name: "cloudflare_workers_script",
		Endpoint: discover.Endpoint{
			List: workerScripts,
			Parts: []discover.Part{
				{Field: "settings", From: single(workerScripts + "/{parent}/settings")},
				{Field: "code", From: discover.Endpoint{Get: workerScripts + "/{parent}/content/v2", Raw: true}},
			},
		},
		Permissions: []string{"Workers Scripts Read"},
		Aliases: []mappings.Alias{
			{Type: "cloudflare_worker_script"},
			{Type: "cloudflare_worker", ImportID: importID("{account_id}/{name}")},
			{Type: "cloudflare_workers_deployment", ImportID: importID("{account_id}/{script_name}")},
		},
		Set:     map[string]string{"script_name": "{id}"},
		Key:     mappings.Fields("id"),
		Skip:    skipScript,
		Reshape: reshapeScript,
		Adjust:  adjustScript,
		Plain:   true,
		Reads:   3,
		Order:   []string{"content", "main_module", "content_type", "compatibility_date", "compatibility_flags"},
		Rules: mappings.Rules{
			"annotations":   {mappings.Omit}, // they describe the last upload, and are not read back
			"bindings":      {mappings.From("settings.bindings")},
			"bindings.text": {mappings.PlainIn("plain_text", "name")},
			"content":       {mappings.From("content"), mappings.InFile(".js")},

			"bindings.app_id":         {mappings.Refers("cloudflare_flagship_app")},
			"bindings.bucket_name":    {refersToBucket},
			"bindings.certificate_id": {mappings.Refers("cloudflare_mtls_certificate")},
			"bindings.database_id":    {mappings.Refers("cloudflare_d1_database")},
			"bindings.id": {mappings.Refers("cloudflare_d1_database"),
				mappings.Refers("cloudflare_hyperdrive_config")},
			"bindings.instance_name": {mappings.Refers("cloudflare_ai_search_instance")},
			"bindings.namespace": {
				mappings.RefersBy("cloudflare_workers_for_platforms_dispatch_namespace", "namespace_name"),
			},
			"bindings.namespace_id":            {mappings.Refers("cloudflare_workers_kv_namespace")},
			"bindings.outbound.worker.service": {refersToScript},
			"bindings.pipeline": {mappings.Refers("cloudflare_pipeline_stream"),
				mappings.Refers("cloudflare_pipeline")},
			"bindings.queue_name":  {refersToQueue},
			"bindings.script_name": {refersToScript},
			"bindings.secret_name": {mappings.RefersBy("cloudflare_secrets_store_secret", "name")},
			"bindings.service":     {refersToScript},
			"bindings.service_id":  {mappings.Refers("cloudflare_connectivity_directory_service")},
			"bindings.store_id":    {mappings.Refers("cloudflare_secrets_store")},
			"bindings.tunnel_id":   {mappings.Refers("cloudflare_zero_trust_tunnel_cloudflared")},
			// bindings.workflow_name stays literal: the workflow refers to its script, which must exist first.
			"tail_consumers.service": {refersToScript},
		},
	}
}

// skipScript leaves out the Workers that an upload by the provider would break: it sends one text file.
func skipScript(live *mappings.Live) mappings.Skip {
	files := live.Body.Objects("code.files")
	hasPart := func(binding model.Object) bool { return binding["part"] != nil }
	switch {
	case live.Body.Flag("has_assets"):
		return mappings.Unimportable.Because("has static assets, which the API does not hand back")
	case len(files) > 1 || slices.ContainsFunc(live.Body.Objects("settings.bindings"), hasPart):
		return mappings.Unimportable.Because("has several modules, and the provider keeps only one")
	case len(files) == 0 || files[0].Text("content") == "":
		return mappings.Unimportable.Because("has no code that can be read as text")
	case live.Body.Object("settings.placement") == nil:
		return mappings.Unimportable.Because("the provider crashes on a Worker whose settings have no placement")
	}
	return mappings.Skip{}
}

// reshapeScript lays the settings over the script, as the provider does. Those
// of a collection or of the placement win even where they are absent.
func reshapeScript(live *mappings.Live) {
	script := live.Body
	settings := live.Body.Object("settings")
	for _, field := range []string{"compatibility_flags", "placement", "tail_consumers"} {
		delete(script, field)
	}
	for field, value := range settings {
		if value != nil {
			script[field] = value
		}
	}
	script["content"] = firstFile(script, "code")["content"]
}

// firstFile is the first file of a raw part, or nil.
func firstFile(body model.Object, part string) model.Object {
	if files := body.Objects(part + ".files"); len(files) > 0 {
		return files[0]
	}
	return nil
}

func adjustScript(item *mappings.Item, live *mappings.Live) {
	describeModule(item, live.Body)
	leaveSecretBindings(item)
	if live.Body.At("placement.mode") == nil {
		delete(item.Attributes, "placement") // the provider imports it as null
	}
	if len(live.Body.Object("placement").Pick("region", "host", "hostname", "target")) > 0 {
		item.Warn("the provider cannot set a placement's target, and will drop it at the next upload")
	}
	if live.Body.Text("migration_tag") != "" {
		item.Warn("the API does not return Durable Object migrations, so a rebuild needs them added")
	}
	if live.Body.Text("last_deployed_from") == "wrangler" {
		item.Warn("last deployed by Wrangler: an apply after its next deployment would put this code back")
		item.Caution = "Wrangler deploys it, and the two would undo each other's uploads"
	}
}

// describeModule says what kind of code the script is. An upload without that is taken for a service worker.
func describeModule(item *mappings.Item, body model.Object) {
	file := firstFile(body, "code")
	contentType, _, _ := strings.Cut(file.Text("content_type"), ";")
	isPython := contentType == "text/x-python"
	if !body.Flag("has_modules") && !isPython && !strings.HasSuffix(contentType, "+module") {
		return
	}
	setForUploads(item, "main_module", model.String(cmp.Or(file.Text("name"), "worker.js")))
	if isPython {
		setForUploads(item, "content_type", model.String(contentType))
		item.Attributes["content"] = model.File{Path: ".py", Content: file.Text("content")}
	}
}

// leaveSecretBindings drops secret_text bindings, as the provider does on import, and asks uploads to keep them.
func leaveSecretBindings(item *mappings.Item) {
	bindings := model.List{}
	isList := item.Attributes["bindings"] != nil
	for _, binding := range item.Attributes.Objects("bindings") {
		kind := binding.Text("type")
		if kind == "secret_text" {
			setForUploads(item, "keep_bindings", model.Strings(kind))
		} else {
			bindings = append(bindings, binding)
		}
		if kind == "secret_text" || kind == "secret_key" {
			item.Warn("the API does not reveal the secret " + binding.Text("name") +
				", so a rebuild needs it set again")
		}
	}
	if isList {
		item.Attributes["bindings"] = bindings
	}
}

func setForUploads(item *mappings.Item, attribute string, value model.Value) {
	item.Attributes[attribute] = value
	item.Ignore(model.PathTo(attribute),
		"The provider cannot read this back. Take it off this list with your first edit: every upload needs it.")
}
