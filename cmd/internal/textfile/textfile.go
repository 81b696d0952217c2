// Package textfile reads files as people really save them, within limits of size and depth.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the size of the largest file that Read takes: the state, snapshot or lock file of a huge estate.
const MaxSize = 1 << 30

// MaxTerraformSize is the size of the largest configuration, variable or data file that is read.
const MaxTerraformSize = 64 << 20

// ErrTooLarge is wrapped by the error for a file over its limit.
var ErrTooLarge = errors.New("it is larger than the limit")

// Read returns a file's text as Decode does. An error does not repeat the path.
func Read(path string) ([]byte, error) {
	data, err := ReadBytes(path, MaxSize)
	if err != nil {
		return nil, err
	}
	return Decode(data)
}

// ReadFrom is Read for a stream.
func ReadFrom(reader io.Reader) ([]byte, error) {
	data, err := readAtMost(reader, MaxSize)
	if err != nil {
		return nil, err
	}
	return Decode(data)
}

// ReadBytes returns a file as it is, unless it is larger than limit. An error does not repeat the path.
func ReadBytes(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge(limit)
	}
	return readAtMost(file, limit)
}

func readAtMost(reader io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(reader, limit+1))
	if err != nil {
		return nil, withoutPath(err)
	}
	if int64(len(data)) > limit {
		return nil, tooLarge(limit)
	}
	return data, nil
}

func tooLarge(limit int64) error {
	if limit >= 1<<30 {
		return fmt.Errorf("%w of %d GiB", ErrTooLarge, limit>>30)
	}
	return fmt.Errorf("%w of %d MiB", ErrTooLarge, limit>>20)
}

// ToUTF8 returns text in UTF-8 without a byte-order mark. Text that has no mark is returned as it is.
func ToUTF8(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// Decode is ToUTF8 with LF line ends, so that texts compare equal however they were saved.
func Decode(data []byte) ([]byte, error) {
	text, err := ToUTF8(data)
	if bytes.Contains(text, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	return text, err
}

func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
