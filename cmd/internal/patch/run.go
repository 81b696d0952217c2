package patch

import (
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// run is the work on one root module.
type run struct {
	*Job
	catalog *mappings.Catalog
	// part is the root module within the job's directory, and dir its path.
	part, dir string
	withdrawn withdrawals
	secrets   report.Secrets

	// items are the live objects of the part, and live the same by each of their ids.
	items []*mappings.Item
	live  map[mappings.ID]*mappings.Item
	// held are the resources of the state, by the addresses that the code has for them.
	held map[addrs.Address][]*drift.Resource
	lock *lockFile

	tasks   []*task
	objects []*object
	// general holds what is left for a person, and is about no one finding.
	general []refusal
	// original is the code as it is, and code what the passes so far have made of it.
	original, code *reading
	// linkers belong to the reading that code is.
	linkers map[addrs.Module]*linker
	// children, provider and formerTypes are worked out when they are first needed.
	children    map[listed][]*mappings.Item
	provider    *release
	formerTypes map[string]string
}

// task is the work on one finding.
type task struct {
	*drift.Finding
	// item is a copy of the live object, with names for its code and its files.
	item *mappings.Item
	// resource is nil for an unmanaged object. address is where the object is declared, or has come to be.
	resource *drift.Resource
	address  addrs.Address
	// successor is the task of the object that was made in a missing one's place, and predecessor the reverse.
	successor, predecessor *task

	isPatched, isWithdrawn bool
	// isHome says that generate is to look after a new object.
	isHome bool
	// settled and left are as in Patched.
	settled, left []model.Path
	refusals      []refusal
}

func newRun(j *Job, part string, holds func(root string) bool) *run {
	r := &run{
		Job: j, catalog: j.Check.Survey.Catalog, part: part, dir: j.dirOf(part),
		live: map[mappings.ID]*mappings.Item{}, held: map[addrs.Address][]*drift.Resource{},
	}
	for _, item := range j.Drift.Items {
		if !holds(item.Root.ID) {
			continue
		}
		r.items = append(r.items, item)
		for _, id := range item.IDs() {
			r.live[id] = item
		}
	}
	return r
}

func (j *Job) dirOf(part string) string { return filepath.Join(j.Dir, part) }

// patch makes each pass, and adds what comes of them to a result.
func (r *run) patch(findings []*drift.Finding, result *Result) error {
	if len(findings) == 0 {
		return nil
	}
	needsImports := slices.ContainsFunc(findings, func(f *drift.Finding) bool { return f.Status != drift.Changed })
	if err := r.read(needsImports); err != nil {
		return err
	}
	if err := r.code.root.Err(); err != nil {
		return err
	}
	r.makeTasks(findings)
	for _, pass := range []func() error{r.reimport, r.add, r.change, r.remove} {
		if err := pass(); err != nil {
			return err
		}
	}
	r.noteShadows()
	for _, o := range r.objects {
		clear(o.seen[:]) // they hold on to the evaluations, which for large code are most of the memory in use
	}
	files, err := r.withLockFile()
	if err != nil {
		return err
	}
	return r.report(files, result)
}

// addSecretVariables keeps out of the diff the credentials that stand beside other values in a variable file.
func (r *run) addSecretVariables() {
	for name, variable := range r.code.Root.Variables {
		if !variable.Sensitive && !variable.Type.IsPrimitiveType() && variable.Expr("type") != nil {
			continue
		}
		value := r.code.root.Variable(name)
		text, _ := plainValue(value).(model.String)
		if start, end := mappings.SecretByName(name, string(text)); variable.Sensitive || end > start {
			r.secrets.AddCty(value)
		}
	}
}

func (r *run) makeTasks(findings []*drift.Finding) {
	byInstance := map[string]*drift.Resource{}
	for _, f := range findings {
		byInstance[f.Source+" "+f.Address] = nil
	}
	for _, resources := range r.held {
		for _, resource := range resources {
			key := resource.Source + " " + resource.Address
			if _, isWanted := byInstance[key]; isWanted {
				byInstance[key] = resource
			}
		}
	}
	unmanaged := map[mappings.ID]*task{}
	for _, f := range findings {
		t := &task{Finding: f, resource: byInstance[f.Source+" "+f.Address], isWithdrawn: r.withdrawn[f] != ""}
		if t.resource != nil {
			t.address = t.resource.Declared
		}
		if f.Status == drift.Unmanaged {
			unmanaged[f.Item.ID()] = t
		}
		r.tasks = append(r.tasks, t)
	}
	for _, t := range r.tasks {
		if t.Status == drift.Missing && t.Twin != nil && unmanaged[t.Twin.Item.ID()] != nil {
			t.successor = unmanaged[t.Twin.Item.ID()]
			t.successor.predecessor = t
		}
	}
	r.nameItems()
}

// advance makes a reading the one that later passes start from.
func (r *run) advance(next *reading) {
	r.code = newReading(next.Config, next.files, next.state)
	r.code.tried = next
	r.code.scanned = next.scanned // it does not depend on origins
	r.linkers = nil
}

// locate returns the instance of a task's resource, or else the reason why it cannot be edited.
// There is neither if the code does not declare it.
func (r *run) locate(t *task) (*config.Instance, reason) {
	switch {
	case t.resource == nil:
		return nil, reason{text: "it is in the state of another directory"}
	case len(r.held[t.resource.Declared]) > 1:
		return nil, reason{text: "several states have this address"}
	}
	instance := r.code.instance(t.address)
	if instance == nil {
		return nil, r.code.whyUnexpanded(t.address)
	}
	t.address = instance.Address
	return instance, reason{}
}

// noteShadows lists the variable files that would undo an edit of Terragrunt's inputs.
func (r *run) noteShadows() {
	for _, name := range slices.Sorted(maps.Keys(r.code.Root.Variables)) {
		assignment := r.code.root.Shadow(r.code.Root.Variables[name])
		if assignment == nil {
			continue
		}
		if model.Equal(plainValue(r.code.root.Variable(name)), plainValue(r.original.root.Variable(name))) {
			continue
		}
		text := "this file sets it too, and Terraform prefers a variable file to Terragrunt's inputs; take it out here"
		left := refusal{reason: reason{text: text, place: r.code.placeAt(assignment.Range())}}
		left.Refusal = Refusal{Status: drift.Changed, Subject: "var." + name}
		r.general = append(r.general, left)
	}
}

func (r *run) report(files contents, result *Result) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		old := r.original.Raw(name) // what the edits were made to
		if old == nil {
			var err error
			old, err = workspace.ReadFile(r.dir, name)
			if err != nil {
				return err
			}
		}
		change := workspace.Change{Path: path.Join(r.part, name), Old: old, New: files[name]}
		result.Changes = append(result.Changes, change)
	}
	lines := lineMaps{}
	left := slices.Clone(r.general)
	addresses := r.managedAddresses()
	for _, t := range r.tasks {
		left = append(left, t.refusals...)
		if t.isPatched && t.successor == nil {
			result.Patched = append(result.Patched, r.patched(t, addresses))
		}
	}
	for _, refusal := range left {
		before := r.original.Raw(refusal.place.file)
		after, isChanged := files[refusal.place.file]
		if !isChanged {
			after = before
		}
		result.Refusals = append(result.Refusals, refusal.in(r.dir, before, lines))
		result.Remaining = append(result.Remaining, refusal.in(r.dir, after, lines))
	}
	for _, name := range r.original.FilesRead() {
		result.reach = max(result.reach, levelsUp(path.Join(r.part, name)))
	}
	return nil
}

