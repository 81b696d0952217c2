package aws

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/import-infra/import-infra/discover"
)

// detailConcurrency is how many objects of one listing are completed at a time.
const detailConcurrency = 8

// body is an object in the making. It keeps the first error that it is given.
type body struct {
	id     string
	fields map[string]any
	err    error
}

// identify sets the object's id.
func (b *body) identify(id *string) { b.id = aws.ToString(id) }

// set adds a field, which may be any of the SDK's values.
func (b *body) set(name string, value any) { b.merge(map[string]any{name: value}, nil) }

// fail reports whether a call went wrong, and notes it.
func (b *body) fail(err error) bool {
	b.err = cmp.Or(b.err, err)
	return err != nil
}

// expect notes a success that lacks what was asked for, and returns present.
func (b *body) expect(present bool) bool {
	if !present {
		b.fail(errHollow)
	}
	return present
}

// merge adds the fields of a call's output.
func (b *body) merge(output any, err error) {
	if b.fail(err) {
		return
	}
	text, err := json.Marshal(output)
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var fields map[string]any
	if b.fail(err) || b.fail(decoder.Decode(&fields)) {
		return
	}
	delete(fields, "ResultMetadata")
	tidy(fields)
	maps.Copy(b.fields, fields)
}

// mergeIfAny is merge for a setting that a bucket may not have.
func (b *body) mergeIfAny(output any, err error) {
	if !isAbsent(err) || codeOf(err) == "NoSuchBucket" {
		b.merge(output, err)
	}
}

// tidy removes the fields that the API did not send, and gives all tags one form.
func tidy(value any) {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(_ string, member any) bool { return member == nil })
		for _, member := range value {
			tidy(member)
		}
		for _, name := range []string{"Tags", "TagList", "TagSet"} {
			asMap(value, name, "Tags")
		}
	case []any:
		for _, element := range value {
			tidy(element)
		}
	}
}

// asMap turns a field that lists keys and values into a map.
func asMap(fields map[string]any, from, to string) {
	pairs, listed := fields[from].([]any)
	if !listed {
		return
	}
	members := map[string]any{}
	for _, element := range pairs {
		pair, _ := element.(map[string]any)
		if key, ok := cmp.Or(pair["Key"], pair["TagKey"]).(string); ok {
			members[key] = cmp.Or[any](pair["Value"], pair["TagValue"], "")
		}
	}
	delete(fields, from)
	fields[to] = members
}

// object returns the finished object, or one that is marked as not read. The error
// is for a fault that is not this object's own.
func (b *body) object() (*discover.Object, error) {
	switch {
	case b.id == "":
		return nil, errors.New("an entry of the listing has no id")
	case isDenied(b.err):
		return &discover.Object{ID: b.id, Refused: explain(b.err).Error()}, nil
	case concernsOneObject(b.err):
		return &discover.Object{ID: b.id, Refused: explain(b.err).Error(), Cause: discover.Unexplained}, nil
	case b.err != nil:
		return nil, b.err
	}
	text, err := json.Marshal(b.fields)
	return &discover.Object{ID: b.id, Body: string(text)}, err
}

// describe makes an object of each item of a listing, unless that failed.
// complete identifies it, and adds what the listing leaves out.
func describe[T any](items []T, err error, complete func(T, *body)) ([]*discover.Object, error) {
	if err != nil {
		return nil, err
	}
	objects := make([]*discover.Object, len(items))
	var group errgroup.Group
	var failed atomic.Bool
	group.SetLimit(detailConcurrency)
	for i := 0; i < len(items) && !failed.Load(); i++ {
		group.Go(func() (err error) {
			b := &body{fields: map[string]any{}}
			if _, onlyName := any(items[i]).(string); !onlyName {
				b.merge(items[i], nil)
			}
			complete(items[i], b)
			objects[i], err = b.object()
			failed.CompareAndSwap(false, err != nil)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return objects, nil
}

// only makes the one object that a parent has of a type.
func only[T any](id *string, output T, err error) ([]*discover.Object, error) {
	return describe([]T{output}, err, func(_ T, b *body) { b.identify(id) })
}

// within makes objects of entries of a parent's body.
func within(entries gjson.Result, complete func(gjson.Result, *body)) ([]*discover.Object, error) {
	var raw []json.RawMessage
	for _, entry := range entries.Array() {
		raw = append(raw, json.RawMessage(entry.Raw))
	}
	return describe(raw, nil, func(entry json.RawMessage, b *body) { complete(gjson.ParseBytes(entry), b) })
}

// text is a field of a parent's body, as the SDK's inputs take it.
func text(parent gjson.Result, field string) *string { return aws.String(parent.Get(field).String()) }
