package textfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/textfile"
)

func TestTextReadsTheSameHoweverItWasSaved(t *testing.T) {
	for _, saved := range []string{
		"é\n", "\ufeffé\r\n", "\xff\xfe\xe9\x00\r\x00\n\x00", "\xfe\xff\x00\xe9\x00\r\x00\n",
	} {
		if text, err := textfile.Decode([]byte(saved)); string(text) != "é\n" || err != nil {
			t.Errorf("%q is read as %q: %v", saved, text, err)
		}
	}
	for _, plain := range []string{"", "a", "a\r\n\xff"} {
		if text, err := textfile.ToUTF8([]byte(plain)); string(text) != plain || err != nil {
			t.Errorf("%q is read as %q: %v", plain, text, err)
		}
	}
}

func TestAFileMayBeAsLargeAsItsLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("four"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := textfile.ReadBytes(path, 4); err != nil {
		t.Error(err)
	}
	if _, err := textfile.ReadBytes(path, 3); !errors.Is(err, textfile.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
