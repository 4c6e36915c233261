package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/mlreckon/mlreckon/ingest/export"
	"github.com/mlreckon/mlreckon/models"
)

func init() {
	register("weka", "fit three learners and query LWL, beside Weka on the exported ARFF", compareWeka)
}

// wekaJob is a classifier with the rows that it gets: the first fit rows, and
// test rows from fitRows on.
type wekaJob struct {
	class     string
	fit, test int
}

type wekaOutput struct {
	measurement
	SecondsPerQuery float64 `json:"seconds_per_query"`
}

func (j wekaJob) run(ctx context.Context, s *setup, jar string, options ...string) (wekaOutput, error) {
	args := []string{
		"-cp", jar, filepath.Join("peers", "Weka.java"),
		"table.arff", strconv.Itoa(j.fit), strconv.Itoa(fitRows), strconv.Itoa(j.test), "weka.classifiers." + j.class,
	}
	return runPeer[wekaOutput](ctx, s, "java", append(args, options...)...)
}

func compareWeka(ctx context.Context, s *setup) ([]result, error) {
	jar := cmp.Or(os.Getenv("WEKA_JAR"), "/usr/share/java/weka.jar")
	_, noJDK := exec.LookPath("javac")
	if _, noJar := os.Stat(jar); noJar != nil || noJDK != nil {
		return nil, missingPeerError{"Weka or a JDK", `run "apt install weka default-jdk-headless", or set WEKA_JAR`}
	}
	all, sources, err := s.rows(ctx, fitRows+testRows, fitRows+testRows)
	if err == nil {
		err = s.exportARFF(ctx, sources)
	}
	if err != nil {
		return nil, err
	}
	part := func(from, n int) dataset { return datasetOf(between(all, from, from+n)) }
	fit, test := part(0, fitRows), part(fitRows, testRows)

	// Weka's LWL sorts the whole table for each query, so its accuracy is
	// checked on a small one.
	const smallRows = 1000
	epochs := strconv.Itoa(s.wekaEpochs)
	var results []result
	for _, c := range []struct {
		result
		learner models.Learner
		job     wekaJob
		options []string
	}{
		{result{work: "Fit REP tree, 20,000 rows", target: 20}, models.REPTree{}, wekaJob{"trees.REPTree", fitRows, testRows}, nil},
		{result{work: "Fit bagging, 20,000 rows", target: 20}, models.Bagging{}, wekaJob{"meta.Bagging", fitRows, testRows}, nil},
		{
			result{work: "Fit MLP, 20,000 rows", target: 20, note: fmt.Sprintf("Weka's MLP ran %s epochs; its default is 500.", epochs)},
			models.MLP{},
			wekaJob{"functions.MultilayerPerceptron", fitRows, testRows},
			[]string{"-N", epochs},
		},
	} {
		theirs, err := c.job.run(ctx, s, jar, c.options...)
		if err != nil {
			return results, err
		}
		_, c.ours, err = fit.fit(ctx, c.learner, test)
		if err != nil {
			return results, err
		}
		c.peer = "Weka"
		c.theirs = theirs.measurement
		results = append(results, c.result)
	}

	for _, c := range []struct {
		result
		job wekaJob
	}{
		{result{work: "One LWL query, 1,000 rows"}, wekaJob{"lazy.LWL", smallRows, smallRows}},
		{result{work: "One LWL query, 20,000 rows", target: 1000, note: "LWL keeps all 20,000 rows here, not its default of 8,192."}, wekaJob{"lazy.LWL", fitRows, 5}},
	} {
		theirs, err := c.job.run(ctx, s, jar)
		if err != nil {
			return results, err
		}
		queries := part(fitRows, smallRows)
		model, _, err := part(0, c.job.fit).fit(ctx, models.LWL{MaxRows: c.job.fit}, queries)
		if err != nil {
			return results, err
		}
		c.peer = "Weka"
		c.theirs = measurement{Seconds: theirs.SecondsPerQuery, Accuracy: theirs.Accuracy}
		c.ours = queries.query(model)
		if c.job.test < queries.Len() {
			c.theirs.Accuracy = 0 // from a few queries it would mean nothing
		}
		results = append(results, c.result)
	}
	return results, nil
}

// exportARFF writes phase 1 of the first sources as "mlreckon ingest" does.
func (s *setup) exportARFF(ctx context.Context, sources int) error {
	settings := export.Settings{TableOptions: s.view, Synthetic: s.game.Synthetic, Phase: 1}
	return export.WriteFile(filepath.Join(s.dir, "table.arff"), settings, func(w *export.Writer) error {
		for _, source := range s.sources[:sources] {
			tr, err := source.Load(ctx)
			if err == nil {
				err = w.Add(ctx, tr)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
