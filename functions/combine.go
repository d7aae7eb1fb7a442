package functions

var opFlattened = &Op{Name: "flattened", SQL: "flatten(list({0}) FILTER (WHERE {0} IS NOT NULL))"}

// combiners has, for an aggregate, the one that makes its value for a group from its values for the group's parts.
var combiners = map[*Op]*Op{
	opSum: opSum, opFloatSum: opFloatSum, opCount: opSum, opCountRows: opSum, opMin: opMin, opMax: opMax, opArrayOf: opFlattened,
}

// Combines reports whether Combine takes an aggregate.
func Combines(aggregate Expr) bool {
	call, ok := aggregate.(*Call)
	return ok && combiners[call.Op] != nil
}

// Combine returns an aggregate of a group, given partial, the same aggregate of each of its parts.
func Combine(aggregate, partial Expr) Expr {
	return combiners[aggregate.(*Call).Op].Of(aggregate.Type(), partial)
}
