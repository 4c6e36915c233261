// Package models holds four learners that know nothing of games: [REPTree],
// [Bagging], [MLP] and [LWL]. Each fits either a yes-or-no label or an angle to
// a [Table] of numeric, nominal and circular attributes with missing values.
//
// The result is a [Model], which predicts a row without allocating and is saved
// and loaded with encoding/json. Fitting uses all cores, and the same table and
// seed give the same model on any number of them.
//
// For a network with a loss of your own, see package nn. For trees that drive a
// range coder, see package codetree.
package models
