package docker

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// tlsOf reads the TLS settings, and returns nil if there are none. The engine's
// certificate is always checked, as the provider checks it.
func tlsOf(getenv func(string) string) (*tls.Config, error) {
	dir := getenv("DOCKER_CERT_PATH")
	if dir == "" && getenv("DOCKER_TLS_VERIFY") != "" &&
		getenv("DOCKER_CA_MATERIAL")+getenv("DOCKER_CERT_MATERIAL") == "" {
		return nil,
			errors.New("DOCKER_TLS_VERIFY is set without DOCKER_CERT_PATH, which the provider needs; " +
				"set that to the directory of ca.pem, cert.pem and key.pem")
	}
	authority, errAuthority := material(getenv("DOCKER_CA_MATERIAL"), dir, "ca.pem")
	certificate, errCertificate := material(getenv("DOCKER_CERT_MATERIAL"), dir, "cert.pem")
	key, errKey := material(getenv("DOCKER_KEY_MATERIAL"), dir, "key.pem")
	if err := errors.Join(errAuthority, errCertificate, errKey); err != nil {
		return nil, fmt.Errorf("DOCKER_CERT_PATH: %w", err)
	}
	switch {
	case len(authority)+len(certificate)+len(key) > 0:
		return tlsFrom(authority, certificate, key)
	case dir != "":
		return nil,
			fmt.Errorf("DOCKER_CERT_PATH: %s holds none of ca.pem, cert.pem and key.pem; correct it, or unset it", dir)
	}
	return nil, nil
}

// material returns PEM text that was given directly, or else a file's, or nothing.
func material(given, dir, name string) ([]byte, error) {
	if given != "" || dir == "" {
		return []byte(given), nil
	}
	content, err := os.ReadFile(filepath.Join(dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

func tlsFrom(authority, certificate, key []byte) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if len(authority) > 0 {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(authority) {
			return nil,
				errors.New("ca.pem in DOCKER_CERT_PATH, or DOCKER_CA_MATERIAL, holds no certificate; supply it as PEM")
		}
	}
	if len(certificate)+len(key) > 0 {
		pair, err := tls.X509KeyPair(certificate, key)
		if err != nil {
			return nil,
				fmt.Errorf("the client's certificate and key are not a pair; "+
					"check cert.pem and key.pem in DOCKER_CERT_PATH: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}
