package secret

import (
	"strings"
	"testing"
)

func TestInText(t *testing.T) {
	t.Parallel()
	// Each credential stands between « and ». Issuers' marks are joined here, so that no scanner finds one.
	for _, marked := range []string{
		`any(http.request.headers["x-bypass-token"][*] eq "«let-me-in»")`,
		`http.request.headers["x-monitor"][0] == "«9f8a7b6c5d4e3f2a1b0c»"`,
		`not http.request.headers["x-api-key"][0] in {"«k7Hq2mZp9»"}`,
		`http.request.headers["authorization"][0] eq "Bearer «abc123def456»"`,
		`http.cookie contains "«bypass=Zk83hD92jfLq0Xw7»"`,
		`http.request.uri.query contains "token=«4bc9e1d7»"`,
		`is_timed_hmac_valid_v0("«open sesame»", http.request.uri, 300)`,
		`const API_KEY = '«correcthorse»'; const b = {password: "«hunter22»"}`,
		`if (request.headers.get("X-Auth-Key") !== "«swordfish»") {`,
		`fetch("https://ci:«pa55word»@ci.example.com/")`,
		`fetch("https://hooks.example.com/«services/T01/B02/x8Yq3Lm»")`,
		`stripe("«sk_` + `live_4eC39HqLyjWDarjt»")`,
		`jwt("«eyJ` + strings.Repeat("aB3x", 60) + `.eyJzdWIiOiIx.c2lnbmF0dXJl»")`,
		`made with «AKIA` + `QWERTYUIOPASDFGH»`,
		"ask ops, the password is «tr0ub4dor».",
		"«-----BEGIN PRIVATE" + " KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSj\n-----END PRIVATE KEY-----»",

		`http.request.headers["content-type"][0] eq "application/json"`,
		`http.request.uri.path eq "/oauth/token" and http.host eq "auth.example.com"`,
		`http.cookie contains "logged_in=true"`,
		`cf.bot_management.ja3_hash eq "e7d705a3286e19ea42f587b344ee6865"`,
		"fetch(url, {credentials: 'same-origin', headers: {Authorization: `Bearer ${env.TOKEN}`}})",
		"const token = env.API_TOKEN; const url = `/a?token=${token}`; let key = sha256(body)",
		`const TOKEN_HEADER = "x-auth-token", cacheKey = "homepage-v2", secret = "MY_SECRET_NAME"`,
		"Basic protection for the login page; rotate the token: quarterly",
		"task-runner-for-the-nightly-report-2026",
	} {
		marked = strings.Repeat("İ a(b); ", 30) + marked + strings.Repeat(" c();", 40) // as within a script
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		got, done := "", 0
		for _, found := range InText(text) {
			got += text[done:found[0]] + "«" + text[found[0]:found[1]] + "»"
			done = found[1]
		}
		got += text[done:]
		if got != marked {
			t.Errorf("got  %s\nwant %s", got, marked)
		}
	}
}

func TestInVariable(t *testing.T) {
	t.Parallel()
	for assignment, isSecret := range map[string]bool{
		"ENVIRONMENT=production":                          false,
		"ORIGIN=https://origin.example.com/v2?debug=1":    false,
		"ACCOUNT_ID=a7c30e5d1f6b48929d04e8b3c5a1f726":     false,
		"BUCKET=assets-production-2026-eu-west-1":         false,
		"CLASS=RateLimiterDurableObjectV2":                false,
		"API_TOKEN=abc":                                   true,
		"UPSTREAM=q8Zr3Kd0Xw7Lm2Vt9Bn4":                   true,
		"SALT=a7c30e5d1f6b48929d04e8b3c5a1f726":           true,
		"DATABASE=postgres://app:pw@db.example.com/app":   true,
		"NOTIFY=https://hooks.example.com/services/a/b/c": true,
	} {
		name, value, _ := strings.Cut(assignment, "=")
		if start, end := InVariable(name, value); (end-start == len(value)) != isSecret {
			t.Errorf("%s: found %d to %d", assignment, start, end)
		}
	}
}
