package cloudflare

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// file is a document, or one part of a multipart document.
type file struct {
	Name        string `json:"name,omitempty"`
	ContentType string `json:"content_type,omitempty"`
	Text        string `json:"content,omitempty"`
	Binary      []byte `json:"content_base64,omitempty"`
}

func newFile(name, contentType string, content []byte) file {
	if utf8.Valid(content) {
		return file{Name: name, ContentType: contentType, Text: string(content)}
	}
	return file{Name: name, ContentType: contentType, Binary: content}
}

// files reads an answer that is no envelope, in the form that Endpoint.Raw describes.
func (s *source) files(ctx context.Context, path string, header http.Header) (gjson.Result, error) {
	response, err := s.fetch(ctx, path, header)
	if err != nil {
		return gjson.Result{}, err
	}
	contentType := response.Header.Get("Content-Type")
	files := []file{newFile("", contentType, []byte(response.Body))}
	kind, parameters, _ := mime.ParseMediaType(contentType)
	if strings.HasPrefix(kind, "multipart/") {
		files, err = split(multipart.NewReader(strings.NewReader(response.Body), parameters["boundary"]))
		if err != nil {
			return gjson.Result{}, fmt.Errorf("reading a multipart answer: %w", err)
		}
	}
	text, err := json.Marshal(map[string][]file{"files": files})
	return gjson.ParseBytes(text), err
}

func split(reader *multipart.Reader) ([]file, error) {
	var files []file
	for {
		part, err := reader.NextPart()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return nil, err
		}
		name := cmp.Or(part.FormName(), part.FileName())
		files = append(files, newFile(name, part.Header.Get("Content-Type"), content))
	}
}
