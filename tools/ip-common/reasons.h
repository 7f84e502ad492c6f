/* Windows' English sentences for errors. Programs match them, so they are never translated. */
#ifndef IP_COMMON_REASONS_H
#define IP_COMMON_REASONS_H

#include "lib/text/wide.h"

#define ELEVATION_REQUIRED 740 /* MinGW 10 has no name for this error */

#define REASON_HOST_BITS \
    "The specified mask parameter is invalid. (Destination & Mask) != Destination."

/* What a user needs to know besides. */
#define HINT_NO_RUN "no rtm-run serves this Wine prefix, and only it can change routes"
#define HINT_NOT_OF_RUN "a route that was not added in this run cannot be changed or deleted"

struct narrow reason_for(uint32_t error);

/* Fills `hint`, and returns `error`. */
uint32_t refuse(uint32_t error, struct problem *hint, const char *why);

#endif
