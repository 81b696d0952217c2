package aws

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/smithy-go/logging"
	"github.com/aws/smithy-go/middleware"

	"github.com/import-infra/import-infra/discover"
	declarations "github.com/import-infra/import-infra/mappings/aws"
)

const usualAttempts = 8

// session is the SDK's configuration, before anything has been asked of AWS.
type session struct {
	config  aws.Config
	profile string
	usesMFA bool
}

// newSession loads the SDK's standard chain. The SDK reads the process's
// environment, so whatever says who is calling, and where, is passed to it from Getenv.
func newSession(ctx context.Context, access discover.Access, limits timing) (*session, error) {
	getenv := access.Getenv
	chosen := access.Scope[declarations.ProfileFlag]
	if len(chosen) > 1 {
		return nil, errors.New("give one --profile: a directory holds one account")
	}
	s := &session{
		profile: cmp.Or(access.Scope.One(declarations.ProfileFlag), getenv("AWS_PROFILE"),
			getenv("AWS_DEFAULT_PROFILE")),
	}
	options := []func(*config.LoadOptions) error{
		config.WithSharedConfigProfile(s.profile),
		config.WithSharedConfigFiles(sharedFile(getenv, "AWS_CONFIG_FILE", "config")),
		config.WithSharedCredentialsFiles(sharedFile(getenv, "AWS_SHARED_CREDENTIALS_FILE", "credentials")),
		config.WithRegion(cmp.Or(RegionName(access.Scope.One(declarations.RegionFlag)), getenv("AWS_REGION"),
			getenv("AWS_DEFAULT_REGION"))),
		config.WithBaseEndpoint(getenv("AWS_ENDPOINT_URL")),
		config.WithHTTPClient(httpClient(limits)),
		config.WithLogger(logging.NewStandardLogger(io.Discard)),
	}
	options = append(options, s.roleOptions(access.Ask)...)
	if !holds(access.Kinds, declarations.InRegion) {
		options = append(options, config.WithDefaultRegion(declarations.HomeRegion("")))
	}
	if strings.EqualFold(getenv("AWS_EC2_METADATA_DISABLED"), "true") {
		options = append(options, config.WithEC2IMDSClientEnableState(imds.ClientDisabled))
	}
	if id, secret := getenv("AWS_ACCESS_KEY_ID"), getenv("AWS_SECRET_ACCESS_KEY"); id != "" && secret != "" &&
		len(chosen) == 0 {
		options = append(options,
			config.WithCredentialsProvider(credentials.NewStaticCredentialsProvider(id, secret,
				getenv("AWS_SESSION_TOKEN"))))
	}
	var err error
	s.config, err = config.LoadDefaultConfig(ctx, options...)
	if _, unknown := errors.AsType[config.SharedConfigProfileNotExistError](err); unknown {
		return nil, fmt.Errorf("there is no AWS profile %q; `aws configure list-profiles` lists them", s.profile)
	} else if err != nil {
		return nil, fmt.Errorf("reading the AWS configuration: %w", err)
	}
	attempts, _ := strconv.Atoi(getenv("AWS_MAX_ATTEMPTS")) // anything but a number leaves the default
	s.config.RetryMaxAttempts = cmp.Or(max(attempts, 0), s.config.RetryMaxAttempts, usualAttempts)
	s.config.Retryer = adaptiveRetryer
	waits := newPatience(time.Duration(s.config.RetryMaxAttempts) * limits.perAttempt)
	s.config.APIOptions = append(s.config.APIOptions, onlyReads(access.Trace), refuseEmptyAnswers, waits.watch)
	return s, nil
}

func httpClient(limits timing) *awshttp.BuildableClient {
	return awshttp.NewBuildableClient().
		WithTimeout(limits.request).
		WithTransportOptions(func(transport *http.Transport) { transport.ResponseHeaderTimeout = limits.firstByte })
}

// sharedFile lists the file that a variable names, or else the usual one. The
// list is never nil, which the SDK would take as leave to look for itself.
func sharedFile(getenv func(string) string, variable, name string) []string {
	if path := getenv(variable); path != "" {
		return []string{path}
	}
	if home := cmp.Or(getenv("USERPROFILE"), getenv("HOME")); home != "" {
		return []string{filepath.Join(home, ".aws", name)}
	}
	return []string{}
}

// adaptiveRetryer slows a client down once it is throttled. It has no quota of
// retries: a large account is throttled often, and would use that up.
func adaptiveRetryer() aws.Retryer {
	return retry.NewAdaptiveMode(func(o *retry.AdaptiveModeOptions) {
		o.StandardOptions = append(o.StandardOptions, func(o *retry.StandardOptions) { o.RateLimiter = ratelimit.None })
	})
}

// onlyReads traces each operation, and stops any that is not a read.
func onlyReads(trace func(string)) func(*middleware.Stack) error {
	guard := func(
		ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
	) (middleware.InitializeOutput, middleware.Metadata, error) {
		name := middleware.GetOperationName(ctx)
		begins := func(verb string) bool { return strings.HasPrefix(name, verb) }
		if !slices.ContainsFunc([]string{"Describe", "Get", "List", "Search"}, begins) {
			return middleware.InitializeOutput{}, middleware.Metadata{}, fmt.Errorf("%s is not a read", name)
		}
		if trace != nil {
			trace(fmt.Sprintf("%s: %s in %s", middleware.GetServiceID(ctx), name, awsmiddleware.GetRegion(ctx)))
		}
		return next.HandleInitialize(ctx, in)
	}
	return func(stack *middleware.Stack) error {
		return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("OnlyReads", guard), middleware.After)
	}
}

// checkCredentials says why the chain has none to give.
func (s *session) checkCredentials(ctx context.Context) error {
	found, err := s.config.Credentials.Retrieve(ctx)
	if err == nil && found.HasKeys() {
		return nil
	}
	name := cmp.Or(s.profile, "default")
	switch profile := s.firstProfile(); {
	case errors.Is(err, errNoTerminal):
		return fmt.Errorf("profile %q has an mfa_serial, and %w; run on a terminal, or without the profile after %s",
			name, errNoTerminal, s.exportAdvice())
	case profile.SSOSessionName != "" || profile.SSOStartURL != "":
		return fmt.Errorf("the SSO login of profile %q has expired or is missing; "+
			"run `aws sso login --profile %s` (%w)", name, name, err)
	case profile.Credentials.HasKeys() || profile.RoleARN+profile.CredentialProcess+profile.LoginSession != "":
		return fmt.Errorf("profile %q gives no credentials: %w", name, err)
	}
	return fmt.Errorf("no AWS credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, "+
		"or choose a profile with --profile (the last place tried: %w)", err)
}

// firstProfile is the profile at the start of the chain of roles.
func (s *session) firstProfile() config.SharedConfig {
	for _, source := range s.config.ConfigSources {
		if profile, ok := source.(config.SharedConfig); ok {
			for profile.Source != nil {
				profile = *profile.Source
			}
			return profile
		}
	}
	return config.SharedConfig{}
}
