/*
 * A client of tracing registers a name and gets an id. The registry and its own flags decide
 * whether its lines go to standard error, to a file, or nowhere.
 */
#ifndef RTUTILS_CLIENTS_H
#define RTUTILS_CLIENTS_H

#include "line.h"

/* Whether a line with these flags would go anywhere. */
bool client_wants(DWORD id, DWORD flags);

/* Returns the number of characters written, prefix included, or 0. */
DWORD client_write(DWORD id, DWORD flags, const struct line *text);

#endif
