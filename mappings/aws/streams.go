package aws

func streamsArea() solvedArea {
	return solvedArea{file: "kinesis", root: InRegion, types: []solved{
		{
			name: "aws_kinesis_stream", list: kinesisAPI.call("ListStreams", "StreamNames"),
			id: "{Item}", stateID: "{name}", key: "{Item}", holdsData: true,
			reads:      "DescribeStreamSummary DescribeLimits ListTagsForStream ListTagsForResource",
			uncompared: "enforce_consumer_deletion", adjust: adjust(unwritten(always, "arn")),
		},
		{
			name: "aws_kinesis_stream_consumer", parent: "aws_kinesis_stream",
			list: kinesisAPI.call("DescribeStreamSummary", "StreamDescriptionSummary", "StreamName", "{^Item}").
				then(kinesisAPI.call("ListStreamConsumers", "Consumers", "StreamARN", "{StreamARN}")),
			id: "{ConsumerARN}", key: "{ConsumerName}", reads: "DescribeStreamConsumer ListTagsForResource",
		},
		{
			name: "aws_kinesis_firehose_delivery_stream",
			list: firehoseAPI.call("ListDeliveryStreams", "DeliveryStreamNames").with("Limit", "10000").
				then(firehoseAPI.call("DescribeDeliveryStream", "DeliveryStreamDescription", "DeliveryStreamName",
					"{Item}")),
			id: "{DeliveryStreamARN}", stateID: "{arn}", key: "{Item}", skip: skips(deleted("{DeliveryStreamStatus}")),
			reads: "ListTagsForDeliveryStream", adjust: adjust(unwritten(always, "arn", "version_id",
				"destination_id")),
		},
	}}
}
