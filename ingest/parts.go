package ingest

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mlreckon/mlreckon/ingest/internal/table"
)

var (
	// partName matches the names that tools give to parts, and that no one would give to a match.
	partName = regexp.MustCompile(strings.Join([]string{
		`^part-\d{5}`, // Spark
		`^(run-.*-)?part-(block-\d+-)?[mr]-\d{5}`, // Hadoop and Glue
		`^part[-.]\d+\..*parquet$`,                // Dask and pyarrow
		`^0\d{5}_\d+($|[._])`,                     // Hive
		`^\d{8}_\d{6}_\d{5}_[0-9a-z]{5}[-_]`,      // Trino and Athena
		`^\d{5}-\d+-[0-9a-f]{8}-[0-9a-f]{4}-`,     // Iceberg
	}, "|"))
	// shardName matches BigQuery's and Redshift's parts. It starts with the table's name.
	shardName = regexp.MustCompile(`^(.*?)[-_.]?(0{8}\d{4}|\d{4}_part_\d\d)($|\.)`)
	// numberedName matches DuckDB's and Snowflake's parts, which count from 0. A user may name matches so too.
	numberedName = regexp.MustCompile(`^data_(\d+)(_\d+_\d+)?($|\.)`)
	// partitionedName matches further names that count as parts in a folder named KEY=VALUE.
	partitionedName = regexp.MustCompile(`^((part|data|chunk)([-._]?\d|\.)|[0-9a-f]{8}[-0-9a-f]|\d+\.parquet$)`)
)

// Group joins the files that are parts of one table, unless a partition key puts
// them in different worlds. The names may be paths or URLs.
func Group(files []string, opts Options) (inputs []Input) {
	choices, _ := opts.choices() // a bad option is reported when a file is read
	// tableOf names the table of a part, leaving out its first skip partition keys.
	tableOf := func(file string, skip int) (root, suffix string) {
		root, keys, values := partition(file)
		if match := shardName.FindStringSubmatch(filepath.Base(file)); match != nil && match[1] != "" && opts.Parts != "join" {
			suffix = worldSuffix([]string{"table"}, match[1:])
		}
		for i := skip; i < len(keys); i++ {
			if choices.IsWorld(keys[i]) {
				suffix += worldSuffix(keys[i:i+1], values[i:])
			}
		}
		return root, suffix
	}
	isPart := partTest(files, opts)
	tables := map[[2]string]int{}
	for _, file := range files {
		if isPart(file) {
			root, suffix := tableOf(file, 0)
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
			_, suffix := tableOf(in.Files[0], len(shown))
			inputs[i].Name = folder + suffix
		}
	}
	return inputs
}

// partTest returns a function that reports whether one of the files is a part.
func partTest(files []string, opts Options) func(file string) bool {
	if opts.Parts != "" {
		return func(string) bool { return opts.Parts == "join" }
	}
	joinsNumbered := opts.Remembered == nil || opts.Remembered.Parts != "separate"
	countsFromZero := map[string]bool{} // by folder
	for _, file := range files {
		if match := numberedName.FindStringSubmatch(filepath.Base(file)); match != nil && match[1] == "0" {
			countsFromZero[filepath.Dir(file)] = true
		}
	}
	return func(file string) bool {
		return isSurelyPart(file) || joinsNumbered && countsFromZero[filepath.Dir(file)] && numberedName.MatchString(filepath.Base(file))
	}
}

func isSurelyPart(file string) bool {
	name := filepath.Base(file)
	_, keys, _ := partition(file)
	return partName.MatchString(name) || shardName.MatchString(name) || keys != nil && partitionedName.MatchString(name)
}

// mayBeMatches reports whether the names of a table's parts leave it open that each is a match of its own.
func mayBeMatches(parts []table.File) bool {
	return len(parts) > 1 && slices.ContainsFunc(parts, func(part table.File) bool {
		return numberedName.MatchString(filepath.Base(part.Name)) && !isSurelyPart(part.Name)
	})
}

// commonFolder returns the deepest folder that holds all the files. It makes "." and ".."
// absolute, since with a world's suffix they would no longer name that folder.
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
		root = parent
		keys = slices.Insert(keys, 0, key)
		values = slices.Insert(values, 0, value)
	}
	return root, keys, values
}
