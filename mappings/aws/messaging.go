package aws

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/internal/secret"
	"github.com/import-infra/import-infra/mappings/model"
)

func messagingArea() area {
	return area{file: "messaging", root: InRegion, types: []*mappings.Type{queue(), topic(), subscription()}}
}

// attributes applies parts to the map in which SQS and SNS return settings.
func attributes(parts ...part) part {
	return func(from, to model.Object) { maps.Copy(to, build(from.Object("Attributes"), parts)) }
}

func queue() *mappings.Type {
	return &mappings.Type{
		Name:        "aws_sqs_queue",
		Permissions: allow("sqs", "ListQueues", "GetQueueAttributes", "ListQueueTags"),
		ImportID:    func(queue model.Object) string { return queueURL(queue.Text("arn")) },
		Plain:       true, // a queue refers to its dead-letter queue, which one for_each block could not
		Key:         byID,
		Reshape: shape(attributes(
			copied("arn=QueueArn", "policy", "redrive_policy", "redrive_allow_policy", "delay_seconds",
				"kms_master_key_id", "deduplication_scope", "fifo_throughput_limit",
				"kms_data_key_reuse_period_seconds", "max_message_size=MaximumMessageSize",
				"message_retention_seconds=MessageRetentionPeriod",
				"receive_wait_time_seconds=ReceiveMessageWaitTimeSeconds",
				"visibility_timeout_seconds=VisibilityTimeout"),
			edited(lastPart, "name=QueueArn"), edited(queueURL, "id=QueueArn", "url=QueueArn"),
			flagged("true", "fifo_queue", "content_based_deduplication", "sqs_managed_sse_enabled"),
		)),
		Adjust: adjust(unwritten(is("kms_master_key_id"), "sqs_managed_sse_enabled"),
			ignoreRespaced("redrive_policy", "redrive_allow_policy")),
		Rules: mappings.Rules{
			"policy": policy(), "redrive_policy": policy(), "redrive_allow_policy": policy(),
			"kms_master_key_id": refersToKey(),
			"max_message_size":  defaultNumber(262144), "message_retention_seconds": defaultNumber(345600),
			"visibility_timeout_seconds":        defaultNumber(30),
			"kms_data_key_reuse_period_seconds": defaultNumber(300), "deduplication_scope": defaultText("queue"),
			"fifo_throughput_limit": defaultText("perQueue"),
		},
	}
}

// ignoreRespaced handles JSON that the provider imports as it comes, and compares
// as text with its own compact form of whatever is written.
func ignoreRespaced(attributes ...string) adjustment {
	return func(item *mappings.Item) {
		for _, attribute := range attributes {
			if parsed, err := model.ParseJSON(item.Values.Text(attribute)); err == nil &&
				model.JSON(parsed) != item.Values.Text(attribute) {
				item.Ignore(model.PathTo(attribute),
					"The API spaces or orders this JSON in a way that the provider takes for a change. "+
						"Take it off this list to edit it.")
			}
		}
	}
}

// queueURL is the one form of a queue's several URLs that the provider imports.
func queueURL(arn string) string {
	domain := cmp.Or(map[string]string{"aws-cn": "amazonaws.com.cn",
		"aws-eusc": "amazonaws.eu"}[arnField(arn, arnPartition)], "amazonaws.com")
	return fmt.Sprintf("https://sqs.%s.%s/%s/%s", arnField(arn, arnRegion), domain, arnField(arn, arnAccount),
		arnField(arn, arnResource))
}

