// Package textfile reads files as people really save them, within limits of size and depth.
package textfile

import (
	"bufio"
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
	file, size, err := open(path, MaxSize)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readText(file, size)
}

// ReadFrom is Read for a stream.
func ReadFrom(reader io.Reader) ([]byte, error) { return readText(reader, 0) }

// readText decodes as it reads, so that a huge file is held once.
func readText(reader io.Reader, expected int64) ([]byte, error) {
	const bufferSize = 64 << 10
	text, err := readAtMost(transform.NewReader(bufio.NewReaderSize(reader, bufferSize), toUTF8()), expected, MaxSize)
	return withLineFeeds(text), err
}

// ReadBytes returns a file as it is, unless it is larger than limit. An error does not repeat the path.
func ReadBytes(path string, limit int64) ([]byte, error) {
	file, size, err := open(path, limit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readAtMost(file, size, limit)
}

func open(path string, limit int64) (_ *os.File, size int64, _ error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, withoutPath(err)
	}
	if info.Size() > limit {
		return nil, 0, tooLarge(limit)
	}
	file, err := os.Open(path)
	return file, info.Size(), withoutPath(err)
}

// readAtMost makes room for the expected size at once, which a pipe or a growing file may exceed.
func readAtMost(reader io.Reader, expected, limit int64) ([]byte, error) {
	data := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	size, err := data.ReadFrom(io.LimitReader(reader, limit+1))
	if err != nil {
		return nil, withoutPath(err)
	}
	if size > limit {
		return nil, tooLarge(limit)
	}
	return data.Bytes(), nil
}

func tooLarge(limit int64) error {
	if limit >= 1<<30 {
		return fmt.Errorf("%w of %d GiB", ErrTooLarge, limit>>30)
	}
	return fmt.Errorf("%w of %d MiB", ErrTooLarge, limit>>20)
}

func toUTF8() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// ToUTF8 returns text in UTF-8 without a byte-order mark. Text that has no mark is returned as it is.
func ToUTF8(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(toUTF8(), data)
	return text, err
}

// Decode is ToUTF8 with LF line ends, so that texts compare equal however they were saved.
func Decode(data []byte) ([]byte, error) {
	text, err := ToUTF8(data)
	return withLineFeeds(text), err
}

func withLineFeeds(text []byte) []byte {
	if !bytes.Contains(text, []byte("\r\n")) {
		return text // ReplaceAll would copy it
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
