// Package csvcell keeps a user's text from running as a spreadsheet formula.
package csvcell

import (
	"regexp"
	"strings"
)

var number = regexp.MustCompile(`^[-+](\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?$`)

// Text puts an apostrophe before what could start a formula. A plain number,
// such as the id -1, is left alone. Quoting is the CSV writer's job.
func Text(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n") == 0 && !number.MatchString(text) {
		return "'" + text
	}
	return text
}

// Quoted is [Text] for a writer that does not quote.
func Quoted(text string) string {
	text = Text(text)
	if strings.ContainsAny(text, ",\"\r\n") || strings.HasPrefix(text, " ") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
