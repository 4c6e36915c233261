package ingest_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/trace"
)

const (
	plainHeader = "time,id,x,y,z,facing"
	// tolerance allows for angles that have been through degrees or a vector.
	tolerance = 1e-9
)

// A row is one sample of the clean trace that other layouts are compared with.
type row struct {
	tick               int
	id                 string
	t, x, y, z, facing float64
}

func (r row) plain() string {
	return fmt.Sprintf("%g,%s,%g,%g,%g,%g", r.t, r.id, r.x, r.y, r.z, r.facing)
}

func (r row) degrees() float64 { return r.facing * 180 / math.Pi }

// circlers returns avatars that run in circles, facing the way that they go, at 8 Hz.
func circlers(avatars, ticks int) (rows []row) {
	for tick := range ticks {
		for a := range avatars {
			turn := 0.15*float64(tick) + float64(a)
			rows = append(rows, row{
				tick: tick, id: fmt.Sprint(76561198000000001 + a), t: float64(tick) / 8,
				x: math.Round(3000*math.Sin(turn)) / 100, y: math.Round(-3000*math.Cos(turn)) / 100, z: float64(a) + 0.5,
				facing: trace.Wrap(turn),
			})
		}
	}
	return rows
}

func fileOf(header string, rows []row, line func(row) string) string {
	var text strings.Builder
	if header != "" {
		fmt.Fprintln(&text, header)
	}
	for _, r := range rows {
		fmt.Fprintln(&text, line(r))
	}
	return text.String()
}

// tracksOf is what reading rows should give, worked out without the reader.
func tracksOf(rows []row, avatars int) []trace.Track {
	tracks := make([]trace.Track, avatars)
	for i, r := range rows {
		track := &tracks[i%avatars]
		track.ID = r.id
		track.Samples = append(track.Samples, trace.Sample{T: r.t, Pos: trace.Vec{X: r.x, Y: r.y, Z: r.z}, Facing: r.facing})
	}
	return tracks
}

func read(t *testing.T, text string, opts ingest.Options) (*trace.Trace, ingest.Summary) {
	t.Helper()
	tr, summary, err := ingest.Read(t.Context(), strings.NewReader(text), "f", opts)
	if err != nil {
		t.Fatal(err)
	}
	return tr, summary
}

func checkTracks(t *testing.T, got, want []trace.Track) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, tolerance), cmpopts.EquateNaNs()); diff != "" {
		t.Errorf("tracks differ (-want +got):\n%.2000s", diff)
	}
}

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return b.String()
}

