//go:build !linux

package ingest

func useHugePages[E any]([]E) {}
