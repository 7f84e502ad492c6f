/* The Wine prefix that the environment names. */
#ifndef LINUX_WINE_PREFIX_H
#define LINUX_WINE_PREFIX_H

#include <stdbool.h>

/* WINEPREFIX, or else ~/.wine. Under sudo, the home is the caller's only after privilege_reduce. */
const char *wine_prefix(void);
/* For a Wine prefix that does not exist yet, tells what Wine would make. */
bool prefix_is_32_bit(void);

#endif
