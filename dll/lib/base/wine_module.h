/* Tells Wine's own DLLs from ours of the same name. */
#ifndef LIB_BASE_WINE_MODULE_H
#define LIB_BASE_WINE_MODULE_H

#include <stdbool.h>
#include <string.h>
#include <windows.h>

/* Wine marks its own files after the DOS header. `image` is a module, or a file's first bytes. */
static inline bool is_wines_own(const void *image)
{
    const char *mark = (const char *)image + sizeof(IMAGE_DOS_HEADER);

    return strcmp(mark, "Wine builtin DLL") == 0 || strcmp(mark, "Wine placeholder DLL") == 0;
}

#endif
