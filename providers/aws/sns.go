package aws

import (
	"cmp"
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sns/types"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
)

func snsListers() map[string]lister {
	return map[string]lister{"aws_sns_topic": listTopics, "aws_sns_topic_subscription": listSubscriptions}
}

func (r *region) sns() *sns.Client { return client(r, sns.NewFromConfig) }

// listTopics lists the account's own topics and, as the parents of its subscriptions, those of other accounts.
func listTopics(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	topics, err := collect(ctx, sns.NewListTopicsPaginator(r.sns(), nil),
		func(page *sns.ListTopicsOutput) []types.Topic { return page.Topics })
	if err != nil {
		return nil, err
	}
	foreign, err := r.foreignSubscriptions(ctx)
	if err != nil {
		r.addCaveat("subscriptions to other accounts' topics were not listed", err)
	}
	for topic := range foreign {
		topics = append(topics, types.Topic{TopicArn: &topic})
	}
	return describe(topics, nil, func(topic types.Topic, b *body) {
		b.identify(topic.TopicArn)
		if foreign[b.id] != nil {
			b.set("Foreign", true)
			return
		}
		b.merge(r.sns().GetTopicAttributes(ctx, &sns.GetTopicAttributesInput{TopicArn: topic.TopicArn}))
		b.merge(r.sns().ListTagsForResource(ctx, &sns.ListTagsForResourceInput{ResourceArn: topic.TopicArn}))
	})
}

// foreignSubscriptions returns, by topic, the account's subscriptions to topics that it may not list.
func (r *region) foreignSubscriptions(ctx context.Context) (map[string][]types.Subscription, error) {
	return remember(&r.memory, func() (map[string][]types.Subscription, error) {
		subscriptions, err := collect(ctx, sns.NewListSubscriptionsPaginator(r.sns(), nil),
			func(page *sns.ListSubscriptionsOutput) []types.Subscription { return page.Subscriptions })
		byTopic := map[string][]types.Subscription{}
		for _, subscription := range subscriptions {
			topic, err := arn.Parse(aws.ToString(subscription.TopicArn))
			if err == nil && topic.AccountID != r.id {
				byTopic[topic.String()] = append(byTopic[topic.String()], subscription)
			}
		}
		return byTopic, err
	})
}

func (r *region) subscriptionsOf(ctx context.Context, topic gjson.Result) ([]types.Subscription, error) {
	if topic.Get("Foreign").Bool() {
		byTopic, err := r.foreignSubscriptions(ctx)
		return byTopic[topic.Get("TopicArn").Str], err
	}
	input := &sns.ListSubscriptionsByTopicInput{TopicArn: text(topic, "TopicArn")}
	return collect(ctx, sns.NewListSubscriptionsByTopicPaginator(r.sns(), input),
		func(page *sns.ListSubscriptionsByTopicOutput) []types.Subscription { return page.Subscriptions })
}

func listSubscriptions(ctx context.Context, r *region, topic gjson.Result) ([]*discover.Object, error) {
	subscriptions, err := r.subscriptionsOf(ctx, topic)
	return describe(subscriptions, err, func(subscription types.Subscription, b *body) {
		b.identify(subscription.SubscriptionArn)
		// One that is not confirmed has a word in place of its ARN, and only its owner may read another account's.
		if strings.HasPrefix(b.id, "arn:") && cmp.Or(aws.ToString(subscription.Owner), r.id) == r.id {
			b.merge(r.sns().GetSubscriptionAttributes(ctx,
				&sns.GetSubscriptionAttributesInput{SubscriptionArn: subscription.SubscriptionArn}))
		}
	})
}
