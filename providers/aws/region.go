package aws

import (
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// account is what the regions of one run share.
type account struct {
	config        aws.Config
	id, partition string
	// everywhere holds what is the same in every region.
	everywhere memory
	caveats    caveats
}

// region is the way to one region's services. Its clients are made on first use.
type region struct {
	*account
	name   string
	config aws.Config
	memory memory
}

func (a *account) region(name string) *region {
	r := &region{account: a, name: name, config: a.config.Copy()}
	r.config.Region = name
	return r
}

// memory keeps what several listers need, so that it is made or asked for once.
type memory struct{ slots sync.Map }

type slot[T any] struct {
	once  sync.Once
	value T
	err   error
}

// remember returns the one value of type T, which the first caller produces.
func remember[T any](m *memory, produce func() (T, error)) (T, error) {
	return rememberNamed(m, "", produce)
}

// slotKey tells values apart by their type, and by a name.
type slotKey[T any] string

// rememberNamed is remember for a type of which each name has a value.
func rememberNamed[T any](m *memory, name string, produce func() (T, error)) (T, error) {
	stored, _ := m.slots.LoadOrStore(slotKey[T](name), &slot[T]{})
	s, _ := stored.(*slot[T])
	s.once.Do(func() { s.value, s.err = produce() })
	return s.value, s.err
}

// client returns the region's one client of a service: the adaptive rate is kept in it.
func client[Client, Options any](
	r *region, build func(aws.Config, ...func(*Options)) *Client, options ...func(*Options),
) *Client {
	made, _ := remember(&r.memory, func() (*Client, error) { return build(r.config, options...), nil })
	return made
}

// where returns the items for which keep holds, and leaves the slice as it is.
func where[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
