package drift

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/ask"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file compares, by asking their own providers, the resources that the survey cannot.

// answer is what a provider said of a resource.
type answer struct {
	ask.Refreshed
	resource *Resource
}

// AskProviders has the user's providers read each managed resource whose type the survey's
// platform does not compare. Run then reports on those too. options.Dir is not used.
func (check *Check) AskProviders(ctx context.Context, user *console.Console, options ask.Options) error {
	expected := check.Baseline.expect(check.Survey.Catalog)
	untranslated := setOf(expected.untranslated)
	var dirs []string
	byDir := map[string][]*Resource{}
	for i := range check.Baseline.Resources {
		resource := &check.Baseline.Resources[i]
		if expected.unsupported[resource] == "" && !untranslated[resource] {
			continue
		}
		if resource.Dir == "" {
			return fmt.Errorf("--ask-provider needs the provider blocks behind %s; name their directory too, "+
				"as in drift DIR --state FILE", resource.Source)
		}
		if byDir[resource.Dir] == nil {
			dirs = append(dirs, resource.Dir)
		}
		byDir[resource.Dir] = append(byDir[resource.Dir], resource)
	}
	for _, options.Dir = range dirs {
		if err := check.askIn(ctx, user, options, byDir[options.Dir]); err != nil {
			return err
		}
	}
	return nil
}

func setOf(resources []*Resource) map[*Resource]bool {
	set := map[*Resource]bool{}
	for _, resource := range resources {
		set[resource] = true
	}
	return set
}

func (check *Check) askIn(ctx context.Context, user *console.Console, options ask.Options, all []*Resource) error {
	session, err := ask.Open(user, options)
	if err != nil {
		return err
	}
	defer session.Close()
	instances := make([]run.Instance, len(all))
	for i, resource := range all {
		instances[i] = resource.Instance
	}
	refreshed, err := session.Refresh(ctx, instances)
	for i, one := range refreshed {
		check.answers = append(check.answers, answer{one, all[i]})
	}
	return err
}

// withdrawAsked takes the resources that a provider was asked about out of those that are not compared.
func (c *checker) withdrawAsked() {
	asked := map[*Resource]bool{}
	for _, a := range c.answers {
		asked[a.resource] = true
		tally := Tally{Type: a.resource.Type, Reason: c.unsupported[a.resource]}
		c.notChecked[tally]--
		if c.notChecked[tally] <= 0 {
			delete(c.notChecked, tally)
		}
	}
	c.untranslated = slices.DeleteFunc(slices.Clone(c.untranslated), func(r *Resource) bool { return asked[r] })
}

func (c *checker) checkAnswer(a answer) {
	resource := a.resource
	finding := &Finding{Type: resource.Type, ID: resource.Attributes.Text("id"), asked: true}
	finding.setResource(resource)
	switch {
	case errors.Is(a.Err, ask.ErrBuiltIn):
		c.notChecked[Tally{Type: resource.Type, Reason: a.Err.Error()}]++
		return
	case a.Err != nil:
		finding.Status = Unknown
		finding.Reason = a.Err.Error()
		finding.Next = "Mend the cause and run again."
	case a.Live == nil:
		finding.Status = Missing
		finding.Reason = "its provider finds no such object"
		finding.Values = withoutSensitive(a.Type.Chosen(a.Stored), resource.Sensitive)
	default:
		finding.Status = Changed
		finding.Changes = c.changesIn(a)
		finding.Next = "To keep the change, put it in the code; to undo it, apply."
	}
	if finding.Status == Changed && len(finding.Changes) == 0 {
		c.inSync++
		c.answeredInSync[finding.subject()] = true
		return
	}
	c.add(finding)
}

// changesIn compares an object with its state, and counts the attributes that it passes over.
func (c *checker) changesIn(a answer) []Change {
	resource := a.resource
	expected := mappings.Expected{Attributes: a.Stored, Ignored: resource.Ignored, Sensitive: resource.Sensitive}
	comparison := a.Type.Compare(expected, a.Live)
	c.noteUnchecked(&expectation{resource: resource}, comparison.Unchecked)
	var changes []Change
	filled := map[string]bool{}
	for _, exact := range comparison.Changes {
		// Another resource, such as an attachment, often fills these in after the state of this one is written.
		name := exact.Path[0].Name
		if name != "tags_all" && a.Type.Computed(name) && model.IsEmpty(a.Stored[name]) && !resource.sets(name) {
			filled[name] = true
			continue
		}
		changes = append(changes, newChange(exact))
	}
	for name := range filled {
		const reason = "the state has no value for it, and the code leaves it to the provider"
		c.attributes[Tally{Type: resource.Type, Attribute: name, Reason: reason}]++
	}
	return changes
}

// describeAsked adds the objects that providers were asked about to the description of a scope.
func (c *checker) describeAsked(scope string) string {
	if len(c.answers) == 0 {
		return scope
	}
	asked := "what the providers read of " + console.Count(len(c.answers), "object")
	if scope == "" {
		return asked
	}
	return scope + " and " + asked
}
