package ingest_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/trace"
)

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return dir
}

// outlines gives the name, within dir, and the outline of each world in paths.
func outlines(t *testing.T, dir string, paths []string, opts ingest.Options) (sources []trace.Source, all []string) {
	t.Helper()
	sources, err := ingest.Sources(t.Context(), paths, opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, source := range sources {
		tr, err := source.Load(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, filepath.ToSlash(strings.TrimPrefix(source.Name, dir))+" "+outline(tr))
	}
	return sources, all
}

func TestTablesGiveTheirWorldsUnderNamesThatCanBeReadAgain(t *testing.T) {
	t.Parallel()
	const h = "time,id,x,y\n"
	type files = map[string]string
	for name, c := range map[string]struct {
		files files
		opts  ingest.Options
		want  []string
	}{
		"matches": {
			files: files{"a#1.csv": "time,id,x,y,Game ID,map\n0,a,1,0,1,yard\n0,a,2,0,2,yard\n1,a,3,0,1.0,yard\n"},
			want:  []string{"/a#1.csv#Game%20ID=1 a: 1 3", "/a#1.csv#Game%20ID=2 a: 2"},
		},
		"zones of matches": {
			files: files{"a.csv": "time,id,x,y,match,scene\n0,a,1,0,1,../in\n0,b,2,0,1,#out\n0,a,3,0,2,#out\n"},
			want:  []string{"/a.csv#match=1#scene=..%2Fin a: 1", "/a.csv#match=1#scene=%23out b: 2", "/a.csv#match=2#scene=%23out a: 3"},
		},
		"one world": {files: files{"a.csv": "time,id,x,y,level\n0,a,1,0,7\n"}, want: []string{"/a.csv a: 1"}},
		"one space": {
			files: files{"a.csv": "time,id,x,y,level\n0,a,1,0,7\n1,a,2,0,8\n"}, opts: ingest.Options{Columns: "world=-"},
			want: []string{"/a.csv a: 1 2"},
		},
		"rounds as worlds": {
			files: files{"a.csv": "time,id,x,y,round\n0,a,1,0,1\n0,a,2,0,2\n"}, opts: ingest.Options{Columns: "world=round"},
			want: []string{"/a.csv#round=1 a: 1", "/a.csv#round=2 a: 2"},
		},
		"matches in a document": {
			files: files{"a.json": `{"matches":[{"id":1,"rows":[{"t":0,"id":"a","x":1,"y":0}]},{"id":2,"rows":[{"t":0,"id":"a","x":2,"y":0}]}]}`},
			want:  []string{"/a.json#match.id=1 a: 1", "/a.json#match.id=2 a: 2"},
		},
		"parts": {
			files: files{
				"t/part-00000.csv": "", "t/part-00001.csv": h + "1,a,2,0\n", "t/part-00002.csv": h, "t/part-00003.csv": "id,y,x,time\na,0,1,0\n",
				"t/_SUCCESS": "", "t/_common_metadata": "PAR1", "t/_temporary/part-00000.csv": h + "9,a,9,9\n",
				"u/part-1.csv": h + "0,a,1,0\n", "u/part-2.csv": h + "0,a,2,0\n",
			},
			want: []string{"/t a: 1 2", "/u/part-1.csv a: 1", "/u/part-2.csv a: 2"},
		},
		"two tables in one folder": {
			files: files{
				"a-000000000000.csv": h + "0,a,1,0\n", "a-000000000001.csv": h + "1,a,2,0\n",
				"b-000000000000.csv": h + "0,a,3,0\n", "b-000000000001.csv": h + "1,a,4,0\n",
			},
			want: []string{"#table=a a: 1 2", "#table=b a: 3 4"},
		},
		"files that are joined": {
			files: files{"t/red.csv": h + "0,a,1,0\n", "t/blue.csv": h + "0,b,2,0\n"}, opts: ingest.Options{Parts: "join"},
			want: []string{"/t a: 1; b: 2"},
		},
		"parts that are kept separate": {
			files: files{"data_0.csv": h + "0,a,1,0\n", "data_1.csv": h + "0,a,2,0\n"}, opts: ingest.Options{Parts: "separate"},
			want: []string{"/data_0.csv a: 1", "/data_1.csv a: 2"},
		},
		"matches with numbers": {
			files: files{"240101_1.csv": h + "0,a,1,0\n", "240101_2.csv": h + "0,a,2,0\n", "data_1.csv": h + "0,a,3,0\n", "data_2.csv": h + "0,a,4,0\n"},
			want:  []string{"/240101_1.csv a: 1", "/240101_2.csv a: 2", "/data_1.csv a: 3", "/data_2.csv a: 4"},
		},
		"partition keys": {
			files: files{
				"t/player=ann%20b/match=1/data_0.csv": "time,x,y\n0,1,0\n", "t/player=bo/match=1/data_0.csv": "time,x,y\n0,2,0\n",
				"t/player=bo/match=2/data_0.csv": "time,x,y,zone\n0,3,0,in\n", "t/player=cy/match=2/data_0.csv": "time,x,y,zone\n0,4,0,out\n",
			},
			want: []string{"/t#match=1 ann b: 1; bo: 2", "/t#match=2#zone=in bo: 3", "/t#match=2#zone=out cy: 4"},
		},
		"a folder for each match": {
			files: files{"match=1/part-0.csv": h + "0,a,1,0\n", "match=1/part-1.csv": h + "1,a,2,0\n", "match=2/part-0.csv": h + "0,a,3,0\n"},
			want:  []string{"/match=1 a: 1 2", "/match=2/part-0.csv a: 3"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := folderOf(t, c.files)
			sources, got := outlines(t, dir, []string{dir}, c.opts)
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Fatal(diff)
			}
			for i, source := range sources {
				if _, again := outlines(t, dir, []string{source.Name, source.Name}, c.opts); !slices.Equal(again, got[i:i+1]) {
					t.Errorf("%s gives %q", source.Name, again)
				}
			}
			_, err := ingest.Sources(t.Context(), []string{sources[0].Name + "#match=none"}, c.opts)
			checkError(t, err, "…has no world")
		})
	}
}

