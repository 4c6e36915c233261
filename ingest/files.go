package ingest

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mlreckon/mlreckon/ingest/internal/schema"
	"github.com/mlreckon/mlreckon/ingest/internal/table"
	"github.com/mlreckon/mlreckon/trace"
)

// Sources returns a source for each of the [Files] in paths.
func Sources(paths []string, opts Options) ([]trace.Source, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	files, err := Files(paths)
	if err != nil {
		return nil, err
	}
	sources := make([]trace.Source, len(files))
	for i, path := range files {
		sources[i] = trace.Source{Name: path, Load: func(ctx context.Context) (*trace.Trace, error) {
			tr, _, err := ReadFile(ctx, path, opts)
			return tr, err
		}}
	}
	return sources, nil
}

// ReadFile reads the trace at path.
func ReadFile(ctx context.Context, path string, opts Options) (*trace.Trace, Summary, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, Summary{}, err
	}
	defer f.Close() //nolint:errcheck // only read
	return Read(ctx, f, path, opts)
}

// Files lists the traces in paths, each once. A folder gives the files under
// it in name order, less those that are hidden or plainly not traces.
func Files(paths []string) ([]string, error) {
	var files []string
	seen := map[string]bool{}
	for _, path := range paths {
		found, err := filesIn(path)
		if err != nil {
			return nil, err
		}
		for _, file := range found {
			if key := identity(file); !seen[key] {
				seen[key], files = true, append(files, file)
			}
		}
	}
	return files, nil
}

// identity is the same for every path to one file, as far as links can be followed.
func identity(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return path
}

func filesIn(root string) (files []string, err error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{root}, nil
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, name)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case name == ".":
		case entry.IsDir() && (isHidden(entry.Name()) || entry.Name() == "mlreckon-models"):
			return fs.SkipDir
		case !entry.IsDir() && mayBeTrace(path):
			files = append(files, path)
		}
		return nil
	})
	if err == nil && files == nil {
		err = fmt.Errorf("%s: the folder holds no traces", root)
	}
	return files, err
}

// isHidden includes what editors, office programs and archivers leave about.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, "~") ||
		name == "__MACOSX" || name == "_SUCCESS"
}

var (
	otherNames   = strings.Fields("license licence copying notice readme changelog authors citation makefile thumbs")
	otherEndings = strings.Fields(".md .rst .html .pdf .png .jpg .jpeg .gif .svg .ini .toml .yaml .yml .py .go .sh .ipynb .arff .arrow .crc .mlreckon")
)

// mayBeTrace errs towards yes: reading a wrong file is an error, but passing
// over a right one would lose data unseen.
func mayBeTrace(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	if isHidden(filepath.Base(path)) || slices.Contains(otherNames, stem) || slices.Contains(otherEndings, filepath.Ext(name)) {
		return false
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return false
	}
	return !isOtherTable(path)
}

// isOtherTable reports whether the header of a file shows NPCs,
// or one of mlreckon's own outputs.
func isOtherTable(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close() //nolint:errcheck // only read
	t, err := table.Open(f, func(name string) bool { return schema.Choices{}.Knows(name) || isNPCColumn(name) })
	if err != nil { // whatever is wrong with it, reading it will say
		return false
	}
	h := schema.NewHeader(t.Header)
	x, _ := h.Find(schema.UsualNames[schema.X]...)
	time, _ := h.Find(schema.UsualNames[schema.Time]...)
	return h.IsFeatureTable() || h.Has("predictor", "sent") || h.Has("function") && x != schema.NoColumn && time == schema.NoColumn
}
