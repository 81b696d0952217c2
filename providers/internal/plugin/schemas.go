package plugin

import (
	"context"
	"errors"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/emptypb"
)

// encodedSchemas holds schemas by the name of their type, as they came over the wire.
// A provider may have thousands, and AWS's take over 100 MiB once they are decoded.
type encodedSchemas struct {
	byName map[string][]byte
	ty     protoreflect.MessageType
}

func (e encodedSchemas) has(name string) bool { return e.byName[name] != nil }

// decode decodes a type's schema, which must be there.
func (e encodedSchemas) decode(name string) (message, error) {
	m := e.ty.New()
	return message{m}, proto.Unmarshal(e.byName[name], m.Interface())
}

// schemas is what this package needs of the answer to getSchema.
type schemas struct {
	provider         message
	resources, lists encodedSchemas
}

// readSchemas receives the answer as a message without fields, which keeps it as bytes, and takes that apart.
func (p *process) readSchemas(ctx context.Context) (schemas, error) {
	m, err := getSchema.in(p.version)
	if err != nil {
		return schemas{}, err
	}
	response := message{m.response.New()}
	m.response = (&emptypb.Empty{}).ProtoReflect().Type()
	raw, err := only(p.send(ctx, m, func(message) {}))
	if err != nil {
		return schemas{}, err
	}
	fields, err := split(raw.GetUnknown())
	if err != nil {
		return schemas{}, err
	}

	var small []byte
	for _, name := range []protoreflect.Name{"provider", "diagnostics"} {
		number := response.field(name).Number()
		for _, value := range fields[number] {
			small = protowire.AppendBytes(protowire.AppendTag(small, number, protowire.BytesType), value)
		}
	}
	if err := proto.Unmarshal(small, response.Interface()); err != nil {
		return schemas{}, err
	}
	resources, errResources := entriesOf(response.field("resource_schemas"), fields)
	lists, errLists := entriesOf(response.field("list_resource_schemas"), fields)
	err = errors.Join(asError(response.diagnostics("diagnostics")), errResources, errLists)
	return schemas{provider: response.inner("provider"), resources: resources, lists: lists}, err
}

// entriesOf returns the entries of a map field.
func entriesOf(field protoreflect.FieldDescriptor, fields map[protowire.Number][][]byte) (encodedSchemas, error) {
	ty, err := protoregistry.GlobalTypes.FindMessageByName(field.MapValue().Message().FullName())
	if err != nil {
		return encodedSchemas{}, err
	}
	entries := encodedSchemas{byName: map[string][]byte{}, ty: ty}
	for _, encoded := range fields[field.Number()] {
		entry, err := split(encoded)
		if err != nil {
			return encodedSchemas{}, err
		}
		keys, values := entry[field.MapKey().Number()], entry[field.MapValue().Number()]
		if len(keys) > 0 && len(values) > 0 {
			entries.byName[string(keys[0])] = values[0]
		}
	}
	return entries, nil
}

// split returns the strings and messages of an encoded message, by field number. It copies nothing.
func split(encoded []byte) (map[protowire.Number][][]byte, error) {
	fields := map[protowire.Number][][]byte{}
	for len(encoded) > 0 {
		number, ty, length := protowire.ConsumeField(encoded)
		if length < 0 {
			return nil, protowire.ParseError(length)
		}
		if ty == protowire.BytesType {
			_, _, tagLength := protowire.ConsumeTag(encoded)
			value, _ := protowire.ConsumeBytes(encoded[tagLength:])
			fields[number] = append(fields[number], value)
		}
		encoded = encoded[length:]
	}
	return fields, nil
}
