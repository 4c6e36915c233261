package tiled

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"errors"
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
	world   *World
	program string
	models  app.Folder
}

// BuildDriver builds the library and the driver in dir. It needs a C compiler,
// and must be run inside the module.
func (w *World) BuildDriver(ctx context.Context, dir string) (*Driver, error) {
	const library = "github.com/mlreckon/mlreckon/cmd/libmlreckon"
	d := &Driver{world: w, program: filepath.Join(dir, "driver"), models: app.Folder(dir)}
	headers, err := output(ctx, nil, "go", "list", "-f", "{{.Dir}}", library)
	if err != nil {
		return nil, err
	}
	if _, err := output(ctx, nil, "go", "build", "-buildmode=c-shared", "-trimpath", "-o", filepath.Join(dir, "libmlreckon.so"), library); err != nil {
		return nil, err
	}
	compile := strings.Fields(cmp.Or(os.Getenv("CC"), "cc"))
	compile = append(compile, "-O2", "-I"+string(bytes.TrimSpace(headers)), "-x", "c", "-", "-o", d.program)
	compile = append(compile, "-L"+dir, "-Wl,-rpath,"+dir, "-lmlreckon")
	_, err = output(ctx, driverSource, compile...)
	return d, err
}

// Run times a case from C.
func (d *Driver) Run(ctx context.Context, c Case) (Timing, error) {
	p, err := d.world.plan(c)
	if err != nil {
		return Timing{}, err
	}
	if p.joins > 0 {
		return Timing{}, errors.New("this layout runs only from Go")
	}
	if err := d.models.Save([]*predictor.Model{p.config.Model}); err != nil {
		return Timing{}, err
	}
	var input bytes.Buffer
	counts := []int64{int64(c.Avatars), clipCount, clipTicks, spawnTicks, int64(p.settle), int64(p.timed), int64(p.clientModel)}
	for _, part := range []any{counts, p.config.InterestRadius, p.places, d.world.poses} {
		if err := binary.Write(&input, binary.NativeEndian, part); err != nil {
			return Timing{}, err
		}
	}
	printed, err := output(ctx, input.Bytes(), d.program, d.models.Path(p.config.Model.Name))
	if err != nil {
		return Timing{}, err
	}
	var t Timing
	err = json.Unmarshal(printed, &t)
	return t, err
}

func output(ctx context.Context, stdin []byte, command ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdin = bytes.NewReader(stdin)
	cmd.Stderr = &stderr
	printed, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", command[0], err, &stderr)
	}
	return printed, nil
}
