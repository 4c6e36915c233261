package main

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/internal/testkit/play"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"mlreckon": main})
}

// TestScripts runs the command end to end, as testdata/script tells it to.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"play": writePlay},
	})
}

// writePlay is the script command "play FOLDER FILES", which writes synthetic matches.
func writePlay(ts *testscript.TestScript, _ bool, args []string) {
	files, err := strconv.ParseUint(args[1], 10, 64)
	ts.Check(err)
	ts.Check(os.MkdirAll(ts.MkAbs(args[0]), 0o777))
	for i := range files {
		var file bytes.Buffer
		ts.Check(ingest.Write(&file, play.Random(100*files+i, 4, 200)))
		ts.Check(os.WriteFile(ts.MkAbs(fmt.Sprintf("%s/synthetic-%d.csv", args[0], i)), file.Bytes(), 0o666))
	}
}
