package ovirt

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/discover/rest"
)

// connection is how to reach an engine.
type connection struct {
	// engine is the address that ends in /ovirt-engine.
	engine, host       string
	username, password string
	// authorities holds the certificates of OVIRT_CAFILE, and nothing else of that file.
	authorities string
	tls         *tls.Config
}

func connectionFrom(access discover.Access) (c connection, err error) {
	typed := strings.TrimSpace(access.Getenv("OVIRT_URL"))
	c.username = strings.TrimSpace(access.Getenv("OVIRT_USERNAME"))
	c.password = strings.TrimRight(cmp.Or(access.Getenv("OVIRT_PASSWORD"), access.Getenv("TF_VAR_ovirt_password")),
		"\r\n")
	if typed == "" || c.username == "" || c.password == "" {
		return c,
			errors.New("no oVirt credentials: set OVIRT_URL, " +
				"OVIRT_USERNAME (such as admin@internal) and OVIRT_PASSWORD")
	}
	c.engine, c.host, err = engineAddress(typed)
	if err != nil {
		return c, fmt.Errorf("OVIRT_URL: %w", err)
	}
	c.tls = &tls.Config{MinVersion: tls.VersionTLS12, InsecureSkipVerify: access.Scope.On(InsecureFlag)}
	if path := access.Getenv("OVIRT_CAFILE"); path != "" {
		c.authorities, err = readAuthorities(path)
		if err != nil {
			return c, fmt.Errorf("OVIRT_CAFILE: %w; it must be the engine's CA certificate in PEM form", err)
		}
		c.tls.RootCAs = x509.NewCertPool()
		c.tls.RootCAs.AppendCertsFromPEM([]byte(c.authorities))
	}
	return c, nil
}

// engineAddress takes a host name, the API's address, or that of any page of the engine.
func engineAddress(typed string) (engine, host string, err error) {
	if !strings.Contains(typed, "://") {
		typed = "https://" + typed
	}
	if err := rest.CheckURL(typed); err != nil {
		return "", "", err
	}
	parsed, err := url.Parse(typed)
	if err != nil {
		return "", "", err
	}
	before, _, _ := strings.Cut(strings.TrimSuffix(strings.TrimRight(parsed.Path, "/"), "/api"), "/ovirt-engine")
	return parsed.Scheme + "://" + parsed.Host + before + "/ovirt-engine", parsed.Hostname(), nil
}

func readAuthorities(path string) (string, error) {
	content, err := os.ReadFile(path)
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	if err != nil {
		return "", err
	}
	var certificates []byte
	for block, remainder := pem.Decode(content); block != nil; block, remainder = pem.Decode(remainder) {
		if block.Type == "CERTIFICATE" {
			certificates = append(certificates, pem.EncodeToMemory(block)...)
		}
	}
	if certificates == nil {
		return "", fmt.Errorf("%s holds no certificate", path)
	}
	return string(certificates), nil
}

// Connection tells the provider block how to reach the engine. It has no password.
func (c connection) Connection() map[string]string {
	settings := map[string]string{"url": c.engine + "/api", "username": c.username}
	if c.tls.InsecureSkipVerify {
		settings["insecure"] = "true"
	} else if c.authorities != "" {
		settings["authorities"] = c.authorities
	}
	return settings
}
