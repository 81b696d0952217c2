package toy

import (
	"context"

	v5 "github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// old speaks protocol 5 and has SDKv2's ways. It knows no identities, reads an empty list
// of blocks as null, imports wait as null, and plans wait's default whatever is ignored.
type old struct{ v5.ProviderServer }

var oldType = cty.Object(map[string]cty.Type{
	"id": cty.String, "wait": cty.Bool, "pin_wo": cty.String, "rule": cty.List(cty.EmptyObject),
})

func serveOld() error { return tf5server.Serve(Source, func() v5.ProviderServer { return old{} }) }

func oldState(id cty.Value, wait cty.Value) *v5.DynamicValue {
	state := cty.ObjectVal(map[string]cty.Value{
		"id": id, "wait": wait, "pin_wo": cty.NullVal(cty.String), "rule": cty.NullVal(cty.List(cty.EmptyObject)),
	})
	return &v5.DynamicValue{MsgPack: must(msgpack.Marshal(state, oldType))}
}

func (old) GetProviderSchema(context.Context, *v5.GetProviderSchemaRequest) (*v5.GetProviderSchemaResponse, error) {
	return &v5.GetProviderSchemaResponse{
		Provider: &v5.Schema{Block: &v5.SchemaBlock{}},
		ResourceSchemas: map[string]*v5.Schema{"toy_thing": {Block: &v5.SchemaBlock{
			Attributes: []*v5.SchemaAttribute{
				{Name: "id", Type: tftypes.String, Optional: true, Computed: true},
				{Name: "wait", Type: tftypes.Bool, Optional: true},
				{Name: "pin_wo", Type: tftypes.String, Optional: true, WriteOnly: true},
			},
			BlockTypes: []*v5.SchemaNestedBlock{
				{TypeName: "rule", Nesting: v5.SchemaNestedBlockNestingModeList, MaxItems: 1, Block: &v5.SchemaBlock{}},
			},
		}}},
	}, nil
}

func (old) GetResourceIdentitySchemas(
	context.Context, *v5.GetResourceIdentitySchemasRequest,
) (*v5.GetResourceIdentitySchemasResponse, error) {
	return nil, status.Error(codes.Unimplemented, "unknown method")
}

func (old) PrepareProviderConfig(
	context.Context, *v5.PrepareProviderConfigRequest,
) (*v5.PrepareProviderConfigResponse, error) {
	return &v5.PrepareProviderConfigResponse{}, nil
}

func (old) ConfigureProvider(context.Context, *v5.ConfigureProviderRequest) (*v5.ConfigureProviderResponse, error) {
	return &v5.ConfigureProviderResponse{}, nil
}

func (old) ValidateResourceTypeConfig(
	context.Context, *v5.ValidateResourceTypeConfigRequest,
) (*v5.ValidateResourceTypeConfigResponse, error) {
	return &v5.ValidateResourceTypeConfigResponse{}, nil
}

func (old) ImportResourceState(
	_ context.Context, request *v5.ImportResourceStateRequest,
) (*v5.ImportResourceStateResponse, error) {
	state := oldState(cty.StringVal(request.ID), cty.NullVal(cty.Bool))
	imported := &v5.ImportedResource{TypeName: request.TypeName, State: state, Private: []byte("private")}
	return &v5.ImportResourceStateResponse{ImportedResources: []*v5.ImportedResource{imported}}, nil
}

func (old) ReadResource(_ context.Context, request *v5.ReadResourceRequest) (*v5.ReadResourceResponse, error) {
	return &v5.ReadResourceResponse{NewState: request.CurrentState, Private: request.Private}, nil
}

func (old) PlanResourceChange(
	_ context.Context, request *v5.PlanResourceChangeRequest,
) (*v5.PlanResourceChangeResponse, error) {
	proposed := must(msgpack.Unmarshal(request.ProposedNewState.MsgPack, oldType))
	if !proposed.GetAttr("id").IsNull() && string(request.PriorPrivate) != "private" {
		panic("the private data was not passed on")
	}
	return &v5.PlanResourceChangeResponse{
		PlannedState: oldState(proposed.GetAttr("id"), cty.True), UnsafeToUseLegacyTypeSystem: true,
	}, nil
}
