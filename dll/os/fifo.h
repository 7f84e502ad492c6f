/* Writing to a FIFO of the Linux host. Paths are the host's, absolute and in ASCII. */
#ifndef OS_FIFO_H
#define OS_FIFO_H

#include "os/os.h"

enum {
    OS_MAX_PATH = 256,
    /* How long a blocked write takes to notice that it should give up. */
    OS_FIFO_POLL_MS = 50,
};

enum os_file_outcome {
    OS_FILE_DONE,
    OS_FILE_EXISTS,
    OS_FILE_MISSING, /* from a folder that exists */
    OS_FILE_FAILED,
};

struct os_fifo {
    intptr_t file;
    intptr_t event;
};

/* Makes an empty file, unless there is one. */
enum os_file_outcome os_file_create(const char *path);

/* Fails if nobody reads the FIFO. */
enum os_file_outcome os_fifo_open(const char *path, struct os_fifo *fifo);
/* False if the reader has gone, or if the FIFO is full while *give_up is set. */
bool os_fifo_write(const struct os_fifo *fifo, const uint8_t *bytes, uint32_t size,
                   const atomic_bool *give_up);
void os_fifo_close(const struct os_fifo *fifo);

#endif
