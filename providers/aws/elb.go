package aws

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
)

func loadBalancerListers() map[string]lister {
	return map[string]lister{
		"aws_lb":                         listLoadBalancers,
		"aws_lb_listener":                listListeners,
		"aws_lb_listener_rule":           listListenerRules,
		"aws_lb_target_group":            listTargetGroups,
		"aws_lb_target_group_attachment": listTargets,
	}
}

func (r *region) elb() *elb.Client { return client(r, elb.NewFromConfig) }

// identifyWithTags identifies any of the service's objects, and adds its tags.
func identifyWithTags(ctx context.Context, r *region, b *body, arn *string) {
	b.identify(arn)
	found, err := r.elb().DescribeTags(ctx, &elb.DescribeTagsInput{ResourceArns: []string{b.id}})
	if !b.fail(err) && len(found.TagDescriptions) > 0 {
		b.set("Tags", found.TagDescriptions[0].Tags)
	}
}

// mapAttributes makes a map of the attributes. Durations become numbers: as text
// under a name such as lb_cookie.duration_seconds, a snapshot would take them for secrets.
func mapAttributes(b *body) {
	asMap(b.fields, "Attributes", "Attributes")
	attributes, _ := b.fields["Attributes"].(map[string]any)
	for name, value := range attributes {
		if seconds, err := strconv.Atoi(fmt.Sprint(value)); err == nil && strings.HasSuffix(name, ".duration_seconds") {
			attributes[name] = seconds
		}
	}
}

func listLoadBalancers(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	balancers, err := collect(ctx, elb.NewDescribeLoadBalancersPaginator(r.elb(), nil),
		func(page *elb.DescribeLoadBalancersOutput) []types.LoadBalancer { return page.LoadBalancers })
	return describe(balancers, err, func(balancer types.LoadBalancer, b *body) {
		identifyWithTags(ctx, r, b, balancer.LoadBalancerArn)
		b.merge(r.elb().DescribeLoadBalancerAttributes(ctx,
			&elb.DescribeLoadBalancerAttributesInput{LoadBalancerArn: balancer.LoadBalancerArn}))
		mapAttributes(b)
	})
}

func listListeners(ctx context.Context, r *region, balancer gjson.Result) ([]*discover.Object, error) {
	listeners, err := collect(ctx,
		elb.NewDescribeListenersPaginator(r.elb(), &elb.DescribeListenersInput{
			LoadBalancerArn: text(balancer, "LoadBalancerArn"),
		}),
		func(page *elb.DescribeListenersOutput) []types.Listener { return page.Listeners })
	return describe(listeners, err, func(listener types.Listener, b *body) {
		identifyWithTags(ctx, r, b, listener.ListenerArn)
		if listener.Protocol != types.ProtocolEnumTls { // AWS refuses the call for these alone
			b.merge(r.elb().DescribeListenerAttributes(ctx,
				&elb.DescribeListenerAttributesInput{ListenerArn: listener.ListenerArn}))
			mapAttributes(b)
		}
	})
}

// listListenerRules leaves out the default rule, which is the listener's own action.
func listListenerRules(ctx context.Context, r *region, listener gjson.Result) ([]*discover.Object, error) {
	if !strings.HasPrefix(listener.Get("Protocol").Str, "HTTP") {
		return nil, nil
	}
	rules, err := collect(ctx,
		elb.NewDescribeRulesPaginator(r.elb(), &elb.DescribeRulesInput{ListenerArn: text(listener, "ListenerArn")}),
		func(page *elb.DescribeRulesOutput) []types.Rule { return page.Rules })
	rules = where(rules, func(rule types.Rule) bool { return !aws.ToBool(rule.IsDefault) })
	return describe(rules, err, func(rule types.Rule, b *body) { identifyWithTags(ctx, r, b, rule.RuleArn) })
}

func listTargetGroups(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	groups, err := collect(ctx, elb.NewDescribeTargetGroupsPaginator(r.elb(), nil),
		func(page *elb.DescribeTargetGroupsOutput) []types.TargetGroup { return page.TargetGroups })
	return describe(groups, err, func(group types.TargetGroup, b *body) {
		identifyWithTags(ctx, r, b, group.TargetGroupArn)
		b.merge(r.elb().DescribeTargetGroupAttributes(ctx,
			&elb.DescribeTargetGroupAttributesInput{TargetGroupArn: group.TargetGroupArn}))
		mapAttributes(b)
	})
}

func listTargets(ctx context.Context, r *region, group gjson.Result) ([]*discover.Object, error) {
	listed, err := r.elb().DescribeTargetHealth(ctx, &elb.DescribeTargetHealthInput{
		TargetGroupArn: text(group, "TargetGroupArn"),
	})
	if err != nil {
		return nil, err
	}
	var targets []*types.TargetDescription
	for _, health := range listed.TargetHealthDescriptions {
		if isRegistered(health) {
			targets = append(targets, health.Target)
		}
	}
	return describe(targets, nil, func(target *types.TargetDescription, b *body) {
		b.id = fmt.Sprintf("%s:%d", aws.ToString(target.Id), aws.ToInt32(target.Port))
		if strings.HasPrefix(b.id, "i-") {
			r.addInstance(ctx, b, target.Id)
		}
	})
}

// isRegistered is false for a target that is on its way out of its group.
func isRegistered(health types.TargetHealthDescription) bool {
	leaving := []types.TargetHealthReasonEnum{
		types.TargetHealthReasonEnumDeregistrationInProgress, types.TargetHealthReasonEnumNotRegistered,
	}
	return health.Target != nil && (health.TargetHealth == nil || !slices.Contains(leaving, health.TargetHealth.Reason))
}
