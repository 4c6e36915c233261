package ingest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/trace"
)

const wowheadTable = "name,x,y,function\nTeller,18.15,51.45,Banker\nElder,0,100,quest giver\n"

func loadNPCs(t *testing.T, text, mapName string) ([]trace.NPC, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "npcs.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return ingest.LoadNPCs(path, mapName)
}

func TestNPCsAreJoinedThroughTheMap(t *testing.T) {
	t.Parallel()
	const yards = 0.05 // the rounding of a map coordinate
	want := []trace.NPC{
		{Name: "Teller", Function: "Banker", X: -4840.67, Y: -857.09},
		{Name: "Elder", Function: "Quest Giver", X: -5096.85, Y: -713.59},
	}
	_, headless, _ := strings.Cut(wowheadTable, "\n")
	tables := map[string]string{"clean": wowheadTable, "no header": headless}
	for name, save := range savedForms {
		tables[name] = save(wowheadTable)
	}
	for name, text := range tables {
		got, err := loadNPCs(t, text, "ironforge")
		if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, yards)); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestNPCsInWorldCoordinates(t *testing.T) {
	t.Parallel()
	for text, mapName := range map[string]string{
		"Function,Y,X,Name\nAmmo,51.45,18.15,Crate\n": "",
		wowheadTable: ingest.NoMap,
	} {
		if got, err := loadNPCs(t, text, mapName); err != nil || got[0].X != 18.15 || got[0].Y != 51.45 {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func TestBadNPCTables(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ text, mapName, want string }{
		{wowheadTable, "", "…npcs.csv: x and y look like map coordinates, from 0 to 100: give --map"},
		{wowheadTable, "atlantis", "unknown map"},
		{wowheadTable + "Far,-4840,3,Banker", "ironforge", "…npcs.csv:4: (-4840, 3) is off the map"},
		{wowheadTable + "Odd,NaN,3,Banker", "ironforge", "…npcs.csv:4: \"NaN\""},
		{wowheadTable + "Idle,1,3,", "ironforge", "…npcs.csv:4: the function is empty"},
		{"name,x,y\nA,1,2", "", "…npcs.csv:1: no column for function"},
		{"name,x,y,function\n", "", "…no NPCs"},
	} {
		_, err := loadNPCs(t, c.text, c.mapName)
		checkError(t, err, c.want)
	}
}
