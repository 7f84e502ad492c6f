/* What it takes to look at a call from the side. Nothing here changes the last error. */
#ifndef LIB_OS_INSPECT_H
#define LIB_OS_INSPECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Copies from an address that may be anything. False if it cannot be read. */
bool os_peek(void *copy, uintptr_t address, size_t size);

/* One pointer for each thread, NULL at first. It may be used between the first two calls. */
bool os_thread_note_open(void);
void os_thread_note_close(void);
void *os_thread_note(void);
void os_set_thread_note(void *note);

#endif
