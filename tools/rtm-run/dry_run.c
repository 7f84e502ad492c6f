/* Prints each queued change, and records it in the RIB as if the kernel had made it. */
#include "dry_run.h"

#include <stdio.h>

static const char *verb_for(const struct action *installed, const struct action *wanted)
{
    if (!wanted)
        return "delete";
    return installed ? "replace" : "add";
}

void dry_run_print(struct rib *rib)
{
    for (struct entry *entry; (entry = rib_dequeue(rib)) != NULL;) {
        struct action *wanted = entry->candidates ? entry->candidates->action : NULL;

        if (wanted != entry->installed) {
            printf("%s %s\n", verb_for(entry->installed, wanted),
                   route_text(&entry->prefix, wanted).chars);
            /* A line at a time, since the program shares the stream. */
            fflush(stdout);
        }
        rib_set_installed(rib, entry, action_keep(wanted));
    }
}
