package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/ingest/internal/schema"
	"github.com/mlreckon/mlreckon/ingest/internal/table"
	"github.com/mlreckon/mlreckon/ingest/internal/tracks"
	"github.com/mlreckon/mlreckon/trace"
)

// NoMap is the map name which says that NPCs are in world coordinates,
// however much their table looks like WoWHead's.
const NoMap = "none"

// MapNamed returns the map with the given name, or nil for "" and [NoMap].
func MapNamed(name string) (*data.Map, error) {
	if name == "" || name == NoMap {
		return nil, nil
	}
	m, err := data.MapNamed(name)
	if err != nil {
		return nil, err
	}
	return &m, nil
}

// LoadNPCs reads the NPC table at path, in the coordinates of the named map. With
// no map, a table that looks like WoWHead's is refused. An empty path gives no NPCs.
func LoadNPCs(path, mapName string) ([]trace.NPC, error) {
	m, err := MapNamed(mapName)
	if err != nil || path == "" {
		return nil, err
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	npcs, err := ReadNPCs(f, path, m)
	if err == nil && mapName == "" && looksLikeWoWHead(npcs) {
		return nil, fmt.Errorf("%s: x and y look like map coordinates, from 0 to 100: give --map (%s), or --map %s if they are world coordinates",
			path, strings.Join(data.MapNames(), ", "), NoMap)
	}
	return npcs, err
}

// ReadNPCs reads a table of name, x, y and function, and returns it in world
// coordinates. With a map, x and y run from 0 to 100 across it, as on WoWHead.
func ReadNPCs(r io.Reader, name string, m *data.Map) ([]trace.NPC, error) {
	t := npcTable{onMap: m, functions: map[string]string{}}
	for _, function := range data.Functions() {
		t.functions[schema.Fold(function)] = function
	}
	hints := schema.Choices{}.Hints()
	hints.Known = isNPCColumn
	file, err := table.Open([]table.File{table.Stream(name, r)}, hints)
	if err == nil {
		err = t.read(file)
	}
	if err != nil {
		return nil, file.Explain(name, err)
	}
	return t.npcs, nil
}

const maxNPCs = 100_000

const (
	npcName = iota
	npcX
	npcY
	npcFunction
)

var npcColumns = [...][]string{
	npcName:     {"name", "npc", "npcname"},
	npcX:        slices.Concat(schema.UsualNames[schema.X], []string{"mapx"}),
	npcY:        slices.Concat(schema.UsualNames[schema.Y], []string{"mapy"}),
	npcFunction: {"function", "role", "type", "kind", "category"},
}

func isNPCColumn(name string) bool { return schema.IsAmong(name, slices.Concat(npcColumns[:]...)) }

// An npcTable gathers the NPCs of a table's rows.
type npcTable struct {
	schema.Facts
	at        [len(npcColumns)]int
	onMap     *data.Map
	functions map[string]string // by folded name, so that "quest giver" is "Quest Giver"
	npcs      []trace.NPC
}

func (t *npcTable) read(file *table.Table) (err error) {
	header := schema.NewHeader(file.Header)
	for c, usual := range npcColumns {
		t.at[c], err = header.Find(usual...)
		if file.Numbered && len(file.Header) == len(t.at) {
			t.at[c] = c
		} else if t.at[c] == schema.NoColumn {
			err = fmt.Errorf("no column for %s among %s: an NPC table has name, x, y and function", usual[0], header)
		}
		if err != nil {
			return table.At(file.Line, err)
		}
	}
	for block := range file.Blocks(slices.Repeat([]bool{true}, len(file.Header))) {
		if err := block(t.addRow); err != nil {
			return err
		}
	}
	if len(t.npcs) == 0 {
		return errors.New("the table has no NPCs")
	}
	return t.Check("", "")
}

func (t *npcTable) addRow(line int, cells [][]byte) (err error) {
	npc := trace.NPC{Name: tracks.Tidy(string(cells[t.at[npcName]])), Function: tracks.Tidy(string(cells[t.at[npcFunction]]))}
	for axis, v := range []*float64{&npc.X, &npc.Y} {
		cell := cells[t.at[npcX+axis]]
		*v, err = t.Bounded(cell, line)
		if err != nil {
			return table.Errorf(line, "%.40q in column %q %w", cell, npcColumns[npcX+axis][0], err)
		}
	}
	switch {
	case len(t.npcs) == maxNPCs:
		return table.Errorf(line, "more NPCs than the limit of %d", maxNPCs)
	case npc.Function == "":
		return table.Errorf(line, "the function is empty")
	case len(npc.Name) > tracks.MaxID || len(npc.Function) > tracks.MaxID:
		return table.Errorf(line, "the name or function is longer than the limit of %d bytes", tracks.MaxID)
	case !utf8.ValidString(npc.Name) || !utf8.ValidString(npc.Function):
		return table.Errorf(line, "the text is not UTF-8: save the file as UTF-8")
	case t.onMap != nil && !isOnMap(npc):
		return table.Errorf(line, "(%g, %g) is off the map, which runs from 0 to 100: for world coordinates, leave out --map", npc.X, npc.Y)
	case t.onMap != nil:
		npc.X, npc.Y = t.onMap.ToWorld(npc.X, npc.Y)
	}
	key := cmp.Or(schema.Fold(npc.Function), npc.Function)
	npc.Function = cmp.Or(t.functions[key], npc.Function)
	t.functions[key] = npc.Function
	t.npcs = append(t.npcs, npc)
	return nil
}

func isOnMap(npc trace.NPC) bool { return min(npc.X, npc.Y) >= 0 && max(npc.X, npc.Y) <= 100 }

func looksLikeWoWHead(npcs []trace.NPC) bool {
	functions := data.Functions()
	known := 0
	for _, npc := range npcs {
		if !isOnMap(npc) {
			return false
		}
		if slices.Contains(functions, npc.Function) {
			known++
		}
	}
	return 2*known >= len(npcs)
}