func TestLayoutsGiveTheirCleanTwin(t *testing.T) {
	t.Parallel()
	flat := func(r *row) { r.z = 0 }
	const epoch = 1709546400
	fromEpoch := func(r *row) { r.t += epoch }
	for name, c := range map[string]struct {
		header string
		line   func(row) string
		opts   ingest.Options
		twin   func(*row)
	}{
		"WoWPosition": {line: func(r row) string { return strings.ReplaceAll(r.plain(), ",", ", ") }},
		"numbered columns": {
			line: func(r row) string { return "a," + r.plain() },
			opts: ingest.Options{Columns: "time=2,id=3,x=4,y=5,z=6,facing=7"},
		},
		"chosen columns": {header: "wann,wer,ost,nord,hoch,blick", line: row.plain, opts: ingest.Options{Columns: "time=Wann, id=wer,x=ost,y=nord,z=hoch,facing=blick"}},
		"demoparser2": {header: "X,Y,Z,yaw,is_alive,tick,steamid,name", opts: ingest.Options{TickRate: 8}, line: func(r row) string {
			return fmt.Sprintf("%g,%g,%g,%g,True,%d,%s,same name", r.x, r.y, r.z, r.degrees(), r.tick, r.id)
		}},
		"bots": {header: "tick,steamid,name,X,Y,Z,yaw", opts: ingest.Options{TickRate: 8}, line: func(r row) string {
			return fmt.Sprintf("%d,0,%s,%g,%g,%g,%g", r.tick, r.id, r.x, r.y, r.z, r.degrees())
		}},
		"cs-demo-analyzer": {header: "frame,tick,is alive,x,y,z,yaw,pitch,steamid,name,round", opts: ingest.Options{TickRate: 8}, line: func(r row) string {
			return fmt.Sprintf("%d,%d,1,%g,%g,%g,%g,3,%s,n,1", 3*r.tick, r.tick, r.x, r.y, r.z, r.degrees(), r.id)
		}},
		"Unity": {header: "Time;PlayerID;PositionX;PositionZ;ForwardX;ForwardZ", twin: flat, line: func(r row) string {
			return fmt.Sprintf("%g;%s;%g;%g;%g;%g", r.t, r.id, r.x, r.y, math.Cos(r.facing), math.Sin(r.facing))
		}},
		"Unity's yaw": {header: "t,player,posX,posY,posZ,yaw", line: func(r row) string {
			return fmt.Sprintf("%g,%s,%g,%g,%g,%g", r.t, r.id, r.x, r.z, r.y, 90-r.degrees())
		}},
		"Unity's yaw beside plain names": {header: "time;id;x;y;z;yaw", line: func(r row) string {
			return fmt.Sprintf("%g;%s;%g;%g;%g;%g", r.t, r.id, r.x, r.z, r.y, 90-r.degrees())
		}},
		"stated axes": {header: plainHeader, opts: ingest.Options{Up: "y", AngleUnit: "degrees", AngleAxes: "+z-x"}, line: func(r row) string {
			return fmt.Sprintf("%g,%s,%g,%g,%g,%g", r.t, r.id, r.x, r.z, r.y, r.degrees()-90)
		}},
		"Minecraft": {header: `"Time since round start";"Player Name";"X-Position";"Z-Position";"X-Look";"Y-Look";"Z-Look";`, twin: flat, line: func(r row) string {
			return fmt.Sprintf(`"%g";"%s";"%g";"%g";"%g";"-0.8";"%g";`, r.t, r.id, r.x, r.y, 0.6*math.Cos(r.facing), 0.6*math.Sin(r.facing))
		}},
		"Hubs": {header: "timestamp,uuid,room,position_x,position_y,position_z,direction_x,direction_y,direction_z", twin: fromEpoch, line: func(r row) string {
			return fmt.Sprintf("%.0f,%s,lobby,%g,%g,%g,%g,0,%g", (r.t+epoch)*1000, r.id, r.x, r.z, r.y, math.Cos(r.facing), math.Sin(r.facing))
		}},
		"stated units": {header: "Time (ms),ID,X (m),Y (m),Z (m),heading_deg", line: func(r row) string {
			return fmt.Sprintf("%g,%s,%g,%g,%g,%g", r.t*1000, r.id, r.x, r.y, r.z, r.degrees())
		}},
		"degrees under the plain header": {header: plainHeader, line: func(r row) string { r.facing = r.degrees(); return r.plain() }},
		"dates": {header: plainHeader, twin: fromEpoch, line: func(r row) string {
			when := time.UnixMilli(int64((r.t + epoch) * 1000)).In(time.FixedZone("", 7200))
			return fmt.Sprintf("%s,%s,%g,%g,%g,%g", when.Format(time.RFC3339Nano), r.id, r.x, r.y, r.z, r.facing)
		}},
		"JSON Lines": {line: func(r row) string {
			return fmt.Sprintf(`{"id":%s,"time":%g,"x":%g,"y":%g,"z":%g,"facing":%g,"note":null}`, r.id, r.t, r.x, r.y, r.z, r.facing)
		}},
		"nested JSON Lines": {line: func(r row) string {
			return fmt.Sprintf(`{"t":%g,"player":{"id":%q},"pos":[%g,%g,%g],"forward":{"x":%g,"y":%g}}`,
				r.t, r.id, r.x, r.y, r.z, math.Cos(r.facing), math.Sin(r.facing))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rows := circlers(3, 40)
			tr, _ := read(t, fileOf(c.header, rows, c.line), c.opts)
			for i := range rows {
				if c.twin != nil {
					c.twin(&rows[i])
				}
			}
			checkTracks(t, tr.Tracks, tracksOf(rows, 3))
		})
	}
}

