package spark

import (
	"context"
	"errors"
	"io"
	"strings"

	_ "github.com/apache/spark-connect-go/spark/sql/utils" // registers the protocol's messages
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// Spark's Go client holds a whole result in memory, and can neither interrupt a job nor
// release a session. So only its messages are used, by name, since their Go types are internal.

// fields is the content of a message. A value is a scalar, fields, or []fields.
type fields map[protoreflect.Name]any

func (f fields) fill(m protoreflect.Message) {
	for name, value := range f {
		field := m.Descriptor().Fields().ByName(name)
		switch value := value.(type) {
		case fields:
			value.fill(m.Mutable(field).Message())
		case []fields:
			for _, item := range value {
				item.fill(m.Mutable(field).List().AppendMutable().Message())
			}
		default:
			m.Set(field, protoreflect.ValueOf(value))
		}
	}
}

// get returns the value at a path of fields, which is empty if one of them is not set.
func get(m protoreflect.Message, path ...protoreflect.Name) protoreflect.Value {
	value := protoreflect.ValueOfMessage(m)
	for _, name := range path {
		value = value.Message().Get(value.Message().Descriptor().Fields().ByName(name))
	}
	return value
}

func has(m protoreflect.Message, name protoreflect.Name) bool {
	return get(m, name).Message().IsValid()
}

func newMessage(name string) protoreflect.Message {
	t, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName("spark.connect." + name))
	if err != nil {
		panic(err)
	}
	return t.New()
}

// replies returns the next reply to a request, or io.EOF.
type replies func() (protoreflect.Message, error)

// request calls a method of the service in this session.
func (s *session) request(ctx context.Context, method string, content fields) (replies, error) {
	message := newMessage(method + "Request")
	content.fill(message)
	fields{"session_id": s.id, "client_type": s.agent, "user_context": fields{"user_id": s.user}}.fill(message)
	stream, err := s.conn.NewStream(metadata.NewOutgoingContext(ctx, s.headers),
		&grpc.StreamDesc{ServerStreams: true}, "/spark.connect.SparkConnectService/"+method)
	if err != nil {
		return nil, err
	}
	// After io.EOF the first reply says what went wrong.
	if err := stream.SendMsg(message.Interface()); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return func() (protoreflect.Message, error) {
		reply := newMessage(strings.Replace(method, "ReattachExecute", "ExecutePlan", 1) + "Response")
		return reply, stream.RecvMsg(reply.Interface())
	}, nil
}

// call is request for a method that has one reply.
func (s *session) call(ctx context.Context, method string, content fields) (protoreflect.Message, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	next, err := s.request(ctx, method, content)
	if err != nil {
		return nil, err
	}
	return next()
}

func sqlRelation(sql string) fields { return fields{"sql": fields{"query": sql}} }

// sqlCommand runs a statement. As a relation, even a DROP would wait for a free core of the cluster.
func sqlCommand(sql string) fields { return fields{"sql_command": fields{"input": sqlRelation(sql)}} }
