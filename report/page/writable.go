package page

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/mlreckon/mlreckon/internal/whole"
)

// Writable reports, before any long work, a path that a page cannot be written to.
// It lets a page replace only a file named as one, so that no slip costs a trace.
func Writable(path string) error {
	ext := strings.ToLower(filepath.Ext(path))
	switch info, err := os.Stat(path); {
	case path == "":
		return errors.New("the file for the page has no name")
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s is not a file, and the page needs one", path)
	case info.Mode().IsRegular() && info.Size() > 0 && ext != ".html" && ext != ".htm":
		return fmt.Errorf("%s exists, and a page replaces only an .html file", path)
	}
	return whole.Check(path)
}