// savedForms are the ways that people and their programs save one CSV file.
var savedForms = map[string]func(string) string{
	"gzip":             gzipped,
	"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
	"CR":               strings.NewReplacer("\n", "\r").Replace,
	"tabs":             strings.NewReplacer(",", "\t").Replace,
	"decimal commas":   strings.NewReplacer(",", ";", ".", ",").Replace,
	"blank rows":       strings.NewReplacer("\n", "\n\n,,,\n").Replace,
	"spaces":           strings.NewReplacer(",", " , ").Replace,
	"byte-order mark":  func(s string) string { return "\ufeff" + s },
	"title":            func(s string) string { return "Export of 3 May, by name\nsep=,\n\n" + s },
	"no final newline": strings.TrimSpace,
	"upper-case header": func(s string) string {
		header, rest, _ := strings.Cut(s, "\n")
		return strings.ToUpper(header) + "\n" + rest
	},
	"quotes": func(s string) string {
		return `"` + strings.NewReplacer(",", `","`, "\n", "\"\n\"").Replace(strings.TrimSpace(s)) + `"`
	},
	"UTF-16": func(s string) string {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
		return wide
	},
}

func TestSavedFormsGiveTheCleanResult(t *testing.T) {
	t.Parallel()
	rows := circlers(3, 150) // more than the first page
	for name, save := range savedForms {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tr, _ := read(t, save(fileOf(plainHeader, rows, row.plain)), ingest.Options{})
			checkTracks(t, tr.Tracks, tracksOf(rows, 3))
		})
	}
}

func TestOrderAndRepeatsOfRowsDoNotMatter(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	const avatars, repeats = 37, 500
	rows := circlers(avatars, 5000) // many pages, and more than one bucket
	want := &trace.Trace{Tracks: tracksOf(rows, avatars)}
	rows = append(rows, rows[:repeats]...)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	text := fileOf(plainHeader+",vx,vy", rows, func(r row) string { return fmt.Sprintf("%s,%g,%g", r.plain(), -1.2*r.y, 1.2*r.x) })
	for _, s := range want.Tracks[0].Samples {
		want.Tracks[0].Vel = append(want.Tracks[0].Vel, trace.Vec{X: -1.2 * s.Pos.Y, Y: 1.2 * s.Pos.X})
	}
	for _, cores := range []int{1, 4} {
		runtime.GOMAXPROCS(cores)
		tr, summary, err := ingest.Read(t.Context(), iotest.HalfReader(strings.NewReader(text)), "f", ingest.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if tr.Fingerprint() != want.Fingerprint() || summary.LeftOut != (ingest.LeftOut{Repeated: repeats}) {
			t.Errorf("on %d cores the tracks differ, or the rows left out do: %+v", cores, summary.LeftOut)
		}
		checkTracks(t, tr.Tracks[:1], want.Tracks[:1])
	}
}

func TestThePlainLayoutAlwaysWorks(t *testing.T) {
	t.Parallel()
	nan := math.NaN()
	at := func(t, x, y, z, facing float64) trace.Sample {
		return trace.Sample{T: t, Pos: trace.Vec{X: x, Y: y, Z: z}, Facing: facing}
	}
	for rows, want := range map[string][]trace.Sample{
		"5,a,1,2,3,0.5":                  {at(5, 1, 2, 3, 0.5)},
		"0,a,1,2,,\n1,a,2,2,,":           {at(0, 1, 2, 0, nan), at(1, 2, 2, 0, nan)},
		"0,a,0,0,0,1\n60,a,9,0,9,NaN":    {at(0, 0, 0, 0, 1), at(60, 9, 0, 9, nan)},
		"0,a,0,0,0,6.2\n1,a,1,0,0,7.5":   {at(0, 0, 0, 0, 6.2), at(1, 1, 0, 0, 7.5)},
		"-1e0,a,+1,.5,1e-3,0\n0,a,,,,\n": {at(-1, 1, 0.5, 0.001, 0)},
	} {
		tr, _ := read(t, plainHeader+"\n"+rows, ingest.Options{})
		checkTracks(t, tr.Tracks, []trace.Track{{ID: "a", Samples: want}})
	}
}

// outline shows each track as its id and the x of each sample.
func outline(tr *trace.Trace) string {
	var tracks []string
	for _, track := range tr.Tracks {
		words := []string{track.ID + ":"}
		for _, s := range track.Samples {
			words = append(words, fmt.Sprint(s.Pos.X))
		}
		tracks = append(tracks, strings.Join(words, " "))
	}
	return strings.Join(tracks, "; ")
}

func TestRowsBecomeLives(t *testing.T) {
	t.Parallel()
	const twice = "time,id,x,y\n0,a,1,0\n1,a,2,0\n1,a,3,0\n"
	for _, c := range []struct {
		text string
		opts ingest.Options
		want string
		left ingest.LeftOut
	}{
		{text: "time,id,x,y,alive\n0,a,1,0,1\n1,a,,,0\n2,a,3,0,true\n1,b,4,0,1\n", want: "a: 1; b: 4; a: 3", left: ingest.LeftOut{Dead: 1}},
		{text: "time,id,x,y,round\n0,a,1,0,1\n1,a,2,0,1\n2,a,3,0,2\n", want: "a: 1 2; a: 3"},
		{text: "time,id,x,y\n0,a,1,0\n1,a,,\n2,a,3,0\n", want: "a: 1 3", left: ingest.LeftOut{Unplaced: 1}},
		{text: "time,id,x,y\n0,7,1,0\n1,7.0,2,0\n0,Zoe\u0308 B,3,0\n1,Zoë\u00a0B,4,0\n", want: "7: 1 2; Zoë B: 3 4"},
		{text: "time,id,x,y\n0,\"a \"\"b\"\", c\",1,0\n", want: `a "b", c: 1`},
		{text: "time,id,x,y,room\n0,a,1,0,hall\n0,a,2,0,yard\n", opts: ingest.Options{Where: "room=yard"}, want: "a: 2", left: ingest.LeftOut{Filtered: 1}},
		{text: "time;id;x;y\n0;a;1,234;0\n", opts: ingest.Options{DecimalMark: "comma"}, want: "a: 1.234"},
		{text: twice, opts: ingest.Options{Repeats: "first"}, want: "a: 1 2", left: ingest.LeftOut{Conflicting: 1}},
		{text: twice, opts: ingest.Options{Repeats: "last"}, want: "a: 1 3", left: ingest.LeftOut{Conflicting: 1}},
	} {
		if tr, summary := read(t, c.text, c.opts); outline(tr) != c.want || summary.LeftOut != c.left {
			t.Errorf("%q gives %q, leaving out %+v; want %q and %+v", c.text, outline(tr), summary.LeftOut, c.want, c.left)
		}
	}
}

func TestTraceSaysWhatItIs(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		text string
		opts ingest.Options
		want trace.Trace
	}{
		{text: "63445137060, 1, 2, 3, 4, 5", want: trace.Trace{Name: "Synthetic-city.txt", HasZ: true, HasFacing: true, Yards: true, Synthetic: true, PerSecond: 1}},
		{text: "tick,id,x,y,z\n1,1,2,3,", opts: ingest.Options{TickRate: 64}, want: trace.Trace{Name: "synthetic/a.csv", PerSecond: 64}},
	} {
		tr, _, err := ingest.Read(t.Context(), strings.NewReader(c.text), c.want.Name, c.opts)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(c.want, *tr, cmpopts.IgnoreFields(trace.Trace{}, "Tracks")); diff != "" {
			t.Error(diff)
		}
	}
}

