package ingest_test

import (
	"flag"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/trace"
)

func checkError(t *testing.T, err error, want string) {
	t.Helper()
	start, rest, _ := strings.Cut(want, "…")
	if err == nil || !strings.HasPrefix(err.Error(), start) || !strings.Contains(err.Error(), rest) {
		t.Errorf("got error %v\nwant %s", err, want)
	}
}

// refusals gives the error for each file, in which … stands for any text.
func refusals() map[string]string {
	const h = "time,id,x,y,z,facing\n0,a,1,2,3,0\n"
	rows := circlers(2, 40)
	clean := gzipped(fileOf(plainHeader, rows, row.plain))
	return map[string]string{
		"":                           "f: the file is empty",
		"\n \n":                      "f: the file is empty",
		plainHeader:                  "f: no samples",
		"t\x00i\x00m\x00e\x00":       "f: …UTF-16",
		clean[:len(clean)/2]:         "f: cannot read it to the end",
		"PAR1 and no more":           "f: damaged Parquet",
		"when,id,x,y\n1,a,2,3":       "f:1: no column for time…--columns time=NAME",
		"time,id,x,X,y\n1,a,2,3,4":   "f:1: columns 3 and 4 are both named",
		"1,2,3,4\n2,2,3,4":           "f:1: no header",
		h + "1,a,NaN,2,3,0":          `f:3: "NaN" in column "x" is not a finite number`,
		h + "1,a,1,2,3,Inf":          `f:3: "Inf" in column "facing" is not a finite number`,
		h + "1,a,1e300,2,3,0":        "f:3: …past the limit",
		h + "1,a,0x10,2,3,0":         "f:3: …is not a number",
		h + "\n1,a,one,2,3,0":        `f:4: "one" in column "x" is not a number`,
		h + "1,a,1,2\n":              "f:3: the row has 4 cells",
		h + "1,a,1,5,2,3,0":          "f:3: the row has 7 cells",
		h + "1,a,1,,3,0":             `f:3: column "y" is empty`,
		h + "1,a,1,2,,0":             `f:3: column "z" is empty`,
		h + "1,,1,2,3,0":             "f:3: the id is empty",
		h + "1,Zo\xeb,1,2,3,0":       "f:3: …not UTF-8",
		h + "1,7.65612E+16,1,2,3,0":  "f:3: …has been rounded",
		h + `1,"a,1,2,3,0` + "\n":    "f:3: a quote is not closed",
		h + `1,a,"1,234.5",2,3,0`:    "f:3: …thousands separators",
		h + `0.5,a,"1,234",2,3,0`:    "f:3: …use one mark",
		h + `1,a,"1,234",2,3,0`:      "f:3: …--decimal-mark comma",
		h + "0,a,9,2,3,0":            `f:3: avatar "a" is elsewhere at the same time, 0, on line 2…--repeats`,
		h + "1e-9,a,1,2,3,0":         "f: …under the limit of 0.0001 s",
		strings.Repeat("a,", 20_000): "f:1: more columns than the limit",
		h + "1e9,a,1,2,3,0":          "f:3: …days after that on line 2, past the limit",

		"time,x,y\n0,0,0\n0,1,0\n1,2,0\n1,3,0":               "f:3: …on line 2: if the clock is too coarse, give --repeats",
		"time,x,y\n0,0,0\n0,9,9\n1,1,0\n1,9,8":               "f:3: the rows are of several avatars",
		"time,id,x,y\n0,a,0,0\n0,a,9,9\n1,a,1,0\n1,a,9,8":    "f:3: …on line 2: if the rows are of several avatars, give --columns id=",
		"t,id,x,y\n0,a,0,0\n5000000,a,1,0":                   "f: …steps by 5000000, which could be microseconds (us), nanoseconds (ns) or ticks",
		"time,id,x,y\n59:59.5,a,0,0":                         "f:2: …neither a number nor a date",
		"time,id,pos\n0,a,\"(1.5, 2)\"\n1,a,\"(1.5, 2, 3)\"": `f:3: "(1.5, 2, 3)" in column "pos.x"`,

		h + "2024-03-04 10:00:00,a,1,2,3,0":                    "f:3: …a date on line 3 and a number on line 2",
		h + "03/04/2024 10:00:00,a,1,2,3,0":                    "f:3: …neither a number nor a date",
		h + "1," + strings.Repeat("a", 300) + ",1,2,3,0":       "f:3: the id is longer",
		"63445137060, 1, two, 3, 4, 5\n1, 1, 2, 3, 4, 5":       `f:1: "two" in column "x"`,
		"63445137060, 1\n63445137061, 1, 2, 3, 4, 5":           "f:1: ",
		"oops, 1, x, y, 4, z\n63445137061, 1, 2, 3, 4, 5":      "f:1: ",
		"tick,id,x,y\n1,a,2,3":                                 "f: …--tick-rate",
		"ts,id,x,y\n45355.5,a,0,0\n45355.50001,a,1,0":          "f: …count days",
		"time,id,x,y,room\n0,a,0,0,hall\n0,b,0,0,yard":         "f: 2 worlds…--where",
		"time,id,x,y,alive\n0,a,0,0,perhaps":                   "f:2: …neither true nor false",
		"time,id,x,y,round\n0,a,0,0,1\n2,a,0,0,1\n1,a,0,0,2\n": "f:3: the rounds of avatar…world=round",
		"t,id,x,y,z\n0,a,0,0,0\n1,a,1,1,1":                     "f: …--up y or --up z",
		"time,id,x,y,z\n0,a,0,0,0\n1,a,1,0,1":                  "f: the header…has z up, but the movement suggests y",
		"time,id,x,y,z,vx,vz\n0,a,0,0,0,1,1":                   "f: z points up, so the velocities need both vx and vy…--columns vx=-",
		"time,id,x,y,vy\n0,a,0,0,1":                            "f: …need both vx and vy",
		"t,id,x,y,yaw\n0,a,0,0,10\n1,a,0,0,12":                 "f: …--angle-unit",
		"t,id,x,z,yaw\n0,a,0,0,10\n1,a,0,0,200":                "f: …--angle-axes",
		"time,id,x,y,facing_offset,npc1_distance":              "f:1: this is a feature table",

		"{\n\"time\": 0,\n}": "f:3: neither a JSON document",
		`{"time":0,"id":1,"x":0,"y":0}` + "\n" + `{"time":1` + "\n":                                                "f:2: not one whole JSON object",
		strings.Repeat(`{"time":0,"id":1,"x":0,"y":0}`+"\n", 1000) + `{"time":1,"id":1,"x":0,"y":0,"alive":false}`: `f:1001: the key "alive"`,

		fileOf(plainHeader, rows, func(r row) string { r.id += fmt.Sprint(r.tick); return r.plain() }): `f:3: every row has an id of its own in column "id"`,

		fileOf(plainHeader, rows, func(r row) string { r.t *= 1000; return r.plain() }):           "f: …--time-unit or --tick-rate",
		fileOf(plainHeader+",vx,vy,vz", rows, func(r row) string { return r.plain() + ",1,0,0" }): "f: the velocities are…--columns vx=-",
	}
}

func TestBadFilesAreRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	for text, want := range refusals() {
		_, _, err := ingest.Read(t.Context(), strings.NewReader(text), "f", ingest.Options{})
		checkError(t, err, want)
	}
}

// endless is a file that never ends.
type endless struct {
	next func(i int) string
	rest string
	i    int
}

func (e *endless) Read(p []byte) (int, error) {
	if e.rest == "" {
		e.rest = e.next(e.i)
		e.i++
	}
	n := copy(p, e.rest)
	e.rest = e.rest[n:]
	return n, nil
}

func TestEndlessFilesMeetALimit(t *testing.T) {
	t.Parallel()
	for want, next := range map[string]func(int) string{
		"f:2: the line is longer than the limit": func(int) string { return "1234567890" },
		"f:250002: …an id of its own":            func(i int) string { return fmt.Sprintf("0,%d,0,0\n", i) },
	} {
		_, _, err := ingest.Read(t.Context(), io.MultiReader(strings.NewReader("time,id,x,y\n"), &endless{next: next}), "f", ingest.Options{})
		checkError(t, err, want)
	}
}

func TestBadFlagsAreRefused(t *testing.T) {
	t.Parallel()
	for _, args := range []string{
		"--tick-rate=0", "--tick-rate=-64", "--tick-rate=NaN", "--tick-rate=1e300", "--tick-rate=64 --time-unit=s",
		"--time-unit=days", "--angle-unit=grads", "--angle-axes=+x+x", "--angle-axes=+z+x", "--up=x", "--repeats=all", "--decimal-mark=dot",
		"--clock=left", "--parts=all",
		"--columns=who=id", "--columns=id", "--columns=id=nobody", "--where=id", "--where=room=1", "--where=id=b",
	} {
		var opts ingest.Options
		fs := flag.NewFlagSet("", flag.ContinueOnError)
		fs.SetOutput(io.Discard)
		opts.Flags(fs)
		err := fs.Parse(strings.Fields(args))
		if err == nil {
			_, _, err = ingest.Read(t.Context(), strings.NewReader(plainHeader+"\n0,a,1,2,3,0"), "f", opts)
		}
		name, _, _ := strings.Cut(args[1:], "=")
		checkError(t, err, "…"+name)
	}
}

