/*
 * One file, named by an environment variable, that is replaced as a whole: a reader sees its old
 * content or its new. Nothing here allocates. It is for one thread at a time, and may change the
 * last error.
 */
#ifndef LIB_OS_ATOMIC_FILE_H
#define LIB_OS_ATOMIC_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum atomic_file_outcome {
    ATOMIC_FILE_DONE,
    ATOMIC_FILE_BUSY, /* under Windows, while a reader has the file open */
    ATOMIC_FILE_FAILED,
};

/* False if the variable is unset or empty. A relative name is fixed by today's working folder. */
bool os_atomic_file_choose(const char *variable);

/* After a failure the rest do nothing, and the last gives it. */
bool os_atomic_file_begin(void);
void os_atomic_file_write(const char *bytes, size_t size);
/* With `keep` false, leaves the old content. */
enum atomic_file_outcome os_atomic_file_end(bool keep);

/* The file's name and why it was not replaced, in UTF-8. */
const char *os_atomic_file_name(void);
const char *os_atomic_file_failure(void);

#endif