func TestReadingStopsOnCancel(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	rows := &endless{next: func(i int) string {
		if i == 10_000 {
			cancel()
		}
		return fmt.Sprintf("%d,a,0,0\n", i)
	}}
	defer cancel()
	if _, _, err := ingest.Read(ctx, io.MultiReader(strings.NewReader("time,id,x,y\n"), rows), "f", ingest.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkRead(b *testing.B) {
	for _, ticks := range []int{10, 10_000} {
		text := fileOf(plainHeader, circlers(100, ticks), func(r row) string {
			r.id = r.id[13:]
			r.facing = math.Round(r.facing*1000) / 1000
			return r.plain()
		})
		b.Run(fmt.Sprint(100*ticks, "rows"), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, _, err := ingest.Read(b.Context(), strings.NewReader(text), "f", ingest.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func ExampleRead() {
	log := `Time;PlayerID;PositionX;PositionZ;ForwardX;ForwardZ
0,0;ann;1,5;0;0;1
0,1;ann;1,5;0,4;0;1
`
	tr, summary, err := ingest.Read(context.Background(), strings.NewReader(log), "unity.csv", ingest.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(summary.Format, "and", summary.Up, "up")
	fmt.Printf("%+.2v\n", tr.Tracks[0].Samples[1])
	// Output:
	// CSV with semicolons and y up
	// {T:0.1 Pos:{X:1.5 Y:0.4 Z:0} Facing:1.6}
}
