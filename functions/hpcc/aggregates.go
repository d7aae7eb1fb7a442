package hpcc

import fn "github.com/editgo/edit-go/functions"

// These aggregates are null where they have no value. All but FirstOf skip nulls.

var (
	opFirst       = &fn.Op{SQL: "arg_min_null({0}, {1})", Picks: true}
	opVariance    = &fn.Op{SQL: "var_pop({0})"}
	opCovariance  = &fn.Op{SQL: "covar_pop({0}, {1})"}
	opCorrelation = &fn.Op{SQL: "CASE WHEN var_pop({0}) > 0 AND var_pop({1}) > 0 THEN corr({0}, {1}) ELSE 0 END"}
)

// FirstOf returns x in the row with the least position.
func FirstOf(x, position fn.Expr) fn.Expr { return opFirst.Of(x.Type().Plain(), x, position) }

// VarianceOf returns the population variance.
func VarianceOf(x fn.Expr) fn.Expr { return opVariance.Of(Real, fn.Float(x)) }

// CovarianceOf returns the population covariance.
func CovarianceOf(x, y fn.Expr) fn.Expr { return opCovariance.Of(Real, fn.Float(x), fn.Float(y)) }

// CorrelationOf returns Pearson's coefficient.
func CorrelationOf(x, y fn.Expr) fn.Expr { return opCorrelation.Of(Real, fn.Float(x), fn.Float(y)) }

// Finite returns the real x, or null if it has overflowed.
func Finite(x fn.Expr) fn.Expr { return opFinite.Of(Real, x) }
