// Package filetest tests file formats, sources and targets through the API. It
// is apart from the tests of package edit so that those link no S3 client or PostgreSQL driver.
package filetest
