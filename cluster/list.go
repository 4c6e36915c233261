package cluster

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/s3" // for all but listing
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/bmatcuk/doublestar/v4"

	"github.com/mlreckon/mlreckon/ingest"
)

// wildcards are what Beam's file systems or doublestar take for one.
const wildcards = `*?[{\`

// objects lists, in order, all that an object store holds whose URL starts with prefix.
// Patterns are not left to Beam, whose stores each read them differently.
func objects(ctx context.Context, fs filesystem.Interface, prefix string) (urls []string, err error) {
	if path, ok := strings.CutPrefix(prefix, "s3://"); ok {
		urls, err = s3Objects(ctx, path)
	} else {
		urls, err = fs.List(ctx, beforeWildcards(prefix)+"**")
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
	prefixes := []string{beforeWildcards(f.path)}
	if prefixes[0] == f.path { // a folder first, which spares listing its neighbours
		prefixes = []string{f.path + "/", f.path}
	}
	for _, prefix := range prefixes {
		urls, err := objects(ctx, f.fs, prefix)
		if urls = slices.DeleteFunc(urls, func(url string) bool { return !gives(f.path, url) }); err != nil || len(urls) > 0 {
			return urls, err
		}
	}
	return nil, errors.New("no file matches")
}

// gluedStars finds a ** with more of a name after it, which doublestar would keep within one folder.
var gluedStars = regexp.MustCompile(`/\*\*([^/])`)

// gives reports whether a pattern names a trace, or a folder that holds it.
func gives(pattern, url string) bool {
	if within, ok := strings.CutPrefix(url, pattern+"/"); ok || url == pattern {
		return !ok || ingest.MayBeTrace(within)
	}
	glob, fixed := gluedStars.ReplaceAllString(pattern, "/**/*$1"), strings.LastIndexByte(beforeWildcards(pattern), '/')+1
	matches := doublestar.MatchUnvalidated(glob, url) || doublestar.MatchUnvalidated(glob+"/**", url)
	return matches && ingest.MayBeTrace(url[fixed:])
}