func topic() *mappings.Type {
	declared := mappings.Rules{
		"policy": policy(), "delivery_policy": {mappings.JSONEncoded}, "archive_policy": {mappings.JSONEncoded},
		"kms_master_key_id": refersToKey(), "tracing_config": defaultText("PassThrough"),
	}
	settings := []string{
		"arn=TopicArn", "display_name", "policy", "delivery_policy", "archive_policy", "kms_master_key_id",
		"signature_version", "tracing_config",
	}
	for _, protocol := range []string{"application", "firehose", "http", "lambda", "sqs"} {
		success := protocol + "_success_feedback_role_arn"
		failure := protocol + "_failure_feedback_role_arn"
		settings = append(settings, success, failure, protocol+"_success_feedback_sample_rate")
		declared[success] = refersToARN("aws_iam_role")
		declared[failure] = refersToARN("aws_iam_role")
	}
	return &mappings.Type{
		Name:        "aws_sns_topic",
		Permissions: allow("sns", "ListTopics", "GetTopicAttributes", "ListTagsForResource", "ListSubscriptions"),
		Skip: skipIf(is("Foreign"), mappings.Unowned,
			"another account's topic, to which this account subscribes"),
		Plain: true,
		Key:   topicKey,
		Reshape: shape(attributes(
			copied(settings...), edited(lastPart, "name=TopicArn"),
			flagged("true", "fifo_topic", "content_based_deduplication"),
			when(is("FifoTopic", "true"), copied("fifo_throughput_scope")),
		)),
		Rules: declared,
	}
}

// topicKey names the account too, if the topic is another's.
func topicKey(live *mappings.Live) string {
	if live.Body.Flag("Foreign") {
		return arnField(live.ID, arnAccount) + "/" + lastPart(live.ID)
	}
	return lastPart(live.ID)
}

func subscription() *mappings.Type {
	return &mappings.Type{
		Name:        "aws_sns_topic_subscription",
		Parent:      "aws_sns_topic",
		Permissions: allow("sns", "ListSubscriptionsByTopic", "GetSubscriptionAttributes"),
		Set:         map[string]string{"topic_arn": "{parent}"},
		Plain:       true,
		Key:         subscriptionKey,
		Skip: mappings.FirstOf(
			skipIf(is("SubscriptionArn", "Deleted"), mappings.Unowned, "its recipient has unsubscribed"),
			skipIf(not(begins("SubscriptionArn", "arn:")), mappings.Unimportable,
				"not confirmed yet, so it has no ARN to import by"),
			skipIf(not(is("Attributes")), mappings.Unowned, "made by another account"),
		),
		Reshape: shape(
			copied("arn=SubscriptionArn", "protocol", "endpoint"),
			attributes(
				copied("filter_policy", "delivery_policy", "redrive_policy", "replay_policy", "subscription_role_arn"),
				when(is("FilterPolicy"), copied("filter_policy_scope")), flagged("true", "raw_message_delivery"),
			),
		),
		Adjust: adjust(func(item *mappings.Item) {
			for _, attribute := range []string{"confirmation_timeout_in_minutes", "endpoint_auto_confirms"} {
				item.Ignore(model.PathTo(attribute),
					"This matters only to a new subscription. The provider imports it as null, "+
						"and would plan its default.")
			}
		}),
		Order: []string{"protocol", "endpoint"},
		Rules: with(mappings.Rules{
			"topic_arn": refersToARN("aws_sns_topic"), "subscription_role_arn": refersToARN("aws_iam_role"),
			"redrive_policy":      policy(),
			"endpoint":            {mappings.RefersBy("aws_sqs_queue", "arn"), mappings.SecretIf(secret.InEndpoint)},
			"filter_policy_scope": defaultText("MessageAttributes"),
		}, mappings.JSONEncoded, "filter_policy", "delivery_policy", "replay_policy"),
	}
}

// subscriptionKey takes only the host of a URL, as the rest may hold a credential.
func subscriptionKey(live *mappings.Live) string {
	endpoint := live.Body.Text("Endpoint")
	if _, rest, isURL := strings.Cut(endpoint, "://"); isURL {
		authority := rest[:strings.IndexAny(rest+"/", "/?#")]
		endpoint = authority[strings.LastIndex(authority, "@")+1:]
	} else {
		endpoint = lastPart(endpoint)
	}
	return live.Body.Text("Protocol") + "/" + endpoint
}
