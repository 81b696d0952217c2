// Package toy is a small Terraform provider for tests. A test binary becomes it by calling ServeIfAsked.
//
// Its objects are in objects.json in the working directory, by id. An object named "crash" panics when it is
// read, and one named "hang" never answers. A method that it lacks, such as applying, panics too.
package toy

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"

	v6 "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
)

// Source and Version are the provider's release.
const (
	Source  = "example.com/test/toy"
	Version = "1.0.0"
)

// ServeIfAsked serves the provider and exits, if the process was started as one. TOY_PROTOCOL=5 gives the old one.
func ServeIfAsked() {
	if os.Getenv("TF_PLUGIN_MAGIC_COOKIE") == "" {
		return
	}
	if os.Getenv("TOY_PROTOCOL") == "5" {
		check(serveOld())
	} else {
		check(tf6server.Serve(Source, func() v6.ProviderServer { return &provider{} }))
	}
	os.Exit(0)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

var (
	providerSchema = &v6.Schema{Block: &v6.SchemaBlock{Attributes: []*v6.SchemaAttribute{
		{Name: "region", Type: tftypes.String, Optional: true},
		{Name: "token", Type: tftypes.String, Optional: true, Sensitive: true},
	}}}
	// In a thing, size defaults to 1 and region to the provider's, zone conflicts with zone_id,
	// mode must be "fast" or "safe", and a change of kind, which is planned in lower case, replaces it.
	thingSchema = &v6.Schema{Version: 1, Block: &v6.SchemaBlock{
		Attributes: []*v6.SchemaAttribute{
			{Name: "id", Type: tftypes.String, Computed: true},
			{Name: "name", Type: tftypes.String, Required: true},
			{Name: "size", Type: tftypes.Number, Optional: true, Computed: true},
			{Name: "region", Type: tftypes.String, Optional: true, Computed: true},
			{Name: "zone", Type: tftypes.String, Optional: true, Computed: true},
			{Name: "zone_id", Type: tftypes.String, Optional: true, Computed: true},
			{Name: "kind", Type: tftypes.String, Optional: true, Computed: true},
			{Name: "mode", Type: tftypes.String, Optional: true},
			{Name: "parent_id", Type: tftypes.String, Optional: true},
			{Name: "pin", Type: tftypes.String, Optional: true, Sensitive: true},
			{Name: "keys", Type: tftypes.Map{ElementType: tftypes.String}, Optional: true, Sensitive: true},
			{Name: "env", Type: tftypes.Map{ElementType: tftypes.String}, Optional: true},
			{Name: "limits", Optional: true, NestedType: &v6.SchemaObject{
				Nesting:    v6.SchemaObjectNestingModeSingle,
				Attributes: []*v6.SchemaAttribute{{Name: "cpu", Type: tftypes.Number, Optional: true}},
			}},
		},
		BlockTypes: []*v6.SchemaNestedBlock{{
			TypeName: "rule", Nesting: v6.SchemaNestedBlockNestingModeSet,
			Block: &v6.SchemaBlock{Attributes: []*v6.SchemaAttribute{
				{Name: "port", Type: tftypes.Number, Required: true},
				{Name: "key", Type: tftypes.String, Optional: true, Sensitive: true},
				{Name: "serial", Type: tftypes.String, Computed: true},
			}},
		}},
	}}
	thingType    = must(ctyjson.UnmarshalType(must(json.Marshal(thingSchema.ValueType()))))
	providerType = must(ctyjson.UnmarshalType(must(json.Marshal(providerSchema.ValueType()))))
	identityType = cty.Object(map[string]cty.Type{"id": cty.String})
)

type provider struct {
	v6.ProviderServerWithListResource
	region cty.Value
}

func decode(v *v6.DynamicValue, ty cty.Type) cty.Value { return must(msgpack.Unmarshal(v.MsgPack, ty)) }

func encode(v cty.Value, ty cty.Type) *v6.DynamicValue {
	return &v6.DynamicValue{MsgPack: must(msgpack.Marshal(v, ty))}
}

func identityOf(id string) *v6.ResourceIdentityData {
	identity := cty.ObjectVal(map[string]cty.Value{"id": cty.StringVal(id)})
	return &v6.ResourceIdentityData{IdentityData: encode(identity, identityType)}
}

func refuse(attribute, summary string) []*v6.Diagnostic {
	diagnostic := &v6.Diagnostic{Severity: v6.DiagnosticSeverityError, Summary: summary}
	if attribute != "" {
		diagnostic.Attribute = tftypes.NewAttributePath().WithAttributeName(attribute)
	}
	return []*v6.Diagnostic{diagnostic}
}

func text(object cty.Value, name string) string {
	if v := object.GetAttr(name); v.IsKnown() && !v.IsNull() {
		return v.AsString()
	}
	return ""
}

func objects() map[string]json.RawMessage {
	var all map[string]json.RawMessage
	check(json.Unmarshal(must(os.ReadFile("objects.json")), &all))
	return all
}

func (*provider) GetProviderSchema(
	context.Context, *v6.GetProviderSchemaRequest,
) (*v6.GetProviderSchemaResponse, error) {
	return &v6.GetProviderSchemaResponse{
		Provider:            providerSchema,
		ResourceSchemas:     map[string]*v6.Schema{"toy_thing": thingSchema, "toy_grant": thingSchema},
		ListResourceSchemas: map[string]*v6.Schema{"toy_thing": providerSchema},
	}, nil
}

func (*provider) GetResourceIdentitySchemas(
	context.Context, *v6.GetResourceIdentitySchemasRequest,
) (*v6.GetResourceIdentitySchemasResponse, error) {
	id := &v6.ResourceIdentitySchemaAttribute{Name: "id", Type: tftypes.String, RequiredForImport: true}
	return &v6.GetResourceIdentitySchemasResponse{IdentitySchemas: map[string]*v6.ResourceIdentitySchema{
		"toy_thing": {IdentityAttributes: []*v6.ResourceIdentitySchemaAttribute{id}},
	}}, nil
}

func (*provider) ValidateProviderConfig(
	context.Context, *v6.ValidateProviderConfigRequest,
) (*v6.ValidateProviderConfigResponse, error) {
	return &v6.ValidateProviderConfigResponse{}, nil
}

func (p *provider) ConfigureProvider(
	_ context.Context, request *v6.ConfigureProviderRequest,
) (*v6.ConfigureProviderResponse, error) {
	config := decode(request.Config, providerType)
	p.region = config.GetAttr("region")
	if token := text(config, "token"); strings.HasPrefix(token, "bad") {
		return &v6.ConfigureProviderResponse{Diagnostics: refuse("token", token+" has expired")}, nil
	}
	return &v6.ConfigureProviderResponse{}, nil
}

func (*provider) StopProvider(context.Context, *v6.StopProviderRequest) (*v6.StopProviderResponse, error) {
	return &v6.StopProviderResponse{}, nil
}

func (*provider) ValidateResourceConfig(
	_ context.Context, request *v6.ValidateResourceConfigRequest,
) (*v6.ValidateResourceConfigResponse, error) {
	config := decode(request.Config, thingType)
	var diagnostics []*v6.Diagnostic
	if text(config, "zone") != "" && text(config, "zone_id") != "" {
		diagnostics = refuse("zone", `"zone" conflicts with zone_id`)
	}
	if !slices.Contains([]string{"", "fast", "safe"}, text(config, "mode")) {
		diagnostics = append(diagnostics, refuse("mode", "must be fast or safe")...)
	}
	if strings.Contains(text(config, "name"), " ") {
		diagnostics = append(diagnostics, refuse("name", "must be one word")...)
	}
	return &v6.ValidateResourceConfigResponse{Diagnostics: diagnostics}, nil
}

// UpgradeResourceState knows version 0, in which name was title.
func (*provider) UpgradeResourceState(
	_ context.Context, request *v6.UpgradeResourceStateRequest,
) (*v6.UpgradeResourceStateResponse, error) {
	raw := string(request.RawState.JSON)
	if request.Version == 0 {
		raw = strings.Replace(raw, `"title"`, `"name"`, 1)
	}
	state := must(ctyjson.Unmarshal([]byte(raw), thingType))
	return &v6.UpgradeResourceStateResponse{UpgradedState: encode(state, thingType)}, nil
}

func (*provider) UpgradeResourceIdentity(
	_ context.Context, request *v6.UpgradeResourceIdentityRequest,
) (*v6.UpgradeResourceIdentityResponse, error) {
	id := text(must(ctyjson.Unmarshal(request.RawIdentity.JSON, identityType)), "id")
	return &v6.UpgradeResourceIdentityResponse{UpgradedIdentity: identityOf(id)}, nil
}

func (*provider) ImportResourceState(
	_ context.Context, request *v6.ImportResourceStateRequest,
) (*v6.ImportResourceStateResponse, error) {
	id := request.ID
	if request.Identity != nil {
		id = text(decode(request.Identity.IdentityData, identityType), "id")
	}
	switch {
	case request.TypeName == "toy_grant":
		return &v6.ImportResourceStateResponse{Diagnostics: refuse("", "Resource Import Not Implemented")}, nil
	case strings.Contains(id, "/"):
		return &v6.ImportResourceStateResponse{Diagnostics: refuse("", "an id has no slash")}, nil
	}
	state := must(ctyjson.Unmarshal(must(json.Marshal(map[string]string{"id": id})), thingType))
	return &v6.ImportResourceStateResponse{ImportedResources: []*v6.ImportedResource{{
		TypeName: request.TypeName, State: encode(state, thingType), Identity: identityOf(id), Private: []byte("{}"),
	}}}, nil
}

func (*provider) ReadResource(ctx context.Context, request *v6.ReadResourceRequest) (*v6.ReadResourceResponse, error) {
	id := text(decode(request.CurrentState, thingType), "id")
	raw, found := objects()[id]
	if !found {
		return &v6.ReadResourceResponse{NewState: encode(cty.NullVal(thingType), thingType)}, nil
	}
	state := must(ctyjson.Unmarshal(raw, thingType))
	switch text(state, "name") {
	case "crash":
		panic("the toy is broken")
	case "hang":
		<-ctx.Done()
	case "forbidden":
		return &v6.ReadResourceResponse{Diagnostics: refuse("", "access denied")}, nil
	}
	values := state.AsValueMap()
	values["id"] = cty.StringVal(id)
	if values["size"].IsNull() {
		values["size"] = cty.NumberIntVal(1)
	}
	state = cty.ObjectVal(values)
	response := &v6.ReadResourceResponse{NewState: encode(state, thingType), Private: request.Private}
	response.NewIdentity = identityOf(id)
	return response, nil
}

func (p *provider) PlanResourceChange(
	_ context.Context, request *v6.PlanResourceChangeRequest,
) (*v6.PlanResourceChangeResponse, error) {
	config := decode(request.Config, thingType)
	planned := decode(request.ProposedNewState, thingType).AsValueMap()
	if decode(request.PriorState, thingType).IsNull() {
		for _, name := range []string{"id", "zone", "zone_id", "kind"} {
			if planned[name].IsNull() {
				planned[name] = cty.UnknownVal(cty.String)
			}
		}
	}
	for name, fallback := range map[string]cty.Value{"size": cty.NumberIntVal(1), "region": p.region} {
		if config.GetAttr(name).IsNull() {
			planned[name] = fallback
		}
	}
	if kind := text(cty.ObjectVal(planned), "kind"); kind != "" {
		planned["kind"] = cty.StringVal(strings.ToLower(kind))
	}
	return &v6.PlanResourceChangeResponse{
		PlannedState:    encode(cty.ObjectVal(planned), thingType),
		PlannedIdentity: request.PriorIdentity,
		PlannedPrivate:  request.PriorPrivate,
		RequiresReplace: []*tftypes.AttributePath{tftypes.NewAttributePath().WithAttributeName("kind")},
	}, nil
}

// ListResource lists every object, and then fails if it was given a region.
func (*provider) ListResource(
	_ context.Context, request *v6.ListResourceRequest,
) (*v6.ListResourceServerStream, error) {
	var results []v6.ListResourceResult
	for _, id := range slices.Sorted(maps.Keys(objects())) {
		results = append(results, v6.ListResourceResult{DisplayName: "thing " + id, Identity: identityOf(id)})
	}
	if text(decode(request.Config, providerType), "region") != "" {
		results = append(results, v6.ListResourceResult{Diagnostics: refuse("", "the region is off")})
	}
	return &v6.ListResourceServerStream{Results: slices.Values(results)}, nil
}
