/*
 * The table as IP Helper shows it: a row for each path of the kernel's main table, and the run's
 * own rows in place of their copies there.
 */
#ifndef RTM_RUN_IPHELPER_VIEW_H
#define RTM_RUN_IPHELPER_VIEW_H

#include "rtm-run/iphelper/row.h"
#include "rtm-run/krt/kernel.h"

/* A row, and where it comes from. Both pointers are NULL for a route that rtm.dll has installed. */
struct sighting {
    struct helper_route route;
    struct row *row;
    struct candidate *foreign;
};

/* A caller embeds this, and gets it back. */
struct view_visitor {
    void (*visit)(struct view_visitor *visitor, const struct sighting *sighting);
};

/* Visits hidden rows too, and a key as often as the kernel has it. The run's rows come last. */
void view_visit(const struct kernel *kernel, const struct entry *entry,
                struct view_visitor *visitor);
/* The row of that key: the run's, or else the kernel's best one that is not hidden. */
bool view_find(const struct kernel *kernel, const struct helper_route *key, struct sighting *found);

/* Whether an action that the run has installed shows as the kernel's. It may be NULL. */
bool view_shows_installed(const struct kernel *kernel, const struct entry *entry,
                          const struct action *action);

/* One path of a route of the kernel, whose protocol is Linux's. False if it has no interface. */
bool view_describe_path(const struct links *links, const struct prefix *prefix,
                        const struct mirror_path *path, uint32_t metric, uint8_t protocol,
                        struct helper_route *route);
struct helper_route view_describe_row(const struct links *links, const struct row *row);

/* The path as a key has it: the link's own address is no gateway. */
struct mirror_path view_path(const struct link *link, const struct mirror_path *path);

#endif
