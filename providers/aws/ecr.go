package aws

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/ecr"
	"github.com/aws/aws-sdk-go-v2/service/ecr/types"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
)

func ecrListers() map[string]lister {
	return map[string]lister{
		"aws_ecr_repository":        listRepositories,
		"aws_ecr_lifecycle_policy":  getRepositoryLifecycle,
		"aws_ecr_repository_policy": getRepositoryPolicy,
	}
}

func (r *region) ecr() *ecr.Client { return client(r, ecr.NewFromConfig) }

func listRepositories(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	repositories, err := collect(ctx, ecr.NewDescribeRepositoriesPaginator(r.ecr(), nil),
		func(page *ecr.DescribeRepositoriesOutput) []types.Repository { return page.Repositories })
	return describe(repositories, err, func(repository types.Repository, b *body) {
		b.identify(repository.RepositoryName)
		b.merge(r.ecr().ListTagsForResource(ctx, &ecr.ListTagsForResourceInput{ResourceArn: repository.RepositoryArn}))
	})
}

func getRepositoryLifecycle(ctx context.Context, r *region, repository gjson.Result) ([]*discover.Object, error) {
	name := text(repository, "RepositoryName")
	output, err := r.ecr().GetLifecyclePolicy(ctx, &ecr.GetLifecyclePolicyInput{RepositoryName: name})
	return only(name, output, err)
}

func getRepositoryPolicy(ctx context.Context, r *region, repository gjson.Result) ([]*discover.Object, error) {
	name := text(repository, "RepositoryName")
	output, err := r.ecr().GetRepositoryPolicy(ctx, &ecr.GetRepositoryPolicyInput{RepositoryName: name})
	return only(name, output, err)
}
