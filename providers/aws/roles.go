package aws

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	endpoints "github.com/aws/smithy-go/endpoints"
)

// roleOptions complete the SDK's way of assuming a role.
func (s *session) roleOptions(ask func(question string) (string, error)) []func(*config.LoadOptions) error {
	return []func(*config.LoadOptions) error{
		config.WithAssumeRoleCredentialOptions(func(o *stscreds.AssumeRoleOptions) {
			if client, isSet := o.Client.(*sts.Client); isSet {
				o.Client = s.atEndpoint(client)
			}
			if o.SerialNumber != nil {
				s.usesMFA = true
				o.TokenProvider = mfaPrompt(ask, *o.SerialNumber)
				o.Duration = cmp.Or(o.Duration, time.Hour) // the SDK's quarter of an hour would ask again midway
			}
		}),
		config.WithWebIdentityRoleCredentialOptions(func(o *stscreds.WebIdentityRoleOptions) {
			if client, isSet := o.Client.(*sts.Client); isSet {
				o.Client = s.atEndpoint(client)
			}
		}),
	}
}

// atEndpoint makes a client follow AWS_ENDPOINT_URL and the profile's endpoint_url.
// The SDK builds the client for a role before it has read either.
func (s *session) atEndpoint(client *sts.Client) *sts.Client {
	return sts.New(client.Options(), func(o *sts.Options) { o.EndpointResolverV2 = sessionEndpoint{s} })
}

type sessionEndpoint struct{ session *session }

func (e sessionEndpoint) ResolveEndpoint(
	ctx context.Context, parameters sts.EndpointParameters,
) (endpoints.Endpoint, error) {
	parameters.Endpoint = cmp.Or(parameters.Endpoint, e.session.config.BaseEndpoint)
	return sts.NewDefaultEndpointResolverV2().ResolveEndpoint(ctx, parameters)
}

// exportAdvice is the way round a profile that only a person can sign in with.
func (s *session) exportAdvice() string {
	return `eval "$(aws configure export-credentials --profile ` + cmp.Or(s.profile, "default") + ` --format env)"`
}

var (
	errNoTerminal = errors.New("there is no terminal to ask for the MFA code on")
	mfaCode       = regexp.MustCompile(`^\d{6}$`)
)

// mfaPrompt returns the SDK's token provider. ask is nil where there is no terminal.
func mfaPrompt(ask func(question string) (string, error), device string) func() (string, error) {
	return func() (string, error) {
		if ask == nil {
			return "", errNoTerminal
		}
		typed, err := ask("MFA code for " + device + ": ")
		if err != nil {
			return "", fmt.Errorf("reading the MFA code: %w", err)
		}
		code := strings.Join(strings.Fields(typed), "")
		if !mfaCode.MatchString(code) {
			return "", errors.New("an MFA code is six digits; run again, and type the one that the device shows")
		}
		return code, nil
	}
}
