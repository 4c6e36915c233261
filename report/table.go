package report

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// A Table is a titled grid of text, for the terminal or the page.
type Table struct {
	Title  string
	Header []string
	Rows   [][]string
	Notes  []string // shown under the grid, one to a line
}

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// Print writes tables with aligned columns, and a blank line between them.
func Print(w io.Writer, tables ...Table) error {
	var text strings.Builder
	for i, t := range tables {
		if i > 0 {
			text.WriteByte('\n')
		}
		if t.Title != "" {
			fmt.Fprintln(&text, t.Title)
		}
		grid := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
		for _, row := range append([][]string{t.Header}, t.Rows...) {
			if len(row) > 0 {
				fmt.Fprintln(grid, "  "+strings.Join(row, "\t"))
			}
		}
		if err := grid.Flush(); err != nil {
			return err
		}
		for _, note := range t.Notes {
			fmt.Fprintln(&text, note)
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}
