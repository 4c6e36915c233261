package app

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mlreckon/mlreckon/internal/modelfile"
	"github.com/mlreckon/mlreckon/internal/whole"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/twophase"
	"github.com/mlreckon/mlreckon/train"
)

// A Folder is the path of a folder of model files, each named after its model.
type Folder string

// DefaultFolder is where the commands keep models unless told otherwise.
const DefaultFolder Folder = "mlreckon-models"

// clientExt ends the name of the part of a model that clients hold.
const clientExt = ".client"

// Path returns the file of the model with the given name.
func (f Folder) Path(name string) string { return filepath.Join(string(f), name+modelfile.Ext) }

// Writable reports, before any long work, a folder or an earlier model that cannot be written.
func (f Folder) Writable() error {
	switch info, err := os.Stat(string(f)); {
	case f == "":
		return errors.New("the folder for the models has no name")
	case err == nil && !info.IsDir():
		return fmt.Errorf("%s is a file, and the models need a folder", f)
	}
	earlier, _ := f.Names() // a folder that is missing has none
	err := whole.CheckFolder(string(f))
	for _, name := range earlier {
		if slices.Contains(train.Order(), name) {
			err = cmp.Or(err, whole.Check(f.Path(name)))
		}
	}
	return err
}

// Save writes each model whole, or leaves its earlier file as it was.
func (f Folder) Save(models []*predictor.Model) error {
	files := make([]bytes.Buffer, len(models))
	for i, m := range models {
		if _, err := m.WriteTo(&files[i]); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(string(f), 0o777); err != nil {
		return err
	}
	for i, m := range models {
		if err := whole.Bytes(f.Path(m.Name), files[i].Bytes()); err != nil {
			return err
		}
		if client := m.ClientFile(); client != nil {
			if err := whole.Bytes(filepath.Join(string(f), m.Name+clientExt), client); err != nil {
				return err
			}
		}
	}
	return nil
}

// Names returns the names of the models in the folder. For a missing folder,
// the error is [fs.ErrNotExist].
func (f Folder) Names() ([]string, error) {
	entries, err := os.ReadDir(string(f))
	if err != nil {
		return nil, fmt.Errorf("no models, which \"mlreckon train\" makes: %w", err)
	}
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), modelfile.Ext); ok && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, train.ByOrder)
	return names, nil
}

// Load returns the named predictors: each from its file, or else as an untuned
// baseline. A model whose file was renamed takes the file's name.
func (f Folder) Load(names []string) ([]*predictor.Model, error) {
	var models []*predictor.Model
	for _, name := range names {
		if slices.Contains(train.Names(models), name) {
			continue
		}
		m, err := f.load(name)
		if err != nil {
			return nil, err
		}
		models = append(models, m)
	}
	return models, nil
}

// TwoPhase returns the folder's two-phase models, of which there is at least one.
func (f Folder) TwoPhase() ([]*predictor.Model, error) {
	names, err := f.Names()
	if err != nil {
		return nil, err
	}
	models, err := f.Load(names)
	if err != nil {
		return nil, err
	}
	if models = slices.DeleteFunc(models, func(m *predictor.Model) bool {
		_, ok := m.Params.(*twophase.Model)
		return !ok
	}); len(models) == 0 {
		return nil, fmt.Errorf("%s has no two-phase model: train reptree, bagging, mlp or lwl", f)
	}
	return models, nil
}

func (f Folder) load(name string) (*predictor.Model, error) {
	baseline, notBaseline := predictor.Baseline(name)
	if notBaseline == nil && !baseline.Untuned() {
		return baseline, nil
	}
	m, err := predictor.Load(f.Path(name))
	switch {
	case err == nil:
		m.Name = name
		return m, nil
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case notBaseline == nil:
		return baseline, nil
	case slices.Contains(predictor.Trainable(), name):
		return nil, fmt.Errorf("%s: there is no such model file; make it with \"mlreckon train\"", f.Path(name))
	}
	return nil, fmt.Errorf("no predictor is called %q; they are %s", name, strings.Join(train.Order(), ", "))
}
