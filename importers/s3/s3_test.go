package s3

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A mock stands in for every service, the instance's metadata among them.
func TestNoCredentialsAsksNoServer(t *testing.T) {
	var requests atomic.Int32
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.NotFound(w, r)
	}))
	defer mock.Close()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": mock.URL, "AWS_EC2_METADATA_SERVICE_ENDPOINT": mock.URL,
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	store := &Store{client: usualClient}
	_, _, err := store.Get(t.Context(), "s3://bucket/key")
	require.ErrorContains(t, err, "no AWS credentials")
	assert.Zero(t, requests.Load())

	_, _, err = store.Get(t.Context(), "s3://bucket")
	require.ErrorContains(t, err, "s3://BUCKET/KEY")
}

func TestBucketInAnotherRegion(t *testing.T) {
	var refused atomic.Int32
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch {
		case !strings.Contains(r.Header.Get("Authorization"), "/eu-west-3/"):
			refused.Add(1)
			w.Header().Set("X-Amz-Bucket-Region", "eu-west-3")
			w.WriteHeader(http.StatusMovedPermanently)
		case r.Method == http.MethodPut:
			assert.Equal(t, "whole", string(body))
		case r.URL.Query().Has("prefix"):
			_, _ = io.WriteString(w, "<ListBucketResult><Contents><Key>a.csv</Key></Contents></ListBucketResult>")
		default:
			_, _ = io.WriteString(w, r.URL.Path)
		}
	}))
	defer mock.Close()
	store := New(s3.New(s3.Options{
		BaseEndpoint: &mock.URL, UsePathStyle: true, Region: "us-east-1", Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
	}))

	urls, err := store.Glob(t.Context(), "s3://listed/*.csv")
	require.NoError(t, err)
	assert.Equal(t, []string{"s3://listed/a.csv"}, urls)
	require.NoError(t, store.Put(t.Context(), "s3://written/a.csv", io.NewSectionReader(strings.NewReader("whole"), 0, 5)))
	for _, path := range []string{"/read/a.csv", "/listed/a.csv"} {
		content, _, err := store.Get(t.Context(), "s3:/"+path)
		require.NoError(t, err)
		got, err := io.ReadAll(content)
		require.NoError(t, errors.Join(err, content.Close()))
		assert.Equal(t, path, string(got))
	}
	assert.EqualValues(t, 3, refused.Load(), "once for each bucket")
}
