package report

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/mlreckon/mlreckon/study/latency"
)

// Latency returns the latency study's errors, and then its statistics.
func Latency(r *latency.Result) []Table {
	var latencies []string
	for _, p := range r.Scenarios[0].Predictors[0].Points {
		latencies = append(latencies, fmt.Sprintf("%d ms", p.LatencyMS))
	}
	errors := Table{
		Title:  fmt.Sprintf("Mean error in metres on synthetic paths, at %g updates a second blended over %d ms", r.Rate, r.BlendMS),
		Header: append([]string{"scenario", "predictor", "messages", "paper's, 0 ms"}, latencies...),
		Notes: []string{
			fmt.Sprintf("* The errors differ from dr's by the Mann-Whitney test, at p < %g.", latency.Alpha),
			"maadr also sends when the pattern of motion changes, so it may use more messages.",
		},
	}
	leads := Table{
		Title:  "Does the lead over dr change with latency?",
		Header: append([]string{"scenario", "predictor", "Kruskal-Wallis H", "p"}, latencies...),
		Notes: []string{
			"Latencies that share no letter differ by Dunn's test, with Bonferroni's correction.",
			"As in the paper, the tests take frames to be independent. They are not, so p is too small.",
		},
	}
	for _, scenario := range r.Scenarios {
		for _, series := range scenario.Predictors {
			errors.Add(latencyErrors(scenario.Name, series)...)
			if series.KruskalWallis != nil {
				leads.Add(latencyLeads(scenario.Name, series)...)
			}
		}
	}
	return []Table{errors, leads}
}

func latencyErrors(scenario string, s latency.Series) []string {
	paper := "-"
	if s.PaperError > 0 {
		paper = fmt.Sprintf("%.3f", s.PaperError)
	}
	cells := []string{scenario, s.Predictor, strconv.Itoa(s.Messages), paper}
	for _, p := range s.Points {
		cell := fmt.Sprintf("%.3f", p.MeanError)
		if p.MannWhitney != nil && p.MannWhitney.P < latency.Alpha {
			cell += "*"
		}
		cells = append(cells, cell)
	}
	return cells
}

func latencyLeads(scenario string, s latency.Series) []string {
	chance := "<0.001"
	if s.KruskalWallis.P >= 0.001 {
		chance = fmt.Sprintf("%.3f", s.KruskalWallis.P)
	}
	cells := []string{scenario, s.Predictor, fmt.Sprintf("%.1f", s.KruskalWallis.Statistic), chance}
	for _, p := range s.Points {
		cells = append(cells, cmp.Or(p.Group, "-"))
	}
	return cells
}
