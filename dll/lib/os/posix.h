/* What the native library needs beyond os.h to stand in for Windows. */
#ifndef LIB_OS_POSIX_H
#define LIB_OS_POSIX_H

#include <stdint.h>

/* The calling thread's last error, which Windows would keep for it. */
uint32_t *os_last_error_location(void);

#endif
