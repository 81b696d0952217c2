package aws

import (
	"cmp"
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sns/types"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
)

func snsListers() map[string]lister {
	return map[string]lister{"aws_sns_topic": listTopics, "aws_sns_topic_subscription": listSubscriptions}
}

func (r *region) sns() *sns.Client { return client(r, sns.NewFromConfig) }

func listTopics(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	topics, err := collect(ctx, sns.NewListTopicsPaginator(r.sns(), nil),
		func(page *sns.ListTopicsOutput) []types.Topic { return page.Topics })
	return describe(topics, err, func(topic types.Topic, b *body) {
		b.identify(topic.TopicArn)
		b.merge(r.sns().GetTopicAttributes(ctx, &sns.GetTopicAttributesInput{TopicArn: topic.TopicArn}))
		b.merge(r.sns().ListTagsForResource(ctx, &sns.ListTagsForResourceInput{ResourceArn: topic.TopicArn}))
	})
}

func listSubscriptions(ctx context.Context, r *region, topic gjson.Result) ([]*discover.Object, error) {
	subscriptions, err := collect(ctx,
		sns.NewListSubscriptionsByTopicPaginator(r.sns(),
			&sns.ListSubscriptionsByTopicInput{TopicArn: text(topic, "TopicArn")}),
		func(page *sns.ListSubscriptionsByTopicOutput) []types.Subscription { return page.Subscriptions })
	return describe(subscriptions, err, func(subscription types.Subscription, b *body) {
		b.identify(subscription.SubscriptionArn)
		// One that is not confirmed has a word in place of its ARN, and only its owner may read another account's.
		if strings.HasPrefix(b.id, "arn:") && cmp.Or(aws.ToString(subscription.Owner), r.id) == r.id {
			b.merge(r.sns().GetSubscriptionAttributes(ctx,
				&sns.GetSubscriptionAttributesInput{SubscriptionArn: subscription.SubscriptionArn}))
		}
	})
}
