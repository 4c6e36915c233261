package ingest_test

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/mlreckon/mlreckon/ingest"
)

func TestFoldersGiveTheirTracesOnce(t *testing.T) {
	t.Parallel()
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	log := file("time,id,x,y\n0,a,1,2\n")
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"b.csv": log, "a/npc-heavy-match": log, "c.csv.gz": file(gzipped(string(log.Data))), "notice.2024.csv": log,
		".hidden.csv": log, ".git/config": log, "LICENSE.upstream": file("text"), "README": file("text"), "path.mlreckon": file("model"),
		"town.csv": file(wowheadTable), "table.csv": file("file,id,time,x,y,facing_offset,npc1_distance\n"),
		"dump.csv": file("predictor,time,id,x,y,z,sent\n"), "docs/notes.md": file("text"),
	})
	if err != nil {
		t.Fatal(err)
	}
	sources, err := ingest.Sources(t.Context(), []string{dir, filepath.Join(dir, "a") + "/../b.csv"}, ingest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, source := range sources {
		name, _ := filepath.Rel(dir, source.Name)
		got = append(got, filepath.ToSlash(name))
		if tr, err := source.Load(t.Context()); err != nil || tr.Samples() != 1 {
			t.Errorf("%s gives %v, %v", name, tr, err)
		}
	}
	if diff := cmp.Diff([]string{"a/npc-heavy-match", "b.csv", "c.csv.gz", "notice.2024.csv"}, got); diff != "" {
		t.Error(diff)
	}
	_, err = ingest.Inputs([]string{filepath.Join(dir, "docs")}, ingest.Options{})
	checkError(t, err, "…holds no traces")
}
