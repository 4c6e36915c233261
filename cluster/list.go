package cluster

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/s3" // for all but listing
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/bmatcuk/doublestar/v4"

	"github.com/mlreckon/mlreckon/ingest"
)

// wildcards are what Beam's file systems or doublestar take for one.
const wildcards = `*?[{\`

// list returns, in order, all that an object store holds whose URL starts with prefix.
// Patterns are not left to Beam, whose stores each read them differently.
func (s store) list(ctx context.Context, prefix string) (urls []string, err error) {
	if path, ok := strings.CutPrefix(prefix, "s3://"); ok {
		urls, err = s3Objects(ctx, path)
	} else {
		urls, err = s.beam.List(ctx, escaped(beforeWildcards(prefix))+"**")
	}
	slices.Sort(urls)
	return slices.DeleteFunc(urls, func(url string) bool { return !strings.HasPrefix(url, prefix) || strings.HasSuffix(url, "/") }), err
}

func beforeWildcards(pattern string) string {
	if i := strings.IndexAny(pattern, wildcards); i >= 0 {
		return pattern[:i]
	}
	return pattern
}

// s3Objects asks S3 itself, since no pattern of Beam's crosses a slash there.
func s3Objects(ctx context.Context, path string) (urls []string, err error) {
	settings, err := config.LoadDefaultConfig(ctx)
	if err != nil {
		return nil, err
	}
	bucket, prefix, _ := strings.Cut(path, "/")
	for pages := s3.NewListObjectsV2Paginator(s3.NewFromConfig(settings), &s3.ListObjectsV2Input{Bucket: &bucket, Prefix: &prefix}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, object := range page.Contents {
			urls = append(urls, "s3://"+bucket+"/"+*object.Key)
		}
	}
	return urls, nil
}

// match lists the traces that a file, folder or pattern names in an object store.
func match(ctx context.Context, pattern string) ([]string, error) {
	f, err := openFolder(ctx, pattern)
	if err != nil {
		return nil, err
	}
	defer f.close()
	if table := partitionKeys.ReplaceAllString(f.path, ""); table != f.path {
		log, err := f.store.list(ctx, table+"/"+ingest.DeltaLog+"/")
		if err == nil && len(log) > 0 { // the user may be allowed to list only the partition
			return nil, ingest.CheckPlain(log[0])
		}
	}
	prefixes := []string{beforeWildcards(f.path)}
	if prefixes[0] == f.path { // a folder first, which spares listing its neighbours
		prefixes = []string{f.path + "/", f.path}
	}
	for _, prefix := range prefixes {
		urls, err := f.store.list(ctx, prefix)
		if err != nil {
			return nil, err
		}
		traces, err := tracesAmong(urls, f.path)
		if err != nil || traces != nil {
			return traces, err
		}
	}
	return nil, errors.New("no file matches")
}

var partitionKeys = regexp.MustCompile(`(/[^/=]+=[^/]*)+$`)

// tracesAmong returns the traces that a pattern names, or that are in a folder that it names.
func tracesAmong(urls []string, pattern string) (traces []string, err error) {
	for _, url := range urls {
		if url == pattern {
			traces = append(traces, url)
			continue
		}
		within, ok := pathWithin(pattern, url)
		if !ok {
			continue
		}
		if err := ingest.CheckPlain(url); err != nil {
			return nil, err
		}
		if ingest.MayBeTrace(within) {
			traces = append(traces, url)
		}
	}
	return traces, nil
}

// gluedStars finds a ** with more of a name after it, which doublestar would keep within one folder.
var gluedStars = regexp.MustCompile(`/\*\*([^/])`)

// pathWithin reports whether a pattern names url or a folder that holds it, and
// returns what follows the folders that the pattern spells out.
func pathWithin(pattern, url string) (string, bool) {
	if within, ok := strings.CutPrefix(url, pattern+"/"); ok {
		return within, true
	}
	glob := gluedStars.ReplaceAllString(pattern, "/**/*$1")
	fixed := strings.LastIndexByte(beforeWildcards(pattern), '/') + 1
	return url[fixed:], doublestar.MatchUnvalidated(glob, url) || doublestar.MatchUnvalidated(glob+"/**", url)
}