// listed identifies an object as its children name it.
type listed struct{ typeName, root, id string }

// managedAddresses returns the addresses of the parents of the patched objects.
func (r *run) managedAddresses() map[listed]addrs.Address {
	addresses := map[listed]addrs.Address{}
	isPatchedChild := func(t *task) bool { return t.isPatched && t.item != nil && t.item.ParentID != "" }
	if !slices.ContainsFunc(r.tasks, isPatchedChild) {
		return addresses
	}
	for _, h := range r.holdings() {
		addresses[listed{h.item.Type.Name, h.item.Root.ID, h.item.ObjectID}] = h.instance.Address
	}
	return addresses
}

func (r *run) patched(t *task, addresses map[listed]addrs.Address) Patched {
	patched := Patched{
		Status: t.Status, Module: r.part, Address: t.address.String(),
		finding: t.Finding, settled: t.settled, left: t.left,
	}
	if t.item != nil {
		if parent, isManaged := addresses[listed{t.item.Type.Parent, t.Root.ID, t.item.ParentID}]; isManaged {
			patched.parent = parent.String()
		}
	}
	return patched
}

// holding is a live object with the instance that manages it, or that is to import it.
type holding struct {
	item     *mappings.Item
	instance *config.Instance
	// stored is what the state has, or will have.
	stored model.Object
}

// holdings returns them in the order of the instances.
func (r *run) holdings() []holding {
	if r.code.holdings != nil {
		return r.code.holdings
	}
	r.code.holdings = []holding{}
	for _, instance := range r.code.root.Instances() {
		if instance.Address.Mode != addrs.Managed {
			continue
		}
		stored := r.code.state[instance.Address]
		if item := r.managedBy(instance.Address.Type, stored); stored != nil && item != nil {
			r.code.holdings = append(r.code.holdings, holding{item, instance, stored})
		}
	}
	return r.code.holdings
}

// managedBy returns the live object of a resource that manages one whole, or nil.
func (r *run) managedBy(typeName string, attributes model.Object) *mappings.Item {
	if t := r.catalog.Type(r.declaredType(typeName)); t != nil {
		return r.live[t.IDOf(attributes)]
	}
	return nil
}
