package aws

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/import-infra/import-infra/discover"
	declarations "github.com/import-infra/import-infra/mappings/aws"
)

// TestMain stops on loopback any call that misses AWS_ENDPOINT_URL. Go reads its proxy once in a process.
func TestMain(m *testing.M) {
	proxy := httptest.NewServer(http.NotFoundHandler())
	defer proxy.Close()
	err := errors.Join(os.Setenv("HTTPS_PROXY", proxy.URL), os.Unsetenv("NO_PROXY"), os.Unsetenv("no_proxy"))
	if err != nil {
		panic(err)
	}
	m.Run()
}

// serve answers a call by its handler, or else as an empty account would. It returns the access to that account.
func serve(t *testing.T, profiles string, handlers map[string]http.HandlerFunc) discover.Access {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		action := r.FormValue("Action")
		switch {
		case handlers[action] != nil:
			handlers[action](w, r)
		case action == "GetCallerIdentity":
			answer(w, action, "<Arn>arn:aws:iam::111111111111:user/reader</Arn>")
		case action == "DescribeRegions":
			fmt.Fprint(w, "<r><regionInfo><item><regionName>eu-west-1</regionName></item></regionInfo></r>")
		default:
			answer(w, action, "")
		}
	}))
	t.Cleanup(server.Close)
	file := filepath.Join(t.TempDir(), "config")
	profiles += "[profile base]\naws_access_key_id = basekey\naws_secret_access_key = basesecret\n"
	if err := os.WriteFile(file, []byte(profiles), 0o600); err != nil {
		t.Fatal(err)
	}
	env := map[string]string{
		"AWS_ENDPOINT_URL": server.URL, "AWS_CONFIG_FILE": file, "AWS_EC2_METADATA_DISABLED": "true",
	}
	return discover.Access{
		Scope:  discover.Scope{"region": {"eu-west-1"}, "profile": {"base"}},
		Kinds:  []discover.Kind{{Type: "aws_subnet", Roots: []string{declarations.InRegion}}},
		Getenv: func(name string) string { return env[name] },
	}
}

func answer(w http.ResponseWriter, action, result string) {
	fmt.Fprintf(w, "<%sResponse><%[1]sResult>%s</%[1]sResult></%[1]sResponse>", action, result)
}

// assuming answers with a role's credentials, and keeps the MFA code that came with the request.
func assuming(code *atomic.Value) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		code.Store(r.FormValue("TokenCode"))
		answer(w, r.FormValue("Action"), `<Credentials><AccessKeyId>rolekey</AccessKeyId>
			<SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>
			<Expiration>2999-01-01T00:00:00Z</Expiration></Credentials>`)
	}
}

const roleProfile = "[profile role]\nrole_arn = arn:aws:iam::111111111111:role/reader\n"

func TestARoleIsAssumedAtTheEndpoint(t *testing.T) {
	token := filepath.Join(t.TempDir(), "token")
	if err := os.WriteFile(token, []byte("token"), 0o600); err != nil {
		t.Fatal(err)
	}
	for action, setting := range map[string]string{
		"AssumeRole":                "source_profile = base\n",
		"AssumeRoleWithWebIdentity": "web_identity_token_file = " + token + "\n",
	} {
		var code atomic.Value
		access := serve(t, roleProfile+setting, map[string]http.HandlerFunc{action: assuming(&code)})
		access.Scope["profile"] = []string{"role"}
		if _, err := Open(t.Context(), access); err != nil || code.Load() == nil {
			t.Errorf("%s did not reach the endpoint: %v", action, err)
		}
	}
}

