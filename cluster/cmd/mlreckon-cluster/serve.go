package main

import (
	"context"
	"fmt"
	"net"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/universal/extworker"
	"github.com/spf13/cobra"
)

func newPrismCommand() *cobra.Command {
	return serve(&cobra.Command{
		Use:     "prism",
		Short:   "Serve Beam's Prism runner on loopback",
		Example: "  mlreckon-cluster prism &\n  mlreckon-cluster sim logs/ --endpoint localhost:8073 --environment_type loopback",
	}, 8073, func(ctx context.Context, port int) error {
		_, err := prism.CreateJobServer(ctx, prism.Options{Port: port})
		return err
	})
}

func newWorkerCommand() *cobra.Command {
	return serve(&cobra.Command{
		Use:   "worker",
		Short: "Serve a pool of workers on loopback, for a runner on the same host",
		Example: "  mlreckon-cluster worker &\n" +
			"  mlreckon-cluster sim logs/ --endpoint localhost:8073 --environment_type external --environment_config localhost:50000",
	}, 50000, func(ctx context.Context, port int) error {
		_, err := extworker.StartLoopback(ctx, port)
		return err
	})
}

// serve makes cmd start a server, print its address, and wait to be interrupted.
func serve(cmd *cobra.Command, usualPort uint16, start func(ctx context.Context, port int) error) *cobra.Command {
	port := cmd.Flags().Uint16("port", usualPort, "port to listen on; 0 for any free one")
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		// Prism panics on a port that is taken, and does not say which free one it chose.
		probe, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", fmt.Sprint("localhost:", *port))
		if err != nil {
			return err
		}
		free := probe.Addr().(*net.TCPAddr).Port
		if err := probe.Close(); err != nil {
			return err
		}
		if err := start(cmd.Context(), free); err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "localhost:%d\n", free)
		<-cmd.Context().Done()
		return nil
	}
	return cmd
}
