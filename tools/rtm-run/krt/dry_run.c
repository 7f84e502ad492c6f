/* Prints each queued change, and records it in the RIB as if the kernel had made it. */
#include "rtm-run/krt/dry_run.h"

#include <stdio.h>

#include "lib/text/printable.h"

static const char *verb_for(const struct nexthops *installed, const struct nexthops *wanted)
{
    if (!wanted)
        return "delete";
    return installed ? "replace" : "add";
}

static void print_change(struct rib *rib, struct dest *dest)
{
    struct nexthops *wanted = dest->routes ? dest->routes->nexthops : NULL;
    char line[2 * sizeof(struct route_text)];

    if (wanted == dest->installed)
        return;
    printable_copy(line, sizeof line, route_text(&dest->prefix, wanted).chars);
    printf("%s %s\n", verb_for(dest->installed, wanted), line);
    /* A line at a time, since the program shares the stream. */
    fflush(stdout);
    rib_set_installed(rib, dest, nexthops_keep(wanted));
    rib_notify(rib, wanted ? CONTROL_SETTLED : CONTROL_REMOVED, dest, dest->routes);
}

void dry_run_print(struct rib *rib)
{
    for (enum queue queue = QUEUE_CHANGES; queue <= QUEUE_REPAIRS; queue++) {
        for (struct dest *dest; (dest = rib_first(rib, queue)) != NULL;) {
            rib_dequeue(rib, dest);
            print_change(rib, dest);
            rib_collect(rib, dest);
        }
    }
}
