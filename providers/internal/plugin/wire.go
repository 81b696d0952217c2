package plugin

import (
	"fmt"
	"iter"

	// These register the protocol's messages, whose Go types are not exported.
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/import-infra/import-infra/mappings/model"
)

// call is one of the protocol's methods, by its names in versions 5 and 6.
type call struct{ v5, v6 protoreflect.Name }

// These are all the calls that this package can make. None of them applies a change.
var (
	getSchema         = call{"GetSchema", "GetProviderSchema"}
	getIdentities     = call{"GetResourceIdentitySchemas", "GetResourceIdentitySchemas"}
	validateProvider  = call{"PrepareProviderConfig", "ValidateProviderConfig"}
	configureProvider = call{"Configure", "ConfigureProvider"}
	listResource      = call{"ListResource", "ListResource"}
	importResource    = call{"ImportResourceState", "ImportResourceState"}
	readResource      = call{"ReadResource", "ReadResource"}
	upgradeResource   = call{"UpgradeResourceState", "UpgradeResourceState"}
	validateResource  = call{"ValidateResourceTypeConfig", "ValidateResourceConfig"}
	planResource      = call{"PlanResourceChange", "PlanResourceChange"}
)

// method is a call in one version of the protocol.
type method struct {
	path              string
	request, response protoreflect.MessageType
}

func (c call) in(version int) (method, error) {
	name := c.v6
	if version == 5 {
		name = c.v5
	}
	service := protoreflect.FullName(fmt.Sprintf("tfplugin%d.Provider", version))
	found, err := protoregistry.GlobalFiles.FindDescriptorByName(service.Append(name))
	descriptor, ok := found.(protoreflect.MethodDescriptor)
	if !ok {
		return method{}, fmt.Errorf("protocol %d has no %s: %w", version, name, err)
	}
	m := method{path: "/" + string(service) + "/" + string(name)}
	m.request, err = protoregistry.GlobalTypes.FindMessageByName(descriptor.Input().FullName())
	if err != nil {
		return method{}, err
	}
	m.response, err = protoregistry.GlobalTypes.FindMessageByName(descriptor.Output().FullName())
	return m, err
}

// message is a message of either version. Its fields go by name, as their numbers differ between the two.
type message struct{ protoreflect.Message }

func (m message) field(name protoreflect.Name) protoreflect.FieldDescriptor {
	return m.Descriptor().Fields().ByName(name)
}

// has is false for a field that is unset, or that this version lacks.
func (m message) has(name protoreflect.Name) bool {
	return m.field(name) != nil && m.Has(m.field(name))
}

func (m message) text(name protoreflect.Name) string  { return m.Get(m.field(name)).String() }
func (m message) bytes(name protoreflect.Name) []byte { return m.Get(m.field(name)).Bytes() }
func (m message) flag(name protoreflect.Name) bool    { return m.Get(m.field(name)).Bool() }
func (m message) number(name protoreflect.Name) int64 { return m.Get(m.field(name)).Int() }
func (m message) inner(name protoreflect.Name) message {
	return message{m.Get(m.field(name)).Message()}
}

// choice returns the name of an enumeration's value, or "" for one that it does not have.
func (m message) choice(name protoreflect.Name) string {
	field := m.field(name)
	value := field.Enum().Values().ByNumber(m.Get(field).Enum())
	if value == nil {
		return ""
	}
	return string(value.Name())
}

// each yields the messages of a repeated field.
func (m message) each(name protoreflect.Name) iter.Seq[message] {
	return func(yield func(message) bool) {
		list := m.Get(m.field(name)).List()
		for i := range list.Len() {
			if !yield(message{list.Get(i).Message()}) {
				return
			}
		}
	}
}

// byName returns the messages of a map field.
func (m message) byName(name protoreflect.Name) map[string]message {
	entries := map[string]message{}
	m.Get(m.field(name)).Map().Range(func(key protoreflect.MapKey, value protoreflect.Value) bool {
		entries[key.String()] = message{value.Message()}
		return true
	})
	return entries
}

func (m message) setText(name protoreflect.Name, text string) {
	m.Set(m.field(name), protoreflect.ValueOfString(text))
}

func (m message) setBytes(name protoreflect.Name, data []byte) {
	m.Set(m.field(name), protoreflect.ValueOfBytes(data))
}

func (m message) setNumber(name protoreflect.Name, n int64) {
	m.Set(m.field(name), protoreflect.ValueOfInt64(n))
}

// open returns a field that is a message, to be filled in.
func (m message) open(name protoreflect.Name) message {
	return message{m.Mutable(m.field(name)).Message()}
}

// setValue fills a DynamicValue with a value that is already encoded.
func (m message) setValue(name protoreflect.Name, encoded []byte) {
	m.open(name).setBytes("msgpack", encoded)
}

// setIdentity fills a ResourceIdentityData, unless there is no identity.
func (m message) setIdentity(name protoreflect.Name, encoded []byte) {
	if len(encoded) > 0 {
		m.open(name).setValue("identity_data", encoded)
	}
}

// identity returns a ResourceIdentityData as it is encoded, to be passed on.
func (m message) identity(name protoreflect.Name) []byte {
	return m.inner(name).inner("identity_data").bytes("msgpack")
}

// setCapabilities announces write-only attributes, without which a provider refuses some types.
func (m message) setCapabilities() {
	capabilities := m.open("client_capabilities")
	capabilities.Set(capabilities.field("write_only_attributes_allowed"), protoreflect.ValueOfBool(true))
}

// value decodes a DynamicValue. An unset one is null.
func (m message) value(name protoreflect.Name, ty cty.Type) (cty.Value, error) {
	dynamic := m.inner(name)
	switch {
	case dynamic.has("msgpack"):
		return msgpack.Unmarshal(dynamic.bytes("msgpack"), ty)
	case dynamic.has("json"):
		return ctyjson.Unmarshal(dynamic.bytes("json"), ty)
	}
	return cty.NullVal(ty), nil
}

// path decodes an AttributePath.
func (m message) path() model.Path {
	var path model.Path
	for step := range m.each("steps") {
		switch {
		case step.has("attribute_name"):
			path = path.Attribute(step.text("attribute_name"))
		case step.has("element_key_string"):
			path = path.Key(step.text("element_key_string"))
		default:
			path = path.Index(int(step.number("element_key_int")))
		}
	}
	return path
}
