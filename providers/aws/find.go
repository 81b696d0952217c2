package aws

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
)

// finder makes the primary read of one object, by its import id without the region.
// An error for which isAbsent holds means the same as false.
type finder func(ctx context.Context, r *region, id string) (exists bool, err error)

func finders() map[string]finder {
	all := ec2Finders()
	maps.Copy(all, serviceFinders())
	return all
}

// Find reads one object by its id. The object comes without a body.
func (s *source) Find(ctx context.Context, lookup discover.Lookup) (*discover.Object, error) {
	id := strings.TrimSuffix(lookup.Reference, "@"+lookup.Root.ID)
	exists, err := s.exists(ctx, lookup.Kind.Type, lookup.Root, id)
	if !exists || err != nil {
		return nil, explain(err)
	}
	return &discover.Object{ID: id}, nil
}

func (s *source) exists(ctx context.Context, typeName string, root discover.Root, id string) (bool, error) {
	find := s.finders[typeName]
	if find == nil {
		return false, errors.ErrUnsupported
	}
	exists, err := find(ctx, s.regions[root.ID], id)
	if isAbsent(err) {
		return false, nil
	}
	return exists, err
}

// withoutDeleted drops the listed objects that could not be completed because they
// have been deleted. A secondary read may say "not found" of an object that exists,
// so the primary read decides.
func (s *source) withoutDeleted(
	ctx context.Context, request discover.Request, objects []*discover.Object,
) []*discover.Object {
	return slices.DeleteFunc(objects, func(object *discover.Object) bool {
		if object.Cause != discover.Unexplained {
			return false
		}
		id := object.ID
		if request.Kind.Type == "aws_iam_role_policy" {
			id = request.Parent.ID + ":" + id
		}
		exists, err := s.exists(ctx, request.Kind.Type, request.Root, id)
		return !exists && err == nil
	})
}

// succeeded takes the results of a call that fails unless its object exists.
func succeeded[Output any](_ Output, err error) (bool, error) { return err == nil, err }

// among looks in a list that answers a read by id. The SDK gives nil for a list
// that the answer lacks, which unlike an empty one proves nothing.
func among[Item any](items []Item, matches func(Item) bool) (bool, error) {
	if items == nil {
		return false, errors.New("the answer lacks its list")
	}
	return slices.ContainsFunc(items, matches), nil
}

// split takes an import id apart into exactly so many parts.
func split(id, separator string, count int) ([]string, error) {
	parts := strings.SplitN(id, separator, count)
	if len(parts) < count || slices.Contains(parts, "") {
		return nil, fmt.Errorf("%q does not name one object", id)
	}
	return parts, nil
}

// parentWith is the body of a parent of which only one field is known.
func parentWith(field, value string) gjson.Result {
	body, _ := json.Marshal(map[string]string{field: value}) // strings always encode
	return gjson.ParseBytes(body)
}

// settingFinder is for the one object that a parent has of a type. Its lister is
// a read by id, which takes the id from a field of the parent.
func settingFinder(list lister, field string) finder {
	return func(ctx context.Context, r *region, id string) (bool, error) {
		objects, err := list(ctx, r, parentWith(field, id))
		return len(objects) > 0, err
	}
}
