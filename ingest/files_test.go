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
		"_change_data/d.csv": log, "day=1_$folder$": file(""), "_day=1/e.csv": log,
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
	if diff := cmp.Diff([]string{"_day=1/e.csv", "a/npc-heavy-match", "b.csv", "c.csv.gz", "notice.2024.csv"}, got); diff != "" {
		t.Error(diff)
	}
	_, err = ingest.Inputs([]string{filepath.Join(dir, "docs")}, ingest.Options{})
	checkError(t, err, "…holds no traces")
}

func TestTablesThatKeepRemovedFilesAreRefused(t *testing.T) {
	t.Parallel()
	for log, format := range map[string]string{
		"_delta_log/0.json": "a Delta Lake", ".hoodie/hoodie.properties": "a Hudi", "metadata/v1.metadata.json": "an Iceberg",
	} {
		dir := folderOf(t, map[string]string{"t/day=1/part-00000.csv": "time,id,x,y\n0,a,1,2\n", "t/" + log: "{}"})
		folders := []string{dir, filepath.Join(dir, "t")}
		if format == "a Delta Lake" {
			folders = append(folders, filepath.Join(dir, "t", "day=1"))
		}
		for _, folder := range folders {
			_, err := ingest.Inputs([]string{folder}, ingest.Options{})
			checkError(t, err, "…/t is "+format+" table")
		}
	}
}
