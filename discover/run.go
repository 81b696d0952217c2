package discover

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

// Concurrency is how many listings are under way at most.
const Concurrency = 32

// Progress is how far a discovery has come. A step is one type in one root.
type Progress struct {
	Done, Steps, Objects int
}

// Run lists every kind in every root that holds it, parents before children.
// kinds must include the parent of each kind. A listing that fails becomes a
// Gap, and leaves out its type in that root altogether; the only error is the
// context's. report is called from one goroutine at a time.
func Run(ctx context.Context, source Source, kinds []Kind, report func(Progress)) (*Inventory, error) {
	r := &run{source: source, kinds: kinds, report: report, slots: semaphore.NewWeighted(Concurrency)}
	r.inventory.Roots = slices.Clone(source.Roots())
	if connected, ok := source.(Connected); ok {
		r.inventory.Connection = connected.Connection()
	}
	r.progress.Steps = Steps(r.inventory.Roots, kinds)
	report(r.progress)

	var group errgroup.Group
	group.SetLimit(Concurrency)
	for _, root := range r.inventory.Roots {
		for _, kind := range r.childrenOf("", root) {
			group.Go(func() error {
				r.walk(ctx, kind, root, outcome{objects: []*Object{nil}})
				return ctx.Err()
			})
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	r.confirmRefusals(ctx)
	r.inventory.sort()
	return &r.inventory, ctx.Err()
}

// Steps counts the pairs of a root and a kind that it holds.
func Steps(roots []Root, kinds []Kind) int {
	steps := 0
	for _, root := range roots {
		for _, kind := range kinds {
			if slices.Contains(kind.Roots, root.Kind) {
				steps++
			}
		}
	}
	return steps
}

type run struct {
	source Source
	kinds  []Kind
	slots  *semaphore.Weighted

	mu        sync.Mutex
	inventory Inventory
	progress  Progress
	report    func(Progress)
}

// outcome is what came of listing one type in one root.
type outcome struct {
	objects []*Object
	gaps    []Gap
}

func (r *run) childrenOf(parent string, root Root) []Kind {
	var children []Kind
	for _, kind := range r.kinds {
		if kind.Parent == parent && slices.Contains(kind.Roots, root.Kind) {
			children = append(children, kind)
		}
	}
	return children
}

// walk lists a kind under each of its parents, and then its own children. A
// kind without a parent is listed once, under the nil object.
func (r *run) walk(ctx context.Context, kind Kind, root Root, parents outcome) {
	found := r.listUnder(ctx, kind, root, parents.objects)
	found.gaps = append(found.gaps, parents.gaps...) // children of what was not read were not read
	r.record(Listing{Type: kind.Type, Root: root.ID}, found)
	if kind.Endpoint != nil {
		found.objects = slices.DeleteFunc(slices.Clone(found.objects), func(o *Object) bool {
			return kind.Endpoint.Shallow.Holds(o.Body)
		})
	}
	for _, child := range r.childrenOf(kind.Type, root) {
		r.walk(ctx, child, root, found)
	}
}

func (r *run) listUnder(ctx context.Context, kind Kind, root Root, parents []*Object) outcome {
	outcomes := make([]outcome, len(parents))
	var group errgroup.Group
	group.SetLimit(Concurrency)
	for i, parent := range parents {
		group.Go(func() (err error) {
			outcomes[i], err = r.list(ctx, Request{Kind: kind, Root: root, Parent: parent})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return outcome{gaps: []Gap{{Failed: true, Reason: err.Error()}}}
	}
	var all outcome
	for _, one := range outcomes {
		all.objects = append(all.objects, one.objects...)
		all.gaps = append(all.gaps, one.gaps...)
	}
	return all
}

func (r *run) list(ctx context.Context, request Request) (outcome, error) {
	if err := r.slots.Acquire(ctx, 1); err != nil {
		return outcome{}, err
	}
	objects, err := r.source.List(ctx, request)
	r.slots.Release(1)
	if IsRefusal(err) {
		gap := Gap{Object: request.Parent.lookUp("id"), Reason: err.Error(), Cause: CauseOf(err)}
		return outcome{gaps: []Gap{gap}}, nil
	}
	var found outcome
	for _, object := range objects {
		if object.Refused != "" {
			found.gaps = append(found.gaps, object.gap())
			continue
		}
		object.Type = request.Kind.Type
		object.Root = request.Root
		object.Parent = request.Parent
		found.objects = append(found.objects, object)
	}
	return found, err
}

func (r *run) record(listing Listing, found outcome) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.inventory.Objects = append(r.inventory.Objects, found.objects...)
	for _, gap := range found.gaps {
		gap.Listing = listing
		r.inventory.Gaps = append(r.inventory.Gaps, gap)
	}
	if len(found.gaps) == 0 {
		r.inventory.Whole = append(r.inventory.Whole, listing)
	}
	r.progress.Done++
	r.progress.Objects += len(found.objects)
	r.report(r.progress)
}

// confirmRefusals turns refusals into failures if the credentials have lapsed.
func (r *run) confirmRefusals(ctx context.Context) {
	gaps := r.inventory.Gaps
	if !slices.ContainsFunc(gaps, func(gap Gap) bool { return !gap.Failed }) {
		return
	}
	err := r.source.Confirm(ctx)
	for i := range gaps {
		if err != nil && !gaps[i].Failed {
			gaps[i].Failed = true
			gaps[i].Reason = "the credentials stopped working during the run: " + err.Error()
		}
	}
}
