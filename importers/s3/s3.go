// Package s3 lets inputs and results be s3://BUCKET/KEY. Importing it is enough:
//
//	import _ "github.com/editgo/edit-go/importers/s3"
//
// It follows the usual AWS settings, AWS_ENDPOINT_URL among them. It asks an
// EC2 instance for credentials only if AWS_EC2_METADATA_DISABLED is false.
package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/editgo/edit-go/importers/remote"
)

func init() { remote.Register("s3", &Store{client: sync.OnceValues(usualClient)}) }

// MaxPutSize is the most bytes that S3 takes in one request, and so in one result.
const MaxPutSize = 5 << 30

// A Store is a remote.Store.
type Store struct {
	client func() (*s3.Client, error)
	// regions has the region of each bucket that is not in the client's.
	regions sync.Map
}

// New returns a store on the host's own client, for remote.Register.
func New(client *s3.Client) *Store {
	return &Store{client: func() (*s3.Client, error) { return client, nil }}
}

func usualClient() (*s3.Client, error) {
	metadata := imds.ClientDisabled
	if strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "false") {
		metadata = imds.ClientEnabled
	}
	settings, err := config.LoadDefaultConfig(context.Background(),
		config.WithEC2IMDSClientEnableState(metadata),
		config.WithDefaultsMode(aws.DefaultsModeLegacy), // the mode "auto" asks the instance where it is
		config.WithLogger(logging.Nop{}))
	if err != nil {
		return nil, err
	}
	settings.Region = cmp.Or(settings.Region, "us-east-1")
	return s3.NewFromConfig(settings, func(o *s3.Options) {
		if o.BaseEndpoint != nil { // other servers seldom have a host for each bucket, or the newer checksums
			o.UsePathStyle, o.RequestChecksumCalculation = true, aws.RequestChecksumCalculationWhenRequired
		}
	}), nil
}

// locate parts a URL. As in the AWS command, nothing in its key is escaped.
func (s *Store) locate(ctx context.Context, url string) (client *s3.Client, bucket, key string, err error) {
	_, rest, _ := strings.Cut(url, "://")
	if bucket, key, _ = strings.Cut(rest, "/"); bucket == "" || key == "" {
		return nil, "", "", errors.New("a file in S3 is written s3://BUCKET/KEY")
	}
	if client, err = s.client(); err != nil {
		return nil, "", "", err
	}
	if provider := client.Options().Credentials; provider != nil {
		if _, err := provider.Retrieve(ctx); err != nil {
			return nil, "", "", fmt.Errorf("no AWS credentials were found; set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, "+
				"or on EC2 AWS_EC2_METADATA_DISABLED=false (%w)", err)
		}
	}
	return client, bucket, key, nil
}

// inRegion makes a request in the region of its bucket. S3 refuses one that
// goes to another and names the right one, but the SDK does not follow.
func inRegion[T any](s *Store, bucket string, request func(func(*s3.Options)) (T, error)) (T, error) {
	there := func(o *s3.Options) {
		if region, ok := s.regions.Load(bucket); ok {
			o.Region = region.(string)
		}
	}
	answer, err := request(there)
	if refusal, ok := errors.AsType[*smithyhttp.ResponseError](err); ok {
		region, status := refusal.Response.Header.Get("X-Amz-Bucket-Region"), refusal.HTTPStatusCode()
		if region != "" && (status == http.StatusMovedPermanently || status == http.StatusBadRequest) {
			s.regions.Store(bucket, region)
			answer, err = request(there)
		}
	}
	return answer, explain(err)
}

// Get implements remote.Store.
func (s *Store) Get(ctx context.Context, url string) (io.ReadCloser, int64, error) {
	client, bucket, key, err := s.locate(ctx, url)
	if err != nil {
		return nil, 0, err
	}
	return remote.Download(ctx, func(ctx context.Context) (io.ReadCloser, int64, error) {
		object, err := inRegion(s, bucket, func(there func(*s3.Options)) (*s3.GetObjectOutput, error) {
			return client.GetObject(ctx, &s3.GetObjectInput{Bucket: &bucket, Key: &key}, there)
		})
		if err != nil {
			return nil, 0, err
		}
		return object.Body, aws.ToInt64(object.ContentLength), nil
	})
}

// Put implements remote.Store.
func (s *Store) Put(ctx context.Context, url string, content *io.SectionReader) error {
	if content.Size() > MaxPutSize {
		return fmt.Errorf("it is over the limit of %d GiB for a file in S3", MaxPutSize>>30)
	}
	client, bucket, key, err := s.locate(ctx, url)
	if err != nil {
		return err
	}
	_, err = inRegion(s, bucket, func(there func(*s3.Options)) (*s3.PutObjectOutput, error) {
		body := io.NewSectionReader(content, 0, content.Size())
		return client.PutObject(ctx, &s3.PutObjectInput{Bucket: &bucket, Key: &key, Body: body, ContentLength: new(body.Size())}, there)
	})
	return err
}

// Glob implements remote.Store. A key that exists is never a glob.
func (s *Store) Glob(ctx context.Context, url string) (urls []string, _ error) {
	client, bucket, pattern, err := s.locate(ctx, url)
	special := strings.IndexAny(pattern, "*?[")
	if err != nil || special < 0 {
		return []string{url}, err
	}
	pages := s3.NewListObjectsV2Paginator(client, &s3.ListObjectsV2Input{Bucket: &bucket, Prefix: new(pattern[:special])})
	for pages.HasMorePages() {
		ctx, cancel := context.WithTimeout(ctx, remote.Patience)
		page, err := inRegion(s, bucket, func(there func(*s3.Options)) (*s3.ListObjectsV2Output, error) { return pages.NextPage(ctx, there) })
		if cancel(); err != nil {
			return nil, err
		}
		for _, object := range page.Contents {
			key := aws.ToString(object.Key)
			if key == pattern {
				return []string{url}, nil
			} else if matches, _ := path.Match(pattern, key); matches && !strings.HasSuffix(key, "/") {
				urls = append(urls, strings.TrimSuffix(url, pattern)+key)
			}
		}
	}
	slices.Sort(urls)
	return urls, nil
}

// explain shortens an error to the server's own words.
func explain(err error) error {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return fmt.Errorf("the server answered %s", strings.TrimSpace(refusal.ErrorCode()+" "+refusal.ErrorMessage()))
	}
	return err
}
