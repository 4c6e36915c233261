// Command mlreckon learns how players move from recorded play, and measures
// how much replication traffic a learned predictor saves.
//
// Run "mlreckon help" for the commands.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// version is set at link time by "make dist".
var version string

// buildVersion falls back on what Go records of the module and its commit.
func buildVersion(info *debug.BuildInfo, ok bool) string {
	if version != "" || !ok {
		return cmp.Or(version, "dev")
	}
	if v := info.Main.Version; v != "" && v != "(devel)" {
		return v
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			return fmt.Sprintf("%.12s", setting.Value)
		}
	}
	return "dev"
}

// ballastSize is bytes of heap that are held and never touched, so that the collector lets as much garbage
// build up. Without it, a run over many small traces collects after each, which takes a tenth of its time.
const ballastSize = 16 << 20

func main() {
	ballast := make([]byte, ballastSize)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	runtime.KeepAlive(ballast)
	switch {
	case err == nil:
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "mlreckon: interrupted")
		os.Exit(130)
	default:
		fmt.Fprintln(os.Stderr, "mlreckon:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	root := &cobra.Command{
		Use:           "mlreckon",
		Short:         "Learn how players move, and count the replication traffic that saves",
		Example:       "  mlreckon demo\n  mlreckon report logs/",
		Version:       buildVersion(debug.ReadBuildInfo()),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		newDemoCommand(),
		newIngestCommand(),
		newTrainCommand(),
		newEvalCommand(),
		newSimCommand(),
		newReportCommand(),
		newInspectCommand(),
		newStudyCommand(),
		newFetchCommand(),
	)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	return root.ExecuteContext(ctx)
}
