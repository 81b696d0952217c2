package providers

import (
	"context"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	declarations "github.com/import-infra/import-infra/mappings/cloudflare"
	"github.com/import-infra/import-infra/providers/cloudflare"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

func cloudflarePlatform() *Platform {
	return &Platform{
		Name:  "cloudflare",
		Title: "Cloudflare",
		Flags: []Flag{
			{
				Name: cloudflare.ZoneFlag, Root: "zone", List: true, Normalise: cloudflare.ZoneName,
				Usage: "a zone's name or id, or several with commas between them",
			},
			{
				Name: cloudflare.AllZonesFlag, Root: "zone", Switch: true,
				Usage: "every zone of --account, or that the credentials see",
			},
			{Name: cloudflare.AccountFlag, Root: "account", Usage: "an account's name or id, for its own objects"},
			{
				Name: declarations.SettingsFlag, Choices: []string{"all", declarations.ChangedSettings},
				Usage: `zone settings: "all" that are editable (the default), or only those ever "changed"`,
			},
		},
		Catalog:       declarations.Catalog,
		Open:          cloudflare.Open,
		ScopeOf:       cloudflare.ScopeOf,
		Limit:         cloudflare.Limit(),
		Demo:          cloudflareDemo,
		TokenForm:     cloudflareTokenForm,
		NoCredentials: cloudflare.ErrNoCredentials,
		Guard: func(ctx context.Context, access discover.Access, cache bool) (Guard, error) {
			return cloudflare.StartProxy(ctx, access, cache)
		},
	}
}

func cloudflareDemo(ctx context.Context, catalog *mappings.Catalog) (*Demo, error) {
	estate, err := fake.Demo()
	if err != nil {
		return nil, err
	}
	server, err := fake.Serve(ctx, fake.Unmetered(fake.New(estate, catalog.Kinds(catalog.Types))))
	if err != nil {
		return nil, err
	}
	scope := discover.Scope{cloudflare.AccountFlag: {fake.DemoAccount}, cloudflare.AllZonesFlag: {"true"}}
	return &Demo{Env: server.Env, Scope: scope, Close: server.Close}, nil
}