func TestFlagsOverrideSavedOptions(t *testing.T) {
	t.Parallel()
	got := ingest.Options{TimeUnit: "ms"}.Or(ingest.Options{TickRate: 64, Up: "y"})
	if want := (ingest.Options{TimeUnit: "ms", Up: "y"}); !cmp.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

// FuzzRead checks that any text gives an error or a trace that keeps the trace package's promises.
func FuzzRead(f *testing.F) {
	for text := range refusals() {
		if len(text) < 200 {
			f.Add(text)
		}
	}
	f.Add(`{"t":"23:59:59.5","a":[{"id":9,"pos":"(1, 2)"}],"b":[{"id":9,"pos":[3,4]}],"ball":{"x":1,"y":2}}`)
	f.Add(combatLog("8/3 20:38:%06.3f", 17))
	f.Add("t;id;x;z;vx;vz;lookx;lookz;alive;round\n0;a;1,5;2;0;0;1;0;1;1\n1;a;2;2;;;;;1;2\n")
	f.Add(`{"ms":1,"id":"a","pos":[1,2,3],"yaw_deg":5}` + "\n" + `{"ms":2,"id":"a","pos":[1,3,3]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.HasPrefix(text, "PAR1") {
			t.Skip("not a parser of ours")
		}
		_, _ = ingest.ReadNPCs(strings.NewReader(text), "f", nil)
		tr, _, err := ingest.Read(t.Context(), strings.NewReader(text), "f", ingest.Options{})
		if err != nil {
			checkError(t, err, "f:")
			return
		}
		for _, track := range tr.Tracks {
			checkSound(t, track)
		}
	})
}

func checkSound(t *testing.T, track trace.Track) {
	t.Helper()
	if len(track.Samples) == 0 || track.ID == "" || track.Vel != nil && len(track.Vel) != len(track.Samples) {
		t.Fatalf("unsound track %+v", track)
	}
	for i, s := range track.Samples {
		sum := s.T + s.Pos.Norm()
		if track.Vel != nil {
			sum += track.Vel[i].Norm()
		}
		if math.IsNaN(sum) || math.IsInf(sum, 0) || math.IsInf(s.Facing, 0) || i > 0 && s.T <= track.Samples[i-1].T {
			t.Fatalf("unsound sample %d of %+v", i, track)
		}
	}
}
