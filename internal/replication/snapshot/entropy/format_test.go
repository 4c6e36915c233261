package entropy

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAStoredModelIsTheSameInBothVersions(t *testing.T) {
	read := func(path string) ([]byte, []Program) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		programs, err := decode(data, nil)
		if err != nil {
			t.Fatal(err)
		}
		return data, programs
	}
	_, first := read("../../../../predictor/testdata/v1/snapshots/entropy.client")
	stored, second := read("../../../../predictor/testdata/v2/entropy.client")
	if diff := cmp.Diff(first, second); diff != "" {
		t.Errorf("the programs differ (-version 1 +version 2):\n%s", diff)
	}
	if diff := cmp.Diff(stored, encode(first, nil)); diff != "" {
		t.Errorf("the bytes changed (-stored +written):\n%s", diff)
	}
}