func TestPartsAreJoinedAsEachToolNamesThem(t *testing.T) {
	t.Parallel()
	for tool, format := range map[string]string{
		"DuckDB": "data_%d.csv", "Snowflake": "data_0_%d_0.csv", "BigQuery": "%012d.csv", "Redshift": "%04d_part_00",
		"Hadoop": "part-r-%05d", "Glue": "run-1700000000000-part-r-%05d", "Hive": "%06d_0",
		"Trino": "20240304_101500_00042_ab3de_%08d-1111-2222", "Iceberg": "%05d-7-0a1b2c3d-1111-2222-00001.csv",
	} {
		dir := folderOf(t, map[string]string{
			fmt.Sprintf(format, 0): "time,id,x,y\n0,a,1,0\n2,a,3,0\n",
			fmt.Sprintf(format, 1): "time,id,x,y\n1,a,2,0\n3,a,4,0\n",
		})
		if _, got := outlines(t, dir, []string{dir}, ingest.Options{}); !slices.Equal(got, []string{" a: 1 2 3 4"}) {
			t.Errorf("%s's parts give %q", tool, got)
		}
	}
}

func TestMatchesThatAreNamedLikePartsAreRefused(t *testing.T) {
	t.Parallel()
	const h = "time,id,x,y\n"
	for _, second := range []string{"0,b,5,5\n1,b,6,5\n", "0,a,5,5\n1,a,6,5\n", "900,a,5,5\n901,a,6,5\n"} {
		dir := folderOf(t, map[string]string{"data_0.csv": h + "0,a,1,0\n1,a,2,0\n", "data_1.csv": h + second})
		sources, err := ingest.Sources(t.Context(), []string{dir}, ingest.Options{})
		if err == nil {
			_, err = sources[0].Load(t.Context())
		}
		checkError(t, err, "…--parts separate")
	}
}

func TestAFileIsReadOnceForAllItsWorlds(t *testing.T) {
	t.Parallel()
	text := fileOf("time,id,x,y,match", circlers(1, 50), func(r row) string { return fmt.Sprintf("%d,a,0,0,%d", r.tick*1e6, r.tick) })
	path := filepath.Join(folderOf(t, map[string]string{"a.csv": text}), "a.csv")
	sources, err := ingest.Sources(t.Context(), []string{path}, ingest.Options{})
	if err := errors.Join(err, os.Truncate(path, 0)); err != nil || len(sources) != 50 {
		t.Fatal(len(sources), err)
	}
	for _, source := range sources {
		if _, err := source.Load(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAFaultInAPartNamesThatPart(t *testing.T) {
	t.Parallel()
	const first = "time,id,x,y\n0,a,1,0\n1,a,2,0\n"
	for second, want := range map[string]string{
		"time,id,x,y\n2,a,one,0\n": `…part-00001.csv:2: "one"`,
		"time,id,x,y\n1,a,9,0\n":   "…part-00001.csv:2: avatar \"a\" is elsewhere at the same time, 1, on line 3 of ",
		"time,id,x\n2,a,3\n":       `…part-00001.csv:1: the table's first part has a column "y"`,
		"PAR1":                     "…part-00001.csv: damaged Parquet",
	} {
		sources, err := ingest.Sources(t.Context(), []string{folderOf(t, map[string]string{"part-00000.csv": first, "part-00001.csv": second})}, ingest.Options{})
		if err == nil {
			_, err = sources[0].Load(t.Context())
		}
		checkError(t, err, want)
	}
}

func TestAPipeCanBeLoadedTwice(t *testing.T) {
	t.Parallel()
	r, w, err := os.Pipe()
	if err != nil || runtime.GOOS != "linux" {
		t.Skip("no pipe with a name")
	}
	fmt.Fprint(w, "time,id,x,y\n0,a,1,0\n")
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	sources, _ := outlines(t, "", []string{fmt.Sprint("/dev/fd/", r.Fd())}, ingest.Options{})
	if tr, err := sources[0].Load(t.Context()); errors.Join(err, r.Close()) != nil || outline(tr) != "a: 1" {
		t.Error(tr, err)
	}
}

func TestCancellingEndsAReadThatWaits(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	r, w := io.Pipe()
	defer w.CloseWithError(io.ErrClosedPipe)
	go func() {
		fmt.Fprint(w, "PAR1")
		cancel()
	}()
	if _, _, err := ingest.Read(ctx, r, "f", ingest.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
