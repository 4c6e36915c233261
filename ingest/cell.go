package ingest

import (
	"strings"
)

// TextCell returns a user's text as a CSV cell that a spreadsheet shows and
// does not run: what could start a formula gets an apostrophe before it.
// A plain number, such as the id -1, is left alone. Quoting is the CSV writer's job.
func TextCell(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n") == 0 && !decimalPattern.MatchString(text) {
		return "'" + text
	}
	return text
}
