package main

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
)

// colyseusTypes are the ways to declare an avatar's numbers, among which are that library's best size and
// best speed. "narrowest" gives each number the smallest fixed type that holds all its values.
var colyseusTypes = []string{"number", "int32", "narrowest"}

// measureColyseus sends a match as a map of avatars whose numbers have one of the colyseusTypes.
func measureColyseus(ctx context.Context, s *setup, m *match, kind string) (codec, error) {
	folder, err := filepath.Abs(cmp.Or(os.Getenv("COLYSEUS_DIR"), "../clients/typescript"))
	if err != nil {
		return codec{}, err
	}
	find := exec.CommandContext(ctx, "node", "-p", `require.resolve("@colyseus/schema")`)
	find.Dir = folder
	if find.Run() != nil {
		return codec{}, cmp.Or[error](ctx.Err(), missingPeerError{
			"@colyseus/schema", `install Node, run "npm install @colyseus/schema@5" in a folder, and set COLYSEUS_DIR to it`,
		})
	}
	ticks, err := json.Marshal(m.ticks)
	if err != nil {
		return codec{}, err
	}
	if err := os.WriteFile(filepath.Join(s.dir, "match.json"), ticks, 0o600); err != nil {
		return codec{}, err
	}
	return runPeer[codec](ctx, s, "node", filepath.Join("peers", "colyseus.mjs"), folder, "match.json", kind)
}
