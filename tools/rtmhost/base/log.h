/*
 * What rtmhost has to say, from any thread. It goes to standard error, or to a file in which each
 * line has a time and a severity.
 */
#ifndef RTMHOST_BASE_LOG_H
#define RTMHOST_BASE_LOG_H

#include <wchar.h>

#include "lib/base/array.h"
#include "lib/text/text.h"

enum severity {
    LOG_INFO,
    LOG_WARNING,
    LOG_ERROR,
};

void log_line(enum severity severity, const char *format, ...) PRINTF_LIKE(2, 3);

#define log_info(...) log_line(LOG_INFO, "rtmhost: " __VA_ARGS__)
#define log_warning(...) log_line(LOG_WARNING, "rtmhost: " __VA_ARGS__)
#define log_error(...) log_line(LOG_ERROR, "rtmhost: " __VA_ARGS__)

/*
 * From now on lines are appended to the file, and so is what DLLs write to standard error. Errors
 * are still shown as well. Call it before any other thread starts.
 */
bool log_to_file(const wchar_t *path, struct problem *problem);

/* Waits until what DLLs have written is in the file. */
void log_flush(void);

/* Also copies the lines to `transcript`, until this is called with NULL. */
void log_transcribe(struct bytes *transcript);

#endif
