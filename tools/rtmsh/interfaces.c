/* Keeps the system's list of interfaces sorted, because a file may name one on a million lines. */
#include "interfaces.h"

#include <stdlib.h>
#include <wchar.h>

#include "lib/router/links.h"
#include "lib/text/wide.h"

static MIB_IF_TABLE2 *links;
static bool asked;

static int order_by_name(const void *a, const void *b)
{
    return _wcsicmp(((const MIB_IF_ROW2 *)a)->Alias, ((const MIB_IF_ROW2 *)b)->Alias);
}

uint32_t interface_named(const char *name)
{
    MIB_IF_ROW2 key = {0};

    if (!asked && links_list_all(&links, NULL) == NO_ERROR)
        qsort(links->Table, links->NumEntries, sizeof key, order_by_name);
    asked = true;
    if (!links || !to_wide(name, key.Alias, COUNT_OF(key.Alias)))
        return 0;

    const MIB_IF_ROW2 *found =
        bsearch(&key, links->Table, links->NumEntries, sizeof key, order_by_name);
    return found ? found->InterfaceIndex : 0;
}

void interfaces_forget(void)
{
    if (links)
        FreeMibTable(links);
    links = NULL;
    asked = false;
}
