package cluster

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
)

// A store is one of Beam's file systems. Its paths hold keys as they are listed,
// which it escapes, since Beam parses a path as a URL.
type store struct{ beam filesystem.Interface }

func openStore(ctx context.Context, path string) (store, error) {
	fs, err := filesystem.New(ctx, path)
	return store{fs}, err
}

func isLocal(path string) bool { return !strings.Contains(path, "://") }

func escaped(path string) string {
	scheme, rest, isURL := strings.Cut(path, "://")
	if !isURL {
		return path
	}
	return scheme + "://" + strings.NewReplacer("%2F", "/", "+", "%20").Replace(url.QueryEscape(rest))
}

func (s store) close() { _ = s.beam.Close() } // every file has been closed, and checked

func (s store) open(ctx context.Context, path string) (io.ReadCloser, error) {
	return s.beam.OpenRead(ctx, escaped(path))
}

func (s store) read(ctx context.Context, path string) ([]byte, error) {
	return filesystem.Read(ctx, s.beam, escaped(path))
}

func (s store) create(ctx context.Context, path string) (io.WriteCloser, error) {
	return s.beam.OpenWrite(ctx, escaped(path))
}

func (s store) remove(ctx context.Context, path string) error {
	remover, ok := s.beam.(filesystem.Remover)
	if !ok {
		return fmt.Errorf("%s: its file system cannot remove files", path)
	}
	return remover.Remove(ctx, escaped(path))
}

func (s store) rename(ctx context.Context, from, to string) error {
	if !strings.HasPrefix(from, "s3://") {
		return filesystem.Rename(ctx, s.beam, escaped(from), escaped(to))
	}
	// S3 wants the source of a copy escaped, and Beam passes it on after unescaping it.
	if err := filesystem.Copy(ctx, s.beam, escaped(escaped(from)), escaped(to)); err != nil {
		return err
	}
	return s.remove(ctx, from)
}