func TestAnMFACodeIsAskedForOnce(t *testing.T) {
	var code atomic.Value
	access := serve(t, roleProfile+"source_profile = base\nmfa_serial = phone\n",
		map[string]http.HandlerFunc{"AssumeRole": assuming(&code)})
	access.Scope["profile"] = []string{"role"}
	wantError := func(want string) {
		t.Helper()
		if _, err := Open(t.Context(), access); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q in it", err, want)
		}
	}
	wantError("export-credentials --profile role")
	access.Ask = func(string) (string, error) { return "12345\n", nil }
	wantError("six digits")

	var questions []string
	access.Ask = func(question string) (string, error) {
		questions = append(questions, question)
		return "123 456\r\n", nil
	}
	opened, err := Open(t.Context(), access)
	if err != nil {
		t.Fatal(err)
	}
	inventory, _ := discover.Run(t.Context(), opened, access.Kinds, func(discover.Progress) {})
	if len(questions) != 1 || questions[0] != "MFA code for phone: " || code.Load() != "123456" {
		t.Errorf("asked %q, and sent %q", questions, code.Load())
	}
	catalog, _ := declarations.Catalog()
	inventory.Scope = access.Scope
	if profile := catalog.Provider(inventory).Arguments["profile"]; profile != nil {
		t.Errorf("the provider, which cannot ask for a code, is given the profile %v", profile)
	}
}

func failing(status int, code string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprintf(w, "<ErrorResponse><Error><Code>%s</Code></Error></ErrorResponse>", code)
	}
}

func TestAListThatHangsIsThrottledOrIsDeniedCostsOnlyItsType(t *testing.T) {
	var hung atomic.Int32
	access := serve(t, "", map[string]http.HandlerFunc{
		"DescribeSubnets": func(_ http.ResponseWriter, r *http.Request) {
			hung.Add(1)
			<-r.Context().Done()
		},
		"ListTopics":          failing(http.StatusBadRequest, "Throttling"),
		"DescribeDBInstances": failing(http.StatusForbidden, "NeverHeardOf"),
	})
	want := map[string]discover.Gap{
		"aws_subnet":      {Failed: true, Reason: "EC2 DescribeSubnets: no answer for 8ns"},
		"aws_sns_topic":   {Failed: true, Reason: "SNS ListTopics: nothing but Throttling for 8ns"},
		"aws_db_instance": {Reason: "NeverHeardOf: the credentials may not call RDS DescribeDBInstances"},
	}
	for _, name := range []string{"aws_sns_topic", "aws_db_instance", "aws_vpc", "aws_db_subnet_group"} {
		access.Kinds = append(access.Kinds, discover.Kind{Type: name, Roots: []string{declarations.InRegion}})
	}
	opened, err := open(t.Context(), access, timing{firstByte: 2 * time.Second, request: time.Minute, perAttempt: 1})
	if err != nil {
		t.Fatal(err)
	}
	inventory, _ := discover.Run(t.Context(), opened, access.Kinds, func(discover.Progress) {})
	for _, gap := range inventory.Gaps {
		if gap.Reason != want[gap.Type].Reason || gap.Failed != want[gap.Type].Failed {
			t.Errorf("%s: %+v, want %+v", gap.Type, gap, want[gap.Type])
		}
	}
	if len(inventory.Gaps) != len(want) || len(inventory.Whole) != 2 || hung.Load() != 1 {
		t.Errorf("%d gaps and %v whole, after %d calls that hung", len(inventory.Gaps), inventory.Whole, hung.Load())
	}
}

func TestAnAnswerRenewsPatience(t *testing.T) {
	p := newPatience(time.Hour)
	key := operationKey{name: "List"}
	lost := errors.New("lost")
	_ = p.record(key, time.Now().Add(-59*time.Minute), lost)
	_ = p.record(key, time.Now(), nil)
	if err := p.record(key, time.Now(), lost); !errors.Is(err, lost) || p.streaks[key].began.Before(recently()) {
		t.Errorf("after an answer, a failure gives %v", err)
	}
	p.streaks[key].began = time.Now().Add(-time.Hour)
	if err := p.record(key, time.Now(), lost); errors.Is(err, lost) || p.ended(key) == nil {
		t.Errorf("after an hour of failures, the next gives %v", err)
	}
	if err := p.ended(operationKey{name: "Get"}); err != nil {
		t.Errorf("another operation is given up too: %v", err)
	}
}

func recently() time.Time { return time.Now().Add(-30 * time.Minute) }
