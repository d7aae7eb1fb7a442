/*
 * edit: check, clean and aggregate statistical data.
 *
 * Text is UTF-8. A function returns NULL, or an error to give to edit_free_error;
 * it sets its last argument only when it succeeds. Any thread may call any function.
 * In a child of fork() every call fails or does nothing, since the library's threads are gone.
 */
#ifndef EDIT_H
#define EDIT_H

#include <stddef.h>
#include <stdint.h>

#include "arrow_abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A program, engine, result or token, until edit_free. None is 0, and a stale one is an error. */
typedef uint64_t edit_handle;

typedef enum {
	EDIT_CANNOT_RUN = 1, /* the call could not be done; data that fails its rules is no error */
	EDIT_MISTAKES = 2,   /* the definitions have mistakes */
	EDIT_CANCELLED = 3
} edit_error_kind;

typedef struct {
	edit_error_kind kind;
	char *message;
	char *diagnostics; /* for EDIT_MISTAKES, a JSON list of {file, line, column, kind, message}; else NULL */
} edit_error;

/* A definition file, whose extension gives its language. If text is NULL, name is a path to read. */
typedef struct {
	const char *name, *text;
} edit_source;

/* The data of one input. It has a name and one of the others. */
typedef struct {
	const char *name;
	const char *path;               /* a path, URL or glob */
	struct ArrowArrayStream *table; /* record batches */
	const char *server_table;       /* SCHEMA.NAME, in the engine's server */
	const char *server_parquet;     /* a file or folder that its Spark cluster reads */
} edit_input;

/* Analyses definitions, with no data. choice names one of several programs, or is NULL. */
edit_error *edit_compile(const edit_source *sources, size_t count, const char *choice, edit_handle *program);

/* Gives a program's inputs, parameters, rules and results, as the JSON of `edit check --json`. */
edit_error *edit_schema(edit_handle program, char **json);

/* Gives a program's SQL. dialect is NULL for DuckDB's, and options are as for edit_run. */
edit_error *edit_sql(edit_handle program, const char *dialect, const char *options, char **sql);

/*
 * Starts an engine, which takes concurrent runs. server is NULL for the embedded DuckDB, or a URL that
 * starts with postgres:// or sc://. For the bytes of memory and the threads, 0 is the default.
 */
edit_error *edit_open(const char *server, int64_t memory, int threads, edit_handle *engine);

/*
 * Runs a program. It reads each table in place, from any thread, and releases it
 * before it returns, even with an error. token is 0 or from edit_new_token.
 * options is NULL, or a JSON object with any of these:
 *   {"params": {"YEAR": 2024}, "parameter_set": "usual", "max_findings": 100, "all": true,
 *    "layouts": {"data": {"encoding": ["windows-1252"]}}}
 */
edit_error *edit_run(edit_handle engine, edit_handle program, const edit_input *inputs, size_t count,
                     const char *options, edit_handle token, edit_handle *result);

/* Gives a result's status, counts, datasets and scalars, as the JSON of summary.json. */
edit_error *edit_summary(edit_handle result, char **json);

/* Gives a dataset of a result, or all its findings if the name is NULL. The stream outlasts the result. */
edit_error *edit_read(edit_handle result, const char *dataset, edit_handle token, struct ArrowArrayStream *stream);

/*
 * Writes each dataset, and summary.json, to a folder or URL. form is as for `edit run --to`, or NULL
 * for CSV. header is NULL, or a JSON object such as {"dataflow": "ECB:EXR(1.0)"}.
 */
edit_error *edit_write(edit_handle result, const char *folder, const char *form, const char *header, edit_handle token);

/* Leaves each dataset on the engine's server as a new table, whose name starts with a prefix such as "checks.may_". */
edit_error *edit_write_tables(edit_handle result, const char *prefix, edit_handle token);

/* Makes a token. Cancelling it ends the calls that have been or will be given it, with EDIT_CANCELLED. */
edit_error *edit_new_token(edit_handle *token);
edit_error *edit_cancel(edit_handle token);

/* Frees a handle, or ignores 0 or a stale one. An engine lasts until its runs and results have gone too. */
void edit_free(edit_handle handle);

/* These free the text that a function gave, and an error. Both take NULL. */
void edit_free_text(char *text);
void edit_free_error(edit_error *error);

#ifdef __cplusplus
}
#endif

#endif
