package ovirt

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/import-infra/import-infra/discover"
)

func (s *source) named(l link) link { return link{ID: l.ID, Name: s.names[l.ID]} }

func (s *source) listVMs(ctx context.Context) ([]virtualMachine, error) {
	return s.vms.get(func() ([]virtualMachine, error) {
		vms, err := search[virtualMachine](ctx, s, "vms")
		for i := range vms {
			vms[i].Cluster = s.named(vms[i].Cluster)
		}
		return vms, err
	})
}

func (s *source) listTemplates(ctx context.Context) ([]template, error) {
	return s.templates.get(func() ([]template, error) {
		templates, err := search[template](ctx, s, "templates")
		for i := range templates {
			templates[i].Cluster = s.named(templates[i].Cluster)
		}
		return templates, err
	})
}

// plainDisks reads the disks in one piece. For these the engine searches first and
// cuts the result to max afterwards, so that every page but the first is empty.
func (s *source) plainDisks(ctx context.Context) ([]disk, error) {
	return s.disks.get(func() ([]disk, error) { return readList[disk](ctx, s, "/disks", "disks") })
}

func (s *source) listDisks(ctx context.Context) ([]disk, error) {
	disks, err := s.plainDisks(ctx)
	if err != nil {
		return nil, err
	}
	clusters, err := s.clustersByDisk(ctx)
	if err != nil && s.narrowed {
		return nil, err
	}
	if err := s.checkAttachedAreListed(ctx, disks, clusters); err != nil {
		return nil, err
	}
	disks = slices.Clone(disks)
	for i := range disks {
		d := &disks[i]
		d.HasTotalSize = d.TotalSize != nil
		d.Clusters = sorted(clusters[d.ID])
		d.Domains = sorted(d.Domains)
		for j, domain := range d.Domains {
			d.Domains[j] = s.named(domain)
		}
	}
	return disks, nil
}

// checkAttachedAreListed fails a listing that lacks a disk which is attached and which the user may read.
func (s *source) checkAttachedAreListed(ctx context.Context, disks []disk, attached map[string][]link) error {
	listed := make(map[string]bool, len(disks))
	for _, d := range disks {
		listed[d.ID] = true
	}
	for _, id := range slices.Sorted(maps.Keys(attached)) {
		if listed[id] || id == "" {
			continue
		}
		exists, err := s.exists(ctx, "/disks/"+url.PathEscape(id))
		if exists {
			return fmt.Errorf("the listing is not whole: it lacks %s, which is attached", id)
		}
		if err != nil && !discover.IsRefusal(err) {
			return err
		}
	}
	return nil
}

func sorted(links []link) []link {
	return slices.Compact(slices.SortedFunc(slices.Values(links), func(a, b link) int {
		return cmp.Compare(a.ID, b.ID)
	}))
}

// clustersByDisk finds where each disk is used: a disk itself is in no cluster.
func (s *source) clustersByDisk(ctx context.Context) (map[string][]link, error) {
	vms, vmsErr := s.listVMs(ctx)
	templates, templatesErr := s.listTemplates(ctx)
	owners := map[string]link{}
	for _, vm := range vms {
		owners["/vms/"+url.PathEscape(vm.ID)] = vm.Cluster
	}
	for _, t := range templates {
		if t.Cluster.ID != "" {
			owners["/templates/"+url.PathEscape(t.ID)] = t.Cluster
		}
	}
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(discover.Concurrency)
	clusters := map[string][]link{}
	for path, cluster := range owners {
		group.Go(func() error {
			attachments, err := s.attachmentsOf(ctx, path)
			mu.Lock()
			defer mu.Unlock()
			for _, a := range attachments {
				clusters[a.Disk.ID] = append(clusters[a.Disk.ID], cluster)
			}
			return err
		})
	}
	return clusters, cmp.Or(group.Wait(), vmsErr, templatesErr)
}

func (s *source) attachmentsOf(ctx context.Context, owner string) ([]attachment, error) {
	stored, _ := s.attachments.LoadOrStore(owner, &memo[[]attachment]{})
	shared, _ := stored.(*memo[[]attachment])
	return shared.get(func() ([]attachment, error) {
		return readList[attachment](ctx, s, owner+"/diskattachments", "disk_attachments")
	})
}

// listAttachments names each attachment after its disk, as it has no name of its own.
func (s *source) listAttachments(ctx context.Context, vm string) ([]attachment, error) {
	attachments, err := s.attachmentsOf(ctx, "/vms/"+url.PathEscape(vm))
	if err != nil {
		return nil, err
	}
	disks, err := s.plainDisks(ctx)
	if err != nil && !discover.IsRefusal(err) {
		return nil, err
	}
	attachments = slices.Clone(attachments)
	for i, a := range attachments {
		if j := slices.IndexFunc(disks, func(d disk) bool { return d.ID == a.Disk.ID }); j >= 0 {
			attachments[i].Disk.Name = disks[j].Alias
		}
	}
	return attachments, nil
}

func (s *source) listNICs(ctx context.Context, vm string) ([]nic, error) {
	nics, err := readList[nic](ctx, s, "/vms/"+url.PathEscape(vm)+"/nics", "nics")
	for _, n := range nics {
		if n.Profile != nil {
			*n.Profile = s.named(*n.Profile)
		}
	}
	return nics, err
}
