/* The registered users of tracing, and where the lines of each go. */
#ifndef RTUTILS_CLIENTS_H
#define RTUTILS_CLIENTS_H

#include "line.h"

/* Whether a line with these flags would go anywhere. */
bool client_wants(DWORD id, DWORD flags);

/* Returns the number of characters written, prefix included, or 0. */
DWORD client_write(DWORD id, DWORD flags, const struct line *text);

#endif
