package aws

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/tidwall/sjson"

	"github.com/import-infra/import-infra/discover"
	declarations "github.com/import-infra/import-infra/mappings/aws"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file serves the types that the provider reads: it lists their ids, and fetches their code.

// listSolved makes the calls that a solved type declares.
func listSolved(ctx context.Context, r *region, request discover.Request) ([]*discover.Object, error) {
	objects, err := declarations.List(request, func(call declarations.Call) (model.List, error) {
		return r.fetch(ctx, call)
	})
	if errors.Is(err, errLacking) {
		return []*discover.Object{{Refused: err.Error(), Cause: discover.NotOffered, Guessed: true}}, nil
	}
	return objects, err
}

func (r *region) fetch(ctx context.Context, call declarations.Call) (model.List, error) {
	items, err := r.pages(ctx, call)
	switch {
	case errors.Is(err, errLacking) || r.hasNoHost(ctx, call, err):
		return nil, fmt.Errorf("%s %s: %w", call.Service.ID, call.Action, errLacking)
	case call.OfOne && isAbsent(err), call.Service.Name == "s3" && errors.Is(err, errEmpty):
		return nil, nil
	case call.NoneIf != "" && codeOf(err) == call.NoneIf:
		return nil, nil
	case err != nil:
		return nil, err
	}
	list := make(model.List, len(items))
	for i, item := range items {
		list[i], err = model.ParseJSON(item.Raw)
		if err != nil {
			return nil, err
		}
	}
	return list, nil
}

// hasNoHost reports whether an error shows that AWS does not run a service in the region. Each
// region of the usual partition has all but the rare ones, so there it is a fault of the network.
func (r *region) hasNoHost(ctx context.Context, call declarations.Call, err error) bool {
	lookup, failed := errors.AsType[*net.DNSError](err)
	mayLack := call.Rare || r.partition != "aws"
	return failed && lookup.IsNotFound && mayLack && r.customEndpoint(ctx, call.Service) == ""
}

// providerAttempts is fewer than the session's, as the provider waits far longer between them.
const providerAttempts = 5

// ProviderSettings lets the provider find the credentials by itself, so that it can renew them. A role's are
// passed on: the provider cannot ask for an MFA code, and would not assume the role at a custom endpoint.
func (s *source) ProviderSettings(ctx context.Context) (map[string]string, error) {
	settings := map[string]string{
		"region": s.home.name, "retry_mode": "adaptive", "skip_region_validation": "true",
		"max_retries":       strconv.Itoa(min(s.home.config.RetryMaxAttempts, providerAttempts)),
		"s3_use_path_style": strconv.FormatBool(s.home.config.BaseEndpoint != nil),
	}
	if s.profile != "" {
		settings["profile"] = s.profile
	}
	credentials, err := s.home.config.Credentials.Retrieve(ctx)
	if credentials.Source == stscreds.ProviderName {
		settings["access_key"] = credentials.AccessKeyID
		settings["secret_key"] = credentials.SecretAccessKey
		settings["token"] = credentials.SessionToken
	}
	return settings, err
}

// Code is held in memory, and goes into snapshots and repositories.
const (
	largestCode     = 50 << 20
	downloadTimeout = 5 * time.Minute
)

// Supplement adds an object's code to its body, or else why it is not there.
func (s *source) Supplement(ctx context.Context, object *discover.Object) error {
	call, hasCode := declarations.CodeCall(object)
	if !hasCode {
		return nil
	}
	r := s.regions[object.Root.ID]
	locations, err := r.pages(ctx, call)
	if err != nil || len(locations) == 0 { // a function from an image has none
		return explain(err)
	}
	code, err := r.download(ctx, locations[0].Str)
	if err != nil {
		object.Body, _ = sjson.Set(object.Body, declarations.CodeErrorField, err.Error()) // the path is well formed
		return nil
	}
	object.Body, err = sjson.Set(object.Body, declarations.CodeField, base64.StdEncoding.EncodeToString(code))
	return err
}

// download fetches a presigned URL. Its errors leave the URL out, as that grants access.
func (r *region) download(ctx context.Context, location string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
	if err != nil || !strings.HasPrefix(request.URL.Scheme, "http") {
		return nil, errors.New("AWS gave no address for it")
	}
	if err := r.redirectToEndpoint(request); err != nil {
		return nil, err
	}
	client := r.config.HTTPClient
	if buildable, ok := client.(*awshttp.BuildableClient); ok {
		client = buildable.WithTimeout(downloadTimeout)
	}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, errors.New("the download answered " + response.Status)
	}
	code, err := io.ReadAll(io.LimitReader(response.Body, largestCode+1))
	if len(code) > largestCode {
		return nil, fmt.Errorf("it is larger than %d MiB", largestCode>>20)
	}
	return code, err
}

// redirectToEndpoint sends a request for an object in S3 to the custom endpoint, if there is one. A
// stand-in names AWS's own host, which must not be asked.
func (r *region) redirectToEndpoint(request *http.Request) error {
	if r.config.BaseEndpoint == nil || !strings.Contains(request.URL.Host, ".amazonaws.") {
		return nil
	}
	base, err := url.Parse(aws.ToString(r.config.BaseEndpoint))
	if err != nil {
		return err
	}
	request.Host = cmp.Or(request.Host, request.URL.Host)
	request.URL.Scheme, request.URL.Host = base.Scheme, base.Host
	return nil
}
