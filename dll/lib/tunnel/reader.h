/* A thread that reads a FIFO to its end. */
#ifndef LIB_TUNNEL_READER_H
#define LIB_TUNNEL_READER_H

#include <stdbool.h>
#include <windows.h>

struct reader {
    void (*run)(void *context);
    void *context;
    HANDLE done;
    HANDLE thread;
};

/* The DLL stays loaded from then on. Sets the last error. */
bool reader_start(struct reader *reader, void (*run)(void *context), void *context);
/* False if `run` has not returned in that time. */
bool reader_await(const struct reader *reader, DWORD timeout_ms);
/* Waits for `run` to return, and frees the handles. */
void reader_join(const struct reader *reader);

#endif
