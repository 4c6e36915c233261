package ingest

import (
	"context"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/mlreckon/mlreckon/ingest/internal/table"
	"github.com/mlreckon/mlreckon/trace"
)

// An Input is one table: a file, or the parts that a tool such as Spark has left in a folder.
type Input struct {
	Name  string
	Files []string
}

// An Opener opens a file of an [Input].
type Opener func(ctx context.Context, path string) (io.ReadCloser, error)

func openFile(_ context.Context, path string) (io.ReadCloser, error) { return os.Open(path) }

// Read returns each world of the table, in order of first appearance. One of
// several has the table's name and a suffix, as in "log.csv#match=7".
func (in Input) Read(ctx context.Context, open Opener, opts Options) ([]*trace.Trace, Summary, error) {
	return readWorlds(ctx, in.Name, in.files(ctx, open), opts)
}

func (in Input) files(ctx context.Context, open Opener) []table.File {
	files := make([]table.File, len(in.Files))
	for i, name := range in.Files {
		files[i] = table.File{Name: name, Open: func() (io.ReadCloser, error) { return open(ctx, name) }}
		_, files[i].Keys, files[i].Values = partition(name)
		if info, err := os.Stat(name); err == nil {
			files[i].Size = info.Size()
		}
	}
	return files
}

// isSynthetic looks at the name of a file, or of a table's folder.
func isSynthetic(name string) bool {
	folder, _, _ := partition(name + "/")
	return strings.Contains(strings.ToLower(filepath.Base(name)+path.Base(folder)), "synthetic")
}
