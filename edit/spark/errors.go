package spark

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/apache/spark-connect-go/spark/sparkerrors"
	"google.golang.org/grpc/codes"

	fn "github.com/editgo/edit-go/functions"
)

// A refusal is an error that Spark reports.
type refusal struct{ class, message string }

func (r *refusal) Error() string { return "Spark: " + r.message }

// refusedAs reports whether err is a refusal of one of Spark's error classes.
func refusedAs(err error, class string) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.class == class
}

// explain turns the error of a request into one for users.
func (s *server) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	cause := sparkerrors.FromRPCError(err)
	if message, ok := strings.CutPrefix(cause.Message, "[USER_RAISED_EXCEPTION] "+fn.StopMark); ok {
		return errors.New(strings.TrimSuffix(message, " SQLSTATE: P0001"))
	}
	// After the first line come the stack, the plan or the SQL.
	message, _, _ := strings.Cut(cause.Message, "\n")
	message, _, _ = strings.Cut(message, " SQLSTATE: ")
	for _, secret := range s.secrets {
		message = strings.ReplaceAll(message, secret, "…")
	}
	switch cause.Code {
	case codes.Unavailable:
		return fmt.Errorf("cannot reach Spark at %s: %s", s.address, message)
	case codes.Unauthenticated, codes.PermissionDenied:
		return fmt.Errorf("no access to Spark at %s: %s", s.address, message)
	}
	return &refusal{cause.ErrorClass, message}
}
