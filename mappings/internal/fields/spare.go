package fields

import "github.com/import-infra/import-infra/mappings/model"

// Spare lets a step make the objects of a Bulk field, which it mostly leaves as they are, in one and the same map.
// The zero Spare is ready for use.
type Spare struct{ object model.Object }

// Object returns an empty object.
func (s *Spare) Object(size int) model.Object {
	object := s.object
	s.object = nil
	if object == nil {
		return make(model.Object, size)
	}
	return object
}

// Shared returns an object that was made from another. If the field is Bulk and they are equal, it returns that
// other, and keeps the first for the next call of Object.
func (s *Spare) Shared(f *Field, made, from model.Object) model.Object {
	if !f.Bulk || from == nil || !model.Equal(made, from) {
		return made
	}
	clear(made)
	s.object = made
	return from
}
