// Command mlreckon-cluster runs mlreckon's per-file work on Apache Beam, for
// more traces than one machine can get through.
//
// Run "mlreckon-cluster help" for the commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/spf13/cobra"
)

func main() {
	// With small traces, the collector would rescan Beam's own heap for every few
	// megabytes allocated. These pages are never touched, and unlike a higher GOGC
	// they do not multiply the memory of a large trace.
	ballast := make([]byte, 64<<20)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	root := &cobra.Command{
		Use:           "mlreckon-cluster",
		Short:         "Run mlreckon's per-file work on Apache Beam",
		Example:       "  mlreckon-cluster sample logs/ --out sample/\n  mlreckon train sample/\n  mlreckon-cluster sim other-logs/ --json",
		SilenceErrors: true,
		SilenceUsage:  true,
		// A runner starts its workers with --worker and no command, and Init then never returns.
		PersistentPreRun: func(*cobra.Command, []string) { beam.Init() },
		RunE:             func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	addBeamFlags(root.Flags())
	root.AddCommand(newFeaturesCommand(), newSampleCommand(), newSimCommand(), newPrismCommand(), newWorkerCommand())

	err := root.ExecuteContext(ctx)
	runtime.KeepAlive(ballast)
	switch {
	case err == nil:
	case ctx.Err() != nil && !errors.As(err, new(stillRunningError)):
		fmt.Fprintln(os.Stderr, "mlreckon-cluster: interrupted")
		os.Exit(130)
	default:
		fmt.Fprintln(os.Stderr, "mlreckon-cluster:", err)
		os.Exit(1)
	}
}
