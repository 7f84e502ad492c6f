/* Where the lines of a debug channel go: to Wine's log, or else to standard error. */
#ifndef LIB_OS_LOG_H
#define LIB_OS_LOG_H

#include <stdbool.h>
#include <stdint.h>

/* Numbered as in Wine. */
enum log_class {
    LOG_CLASS_FIXME,
    LOG_CLASS_ERR,
    LOG_CLASS_WARN,
    LOG_CLASS_TRACE,
    LOG_CLASS_COUNT,
};

/* Bit i stands for class i. */
typedef uint8_t log_classes;

/* Called once, first. Under Wine, replaces *classes by those that WINEDEBUG turns on. */
void os_log_open(const char *channel, log_classes *classes);
/* Has Wine start a line in its own way. False if there is no Wine, or it has that class off. */
bool os_log_header(enum log_class class, const char *function);
/* Writes a line, or the rest of one, in one piece. May change the last error. */
void os_log_write(const char *line);

#endif
