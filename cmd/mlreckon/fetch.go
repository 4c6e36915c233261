package main

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/ingest/fetch"
)

func newFetchCommand() *cobra.Command {
	var path, from string
	cmd := &cobra.Command{
		Use:   "fetch ironforge-1d",
		Short: "Download the two-phase paper's trace",
		Long: `Download the two-phase paper's trace from a pinned address on GitHub, and check its git blob hash.

No other command uses the network.`,
		Example:   "  mlreckon fetch ironforge-1d\n  mlreckon ingest Ironforge-1d.txt",
		ValidArgs: []string{"ironforge-1d"},
		Args:      cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			file, err := fetch.Named(names[0])
			if err != nil {
				return err
			}
			file.URL = cmp.Or(from, file.URL)
			bar := newProgress(cmd.ErrOrStderr())
			bar.report("fetching", 0)
			err = file.Save(cmd.Context(), &http.Client{Timeout: time.Hour}, path)
			bar.done()
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s holds the trace, with git blob hash %s.\nCite %s\n", path, file.Blob, file.Cite)
			return err
		},
	}
	cmd.Flags().StringVar(&path, "out", "Ironforge-1d.txt", "`file` to write")
	cmd.Flags().StringVar(&from, "from", "", "`URL` of a mirror; the hash is checked all the same")
	return cmd
}
