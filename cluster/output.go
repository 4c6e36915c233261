package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// newStage returns a hidden folder within parent that no other run shares.
func newStage(parent folder) folder {
	return folder{parent.store, parent.file(".mlreckon-stage-" + rand.Text())}
}

// discard removes a staging folder. Errors are ignored, since leftovers are hidden and harmless.
func discard(ctx context.Context, stage folder) {
	if isLocal(stage.path) { // Beam's file systems know no directories
		_ = os.RemoveAll(stage.path)
		return
	}
	ctx = context.WithoutCancel(ctx)
	if names, err := stage.names(ctx, ""); err == nil {
		_ = stage.remove(ctx, names)
	}
}

// A kind of output. It is part of the names of the partitions and manifest, which tells them from a user's files.
type kind string

func (k kind) partition(at place, ending string) string {
	if at.Worlds > 1 {
		ending = fmt.Sprintf("-%06d%s", at.World, ending)
	}
	return fmt.Sprintf("mlreckon-%s-%06d%s", k, at.File, ending)
}

func (k kind) manifest() string { return ".mlreckon-" + string(k) + ".json" }

// partitionName matches what the tasks write, but not a copy that a user has renamed.
var partitionName = regexp.MustCompile(`^mlreckon-[a-z]+(-\d{6,}){1,2}(\.parquet|(-excerpt-[0-9a-f]{16})?(-synthetic)?\.csv\.gz)$`)

// An output is a folder whose partitions of one kind are replaced together.
type output struct {
	folder
	kind  kind
	stage folder
}

func openOutput(ctx context.Context, path string, k kind, inputs []file) (*output, error) {
	if path == "" {
		return nil, errors.New("name the folder to write with --out")
	}
	f, err := openFolder(ctx, path)
	if err != nil {
		return nil, err
	}
	out := &output{f, k, newStage(f)}
	if err := cmp.Or(f.checkWritable(), out.checkKeeps(ctx, inputs)); err != nil {
		f.close()
		return nil, err
	}
	return out, nil
}

func (o *output) close(ctx context.Context) {
	discard(ctx, o.stage)
	o.folder.close()
}

// earlier lists the partitions that earlier runs left.
func (o *output) earlier(ctx context.Context) ([]string, error) {
	names, err := o.names(ctx, "mlreckon-"+string(o.kind)+"-")
	return slices.DeleteFunc(names, func(name string) bool { return !partitionName.MatchString(name) }), err
}

// checkKeeps returns an error if publishing would remove one of the inputs.
func (o *output) checkKeeps(ctx context.Context, inputs []file) error {
	names, err := o.earlier(ctx)
	replaced := make(map[string]bool, len(names))
	for _, name := range names {
		replaced[resolve(o.file(name))] = true
	}
	for _, in := range inputs {
		if slices.ContainsFunc(in.Files, func(name string) bool { return replaced[resolve(in.path(name))] }) {
			return fmt.Errorf("%s is an input, and the output would replace it: give another --out", in.Name)
		}
	}
	return err
}

// resolve follows links as far as it can.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// publish swaps the earlier partitions for staged ones. No file system can do
// that in one step, so all the old go before any new come, and the manifest is
// there only while the set is whole.
func publish[Manifest any](ctx context.Context, o *output, partitions []string, manifest Manifest) error {
	if err := save(ctx, o.stage, o.kind.manifest(), manifest); err != nil {
		return err
	}
	oldManifest, err := o.names(ctx, o.kind.manifest())
	if err != nil {
		return err
	}
	oldManifest = slices.DeleteFunc(oldManifest, func(name string) bool { return name != o.kind.manifest() })
	old, err := o.earlier(ctx)
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // stopping halfway would lose both sets
	if err := o.remove(ctx, slices.Concat(oldManifest, old)); err != nil {
		return err
	}
	for _, name := range append(slices.Clip(partitions), o.kind.manifest()) {
		if err := o.store.rename(ctx, o.stage.file(name), o.file(name)); err != nil {
			return err
		}
	}
	return nil
}
