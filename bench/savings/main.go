// Command savings draws the README's chart from outputs of "mlreckon sim --json", one for each game.
//
//	go run -C bench ./savings ../docs/images/savings.svg "Guild Wars 2=$PWD/gw2.json" "Quake III=$PWD/quake3.json"
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/mlreckon/mlreckon/internal/whole"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "savings:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) < 2 || filepath.Ext(args[0]) != ".svg" {
		return errors.New("usage: savings CHART.svg NAME=SIM.json [NAME=SIM.json ...]")
	}
	games := make([]game, len(args)-1)
	for i, arg := range args[1:] {
		name, path, ok := strings.Cut(arg, "=")
		if !ok {
			return fmt.Errorf("%q is not NAME=SIM.json", arg)
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		games[i].name = name
		if err := json.Unmarshal(text, &games[i].report); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	svg, err := draw(games)
	if err != nil {
		return err
	}
	return whole.Write(args[0], func(w io.Writer) error {
		_, err := io.WriteString(w, string(svg))
		return err
	})
}
