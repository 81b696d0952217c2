package providers

import (
	declarations "github.com/import-infra/import-infra/mappings/aws"
	"github.com/import-infra/import-infra/providers/aws"
)

func awsPlatform() *Platform {
	return &Platform{
		Name:  "aws",
		Title: "AWS",
		Flags: []Flag{
			{
				Name: declarations.RegionFlag, Root: declarations.InRegion, List: true, Normalise: aws.RegionName,
				Usage: "a region to read (default: the configured one)",
			},
			{Name: declarations.ProfileFlag, Usage: "the profile to sign in with"},
			{Name: declarations.TagFlag, Narrows: true, Usage: "only what has this tag, as KEY=VALUE or KEY"},
			{Name: declarations.VPCFlag, List: true, Narrows: true, Usage: "only what is in this VPC, by id"},
			{
				Name: declarations.ZoneFlag, List: true, Narrows: true,
				Usage: "only this Route 53 hosted zone, by name or id",
			},
			{
				Name: declarations.GlobalFlag, Choices: []string{
					declarations.GlobalYes, declarations.GlobalNo, declarations.GlobalOnly,
				},
				Usage: `whether to read IAM and Route 53: "yes" (the default), "no" or "only"`,
			},
		},
		Catalog:     declarations.Catalog,
		Open:        aws.Open,
		ScopeOf:     aws.ScopeOf,
		Policy:      aws.Policy,
		PolicyLimit: aws.PolicyLimit,
	}
}
