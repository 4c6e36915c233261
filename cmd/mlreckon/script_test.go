package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/sim"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"mlreckon": main})
}

// TestScripts runs the command end to end, as testdata/script tells it to.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"play": writePlay, "sameresults": sameResults},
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

// sameResults is the script command "sameresults TRAIN SIM", which compares the JSON of those two commands.
func sameResults(ts *testscript.TestScript, _ bool, args []string) {
	var trained struct{ Summary sim.Report }
	var simulated sim.Report
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &trained))
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[1])), &simulated))
	if diff := cmp.Diff(trained.Summary.Results, simulated.Results); diff != "" || len(simulated.Results) == 0 {
		ts.Fatalf("the results differ:\n%s", diff)
	}
}
