package spark

import (
	"context"
	"errors"
	"io"

	"github.com/google/uuid"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// A job is a plan that the server is carrying out. It is of the kind that a client can attach to
// again: the server then sends no faster than we read, and in time ends the job if this process dies.
type job struct {
	*session
	ctx    context.Context
	hangUp context.CancelFunc
	// operation names the job, and last the last reply that was read.
	operation, last string
	replies         replies
	complete, ended bool
}

// start begins a job, which must be stopped.
func (s *session) start(ctx context.Context, plan fields) (*job, error) {
	j := &job{session: s, operation: uuid.NewString()}
	j.ctx, j.hangUp = context.WithCancel(ctx)
	options := []fields{{"reattach_options": fields{"reattachable": true}}}
	if err := j.attach("ExecutePlan", fields{"plan": plan, "request_options": options}); err != nil {
		defer j.hangUp()
		return nil, s.explain(j.ctx, err)
	}
	return j, nil
}

func (j *job) attach(method string, content fields) (err error) {
	content["operation_id"], content["client_observed_server_side_session_id"] = j.operation, j.serverID
	j.replies, err = j.request(j.ctx, method, content)
	return err
}

// next returns the job's next reply, and nil after the last.
func (j *job) next() (protoreflect.Message, error) {
	for {
		reply, err := j.replies()
		switch {
		case err == nil:
			j.last, j.complete = get(reply, "response_id").String(), j.complete || has(reply, "result_complete")
			return reply, nil
		case errors.Is(err, io.EOF) && j.complete:
			j.ended = true
			return nil, nil
		case errors.Is(err, io.EOF): // the server ends each stream after some minutes
			from := fields{}
			if j.last != "" {
				from["last_response_id"] = j.last
			}
			err = j.attach("ReattachExecute", from)
		}
		if err != nil {
			return nil, j.explain(j.ctx, err)
		}
	}
}

// stop makes the server give up a job that has not ended. A closed stream alone would not.
func (j *job) stop() {
	j.hangUp()
	if !j.ended {
		j.ended = true
		ctx, cancel := tidying()
		defer cancel()
		_, _ = j.call(ctx, "ReleaseExecute", fields{"operation_id": j.operation, "release_all": fields{}}) // or it ends with the session
	}
}

// command carries out a command. If that is a checkpoint, it returns the reply that names it.
func (s *session) command(ctx context.Context, command fields) (checkpoint protoreflect.Message, _ error) {
	j, err := s.start(ctx, fields{"command": command})
	if err != nil {
		return nil, err
	}
	defer j.stop()
	for {
		reply, err := j.next()
		if reply == nil {
			return checkpoint, err
		}
		if has(reply, "checkpoint_command_result") {
			checkpoint = reply
		}
	}
}
