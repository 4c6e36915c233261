package tiled

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/predictor"
)

//go:embed driver/driver.c
var driverSource []byte

// A Driver is a C program that times cases through libmlreckon.
type Driver struct {
	stage   *Stage
	program string
	models  app.Folder
}

// BuildDriver builds the library and the driver in dir. It needs a C compiler,
// and must be run inside the module.
func (s *Stage) BuildDriver(ctx context.Context, dir string) (*Driver, error) {
	const library = "github.com/mlreckon/mlreckon/cmd/libmlreckon"
	d := &Driver{stage: s, program: filepath.Join(dir, "driver"), models: app.Folder(dir)}
	if err := d.models.Save([]*predictor.Model{s.Path, s.Entropy}); err != nil {
		return nil, err
	}
	headers, err := output(ctx, nil, "go", "list", "-f", "{{.Dir}}", library)
	if err != nil {
		return nil, err
	}
	if _, err := output(ctx, nil, "go", "build", "-buildmode=c-shared", "-trimpath", "-o", filepath.Join(dir, "libmlreckon.so"), library); err != nil {
		return nil, err
	}
	_, err = output(ctx, driverSource, append(strings.Fields(cmp.Or(os.Getenv("CC"), "cc")),
		"-O2", "-I"+string(bytes.TrimSpace(headers)), "-x", "c", "-", "-o", d.program, "-L"+dir, "-Wl,-rpath,"+dir, "-lmlreckon")...)
	return d, err
}

// Run times a case from C.
func (d *Driver) Run(ctx context.Context, c Case) (t Timing, err error) {
	sc, err := d.stage.scene(c)
	if err != nil {
		return t, err
	}
	var learned int64
	if sc.config.Model != nil {
		learned = 1
	}
	var input bytes.Buffer
	counts := []int64{int64(c.Avatars), clipCount, clipTicks, spawnTicks, int64(sc.settle), int64(sc.timed), learned, int64(sc.clientModel)}
	for _, part := range []any{counts, sc.config.InterestRadius, sc.places, d.stage.poses} {
		if err := binary.Write(&input, binary.NativeEndian, part); err != nil {
			return t, err
		}
	}
	printed, err := output(ctx, input.Bytes(), d.program, d.models.Path(sc.trained.Name))
	if err == nil {
		err = json.Unmarshal(printed, &t)
	}
	return t, err
}

func output(ctx context.Context, stdin []byte, command ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	printed, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", command[0], err, &stderr)
	}
	return printed, nil
}
