package generate

import (
	"path"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
)

// takeUnseen settles an entry whose object this run did not see. It is gone only if
// everything that could have shown it was read. Where it may or may not be, it is forgotten:
// that plans neither a destroy nor a create, and a run that sees it again takes it back.
func (r *reconciler) takeUnseen(entry *workspace.Entry, newcomers map[identity]bool) error {
	isLeaving := r.leaving[entry.Root]
	wasRead := isLeaving || r.live.wouldShow(entry.ID(), entry.Root)
	if r.isTakenOver(entry) {
		r.leaveInTheirFile(entry)
		if wasRead {
			r.report.warnf("%s was not found; take it out of your file, or a plan may create it again", entry.Address)
		}
	}
	switch {
	case entry.Status == workspace.Gone || entry.Status == workspace.Forgotten:
	case !wasRead:
		if !r.isExcluded(entry) {
			r.report.keepUnread(entry)
		}
		return r.takeStored(entry)
	case entry.Status == workspace.Elsewhere:
	case isLeaving && entry.Status == workspace.Managed:
		r.forget(entry)
		r.report.Dropped++
	case r.parentIsForgotten(entry):
		r.forget(entry)
	case wasMadeAnew(entry, newcomers):
		r.report.warnf("%s was made anew, so it is forgotten, and the new object is imported at another address. "+
			"If Terraform replaced it, run again with --state to keep the address", entry.Address)
		r.forget(entry)
	default:
		r.drop(entry)
	}
	return nil
}

// drop takes an entry out of the configuration.
func (r *reconciler) drop(entry *workspace.Entry) {
	r.report.Dropped++
	doubt := r.doubt(entry)
	if doubt == "" || entry.Status != workspace.Managed {
		entry.Retire(workspace.Gone)
		return
	}
	r.report.warnf("objects of %s that were not seen are forgotten, not destroyed: %s", entry.Type, doubt)
	r.forget(entry)
}

// doubt says why an object may exist although a whole listing lacks it, or is empty.
func (r *reconciler) doubt(entry *workspace.Entry) string {
	s := r.job.Survey
	endpoint := s.Catalog.Type(entry.Type).Endpoint
	variants := endpoint.Variants
	switch {
	case s.Request.Snapshot != "":
		return "the snapshot may be older than they are"
	case s.Resumed:
		return "what --resume went on from may be older than they are"
	case r.parentIsUnwalked(entry):
		return "their parent is deleted, and the API may still return them"
	case variants.Field != "" && slices.Contains(variants.Values[1:], entry.Model.Text(variants.Field)):
		return "the credentials may have stopped covering their " + variants.Field
	case len(endpoint.Known) > 0 && !slices.Contains(endpoint.Known, path.Base(entry.ImportID)):
		return "the API may have stopped listing them"
	}
	return ""
}

// parentIsUnwalked reports whether an entry's parent was listed, and its children were not asked for.
func (r *reconciler) parentIsUnwalked(child *workspace.Entry) bool {
	parent := r.job.Survey.Catalog.Type(child.Type).Parent
	return slices.ContainsFunc(strings.Split(child.ImportID, "/"), func(part string) bool {
		return r.live.unwalked[mappings.ID{Type: parent, ImportID: part}]
	})
}

// parentIsForgotten finds the children of an object that is deleted and still returned:
// the API may go on returning them too. A child's import id is its parent's, or extends it.
func (r *reconciler) parentIsForgotten(child *workspace.Entry) bool {
	parent := mappings.ID{Type: r.job.Survey.Catalog.Type(child.Type).Parent, ImportID: child.ImportID}
	for !r.forgotten[parent] {
		end := strings.LastIndex(parent.ImportID, "/")
		if end < 0 {
			return false
		}
		parent.ImportID = parent.ImportID[:end]
	}
	return true
}
