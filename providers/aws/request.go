package aws

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/tidwall/gjson"

	declarations "github.com/import-infra/import-infra/mappings/aws"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file makes declared calls with the SDK's core: its signer, its retries, and the
// session's guards. A service's own package takes long to compile, and a list needs little of it.

// pages returns the items of every page of a call, or an error: never a part.
func (r *region) pages(ctx context.Context, call declarations.Call) ([]gjson.Result, error) {
	input := model.Object{}
	maps.Copy(input, call.Input)
	call.Input = input
	var items []gjson.Result
	visited := map[string]bool{}
	for {
		page, err := r.call(ctx, call)
		if err != nil {
			return nil, err
		}
		found := page.Get(cmp.Or(call.Items, "@this")).Array()
		items = append(items, found...)
		next := page.Get(call.Next).String()
		switch {
		case next == "" && isTruncated(page):
			return nil, errors.New("the answer says that it is truncated, and not where to go on")
		case next == "":
			return items, nil
		case visited[next]:
			return nil, errors.New("the pages of the answer lead in a circle")
		}
		visited[next] = true
		input[cmp.Or(call.Token, call.Next)] = model.String(next)
	}
}

func isTruncated(page gjson.Result) bool {
	return page.Get("IsTruncated").Bool() || page.Get("HasMoreStreams").Bool() ||
		page.Get("HasMoreDeliveryStreams").Bool()
}

// call asks for one page. Its errors have the types that the SDK's own operations give.
func (r *region) call(ctx context.Context, call declarations.Call) (gjson.Result, error) {
	ctx = middleware.ClearStackValues(ctx)
	ctx = middleware.WithOperationName(middleware.WithServiceID(ctx, call.Service.ID), call.Action)
	stack, err := r.stackFor(ctx, call)
	var answer any
	if err == nil {
		handler := middleware.DecorateHandler(smithyhttp.NewClientHandlerWithOptions(r.config.HTTPClient), stack)
		answer, _, err = handler.Handle(ctx, call)
	}
	if err != nil {
		return gjson.Result{}, &smithy.OperationError{ServiceID: call.Service.ID, OperationName: call.Action, Err: err}
	}
	page, _ := answer.(gjson.Result)
	return page, nil
}

func (r *region) stackFor(ctx context.Context, call declarations.Call) (*middleware.Stack, error) {
	base, signingRegion := r.endpoint(ctx, call.Service)
	request, body, err := requestFor(base, call)
	if err != nil {
		return nil, err
	}
	// Each service has one retryer in a region: the adaptive rate is kept in it.
	retryer, _ := rememberNamed(&r.memory, call.Service.ID, func() (aws.Retryer, error) {
		return retry.AddWithMaxAttempts(r.config.Retryer(), r.config.RetryMaxAttempts), nil
	})
	mayLack := call.Rare && r.customEndpoint(ctx, call.Service) != ""
	stack := middleware.NewStack(call.Action, func() any { return request })
	err = errors.Join(
		stack.Initialize.Add(&awsmiddleware.RegisterServiceMetadata{Region: r.name}, middleware.Before),
		stack.Finalize.Add(retry.NewAttemptMiddleware(retryer, smithyhttp.RequestCloner), middleware.After),
		stack.Finalize.Add(r.signer(call.Service.Name, signingRegion, body), middleware.After),
		stack.Deserialize.Add(answerReader(call, mayLack), middleware.After),
	)
	for _, option := range r.config.APIOptions {
		err = errors.Join(err, option(stack))
	}
	return stack, err
}

// requestFor spells a call in its service's protocol, and returns its body too.
func requestFor(base string, call declarations.Call) (request *smithyhttp.Request, body string, err error) {
	request, _ = smithyhttp.NewStackRequest().(*smithyhttp.Request)
	request.URL, err = url.Parse(strings.TrimSuffix(base, "/") + cmp.Or(call.Path, "/"))
	if err != nil {
		return nil, "", err
	}
	form := request.URL.Query()
	for name, value := range call.Input {
		form.Set(name, model.Text(value))
	}
	request.Method = http.MethodPost
	switch protocol := call.Service.Protocol; {
	case protocol == declarations.Query:
		form.Set("Action", call.Action)
		form.Set("Version", call.Service.Version)
		body = form.Encode()
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	case protocol == declarations.JSON10 || protocol == declarations.JSON11:
		body = model.JSON(call.Input)
		request.Header.Set("X-Amz-Target", call.Service.Version+"."+call.Action)
		request.Header.Set("Content-Type", jsonTypes[protocol])
	case call.Post:
		body = model.JSON(call.Input)
		request.Header.Set("Content-Type", "application/json")
	default:
		request.Method = http.MethodGet
		request.URL.RawQuery = form.Encode()
	}
	if call.Service.Protocol == declarations.RESTJSON {
		request.Header.Set("Accept", "application/json") // API Gateway would answer in HAL
	}
	request.ContentLength = int64(len(body))
	request, err = request.SetStream(strings.NewReader(body))
	return request, body, err
}

var jsonTypes = map[declarations.Protocol]string{
	declarations.JSON10: "application/x-amz-json-1.0",
	declarations.JSON11: "application/x-amz-json-1.1",
}

func (r *region) signer(service, region, body string) middleware.FinalizeMiddleware {
	sum := sha256.Sum256([]byte(body))
	digest := hex.EncodeToString(sum[:])
	sign := func(
		ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler,
	) (middleware.FinalizeOutput, middleware.Metadata, error) {
		request, _ := in.Request.(*smithyhttp.Request)
		if service == "s3" {
			request.Header.Set("X-Amz-Content-Sha256", digest)
		}
		credentials, err := r.config.Credentials.Retrieve(ctx)
		if err == nil {
			signer := v4.NewSigner(func(o *v4.SignerOptions) { o.DisableURIPathEscaping = service == "s3" })
			err = signer.SignHTTP(ctx, credentials, request.Request, digest, service, region, time.Now())
		}
		if err != nil {
			return middleware.FinalizeOutput{}, middleware.Metadata{}, err
		}
		return next.HandleFinalize(ctx, in)
	}
	return middleware.FinalizeMiddlewareFunc("Signing", sign)
}
