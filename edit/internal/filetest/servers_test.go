package filetest

import (
	"crypto/rand"
	"database/sql"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"
	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/internal/servertest"
	_ "github.com/editgo/edit-go/importers/s3"
)

func TestS3(t *testing.T) {
	endpoint := servertest.URL(t, "s3")
	for _, variable := range os.Environ() { // the machine's own settings must not lead elsewhere
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": endpoint, "AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_EC2_METADATA_DISABLED": "true",
	} {
		t.Setenv(name, value)
	}
	bucket := strings.ToLower(rand.Text())
	client := awss3.New(awss3.Options{
		BaseEndpoint: &endpoint, UsePathStyle: true, Region: "us-east-1", Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
	})
	_, err := client.CreateBucket(t.Context(), &awss3.CreateBucketInput{Bucket: aws.String(bucket)})
	require.NoError(t, err)

	at := "s3://" + bucket + "/"
	require.NoError(t, run(t, pair, text("A,X\na,1\n")).WriteDir(t.Context(), at+"2023", edit.To("parquet")))
	require.NoError(t, run(t, pair, text("A,X\nb,2\n")).Dataset("d").WriteFile(t.Context(), at+"2024/d.a b+é[1].xlsx"))
	assert.Equal(t, "A,X\na,1\nb,2\n", written(t, run(t, pair, edit.Path(at+"20*/d.*"))))
	require.NoError(t, run(t, pair, text("A,X\nc,3\n")).Dataset("d").WriteFile(t.Context(), at+"2024/~$d.xlsx"))
	assert.Equal(t, "A,X\nb,2\n", written(t, run(t, pair, edit.Path(at+"2024/*.xlsx"))))
	assert.Equal(t, "A,X\nb,2\n", written(t, run(t, pair, edit.Path(at+"2024/d.a b+é[1].xlsx"))))
	assert.Contains(t, refusal(t, pair, edit.Path(at+"none.csv")), "NoSuchKey")
	assert.Contains(t, refusal(t, pair, edit.Path(at+"none/*")), "no file matches")
}

func TestDrivers(t *testing.T) {
	t.Run("duckdb", func(t *testing.T) { testDriver(t, "duckdb", "") })
	t.Run("postgres", func(t *testing.T) { testDriver(t, "pgx", servertest.URL(t, "postgres")) })
}

func testDriver(t *testing.T, driver, address string) {
	db, err := sql.Open(driver, address)
	require.NoError(t, err)
	defer db.Close()
	table := "T" + rand.Text()
	_, err = db.Exec("CREATE TABLE " + table + ` (time text, "Code" text, n numeric(30), x numeric(30, 9), ok boolean, day date, CHECK (n <> 999))`)
	require.NoError(t, err)
	defer func() { _, _ = db.Exec("DROP TABLE " + table) }()
	count := func() (n int) {
		require.NoError(t, db.QueryRow("SELECT count(*) FROM "+table).Scan(&n))
		return n
	}

	good := run(t, mixedFields, text(mixed)).Dataset("d")
	require.NoError(t, edit.Insert(t.Context(), db, good.Into(table)))
	rows, err := db.Query("SELECT * FROM " + table)
	require.NoError(t, err)
	defer rows.Close()
	assert.Equal(t, mixed, written(t, run(t, mixedFields, edit.Rows(rows))))
	require.NoError(t, rows.Err())

	many := "N\n"
	for i := range 2500 {
		many += fmt.Sprintln(-i)
	}
	bad := run(t, "N NUMBER", text(many+"999\n")).Dataset("d")
	require.ErrorContains(t, edit.Insert(t.Context(), db, good.Into(table), bad.Into(table)), "records 2001 to 2501")
	assert.Equal(t, 4, count())
	require.NoError(t, edit.Insert(t.Context(), db, run(t, "N NUMBER", text(many)).Dataset("d").Into(table)))
	assert.Equal(t, 2504, count())

	require.ErrorContains(t, edit.Insert(t.Context(), db, run(t, pair, text("A,X\n")).Dataset("d").Into(table)), "no column for A")
	require.Error(t, edit.Insert(t.Context(), db, good.Into(table+"; DROP TABLE "+table)))
	assert.Equal(t, 2504, count())
}
