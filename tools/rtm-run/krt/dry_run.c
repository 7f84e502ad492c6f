/* Prints each queued change, and records it in the RIB as if the kernel had made it. */
#include "rtm-run/krt/dry_run.h"

#include <stdio.h>

#include "lib/text/printable.h"

static const char *verb_for(const struct action *installed, const struct action *wanted)
{
    if (!wanted)
        return "delete";
    return installed ? "replace" : "add";
}

static void print_change(struct rib *rib, struct entry *entry)
{
    struct action *wanted = entry->candidates ? entry->candidates->action : NULL;
    char line[2 * sizeof(struct route_text)];

    if (wanted == entry->installed)
        return;
    printable_copy(line, sizeof line, route_text(&entry->prefix, wanted).chars);
    printf("%s %s\n", verb_for(entry->installed, wanted), line);
    /* A line at a time, since the program shares the stream. */
    fflush(stdout);
    rib_set_installed(rib, entry, action_keep(wanted));
    rib_notify(rib, wanted ? CONTROL_SETTLED : CONTROL_REMOVED, entry, entry->candidates);
}

void dry_run_print(struct rib *rib)
{
    for (enum queue queue = QUEUE_CHANGES; queue <= QUEUE_REPAIRS; queue++) {
        for (struct entry *entry; (entry = rib_first(rib, queue)) != NULL;) {
            rib_dequeue(rib, entry);
            print_change(rib, entry);
            rib_collect(rib, entry);
        }
    }
}
