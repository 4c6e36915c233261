// Package train turns traces into fitted predictors, and says which to use.
//
// [Run] reads the traces once and keeps a bounded sample of them. It splits
// that by file, or by time when the files are few, into a part to fit, a part
// to make choices on, and a part held out for the summary. A [Folder] stores the
// models, and a [Selection] gives the traces that they may fairly be scored on.
package train
