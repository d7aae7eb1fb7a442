/*
 * A PyCapsule for an Arrow stream. Its destructor must be C: one written with
 * ctypes would swallow any exception that is on its way when the capsule goes.
 * The references are weak, so that the library loads without Python.
 */
#include <stdlib.h>

#include "arrow_abi.h"

__attribute__((weak)) void *PyCapsule_New(void *pointer, const char *name, void (*destructor)(void *));
__attribute__((weak)) void *PyCapsule_GetPointer(void *capsule, const char *name);

static const char name[] = "arrow_array_stream";

static void destroy(void *capsule) {
	struct ArrowArrayStream *stream = PyCapsule_GetPointer(capsule, name);
	if (stream->release) stream->release(stream);
	free(stream);
}

/* edit_python_capsule returns a capsule with an empty stream. The caller holds the GIL. */
void *edit_python_capsule(void) { return PyCapsule_New(calloc(1, sizeof(struct ArrowArrayStream)), name, destroy); }
