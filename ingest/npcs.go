package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mlreckon/mlreckon/data"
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

// LoadNPCs reads the NPC table at path, in the coordinates of the named map,
// if any. An empty path gives no NPCs.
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
	if mapName != NoMap {
		return ReadNPCs(f, path, m)
	}
	npcs, err := readNPCs(f, nil)
	if err != nil {
		return nil, inFile(path, err)
	}
	return npcs, nil
}

// ReadNPCs reads a table of name, x, y and function, and returns it in world
// coordinates. With a map, x and y run from 0 to 100 across it, as on WoWHead.
// Without, they are world coordinates, and a table that looks like WoWHead's is refused.
func ReadNPCs(r io.Reader, name string, m *data.Map) ([]trace.NPC, error) {
	npcs, err := readNPCs(r, m)
	if err == nil && m == nil && looksLikeWoWHead(npcs) {
		err = fmt.Errorf("x and y look like map coordinates, from 0 to 100: give --map (%s), or --map %s if they are world coordinates",
			strings.Join(data.MapNames(), ", "), NoMap)
	}
	if err != nil {
		return nil, inFile(name, err)
	}
	return npcs, nil
}

const (
	npcName = iota
	npcX
	npcY
	npcFunction
)

var npcColumns = [...][]string{
	npcName:     {"name", "npc", "npcname"},
	npcX:        slices.Concat(usualNames[roleX], []string{"mapx"}),
	npcY:        slices.Concat(usualNames[roleY], []string{"mapy"}),
	npcFunction: {"function", "role", "type", "kind", "category"},
}

func isNPCColumn(name string) bool {
	return slices.ContainsFunc(npcColumns[:], func(names []string) bool { return slices.Contains(names, spellings(name)[1]) })
}

// An npcTable gathers the NPCs of a table's rows.
type npcTable struct {
	numerals
	at        [len(npcColumns)]int
	onMap     *data.Map
	functions map[string]string // by folded name, so that "quest giver" is "Quest Giver"
	npcs      []trace.NPC
}

func readNPCs(r io.Reader, m *data.Map) ([]trace.NPC, error) {
	plain, err := decompress(newMeter(r))
	if err != nil {
		return nil, err
	}
	text := newPager(plain)
	head, err := text.peek()
	if err != nil {
		return nil, err
	}
	h := findHeading(head, isNPCColumn)
	t := npcTable{onMap: m, functions: map[string]string{}}
	for _, function := range data.Functions() {
		t.functions[fold(function)] = function
	}
	if err := t.findColumns(h); err != nil {
		return nil, lineError{max(h.line, 1), err}
	}
	for {
		next, err := text.next(nil)
		if errors.Is(err, io.EOF) {
			break
		}
		if err := cmp.Or(err, h.split(next, t.addRow)); err != nil {
			return nil, err
		}
	}
	if len(t.npcs) == 0 {
		return nil, errors.New("the table has no NPCs")
	}
	return t.npcs, t.check("")
}

func (t *npcTable) findColumns(h heading) (err error) {
	if h.isData && len(h.cells) == len(t.at) {
		t.at = [...]int{npcName, npcX, npcY, npcFunction}
		return nil
	}
	names := newHeader(h.cells)
	for c, usual := range npcColumns {
		if t.at[c], err = names.find(usual...); err != nil {
			return err
		}
		if t.at[c] == noColumn {
			return fmt.Errorf("no column for %s among %s: an NPC table has name, x, y and function", usual[0], names)
		}
	}
	return nil
}

func (t *npcTable) addRow(line int, cells [][]byte) error {
	npc := trace.NPC{Name: tidy(string(cells[t.at[npcName]])), Function: tidy(string(cells[t.at[npcFunction]]))}
	var err error
	if npc.X, err = t.coordinate(npcX, line, cells); err != nil {
		return err
	}
	if npc.Y, err = t.coordinate(npcY, line, cells); err != nil {
		return err
	}
	switch {
	case len(t.npcs) == MaxNPCs:
		return errorAt(line, "more NPCs than the limit of %d", MaxNPCs)
	case npc.Function == "":
		return errorAt(line, "the function is empty")
	case len(npc.Name) > MaxID || len(npc.Function) > MaxID:
		return errorAt(line, "the name or function is longer than the limit of %d bytes", MaxID)
	case !utf8.ValidString(npc.Name) || !utf8.ValidString(npc.Function):
		return errorAt(line, "the text is not UTF-8: save the file as UTF-8")
	case t.onMap != nil && !isOnMap(npc):
		return errorAt(line, "(%g, %g) is off the map, which runs from 0 to 100: for world coordinates, leave out --map", npc.X, npc.Y)
	case t.onMap != nil:
		npc.X, npc.Y = t.onMap.ToWorld(npc.X, npc.Y)
	}
	key := cmp.Or(fold(npc.Function), npc.Function)
	npc.Function = cmp.Or(t.functions[key], npc.Function)
	t.functions[key], t.npcs = npc.Function, append(t.npcs, npc)
	return nil
}

func (t *npcTable) coordinate(column, line int, cells [][]byte) (float64, error) {
	cell := cells[t.at[column]]
	v, err := t.parse(cell, line)
	if err != nil || math.Abs(v) > MaxCoordinate {
		return 0, errorAt(line, "%.40q in column %q %w", cell, npcColumns[column][0], cmp.Or(err, errTooFar))
	}
	return v, nil
}

func isOnMap(npc trace.NPC) bool { return min(npc.X, npc.Y) >= 0 && max(npc.X, npc.Y) <= 100 }

func looksLikeWoWHead(npcs []trace.NPC) bool {
	functions, known := data.Functions(), 0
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
