package ingest

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mlreckon/mlreckon/ingest/internal/schema"
	"github.com/mlreckon/mlreckon/ingest/internal/table"
)

// Inputs lists the tables that the [Files] in paths make up.
func Inputs(paths []string, opts Options) ([]Input, error) {
	files, err := Files(paths)
	return Group(files, opts), err
}

// Files lists the files in paths, each once. A folder gives those under it in name order,
// less those that are hidden or plainly not traces, which takes a look at each header.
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
				seen[key] = true
				files = append(files, file)
			}
		}
	}
	return files, nil
}

// identity returns the same text for every path to one file, as far as links can be followed.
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
	tableRoot, _, _ := partition(identity(root) + "/") // root may be one partition of a table
	if _, err := os.Stat(tableRoot + DeltaLog); err == nil {
		return nil, CheckPlain(tableRoot + DeltaLog)
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, name)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case name == ".":
		case logName.MatchString(name):
			return CheckPlain(path)
		case entry.IsDir() && isHidden(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && MayBeTrace(name) && isRegular(path) && !isOtherTable(path):
			files = append(files, path)
		}
		return nil
	})
	if err == nil && files == nil {
		err = fmt.Errorf("%s: the folder holds no traces", root)
	}
	return files, err
}

// DeltaLog is the folder that marks a Delta Lake table.
const DeltaLog = "_delta_log"

// logName matches a table's log, or a file in it. Its groups are the table, and then each of logFormats.
var (
	logName    = regexp.MustCompile(`^(?:(.*?)/)?(?:(` + DeltaLog + `)|(\.hoodie)|(metadata/[^/]*\.metadata\.json))(?:/|$)`)
	logFormats = []string{"a Delta Lake", "a Hudi", "an Iceberg"}
)

// CheckPlain refuses a folder's file or subfolder that is the log of a Delta Lake, Hudi
// or Iceberg table. Such a table keeps files that it has removed beside those that count.
func CheckPlain(path string) error {
	match := logName.FindStringSubmatch(filepath.ToSlash(path))
	if match == nil {
		return nil
	}
	format := logFormats[slices.IndexFunc(match[2:], func(group string) bool { return group != "" })]
	return fmt.Errorf("%s is %s table, which keeps the files that it has removed: export its rows as plain Parquet or CSV", cmp.Or(match[1], "."), format)
}

// isHidden recognises the side files of editors, office programs, archivers, Spark, Hadoop and training.
func isHidden(name string) bool {
	if strings.HasSuffix(name, "~") || strings.HasSuffix(name, "_$folder$") {
		return true
	}
	isPartition := strings.Contains(name, "=")
	return strings.HasPrefix(name, "_") && !isPartition || slices.ContainsFunc(hiddenStarts, func(start string) bool { return strings.HasPrefix(name, start) })
}

var (
	hiddenStarts = strings.Fields(". ~$ mlreckon-models")
	otherNames   = strings.Fields("license licence copying notice readme changelog authors citation makefile thumbs")
	otherEndings = strings.Fields(".md .rst .html .pdf .png .jpg .jpeg .gif .svg .ini .toml .yaml .yml .py .go .sh .ipynb .arff .arrow .crc .mlreckon")
)

// MayBeTrace reports whether a folder gives the file at this slash-separated path within it. In doubt
// it says yes: reading a wrong file gives an error, but skipping a trace would lose data silently.
func MayBeTrace(within string) bool {
	name := strings.ToLower(path.Base(within))
	return !slices.ContainsFunc(strings.Split(within, "/"), isHidden) &&
		!slices.Contains(otherNames, strings.TrimSuffix(name, path.Ext(name))) && !slices.Contains(otherEndings, path.Ext(name))
}

// isRegular is true for a file that cannot be examined, so that reading it reports the cause.
func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Mode().IsRegular()
}

// isOtherTable reports whether the header of a file shows NPCs, or one of mlreckon's own outputs.
func isOtherTable(path string) bool {
	hints := schema.Choices{}.Hints()
	known := hints.Known
	hints.Known = func(name string) bool { return known(name) || isNPCColumn(name) }
	t, err := table.Open([]table.File{{Name: path, Open: func() (io.ReadCloser, error) { return os.Open(path) }}}, hints)
	t.Close()
	if err != nil { // reading the file will report this
		return false
	}
	h := schema.NewHeader(t.Header)
	x, _ := h.Find(schema.UsualNames[schema.X]...)
	time, _ := h.Find(schema.UsualNames[schema.Time]...)
	return h.IsFeatureTable() || h.Has("predictor", "sent") || h.Has("function") && x != schema.NoColumn && time == schema.NoColumn
}
