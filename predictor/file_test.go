package predictor_test

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/play"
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

// motions returns what a model predicts at every sample of a trace.
func motions(cfg predictor.Config, tr *trace.Trace) ([]predictor.Motion, error) {
	advisor, err := predictor.NewAdvisor(cfg)
	if err != nil {
		return nil, err
	}
	var all []predictor.Motion
	for now, refs := range tr.Timeline().All() {
		var avatars []predictor.Observation
		for _, ref := range refs {
			avatars = append(avatars, features.Observed(tr, ref))
		}
		if err := advisor.Tick(predictor.Duration(now), avatars); err != nil {
			return nil, err
		}
		for _, o := range avatars {
			m, _ := advisor.Motion(o.ID)
			all = append(all, m)
		}
	}
	return all, nil
}

func TestASavedModelPredictsAsBefore(t *testing.T) {
	forEachModel(t, func(t *testing.T, cfg predictor.Config) {
		for seed := range uint64(3) {
			tr := play.Random(seed, 8, 100)
			before, err := motions(cfg, tr)
			if err != nil {
				t.Fatal(err)
			}
			if cfg.Model, err = predictor.Read(bytes.NewReader(saved(t, cfg.Model))); err != nil {
				t.Fatal(err)
			}
			if after, err := motions(cfg, tr); err != nil || !slices.Equal(before, after) {
				t.Fatalf("seed %d: the predictions changed; error %v", seed, err)
			}
		}
	})
}

// sealed returns a model file with the right checksum, whatever its body.
func sealed(body []byte) []byte {
	return append(fmt.Appendf(nil, "mlreckon model 1 %d %08x\n", len(body), crc32.ChecksumIEEE(body)), body...)
}

func TestBadModelFiles(t *testing.T) {
	good := saved(t, allModels()[0])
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
			_, _ = motions(m.Config(), tr)
		}
	})
}
