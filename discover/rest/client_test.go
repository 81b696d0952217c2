package rest_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/import-infra/import-infra/discover/rest"
)

// network answers in memory, so that tests can run on synctest's clock.
type network func(*http.Request) (*http.Response, error)

func (n network) RoundTrip(request *http.Request) (*http.Response, error) { return n(request) }

func answer(status int, body string, header ...string) *http.Response {
	recorder := httptest.NewRecorder()
	for i := 0; i < len(header); i += 2 {
		recorder.Header().Add(header[i], header[i+1])
	}
	recorder.WriteHeader(status)
	_, _ = recorder.WriteString(body)
	return recorder.Result()
}

var limit = rest.Limit{Requests: 1200, Window: 5 * time.Minute, PerSecond: 200}

func newClient(t *testing.T, n network) *rest.Client {
	t.Helper()
	client, err := rest.New(rest.Options{
		BaseURL: "https://api.test", Header: http.Header{"Authorization": {"secret"}},
		Budget: rest.NewBudget(limit, nil), Transport: n,
	})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func stall(request *http.Request) (*http.Response, error) {
	<-request.Context().Done()
	return nil, request.Context().Err()
}

func TestPassingFaultsAreRetried(t *testing.T) {
	faults := map[string]network{
		"502":   func(*http.Request) (*http.Response, error) { return answer(http.StatusBadGateway, "<html>"), nil },
		"reset": func(*http.Request) (*http.Response, error) { return nil, errors.New("connection reset") },
		"stall": stall,
		"cut body": func(*http.Request) (*http.Response, error) {
			response := answer(http.StatusOK, "")
			cut := io.MultiReader(strings.NewReader("wh"), iotest.ErrReader(io.ErrUnexpectedEOF))
			response.Body = io.NopCloser(cut)
			return response, nil
		},
	}
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				attempts := 0
				response, err := newClient(t, func(request *http.Request) (*http.Response, error) {
					attempts++
					if attempts < 3 {
						return fault(request)
					}
					return answer(http.StatusOK, "whole"), nil
				}).Get(t.Context(), "/a", nil)
				if err != nil || response.Body != "whole" {
					t.Errorf("got %v, %v", response, err)
				}
			})
		})
	}
}

func TestALastingStallEndsInAnError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := newClient(t, stall).Get(t.Context(), "/a", nil)
		if err == nil || !strings.Contains(err.Error(), "sent nothing") {
			t.Errorf("got %v", err)
		}
	})
}

func TestRetryAfterPausesEveryRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		var attempts atomic.Int32
		client := newClient(t, func(*http.Request) (*http.Response, error) {
			if attempts.Add(1) == 1 {
				return answer(http.StatusTooManyRequests, "", "Retry-After", "90"), nil
			}
			if time.Since(start) < 90*time.Second {
				t.Errorf("a request went out after %s", time.Since(start))
			}
			return answer(http.StatusOK, ""), nil
		})
		go func() { _, _ = client.Get(t.Context(), "/a", nil) }()
		time.Sleep(time.Second)
		getAll(t, client, 5)
		time.Sleep(time.Second)
	})
}

func TestCancellingEndsAWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		_, err := newClient(t, func(*http.Request) (*http.Response, error) {
			return answer(http.StatusTooManyRequests, "", "Retry-After", "300"), nil
		}).Get(ctx, "/a", nil)
		if err == nil || time.Since(start) > time.Second {
			t.Errorf("got %v after %s", err, time.Since(start))
		}
	})
}

func TestCredentialsGoNowhereElse(t *testing.T) {
	_, err := newClient(t, func(request *http.Request) (*http.Response, error) {
		if request.URL.Host != "api.test" {
			t.Errorf("a request went to %s", request.URL)
		}
		return answer(http.StatusFound, "", "Location", "https://other.api.test/a"), nil
	}).Get(t.Context(), "/a", nil)
	if err == nil || !strings.Contains(err.Error(), "redirect") {
		t.Errorf("got %v", err)
	}
	for address, allowed := range map[string]bool{
		"https://api.test": true, "http://127.0.0.1:80": true, "http://[::1]": true, "http://localhost": true,
		"http://api.test": false, "http://127.0.0.1.api.test": false, "api.test": false,
	} {
		if err := rest.CheckURL(address); (err == nil) != allowed {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestAnOversizedAnswerIsRefusedAtOnce(t *testing.T) {
	attempts := 0
	_, err := newClient(t, func(*http.Request) (*http.Response, error) {
		attempts++
		return answer(http.StatusOK, "", "Content-Length", fmt.Sprint(rest.MaxResponse+1)), nil
	}).Get(t.Context(), "/a", nil)
	if err == nil || !strings.Contains(err.Error(), "larger than the limit") || attempts != 1 {
		t.Errorf("got %v after %d attempts", err, attempts)
	}
}

func getAll(t *testing.T, client *rest.Client, requests int) {
	t.Helper()
	var all sync.WaitGroup
	for range requests {
		all.Go(func() {
			response, err := client.Get(t.Context(), "/a", nil)
			if err != nil || response.Status != http.StatusOK {
				t.Errorf("got %v, %v", response, err)
			}
		})
	}
	all.Wait()
}
