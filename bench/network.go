package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/mlreckon/mlreckon/models"
	"github.com/mlreckon/mlreckon/models/nn"
)

func init() {
	register("network", "train a 50-64-64-2 network in batches of 512, beside PyTorch", compareNetworks)
}

const (
	netInputs, netHidden = 50, 64
	netBatch, netSteps   = 512, 1000
	netRate              = 0.003
)

func compareNetworks(ctx context.Context, s *setup) ([]result, error) {
	fitPart, testPart, err := s.fitAndTest(ctx, 200_000)
	if err != nil {
		return nil, err
	}
	fit, test := datasetOf(fitPart).widened().shuffled(), datasetOf(testPart).widened()
	standardise(fit, test)
	if err := s.writeSplit(fit, test); err != nil {
		return nil, err
	}
	theirs, err := runPython[measurement](ctx, s, pythonPackage{"torch", "pytorch-cpu"}, "network.py",
		strconv.Itoa(netHidden), strconv.Itoa(netBatch), strconv.Itoa(netSteps), fmt.Sprint(netRate))
	if err != nil {
		return nil, err
	}

	var net *nn.Net
	rows := fit.byRow()
	seconds, err := fastest(func() error {
		net = trainNetwork(rows, fit.hit)
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	scratch := net.NewScratch()
	accuracy := test.accuracy(func(row int) bool {
		out := net.Forward(test.Row(row, nil), scratch)
		return out[1] > out[0]
	})
	return []result{{work: "Train 50-64-64-2, 1,000 batches", peer: "PyTorch", ours: measurement{Seconds: seconds, Accuracy: accuracy}, theirs: theirs, target: 2}}, nil
}

// trainNetwork does what peers/network.py does.
func trainNetwork(rows [][]float32, hit []bool) *nn.Net {
	net := nn.New([]int{netInputs, netHidden, netHidden, 2}, rand.New(rand.NewPCG(1, 1)))
	trainer := nn.NewTrainer(net, netBatch, 0.01)
	for step := range netSteps {
		first := step % (len(rows) / netBatch) * netBatch
		trainer.Step(nn.OneCycle(netRate, step, netSteps),
			func(i int, x []float32) { copy(x, rows[first+i]) },
			func(i int, out, grad []float32) {
				excess := float32(1 / (1 + math.Exp(float64(out[0]-out[1]))))
				if hit[first+i] {
					excess--
				}
				grad[0], grad[1] = -excess, excess
			})
	}
	return net
}

// widened returns netInputs columns: those of d, and then their magnitudes.
func (d dataset) widened() dataset {
	t := &models.Table{Attrs: make([]models.Attribute, netInputs), Cols: make([][]float32, netInputs)}
	for c := range t.Cols {
		for _, v := range d.Cols[c%len(d.Cols)] {
			if c >= len(d.Cols) {
				v = max(v, -v)
			}
			t.Cols[c] = append(t.Cols[c], v)
		}
	}
	return dataset{t, d.hit}
}

func (d dataset) shuffled() dataset {
	return d.selected(rand.New(rand.NewPCG(1, 1)).Perm(d.Len()))
}
