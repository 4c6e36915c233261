package main

import (
	"context"
	"fmt"

	"github.com/mlreckon/mlreckon/bench/tiled"
)

func init() {
	register("sender", `a sender's tick with path, beside dr ("go run ./sender" has every size, and C)`, compareSenders)
}

func compareSenders(ctx context.Context, s *setup) ([]result, error) {
	world, err := tiled.NewWorld(ctx, s.sources, nil, nil)
	if err != nil {
		return nil, err
	}
	path, err := world.Run(ctx, tiled.Case{Layout: tiled.One, Avatars: 10_000, Predictor: "path"})
	if err != nil {
		return nil, err
	}
	dr, err := world.Run(ctx, tiled.Case{Layout: tiled.One, Avatars: 10_000, Predictor: "dr"})
	if err != nil {
		return nil, err
	}
	return []result{{
		work: "A sender's tick with path, 10,000 avatars", peer: "our dr", target: 1.0 / 3,
		ours: measurement{Seconds: path.MeanCPU().Seconds()}, theirs: measurement{Seconds: dr.MeanCPU().Seconds()},
		note: fmt.Sprintf("The sender with path may cost three times as much as with dr. It made %d allocations in %d ticks.", path.Allocations, len(path.Ticks)),
	}}, nil
}
