/* What a Windows program imports, read from a file that anybody may have written. */
#ifndef RTM_RUN_WINE_IMPORTS_H
#define RTM_RUN_WINE_IMPORTS_H

#include <stdbool.h>
#include <stdint.h>

/* Delayed imports count too. Nothing is known of what a program finds with GetProcAddress. */
struct imports {
    uint32_t bits; /* 32 or 64, or 0 if the file is no program or DLL */
    bool rtm;
    bool ip_helper;
    const char *route_change; /* the name of an IP Helper call that changes routes, or NULL */
};

/* For a file that is damaged, or is no program, gives what could be read, which may be nothing. */
struct imports imports_read(int file);

#endif
