package survey

import (
	"fmt"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/discover"
)

// ReadSnapshot reads a snapshot file.
func ReadSnapshot(path string) (inventory *discover.Inventory, err error) {
	data, err := textfile.Read(path)
	if err == nil {
		inventory, err = discover.ParseSnapshot(data)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the snapshot %s: %w", path, err)
	}
	return inventory, nil
}

func (s *Survey) loadSnapshot() (err error) {
	s.Inventory, err = ReadSnapshot(s.Request.Snapshot)
	if err != nil {
		return err
	}
	if asked := s.Request.Platform; asked != "" && asked != s.Inventory.Platform {
		return fmt.Errorf("%s is a snapshot of %s, not of %s; drop --platform", s.Request.Snapshot,
			s.Inventory.Platform, asked)
	}
	s.Request.Platform = s.Inventory.Platform
	return nil
}

// narrowSnapshot cuts the inventory down to what a live run with the same
// request would have read. What the snapshot lacks becomes a gap.
func (s *Survey) narrowSnapshot() error {
	inv := s.Inventory
	roots, err := s.chosenRoots()
	if err != nil {
		return err
	}
	inv.Roots = roots
	inv.Scope = Inherit(s.Platform, s.Request.Scope, inv.Scope)
	s.Request.Scope = inv.Scope
	s.Selection, err = s.Selection.Within(inv.Scope)
	if err != nil {
		return err
	}
	wanted := map[discover.Listing]bool{}
	for _, kind := range s.Catalog.Kinds(s.Selection.Types) {
		for _, root := range roots {
			if slices.Contains(kind.Roots, root.Kind) {
				wanted[discover.Listing{Type: kind.Type, Root: root.ID}] = true
			}
		}
	}
	inv.Narrow(wanted, "the snapshot does not hold this type")
	return s.checkReach(roots)
}

func (s *Survey) chosenRoots() ([]discover.Root, error) {
	if len(RootKinds(s.Platform, s.Request.Scope)) == 0 {
		return s.Inventory.Roots, nil
	}
	chosen := map[discover.Root]bool{}
	for _, flag := range s.Platform.Flags {
		for _, typed := range s.Request.Scope[flag.Name] {
			found := flag.Root == ""
			for _, root := range s.Inventory.Roots {
				if root.Kind == flag.Root && (flag.Switch || answersTo(root, flag.Spelt(typed))) {
					chosen[root] = true
					found = true
				}
			}
			if !found {
				return nil, fmt.Errorf("the snapshot has nothing for --%s %s; it holds %s", flag.Name, typed,
					Describe(s.Inventory.Roots))
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Inventory.Roots), func(root discover.Root) bool {
		return !chosen[root] && s.Catalog.Common[root.Kind] == ""
	}), nil
}

func answersTo(root discover.Root, name string) bool {
	return strings.EqualFold(root.Name, name) || strings.EqualFold(root.ID, name)
}
