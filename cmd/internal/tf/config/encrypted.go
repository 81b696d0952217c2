package config

import (
	"bytes"
	"maps"
	"slices"
)

// encryptedHeaders begin the files of git-crypt, Ansible Vault, PGP and age.
var encryptedHeaders = []string{
	"\x00GITCRYPT", "$ANSIBLE_VAULT;", "-----BEGIN PGP MESSAGE-----", "-----BEGIN AGE ENCRYPTED FILE-----",
	"age-encryption.org/",
}

// sopsValue begins each value that SOPS has encrypted, its checksum of the whole file among them.
const sopsValue = "ENC[AES256_GCM,"

// Encrypted names the variable and data files met so far that are encrypted. What they hold is unknown.
func (c *Config) Encrypted() []string { return slices.Sorted(maps.Keys(c.encrypted)) }

// isEncrypted is false for a file that cannot be read.
func (c *Config) isEncrypted(name string) bool {
	file, err := c.read(name)
	if err != nil {
		return false
	}
	hasHeader := slices.ContainsFunc(encryptedHeaders, func(header string) bool {
		return bytes.HasPrefix(file.raw, []byte(header))
	})
	if hasHeader || bytes.Contains(file.text, []byte(sopsValue)) {
		c.encrypted[name] = true
	}
	return c.encrypted[name]
}
