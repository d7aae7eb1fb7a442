package spark

import (
	"context"
	"strconv"
)

// store computes the rows of a query, and makes a view of them. It makes a checkpoint where the SQL says
// CACHE TABLE. A cached table would bring its plan into each query that reads it, which doubles the time to plan
// with every table that is read twice. Spark would also share it with other sessions, and keep it after this one.
func (s *session) store(ctx context.Context, view, query string) error {
	reply, err := s.command(ctx, fields{"checkpoint_command": fields{"relation": sqlRelation(query), "local": true, "eager": true}})
	if err != nil {
		return err
	}
	s.checkpoints[view] = get(reply, "checkpoint_command_result", "relation", "relation_id").String()
	return s.createView(ctx, view, fields{"cached_remote_relation": fields{"relation_id": s.checkpoints[view]}})
}

// drop undoes store. Spark frees the rows when its driver next collects garbage.
func (s *session) drop(ctx context.Context, view string) error {
	if _, err := s.command(ctx, sqlCommand("DROP VIEW "+view)); err != nil {
		return err
	}
	_, err := s.command(ctx, fields{"remove_cached_remote_relation_command": fields{"relation": fields{"relation_id": s.checkpoints[view]}}})
	return err
}

func (s *session) createView(ctx context.Context, name string, relation fields) error {
	_, err := s.command(ctx, fields{"create_dataframe_view": fields{"name": name, "input": relation}})
	return err
}

func (s *session) newView(label string) string {
	s.views++
	return "_" + label + "_" + strconv.Itoa(s.views)
}
