package ingest

import (
	"context"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mlreckon/mlreckon/ingest/internal/table"
	"github.com/mlreckon/mlreckon/trace"
)

// An Input is one table: a file, or the parts that Spark or Hive have left in a folder.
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

var (
	// partName is what Spark, Hive, Dask and pyarrow call a part, and no one calls a match.
	partName = regexp.MustCompile(`^(part-\d{5}|part[-.]\d+\..*parquet$|\d{6}_\d+($|[._]))`)
	// partitionedName is what else passes for a part in a folder named KEY=VALUE.
	partitionedName = regexp.MustCompile(`^((part|data|chunk)([-._]?\d|\.)|[0-9a-f]{8}[-0-9a-f]|\d+\.parquet$)`)
)

// Group joins the files that are parts of one table, unless a partition key puts
// them in different worlds. The names may be paths or URLs.
func Group(files []string, opts Options) (inputs []Input) {
	choices, _ := opts.choices() // a bad option is reported when a file is read
	worldOf := func(file string, skip int) (root, suffix string) {
		root, keys, values := partition(file)
		for i := skip; i < len(keys); i++ {
			if choices.IsWorld(keys[i]) {
				suffix += worldSuffix(keys[i:i+1], values[i:])
			}
		}
		return root, suffix
	}
	tables := map[[2]string]int{}
	for _, file := range files {
		if isPart(file) {
			root, suffix := worldOf(file, 0)
			if i, seen := tables[[2]string{root, suffix}]; seen {
				inputs[i].Files = append(inputs[i].Files, file)
				continue
			}
			tables[[2]string{root, suffix}] = len(inputs)
		}
		inputs = append(inputs, Input{file, []string{file}})
	}
	for i, in := range inputs {
		if len(in.Files) > 1 {
			folder := commonFolder(in.Files)
			_, shown, _ := partition(folder + "/")
			_, suffix := worldOf(in.Files[0], len(shown))
			inputs[i].Name = folder + suffix
		}
	}
	return inputs
}

func isPart(file string) bool {
	_, keys, _ := partition(file)
	return partName.MatchString(filepath.Base(file)) || keys != nil && partitionedName.MatchString(filepath.Base(file))
}

// commonFolder never ends in a dot, which a suffix would turn into a name.
func commonFolder(files []string) string {
	folder, _ := path.Split(filepath.ToSlash(files[0]))
	for _, file := range files {
		for !strings.HasPrefix(filepath.ToSlash(file), folder) {
			folder, _ = path.Split(folder[:len(folder)-1])
		}
	}
	if last := path.Base(folder); last == "." || last == ".." {
		if abs, err := filepath.Abs(folder); err == nil {
			return abs
		}
	}
	return files[0][:max(len(folder)-1, 1)]
}

// partition returns the folder of a file, less the folders named KEY=VALUE at its end, and what those say.
func partition(file string) (root string, keys, values []string) {
	root, _ = path.Split(filepath.ToSlash(file))
	for {
		parent, last := path.Split(strings.TrimSuffix(root, "/"))
		key, value, ok := strings.Cut(last, "=")
		if !ok || key == "" {
			break
		}
		if plain, err := url.PathUnescape(value); value == "__HIVE_DEFAULT_PARTITION__" {
			value = ""
		} else if err == nil {
			value = plain
		}
		root, keys, values = parent, slices.Insert(keys, 0, key), slices.Insert(values, 0, value)
	}
	return root, keys, values
}

// isSynthetic looks at the name of a file, or of a table's folder.
func isSynthetic(name string) bool {
	folder, _, _ := partition(name + "/")
	return strings.Contains(strings.ToLower(filepath.Base(name)+path.Base(folder)), "synthetic")
}
