package cloudflare

import (
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

var pagesEnvironments = []string{"deployment_configs.preview", "deployment_configs.production"}

func pagesArea() area {
	return area{file: "pages", types: []*mappings.Type{
		{
			Name:     "cloudflare_pages_project",
			Endpoint: knownBy("name", listed(accounts+"/pages/projects")), // pages larger than the default are refused
			ImportID: importID("{account_id}/{name}"),
			Plain:    true,
			Reshape:  reshapePagesProject,
			Order:    []string{"name", "production_branch", "source", "build_config"},
			Rules:    pagesProjectRules(),
		},
		{
			Name:     "cloudflare_pages_domain",
			Parent:   "cloudflare_pages_project",
			Endpoint: knownBy("name", listed(accounts+"/pages/projects/{parent}/domains")),
			Set:      map[string]string{"project_name": "{parent}"},
			ImportID: importID("{account_id}/{project_name}/{name}{domain}"), // provider 4 calls the name "domain"
			Rules:    mappings.Rules{"project_name": {mappings.RefersBy("cloudflare_pages_project", "name")}},
		},
	}}
}

// pagesProjectRules omit what the provider imports as null when it is empty.
func pagesProjectRules() mappings.Rules {
	rules := mappings.Rules{
		"source.config.path_excludes":           {mappings.OmitEmpty},
		"source.config.path_includes":           {mappings.OmitEmpty},
		"source.config.preview_branch_excludes": {mappings.OmitEmpty},
		"source.config.preview_branch_includes": {mappings.OmitEmpty},
	}
	for _, environment := range pagesEnvironments {
		for path, rule := range map[string]mappings.Rule{
			"compatibility_flags":              mappings.OmitEmpty,
			"env_vars.value":                   mappings.PlainIn("plain_text", ""),
			"placement":                        mappings.OmitEmpty,
			"d1_databases.id":                  mappings.Refers("cloudflare_d1_database"),
			"hyperdrive_bindings.id":           mappings.Refers("cloudflare_hyperdrive_config"),
			"kv_namespaces.namespace_id":       mappings.Refers("cloudflare_workers_kv_namespace"),
			"mtls_certificates.certificate_id": mappings.Refers("cloudflare_mtls_certificate"),
			"queue_producers.name":             refersToQueue,
			"r2_buckets.name":                  refersToBucket,
			"services.service":                 refersToScript,
		} {
			rules[environment+"."+path] = []mappings.Rule{rule}
		}
	}
	return rules
}

func reshapePagesProject(live *mappings.Live) {
	// The provider drops a build configuration of empty strings, but not one that says "no caching".
	if build := live.Body.Object("build_config"); model.IsZero(build) && build["build_caching"] == nil {
		delete(live.Body, "build_config")
	}
	for _, environment := range pagesEnvironments {
		for _, value := range live.Body.Object(environment + ".env_vars") {
			if variable, _ := value.(model.Object); variable.Text("type") == "secret_text" {
				markWithheld(variable, "value")
			}
		}
	}
}
