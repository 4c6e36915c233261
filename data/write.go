package data

import (
	"bufio"
	"fmt"
	"io"
)

// WriteCity writes [City] in the layout of WoWPosition, one avatar after
// another, and [CityNPCs] as a WoWHead table in the coordinates of the map
// "ironforge". Neither loses a digit.
func WriteCity(traceW, npcW io.Writer, seed uint64) error {
	out := bufio.NewWriter(traceW)
	for _, track := range City(seed).Tracks {
		for _, s := range track.Samples {
			fmt.Fprintf(out, "%d, %s, %g, %g, %g, %g\n", int64(s.T), track.ID, s.Pos.X, s.Pos.Y, s.Pos.Z, s.Facing)
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}

	out.Reset(npcW)
	fmt.Fprintln(out, "name,x,y,function")
	for _, npc := range CityNPCs() {
		mapX, mapY := ironforge.ToMap(npc.X, npc.Y)
		fmt.Fprintf(out, "%s,%.2f,%.2f,%s\n", npc.Name, mapX, mapY, npc.Function)
	}
	return out.Flush()
}
