package funcs

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"hash"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Digest returns what the function named "file" and then name does to a file's bytes, or nil.
func Digest(name string) func([]byte) string {
	hashes := map[string]func() hash.Hash{"md5": md5.New, "sha1": sha1.New, "sha256": sha256.New, "sha512": sha512.New}
	algorithm, inBase64 := strings.CutPrefix(name, "base64")
	encode := hex.EncodeToString
	if inBase64 {
		encode = base64.StdEncoding.EncodeToString
	}
	switch {
	case name == "base64":
		return encode
	case hashes[algorithm] == nil:
		return nil
	}
	return func(data []byte) string {
		digest := hashes[algorithm]()
		digest.Write(data)
		return encode(digest.Sum(nil))
	}
}

func digestOfText(name string) function.Function {
	return ofText(infallible(func(text string) string { return Digest(name)([]byte(text)) }))
}

func ofText(compute func(string) (string, error)) function.Function {
	return define(cty.String, func(args []cty.Value) (cty.Value, error) {
		text, err := compute(args[0].AsString())
		return cty.StringVal(text), err
	}, cty.String)
}

func infallible(compute func(string) string) func(string) (string, error) {
	return func(text string) (string, error) { return compute(text), nil }
}

func textTest(test func(text, part string) bool) function.Function {
	return define(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
	}, cty.String, cty.String)
}

func decodeBase64(text string) (string, error) {
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err == nil && !utf8.Valid(decoded) {
		return "", errors.New("the result is not UTF-8")
	}
	return string(decoded), err
}

// replace takes a search string between slashes as a regular expression.
var replace = define(cty.String, func(args []cty.Value) (cty.Value, error) {
	search := args[1].AsString()
	if len(search) > 1 && strings.HasPrefix(search, "/") && strings.HasSuffix(search, "/") {
		return stdlib.RegexReplace(args[0], cty.StringVal(search[1:len(search)-1]), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
}, cty.String, cty.String, cty.String)
