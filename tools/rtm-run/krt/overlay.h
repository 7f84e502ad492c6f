/*
 * An overlay sends a prefix's packets where the kernel's choice among that prefix's routes would
 * not, and touches none of those routes.
 *
 * Linux picks by metric, and no metric is below 0, but a longer prefix always wins. So an overlay
 * is the prefix's two *halves*. They have the worst metric, so that any real route to a half still
 * beats them. A host has no halves, and gets one route just below the kernel's choice instead.
 *
 * Halves vanish with their link. If that must not bring the machine's route back into use, a
 * *guard* lies beneath them: unreachable halves, which need no link. The guard then has the worst
 * metric, and the paths the next to worst.
 *
 * This module only keeps overlays in the kernel, and lists the prefixes that are `due` to be
 * decided again. iphelper/contest.c decides.
 */
#ifndef RTM_RUN_KRT_OVERLAY_H
#define RTM_RUN_KRT_OVERLAY_H

#include "lib/base/array.h"
#include "rtm-run/owner/owner.h"

enum overlay_layer {
    LAYER_UPPER, /* only above a guard */
    LAYER_LOWER,
    LAYER_COUNT,
};

struct overlay {
    struct prefix prefix;
    LIST_ENTRY(overlay) link;
    struct nexthops *laid[LAYER_COUNT][2]; /* what the kernel has of each half; or NULL */
    bool is_doubted;
    bool is_held; /* an earlier run kept it, and this one has not decided on it yet */
    /* The rest is the contest's. */
    bool is_guarded;
    bool was_reported;
};

struct overlay_plan {
    struct nexthops paths; /* ROUTE_NONE for none; the metric counts only for a host */
    bool is_guarded;
};

/* The caller sets the first three fields, and zeroes the rest. */
struct overlays {
    struct rib *rib;
    const struct krt_params *params;
    struct mnl_socket *socket; /* NULL in a dry run, which prints each change */
    void *tree;
    LIST_HEAD(overlay_list, overlay) all;
    struct {
        ARRAY_OF(struct prefix);
    } due;
    struct task *decider; /* woken when a prefix becomes due; or NULL */
    bool rules_changed;   /* the decider clears these two */
    bool deadness_changed;
    struct task expiry; /* of those that are held */
};

struct overlay *overlay_find(const struct overlays *overlays, const struct prefix *prefix);
struct overlay *overlay_obtain(struct overlays *overlays, const struct prefix *prefix);
/* Changes the kernel without a gap. Gives 0, or the errno with which the kernel refused. */
int32_t overlay_lay(struct overlays *overlays, struct overlay *overlay,
                    const struct overlay_plan *plan);
/* Takes the overlay out of the kernel, and frees it. */
void overlay_lift(struct overlays *overlays, struct overlay *overlay);
bool overlay_is_laid(const struct overlay *overlay);

void overlays_make_due(struct overlays *overlays, const struct prefix *prefix);
/* Somebody else has added or deleted the route. */
void overlays_note_route(struct overlays *overlays, const struct kroute *kroute);
/* The kernel may have dropped routes over that link, or with the index 0 over any. */
void overlays_note_link(struct overlays *overlays, uint32_t index);
void overlays_note_rules(struct overlays *overlays);
/* The kernel has begun or ceased to ignore the routes of some link without a carrier. */
void overlays_note_deadness(struct overlays *overlays);
/* Takes a half that an earlier run has kept. It is held for the time of --keep. */
void overlays_adopt(struct overlays *overlays, const struct kroute *half);
/* Lifts them all, unless the RIB is frozen. True if some stay in the kernel. */
bool overlays_close(struct overlays *overlays);

#endif
