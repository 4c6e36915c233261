package train

import (
	"cmp"
	"slices"

	"github.com/mlreckon/mlreckon/predictor"
)

// Order returns the names of the built-in predictors, as results list them.
func Order() []string {
	return slices.Concat(predictor.Baselines(), []string{"chain", "online"}, predictor.Trainable())
}

// Fittable returns the names that [Options.Models] may hold: the models to train, and the baselines to tune.
func Fittable() []string { return append(predictor.Trainable(), tunable()...) }

// ByOrder compares two names by their place in [Order].
func ByOrder(a, b string) int {
	// As unsigned, the -1 of a name that is not ours sorts last.
	return cmp.Compare(uint(slices.Index(Order(), a)), uint(slices.Index(Order(), b)))
}

// InOrder sorts models as results list them, baselines first, and returns them.
func InOrder(models []*predictor.Model) []*predictor.Model {
	slices.SortStableFunc(models, func(a, b *predictor.Model) int { return ByOrder(a.Name, b.Name) })
	return models
}

// Names returns the names of models.
func Names(models []*predictor.Model) []string {
	names := make([]string, len(models))
	for i, m := range models {
		names[i] = m.Name
	}
	return names
}
