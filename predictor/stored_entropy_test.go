package predictor_test

import (
	"bytes"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/testkit/fieldtest"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// storedEntropy returns the sample of an entropy model of version 1, and its client file.
func storedEntropy(t *testing.T) (*predictor.Model, []byte) {
	t.Helper()
	file, err := os.ReadFile("testdata/v1/snapshots/entropy.mlreckon")
	if err != nil {
		t.Fatal(err)
	}
	m, err := predictor.Read(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	client, err := os.ReadFile("testdata/v1/snapshots/entropy.client")
	if err != nil {
		t.Fatal(err)
	}
	return m, client
}

func TestAStoredEntropyModelOpensAtBothEnds(t *testing.T) {
	m, client := storedEntropy(t)
	if _, err := predictor.NewSender(m.Config()); err != nil {
		t.Error(err)
	}
	if _, err := wire.NewReceiver(wire.ReceiverOptions{}).AddModel(client); err != nil {
		t.Error(err)
	}
	if !bytes.Equal(m.ClientFile(), client) {
		t.Error("the model no longer gives the client file that was shipped with it")
	}
}

// The checksum is of what the release that wrote the model made of the same rows.
func TestAStoredEntropyModelCodesAsItDid(t *testing.T) {
	const ticks, checksum = 200, 0x4835d3d1
	m, client := storedEntropy(t)
	model, err := entropy.Parse(client)
	if err != nil {
		t.Fatal(err)
	}
	l, err := field.NewLayout(m.Training.Classes[0], m.Training.Planar)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	rows := fieldtest.Walk(random, l, ticks, 0.02)
	var coder entropy.Coder
	sum, got := crc32.NewIEEE(), make([]int32, l.Width)
	for tick := 1; tick < ticks; tick++ {
		h, want := fieldtest.History(random, l, rows, tick, fieldtest.Known(random, tick)), rows[tick*l.Width:][:l.Width]
		symbols, _ := coder.Symbols(nil, model, 0, l, h, want)
		encoder := entropy.NewEncoder(nil)
		encoder.Put(symbols)
		coded := encoder.Finish()
		sum.Write(coded)
		decoder := entropy.NewDecoder(coded)
		coder.Read(&decoder, model, 0, l, h, got)
		if !slices.Equal(got, want) {
			t.Fatalf("tick %d: got %v, want %v", tick, got, want)
		}
	}
	if sum.Sum32() != checksum {
		t.Errorf("the coded rows have checksum %#x, want %#x", sum.Sum32(), checksum)
	}
}
