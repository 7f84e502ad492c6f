/*
 * One file, named by an environment variable, that is replaced as a whole: a reader sees its old
 * content or its new. Nothing here allocates. It is for one thread at a time, and may change the
 * last error.
 */
#ifndef OS_REPLACEMENT_H
#define OS_REPLACEMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum replacement_outcome {
    REPLACEMENT_DONE,
    REPLACEMENT_BUSY, /* under Windows, while a reader has the file open */
    REPLACEMENT_FAILED,
};

/* False if the variable is unset or empty. A relative name is fixed by today's working folder. */
bool os_replacement_choose(const char *variable);

/* After a failure the rest do nothing, and the last gives it. */
bool os_replacement_begin(void);
void os_replacement_write(const char *bytes, size_t size);
/* With `keep` false, leaves the old content. */
enum replacement_outcome os_replacement_end(bool keep);

/* The file's name and why it was not replaced, in UTF-8. */
const char *os_replacement_name(void);
const char *os_replacement_failure(void);

#endif
