package predictor_test

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

func saved(tb testing.TB, m *predictor.Model) []byte {
	tb.Helper()
	var file bytes.Buffer
	if _, err := m.WriteTo(&file); err != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

// updates returns how many updates a sender makes over some synthetic play.
func updates(cfg predictor.Config, tr *trace.Trace) (int, error) {
	sender, err := predictor.NewSender(cfg)
	if err != nil {
		return 0, err
	}
	n := 0
	for now, refs := range tr.Timeline().All() {
		avatars := features.AppendObserved(nil, tr, refs)
		if err := sender.Tick(trace.Duration(now), avatars); err != nil {
			return 0, err
		}
		n += len(sender.Updated())
	}
	return n, nil
}

// A change to what a feature or an output means would leave old files loading
// and predicting badly. The tolerance is for processors that round differently.
func TestStoredModelsStillPredictAsWell(t *testing.T) {
	const tolerance = 0.02
	tr := play.Random(2, 20, 600)
	for name, want := range map[string]float64{
		"reptree": 1013, "bagging": 1013, "mlp": 1028, "lwl": 1016, "lead": 908, "path": 606,
		"kinematic": 598, "maadr": 587, "ant": 1113,
	} {
		if got, err := updates(storedModel(name).Config(), tr); err != nil || math.Abs(float64(got)/want-1) > tolerance {
			t.Errorf("%s made %d updates with error %v, want about %g", name, got, err, want)
		}
	}
}

// sealed returns a model file with the right checksum, whatever its body.
func sealed(body []byte) []byte {
	return append(fmt.Appendf(nil, "mlreckon model 1 %d %08x\n", len(body), crc32.ChecksumIEEE(body)), body...)
}

func TestBadModelFiles(t *testing.T) {
	good := saved(t, storedModel("reptree"))
	flipped := slices.Clone(good)
	flipped[len(good)/2] ^= 1
	_, body, _ := bytes.Cut(good, []byte("\n"))
	for want, file := range map[string][]byte{
		"empty":              nil,
		"not an mlreckon":    []byte("time,id,x,y\n"),
		"truncated":          good[:len(good)-9],
		"checksum":           flipped,
		"first line":         good[:17],
		"version 2, newer":   bytes.Replace(good, []byte("model 1"), []byte("model 2"), 1),
		"holds no predictor": sealed([]byte(`{"name":"path"}`)),
		"feature layout":     sealed(bytes.ReplaceAll(body, []byte(`"function":"Banker"`), []byte(`"function":"Baker"`))),
	} {
		if _, err := predictor.Read(bytes.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %q in it", err, want)
		}
	}
}

// FuzzRead seals what it is given, so as to get past the checksum, and runs
// whatever loads.
func FuzzRead(f *testing.F) {
	for _, m := range allModels() {
		if _, body, _ := bytes.Cut(saved(f, m), []byte("\n")); len(body) < 100_000 {
			f.Add(body)
		}
	}
	tr := play.Random(1, 3, 40)
	f.Fuzz(func(t *testing.T, body []byte) {
		if _, err := predictor.Read(bytes.NewReader(body)); err == nil && !bytes.HasPrefix(body, []byte("mlreckon")) {
			t.Error("a file with no header was read")
		}
		if m, err := predictor.Read(bytes.NewReader(sealed(body))); err == nil {
			_, _ = updates(m.Config(), tr)
		}
	})
}
