package models

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mlreckon/mlreckon/internal/parallel"
)

const (
	maxTrees     = 1000
	maxTreeDepth = 64
)

// REPTree is a decision tree that is grown by information gain on two thirds of
// the rows, pruned where that reduces the error on the other third, and then
// backfitted to all of them. A zero field means its default.
type REPTree struct {
	MinLeaf  int // least rows in a leaf; 2
	MaxDepth int // most splits above a leaf; 64, which is also the limit
}

// FitClassifier implements [Learner].
func (l REPTree) FitClassifier(ctx context.Context, t *Table, labels []bool, seed uint64) (*Model, error) {
	return fitter(l.fit).classifier(ctx, t, labels, seed)
}

// FitAngle implements [Learner].
func (l REPTree) FitAngle(ctx context.Context, t *Table, angles []float32, tolerance float64, seed uint64) (*Model, error) {
	return fitter(l.fit).angle(ctx, t, angles, tolerance, seed)
}

func (l REPTree) fit(ctx context.Context, p *problem, seed uint64) (*Model, error) {
	return treeConfig{REPTree: l, trees: 1, draw: drawTwoThirds}.fit(ctx, p, seed)
}

// Bagging averages REP trees. Each is grown on a bootstrap sample, and pruned
// on the rows that the sample left out. A zero field means its default.
type Bagging struct {
	Trees int // 10; at most 1,000
	Tree  REPTree
}

// FitClassifier implements [Learner].
func (l Bagging) FitClassifier(ctx context.Context, t *Table, labels []bool, seed uint64) (*Model, error) {
	return fitter(l.fit).classifier(ctx, t, labels, seed)
}

// FitAngle implements [Learner].
func (l Bagging) FitAngle(ctx context.Context, t *Table, angles []float32, tolerance float64, seed uint64) (*Model, error) {
	return fitter(l.fit).angle(ctx, t, angles, tolerance, seed)
}

func (l Bagging) fit(ctx context.Context, p *problem, seed uint64) (*Model, error) {
	// Averaging cancels noise, so these trees are pruned less than one alone.
	return treeConfig{REPTree: l.Tree, trees: l.Trees, draw: drawBootstrap, pruneSlack: 0.02}.fit(ctx, p, seed)
}

// treeConfig holds what the two tree learners differ in.
type treeConfig struct {
	REPTree
	trees      int
	draw       func(weights []uint8, rng *rand.PCG) // zero holds a row out
	pruneSlack float64
}

func drawTwoThirds(weights []uint8, rng *rand.PCG) {
	for i := range weights {
		weights[i] = uint8(bit(rng.Uint64() > math.MaxUint64/3))
	}
}

// randomIndex scales 32 random bits to [0, n) by a multiplication, which is quicker than a remainder.
func randomIndex(rng *rand.PCG, n int) uint64 { return (rng.Uint64() >> 32) * uint64(n) >> 32 }

func drawBootstrap(weights []uint8, rng *rand.PCG) {
	clear(weights)
	for range weights {
		weights[randomIndex(rng, len(weights))]++
	}
}

func (cfg treeConfig) fit(ctx context.Context, p *problem, seed uint64) (*Model, error) {
	trees, err := cfg.growTrees(ctx, p, seed)
	if err != nil {
		return nil, err
	}
	return saved{Attrs: slices.Clone(p.Attrs), Circle: p.circle, Forest: joinTrees(trees)}.load()
}

func (cfg treeConfig) growTrees(ctx context.Context, p *problem, seed uint64) ([]tree, error) {
	err := applyDefaults(
		setting{"Trees", &cfg.trees, 10, maxTrees},
		setting{"MinLeaf", &cfg.MinLeaf, 2, MaxRows},
		setting{"MaxDepth", &cfg.MaxDepth, maxTreeDepth, maxTreeDepth},
	)
	if err != nil {
		return nil, err
	}
	b, err := binTable(ctx, p.Table)
	if err != nil {
		return nil, err
	}
	table := newXLogX(p.Len())
	trees := make([]tree, cfg.trees)
	type scratch struct {
		*grower
		weights    []uint8
		rows, held []sample
	}
	err = parallel.ForScratch(ctx, len(trees), func(i int, s *scratch) {
		if s.grower == nil {
			s.grower = &grower{problem: p, binned: b, maxDepth: cfg.MaxDepth, minGain: minGain(p), pruneSlack: cfg.pruneSlack}
			s.splitter = splitter{columns: b.columns, pairs: pairsOf(p.classes), minLeaf: uint32(cfg.MinLeaf), xLogX: table}
			s.weights = make([]uint8, p.Len())
			s.rows = make([]sample, p.Len())
			s.held = make([]sample, p.Len())
		}
		cfg.draw(s.weights, rand.NewPCG(seed, uint64(i)))
		in, out := 0, 0
		for row, w := range s.weights {
			drawn := newSample(row, p.class[row], max(w, 1))
			s.rows[in] = drawn
			s.held[out] = drawn
			in, out = in+bit(w > 0), out+bit(w == 0)
		}
		trees[i] = s.backfit(s.build(ctx, s.rows[:in], s.held[:out]))
	})
	return trees, err
}

// minGain is about what the best of many splits gains on pure noise. Splits
// below it would be most of the work, and then be pruned. A small table cannot
// offer that much, so there pruning alone decides.
func minGain(p *problem) float64 {
	return min(float64(4+p.classes), float64(p.Len())/50)
}

// relevance returns each attribute's share in the information that bagged trees
// find, relative to the best attribute's. If they find none, all are equal.
func relevance(ctx context.Context, p *problem, rng *rand.Rand) ([]float64, error) {
	const enoughRows = 50_000
	trees, err := treeConfig{REPTree: REPTree{MaxDepth: 6}, draw: drawBootstrap}.growTrees(ctx, p.atMost(enoughRows, rng), rng.Uint64())
	if err != nil {
		return nil, err
	}
	const floor = 1e-9
	gains := make([]float64, len(p.Attrs))
	most := 0.0
	for a := range gains {
		gains[a] = floor
		for _, t := range trees {
			gains[a] += t.gains[a]
		}
		most = max(most, gains[a])
	}
	for a := range gains {
		gains[a] /= most
	}
	return gains, nil
}
