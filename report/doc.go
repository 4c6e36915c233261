// Package report shows results, as terminal tables and as a page.
package report
