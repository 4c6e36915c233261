package flags

import (
	"github.com/spf13/pflag"

	"github.com/mlreckon/mlreckon/ingest/inventory"
)

// Table defines the flags of a feature table.
func Table(fs *pflag.FlagSet, t *inventory.TableOptions) {
	fs.StringVar(&t.NPCFile, "npcs", "", "local `file` of NPCs: name, x, y, function")
	fs.StringVar(&t.Map, "map", "", "`name` of the map that the NPCs' and the table's coordinates are on")
	One(fs, &t.TeleportSpeed, Positive, "teleport-speed", "speed past which a step is a teleport (default ten times the usual)")
	One(fs, &t.ViewRadius, Positive, "view-radius", "radius of the field of view (default from the speed)")
	One(fs, &t.Step, Period, "step", "step of the table's rows, rounded to whole ticks (default 1s)")
	One(fs, &t.Features, Features, "features", "columns that count as inputs: relative, paper or all (default relative)")
	fs.IntVar(&t.Phase, "phase", 0, "write only the rows, inputs and label of phase 1 or 2")
}
