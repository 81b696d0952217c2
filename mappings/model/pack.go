package model

import (
	"fmt"
	"strings"
)

// Pack turns a value into literals alone, for storing as JSON. Each expression
// becomes an object with a "$" key that names its kind. Secrets and the content
// of files are left out. The result may share parts with v.
func Pack(v Value) Value {
	switch v := v.(type) {
	case List:
		return packAll(v)
	case Object:
		if isFlatLiteral(v) {
			return v
		}
		packed := make(Object, len(v))
		for key, member := range v {
			if strings.HasPrefix(key, "$") {
				key = "$" + key
			}
			packed[key] = Pack(member)
		}
		return packed
	case Blocks:
		return Object{"$": String("blocks"), "of": packAll(v)}
	case Template:
		return Object{"$": String("template"), "of": packAll(v)}
	case Call:
		return Object{"$": String("call"), "name": String(v.Function), "of": packAll(v.Arguments)}
	case Variable:
		return Object{
			"$": String("variable"), "name": String(v.Name), "description": String(v.Description),
			"stand_in": String(v.StandIn), "nonsensitive": Bool(v.Nonsensitive),
		}
	case File:
		if v.AsPath {
			return Object{"$": String("file"), "name": String(v.Path), "as_path": Bool(true)}
		}
		return Object{"$": String("file"), "name": String(v.Path)}
	case Reference:
		return Pack(Code(v.To.String() + "." + v.Attribute))
	case Code:
		return Object{"$": String("code"), "name": String(v)}
	case Keyword:
		return Object{"$": String("keyword"), "name": String(v)}
	}
	return v
}

// isFlatLiteral finds the commonest objects, which need no packed copy.
func isFlatLiteral(object Object) bool {
	for key, member := range object {
		if Text(member) == "" || strings.HasPrefix(key, "$") {
			return false
		}
	}
	return true
}

func packAll(values []Value) List {
	packed := make(List, len(values))
	for i, value := range values {
		packed[i] = Pack(value)
	}
	return packed
}

// Unpack reverses Pack. A Reference comes back as the Code that spells it.
func Unpack(v Value) (Value, error) {
	switch v := v.(type) {
	case List:
		return unpackAll(v)
	case Object:
		if _, tagged := v["$"]; tagged {
			return unpackExpression(v)
		}
		unpacked := make(Object, len(v))
		for key, member := range v {
			value, err := Unpack(member)
			if err != nil {
				return nil, err
			}
			unpacked[strings.TrimPrefix(key, "$")] = value
		}
		return unpacked, nil
	}
	return v, nil
}

func unpackAll(values List) (unpacked List, err error) {
	unpacked = make(List, len(values))
	for i, value := range values {
		unpacked[i], err = Unpack(value)
		if err != nil {
			return nil, err
		}
	}
	return unpacked, nil
}

func unpackExpression(v Object) (Value, error) {
	of, err := unpackAll(v.List("of"))
	name := v.Text("name")
	switch v.Text("$") {
	case "blocks":
		return Blocks(of), err
	case "template":
		return Template(of), err
	case "call":
		return Call{Function: name, Arguments: of}, err
	case "variable":
		return Variable{
			Name: name, Description: v.Text("description"),
			StandIn: v.Text("stand_in"), Nonsensitive: v.Flag("nonsensitive"),
		}, nil
	case "file":
		return File{Path: name, AsPath: v.Flag("as_path")}, nil
	case "code":
		return Code(name), nil
	case "keyword":
		return Keyword(name), nil
	}
	return nil, fmt.Errorf("unknown kind of expression %q", v.Text("$"))
}
