// Package train turns traces into fitted predictors, and says which to use.
//
// [Run] reads the traces once and keeps a bounded sample of them. It splits
// that by file, or by time when the files are few, into a part to fit, a part
// to make choices on, and a part held out for the summary.
package train
