package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/study/lockstep"
)

func newLockstepCommand() *cobra.Command {
	var (
		cfg = lockstep.PaperConfig()
		out output
	)
	cmd := &cobra.Command{
		Use:   "lockstep",
		Short: "Measure frame lock and game turn rooms, beside dead reckoning",
		Long: `Play a scripted strategy game in a frame lock room and in a game turn room,
and measure traffic, locks and response time. Then count what replicating the
game's units by dead reckoning would cost. The defaults are the experiment of
Kang, Kim and Oh, on a virtual clock.`,
		Example: "  mlreckon study lockstep\n  mlreckon study lockstep --clients 4 --latency 80ms --stalls 0\n  mlreckon study lockstep --tcp",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cfg.TCP {
				shortenForRealTime(cmd, &cfg)
				fmt.Fprintf(cmd.ErrOrStderr(), "Playing %v in real time, and longer if turns are held up\n", cfg.Duration)
			}
			result, err := lockstep.Run(cmd.Context(), cfg)
			if err != nil {
				return err
			}
			return show(cmd, out, result, report.Lockstep(result)...)
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&cfg.Clients, "clients", cfg.Clients, "clients in the room")
	flags.DurationVar(&cfg.Turn, "turn", cfg.Turn, "length of a turn")
	flags.DurationVar(&cfg.Duration, "duration", cfg.Duration, "length of the game; 3s with --tcp")
	flags.Float64Var(&cfg.Rate, "rate", cfg.Rate, "commands a minute from each client")
	flags.IntVar(&cfg.Stalls, "stalls", cfg.Stalls, "stalls of each uplink and each downlink in the game; 1 with --tcp")
	flags.DurationVar(&cfg.Stall, "stall", cfg.Stall, "length of a stall; 200ms with --tcp")
	flags.DurationVar(&cfg.Latency, "latency", cfg.Latency, "one-way delay of each link")
	flags.IntVar(&cfg.Units, "units", cfg.Units, "units of each client, for the comparison with dead reckoning")
	flags.Uint64Var(&cfg.Seed, "seed", cfg.Seed, "seed of the commands, stalls and units")
	flags.BoolVar(&cfg.TCP, "tcp", false, "play in real time over TCP on 127.0.0.1")
	out.register(cmd)
	return cmd
}

// shortenForRealTime replaces the defaults that would take an hour.
func shortenForRealTime(cmd *cobra.Command, cfg *lockstep.Config) {
	if !cmd.Flags().Changed("duration") {
		cfg.Duration = 3 * time.Second
	}
	if !cmd.Flags().Changed("stalls") {
		cfg.Stalls = 1
	}
	if !cmd.Flags().Changed("stall") {
		cfg.Stall = 200 * time.Millisecond
	}
}
