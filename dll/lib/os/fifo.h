/*
 * FIFOs of the Linux host. Paths are in ASCII, with slashes. An absolute one is the host's. A
 * relative one starts in the Windows folder, so for the native library it names nothing.
 */
#ifndef LIB_OS_FIFO_H
#define LIB_OS_FIFO_H

#include "lib/os/os.h"

enum {
    OS_MAX_PATH = 256,
    /* How long a blocked write takes to notice that it should give up. */
    OS_FIFO_POLL_MS = 50,
};

/* One end, for one thread at a time. */
struct os_fifo {
    intptr_t file;
    intptr_t event; /* a blocking end has none */
};

enum os_fifo_end {
    OS_FIFO_READING,
    OS_FIFO_WRITING,
    /*
     * These are several times quicker under Wine, where they heed no timeout, interrupt or
     * `give_up`. The first also reads a plain file.
     */
    OS_FIFO_BLOCKING_READING,
    OS_FIFO_BLOCKING_WRITING,
};

/* Lets one thread end another's wait in a read. Once raised, it stays so. */
struct os_interrupt {
    intptr_t event;
};

bool os_path_exists(const char *path);

/* Never waits. The writing end cannot be opened unless somebody reads the FIFO. */
bool os_fifo_open(const char *path, enum os_fifo_end end, struct os_fifo *fifo);
/*
 * False if the reader has gone, or if it makes no headway while *give_up is set. Any thread may
 * call it: no signal comes of it.
 */
bool os_fifo_write(const struct os_fifo *fifo, const uint8_t *bytes, uint32_t size,
                   const atomic_bool *give_up);
/*
 * Waits for some bytes, and sets *size from the room that there is to their number: to 0 after the
 * timeout or an interrupt. False if the writer has gone.
 */
bool os_fifo_read(const struct os_fifo *fifo, uint8_t *bytes, uint32_t *size, uint32_t timeout_ms,
                  const struct os_interrupt *interrupt);
void os_fifo_close(const struct os_fifo *fifo);

bool os_interrupt_create(struct os_interrupt *interrupt);
void os_interrupt_raise(const struct os_interrupt *interrupt);
void os_interrupt_destroy(const struct os_interrupt *interrupt);

#endif
