package aws

import "github.com/import-infra/import-infra/mappings"

func listenerCertificatesArea() solvedArea {
	return solvedArea{file: "load_balancing", root: InRegion, types: []solved{{
		name: "aws_lb_listener_certificate", parent: "aws_lb_listener", when: matching("{^Protocol}", "^(HTTPS|TLS)$"),
		list: elbAPI.call("DescribeListenerCertificates", "Certificates.member", "ListenerArn", "{^ListenerArn}").
			paged("NextMarker", "Marker"),
		only: differentText("{CertificateArn}", "{^Certificates/0/CertificateArn}"),
		id:   "{^ListenerArn}_{CertificateArn}", key: "{CertificateArn#/}",
	}}}
}

func grantsArea() solvedArea {
	return solvedArea{file: "kms", root: InRegion, types: []solved{{
		name: "aws_kms_grant", parent: "aws_kms_key", when: notMatching("{^KeyManager}", "^AWS$"),
		list: kmsAPI.call("ListGrants", "Grants", "KeyId", "{^KeyId}").paged("NextMarker", "Marker"),
		id:   "{^KeyId}:{GrantId}", stateID: "{key_id#/}:{grant_id}", key: "{Name|GrantId}",
		skip: skips(unowned("{GranteePrincipal} {RetiringPrincipal}", `\.amazonaws\.com|AWSServiceRole|^AWS `,
			"an AWS service made it, for an object that the key encrypts")),
		uncompared: "retire_on_delete grant_creation_tokens", rules: mappings.Rules{"key_id": refersToKey()},
	}}}
}

func sharingArea() solvedArea {
	return solvedArea{file: "sharing", root: InRegion, types: []solved{{
		name: "aws_ram_resource_share",
		list: ramAPI.post("GetResourceShares", "/getresourceshares", "resourceShares", "resourceOwner", "SELF"),
		id:   "{resourceShareArn}", key: "{name}", reads: "ListResourceSharePermissions",
		skip: skips(deleted("{status}"),
			unowned("{featureSet}", "^CREATED_FROM_POLICY$", "AWS made it from a resource's policy")),
	}}}
}

func healthChecksArea() solvedArea {
	const target = "HealthCheckConfig/FullyQualifiedDomainName|HealthCheckConfig/IPAddress"
	return solvedArea{file: "dns", root: InGlobal, types: []solved{{
		name: "aws_route53_health_check",
		list: route53API.get("ListHealthChecks", "/2013-04-01/healthcheck", "HealthChecks.HealthCheck"),
		id:   "{Id}", key: "{" + target + "|Id}", reads: "GetHealthCheck ListTagsForResource",
		skip: skips(unowned("{LinkedService/ServicePrincipal}", ".", "managed by an AWS service")),
	}}}
}

func deliveryArea() solvedArea {
	return solvedArea{file: "delivery", root: InRegion, types: []solved{
		{
			name: "aws_codebuild_project", list: codeBuildAPI.call("ListProjects", "projects").rare(),
			id: "arn:{Partition}:codebuild:{Region}:{Account}:project/{Item}", stateID: "{arn}", key: "{Item}",
			reads: "BatchGetProjects",
		},
		{
			name: "aws_codepipeline", list: pipelineAPI.call("ListPipelines", "pipelines").rare(),
			id: "{name}", key: "{name}", reads: "GetPipeline ListTagsForResource",
		},
	}}
}

func emailArea() solvedArea {
	return solvedArea{file: "ses", root: InRegion, types: []solved{
		{
			name: "aws_sesv2_email_identity",
			list: emailAPI.get("ListEmailIdentities", "/v2/email/identities", "EmailIdentities").rare(),
			id:   "{IdentityName}", key: "{IdentityName}", reads: "GetEmailIdentity ListTagsForResource",
			aliases: []mappings.Alias{
				claimedBy("aws_ses_domain_identity", "{domain}"), claimedBy("aws_ses_email_identity", "{email}"),
			},
		},
		{
			name: "aws_sesv2_configuration_set",
			list: emailAPI.get("ListConfigurationSets", "/v2/email/configuration-sets", "ConfigurationSets").rare(),
			id:   "{Item}", key: "{Item}", reads: "GetConfigurationSet ListTagsForResource",
			aliases: []mappings.Alias{claimedBy("aws_ses_configuration_set", "{name}")},
		},
	}}
}

func discoveryArea() solvedArea {
	namespace := func(name, kind string) solved {
		return solved{
			name: name, list: discoveryAPI.call("ListNamespaces", "Namespaces"), only: matching("{Type}", "^"+kind+"$"),
			id: "{Id}", key: "{Name}", reads: "GetNamespace ListTagsForResource",
		}
	}
	return solvedArea{file: "service_discovery", root: InRegion, types: []solved{
		namespace("aws_service_discovery_http_namespace", "HTTP"),
		namespace("aws_service_discovery_public_dns_namespace", "DNS_PUBLIC"),
		{
			name: "aws_service_discovery_service", list: discoveryAPI.call("ListServices", "Services"),
			id: "{Id}", key: "{Name}", reads: "GetService ListTagsForResource",
			skip: skips(unowned("{Description}", "^Managed by arn:", "managed by ECS")),
		},
	}}
}
