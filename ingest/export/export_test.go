package export_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/pqarrow"
	"github.com/google/go-cmp/cmp"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/ingest/export"
	"github.com/mlreckon/mlreckon/trace"
)

// corner is an avatar that takes three steps along +x towards an NPC, and then turns left.
var corner = &trace.Trace{Name: "f", HasFacing: true, Tracks: []trace.Track{{ID: "=1+1", Samples: []trace.Sample{
	{T: 0}, {T: 1, Pos: trace.Vec{X: 1}}, {T: 2, Pos: trace.Vec{X: 2}}, {T: 3, Pos: trace.Vec{X: 3}}, {T: 4, Pos: trace.Vec{X: 3, Y: 1}},
}}}}

var settings = export.Settings{TableOptions: features.TableOptions{
	Tick: 1, Step: 1, ViewRadius: 100, NPCs: []trace.NPC{{Name: "n", Function: "Thieves' Den, East", X: 10}},
}}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func write(t *testing.T, format export.Format, s export.Settings) []byte {
	t.Helper()
	var out bytes.Buffer
	w := must(export.NewWriter(&out, format, s))
	if err := errors.Join(w.Add(t.Context(), corner), w.Add(t.Context(), &trace.Trace{}), w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// columns holds a table's cells by name, "" being missing.
type columns map[string][]string

func columnsOfCSV(text []byte) columns {
	rows := must(csv.NewReader(bytes.NewReader(text)).ReadAll())
	c := columns{}
	for _, row := range rows[1:] {
		for i, name := range rows[0] {
			c[name] = append(c[name], row[i])
		}
	}
	return c
}

func columnsOfRecord(record arrow.Record) columns {
	c := columns{}
	for k, column := range record.Columns() {
		cells := make([]string, column.Len())
		for i := range cells {
			if column.IsValid(i) {
				cells[i] = column.ValueStr(i)
			}
		}
		c[record.ColumnName(k)] = cells
	}
	return c
}

func TestEveryFormatHoldsTheSameTable(t *testing.T) {
	t.Parallel()
	want := columnsOfCSV(write(t, export.CSV, settings))
	for name, cells := range (columns{
		"id":               slices.Repeat([]string{"'=1+1"}, 4),
		"time":             {"0", "1", "2", "3"},
		"previous_heading": {"", "0", "0", "0"},
		"npc1_distance":    {"10", "9", "8", "7"},
		"npc1_function":    slices.Repeat([]string{"Thieves' Den, East"}, 4),
		"npc2_function":    {"", "", "", ""},
		"next_turn":        {"0", "0", "0", "1.5707964"},
		"dr_hit":           {"false", "true", "true", "false"},
	}) {
		if !slices.Equal(want[name], cells) {
			t.Errorf("CSV column %s is %q, want %q", name, want[name], cells)
		}
	}
	want["id"] = slices.Repeat([]string{"=1+1"}, 4)

	arrowFile := must(ipc.NewFileReader(bytes.NewReader(write(t, export.Arrow, settings))))
	parquetFile := must(file.NewParquetReader(bytes.NewReader(write(t, export.Parquet, settings))))
	parquetRows := must(pqarrow.NewFileReader(parquetFile, pqarrow.ArrowReadProperties{BatchSize: 100}, memory.DefaultAllocator))
	for name, record := range map[string]arrow.Record{
		"Arrow":   must(arrowFile.Read()),
		"Parquet": must(must(parquetRows.GetRecordReader(t.Context(), nil, nil)).Read()),
	} {
		if diff := cmp.Diff(want, columnsOfRecord(record)); diff != "" {
			t.Errorf("%s differs from CSV:\n%s", name, diff)
		}
	}
	version, _ := arrowFile.Schema().Metadata().GetValue(export.VersionKey)
	saved := parquetFile.MetaData().KeyValueMetadata().FindValue(export.SettingsKey)
	if version != "1" || saved == nil || !strings.Contains(*saved, `"view_radius":100`) {
		t.Errorf("the metadata has version %q and settings %v", version, saved)
	}
}

func TestARFF(t *testing.T) {
	t.Parallel()
	text := string(write(t, export.ARFF, settings))
	for _, want := range []string{
		"@relation mlreckon\n\n@attribute time numeric\n",
		`@attribute npc1_function {'Thieves\' Den, East'}`,
		"East'}\n@attribute dr_hit {'false','true'}\n\n@data\n0,0,0,0,?,",
		",?,?,false\n",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestAPhaseHasOneLabelAndNoCoordinates(t *testing.T) {
	t.Parallel()
	for phase, want := range map[int]columns{1: {"dr_hit": {"false", "true", "true", "false"}}, 2: {"next_turn": {"0", "1.5707964"}}} {
		s := settings
		s.Phase = phase
		got := columnsOfCSV(write(t, export.CSV, s))
		for _, name := range []string{"id", "time", "x", "npc1_y", "next_heading", "next_turn", "dr_hit"} {
			if !slices.Equal(got[name], want[name]) {
				t.Errorf("phase %d has %s = %q", phase, name, got[name])
			}
		}
	}
}

func TestAMapChangesCoordinatesAlone(t *testing.T) {
	t.Parallel()
	s := settings
	s.Map = &data.Map{Left: 50, Right: -150, Top: 20, Bottom: -30}
	got := columnsOfCSV(write(t, export.CSV, s))
	for name, want := range map[string]float64{"x": 25, "y": 38, "npc1_x": 25, "npc1_y": 20, "npc1_distance": 9} {
		if v := must(strconv.ParseFloat(got[name][1], 64)); math.Abs(v-want) > 1e-5 {
			t.Errorf("%s is %g, want %g", name, v, want)
		}
	}
}

func TestAFailureToWriteIsReported(t *testing.T) {
	t.Parallel()
	full := errors.New("disk full")
	for _, format := range []export.Format{export.Parquet, export.Arrow, export.CSV, export.ARFF} {
		r, w := io.Pipe()
		r.CloseWithError(full)
		table := must(export.NewWriter(w, format, settings))
		if err := errors.Join(table.Add(t.Context(), corner), table.Close()); !errors.Is(err, full) {
			t.Errorf("%s gives %v", format, err)
		}
	}
}

func TestAFileIsWrittenWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path := filepath.Join(dir, "table.CSV")
	add := func(w *export.Writer) error { return w.Add(t.Context(), corner) }
	if err := export.WriteFile(path, settings, add); err != nil {
		t.Fatal(err)
	}
	stop := errors.New("stop")
	if err := export.WriteFile(path, settings, func(w *export.Writer) error { return errors.Join(add(w), add(w), stop) }); !errors.Is(err, stop) {
		t.Errorf("got %v", err)
	}
	if !bytes.Equal(must(os.ReadFile(path)), write(t, export.CSV, settings)) || len(must(os.ReadDir(dir))) != 1 {
		t.Error("a failed write left a mark")
	}
	lost := filepath.Join(dir, "no", "table.csv")
	if err := export.WriteFile(lost, settings, add); err == nil || !strings.HasPrefix(err.Error(), "cannot write "+lost) {
		t.Errorf("a missing folder gives %v", err)
	}
}
