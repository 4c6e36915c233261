package ingest_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"github.com/apache/arrow/go/v17/parquet/pqarrow"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/trace"
)

// parquetOf writes rows as a Counter-Strike parser would, in row groups of 1,000.
func parquetOf(t *testing.T, rows []row) []byte {
	t.Helper()
	types := arrow.PrimitiveTypes
	schema := arrow.NewSchema([]arrow.Field{
		{Name: "inventory", Type: arrow.ListOf(types.Int32)},
		{Name: "tick", Type: types.Int32},
		{Name: "steamid", Type: types.Uint64},
		{Name: "X", Type: types.Float32},
		{Name: "Y", Type: types.Float32},
		{Name: "Z", Type: types.Float64},
		{Name: "yaw", Type: types.Float64},
		{Name: "is_alive", Type: arrow.FixedWidthTypes.Boolean},
		{Name: "name", Type: arrow.BinaryTypes.String, Nullable: true},
	}, nil)
	text := fileOf("", rows, func(r row) string {
		return fmt.Sprintf(`{"inventory":[1],"tick":%d,"steamid":%q,"X":%g,"Y":%g,"Z":%g,"yaw":%g,"is_alive":true,"name":null}`,
			r.tick, r.id, r.x, r.y, r.z, r.degrees())
	})
	return parquetFromJSON(t, schema, text)
}

func parquetFromJSON(t *testing.T, schema *arrow.Schema, text string) []byte {
	t.Helper()
	record, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(text), array.WithMultipleDocs())
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := pqarrow.WriteTable(array.NewTableFromRecords(schema, []arrow.Record{record}), &file, 1000, nil, pqarrow.DefaultWriterProps()); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestParquetGivesItsCleanTwin(t *testing.T) {
	t.Parallel()
	rows := circlers(3, 3000) // more than one block
	tr, _ := read(t, string(parquetOf(t, rows)), ingest.Options{TickRate: 8})
	checkTracks(t, tr.Tracks, tracksOf(rows, 3))
}

func TestBinaryIDsAreReadAsHexadecimalUnlessTheyAreText(t *testing.T) {
	t.Parallel()
	number := arrow.PrimitiveTypes.Float64
	for _, binary := range []arrow.DataType{arrow.BinaryTypes.Binary, &arrow.FixedSizeBinaryType{ByteWidth: 2}} {
		schema := arrow.NewSchema([]arrow.Field{{Name: "time", Type: number}, {Name: "id", Type: binary}, {Name: "x", Type: number}, {Name: "y", Type: number}}, nil)
		var text strings.Builder
		for x, id := range []string{"\t\x00", "\n\x00", "\xff\xfe", "bo"} {
			fmt.Fprintf(&text, `{"time":0,"id":%q,"x":%d,"y":0}`, base64.StdEncoding.EncodeToString([]byte(id)), x)
		}
		tr, _ := read(t, string(parquetFromJSON(t, schema, text.String())), ingest.Options{})
		if got, want := outline(tr), "0x0900: 0; 0x0a00: 1; 0xfffe: 2; bo: 3"; got != want {
			t.Errorf("%v gives %q, want %q", binary, got, want)
		}
	}
}

func TestDamagedParquetNeverPanics(t *testing.T) {
	t.Parallel()
	whole := parquetOf(t, circlers(2, 4))
	refused := 0
	for i := 4; i < len(whole); i += 3 {
		file := bytes.Clone(whole)
		file[i] ^= 0x5f
		if _, _, err := ingest.Read(t.Context(), bytes.NewReader(file), "f", ingest.Options{TickRate: 8}); err != nil {
			refused++
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}

// walkOf returns the tracks that testdata/parquet/write.py writes in so many rows.
func walkOf(rows int) []trace.Track {
	tracks := []trace.Track{{ID: "1"}, {ID: "2"}}
	for i := range rows {
		s := trace.Sample{T: float64(i/2) / 8, Pos: trace.Vec{X: float64(i%1000)/4 - 5, Y: float64(i%1000) / -2}, Facing: math.NaN()}
		tracks[i%2].Samples = append(tracks[i%2].Samples, s)
	}
	return tracks
}

func TestParquetAsOtherWritersEncodeIt(t *testing.T) {
	t.Parallel()
	for name, rows := range map[string]int{
		"pyarrow-lz4": 40, "pyarrow-split": 40, "pyarrow-delta": 12_000, "pyarrow-duration": 40, "pyarrow-duration-ns": 40, "pyarrow-half": 40,
		"pyarrow-int96": 40, "pyarrow-struct": 40, "pyarrow-list": 40, "duckdb-v2": 12_000, "duckdb-types": 40,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tr, _, err := ingest.ReadFile(t.Context(), "testdata/parquet/"+name+".parquet", ingest.Options{})
			if err != nil {
				t.Fatal(err)
			}
			checkTracks(t, tr.Tracks, walkOf(rows))
			if tr.HasZ {
				t.Error("it has a height")
			}
		})
	}
}
