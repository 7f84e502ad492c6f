/* The router's log, which goes to the host's standard error. Any thread may write a line. */
#ifndef RIP_LOG_H
#define RIP_LOG_H

#include "address.h"

typedef enum {
    LOG_ERRORS = 1,
    LOG_EVENTS = 2,
    LOG_ROUTES = 3,
} LogLevel;

/* Returned by value, so that it can be an argument of log_line: address_text(a).text. */
typedef struct {
    char text[sizeof "255.255.255.255/255"];
} AddressText;

AddressText address_text(Address address);
AddressText prefix_text(Prefix prefix);

void log_set_level(LogLevel level);

__attribute__((format(printf, 2, 3))) void log_line(LogLevel level, const char *format, ...);

/*
 * For events that a neighbour can cause at will. They are logged at LOG_EVENTS, but only so many a
 * minute, so that they cannot fill a disk. The caller holds router.lock.
 */
__attribute__((format(printf, 1, 2))) void log_rate_limited(const char *format, ...);

#endif
