/* Overlays are few, so each request is sent alone and answered at once. */
#include "rtm-run/krt/overlay.h"

#include <errno.h>
#include <search.h>

static int compare(const void *first, const void *second)
{
    return prefix_order(first, second);
}

struct overlay *overlay_find(const struct overlays *overlays, const struct prefix *prefix)
{
    struct overlay *const *found = tfind(prefix, &overlays->tree, compare);

    return found ? *found : NULL;
}

struct overlay *overlay_obtain(struct overlays *overlays, const struct prefix *prefix)
{
    struct overlay *overlay = overlay_find(overlays, prefix);

    if (overlay)
        return overlay;
    overlay = allocate(sizeof *overlay);
    overlay->prefix = *prefix;
    if (!tsearch(overlay, &overlays->tree, compare))
        die("out of memory");
    LIST_INSERT_HEAD(&overlays->all, overlay, link);
    return overlay;
}

static struct prefix half_of(struct prefix prefix, uint32_t side)
{
    if (!prefix_is_host(&prefix)) {
        prefix.bytes[prefix.length / 8] |= (uint8_t)(side << (7 - prefix.length % 8));
        prefix.length++;
    }
    return prefix;
}

static int32_t request(const struct overlays *overlays, enum request_kind kind,
                       const struct prefix *half, const struct nexthops *nexthops)
{
    struct krt_params params = *overlays->params;
    union netlink_buffer buffer;

    if (!overlays->socket) {
        kroute_print(kind, half, nexthops);
        return 0;
    }
    params.sources[half->family] = nexthops->source;
    kroute_put(&buffer.message, kind, &params, half, nexthops);
    return netlink_request(overlays->socket, &buffer);
}

static void withdraw(const struct overlays *overlays, const struct prefix *half,
                     struct nexthops **laid)
{
    if (!*laid)
        return;
    request(overlays, REQUEST_DELETE, half, *laid);

    /* IPv4 takes a metric of 0 to mean any, so that may have deleted the run's own route. */
    struct dest *dest = (*laid)->metric == 0 ? rib_find(overlays->rib, half) : NULL;

    if (dest && dest->installed) {
        dest_doubt(dest, DOUBT_LOST);
        rib_enqueue(overlays->rib, dest, QUEUE_CHANGES);
    }
    nexthops_release(*laid);
    *laid = NULL;
}

static bool is_taken(const struct overlays *overlays, const struct prefix *half, uint32_t metric)
{
    const struct dest *dest = rib_find(overlays->rib, half);
    const struct route *each = dest ? dest->foreign : NULL;

    while (each && (each->metric != metric || each->kernel_table != RT_TABLE_MAIN))
        each = each->next;
    return each != NULL;
}

/* A foreign route in a half's place is a row of the table, and wins there by its length too. */
static int32_t put(const struct overlays *overlays, const struct prefix *half,
                   struct nexthops **laid, struct nexthops *wanted)
{
    if (*laid && (*laid)->metric == wanted->metric) {
        if (!is_taken(overlays, half, wanted->metric) &&
            request(overlays, REQUEST_REPLACE, half, wanted) == 0) {
            nexthops_release(*laid);
            *laid = nexthops_keep(wanted);
            return 0;
        }
        /* IPv6 can refuse an onlink gateway because it lies in the half that is being replaced. */
        withdraw(overlays, half, laid);
    }

    const int32_t error = request(overlays, REQUEST_ADD, half, wanted);

    withdraw(overlays, half, laid);
    *laid = error == 0 ? nexthops_keep(wanted) : NULL;
    return error == EEXIST ? 0 : error;
}

static struct nexthops *at_metric(struct nexthops pattern, uint32_t metric)
{
    pattern.has_metric = true;
    pattern.metric = metric;
    pattern.adopted = false;
    return pattern.type == ROUTE_NONE ? NULL : nexthops_intern(&pattern);
}

int32_t overlay_lay(struct overlays *overlays, struct overlay *overlay,
                    const struct overlay_plan *plan)
{
    const uint32_t sides = prefix_is_host(&overlay->prefix) ? 1 : 2;
    struct nexthops *wanted[LAYER_COUNT] = {0};
    int32_t error = 0;

    if (plan->is_guarded) {
        wanted[LAYER_UPPER] = at_metric(plan->paths, UPPER_HALF_METRIC);
        wanted[LAYER_LOWER] = at_metric((struct nexthops){.type = ROUTE_UNREACHABLE}, HALF_METRIC);
    } else {
        wanted[LAYER_LOWER] = at_metric(plan->paths, sides == 1 ? plan->paths.metric : HALF_METRIC);
    }
    for (uint32_t side = 0; side < sides; side++) {
        const struct prefix half = half_of(overlay->prefix, side);

        for (enum overlay_layer layer = 0; layer < LAYER_COUNT; layer++) {
            struct nexthops **laid = &overlay->laid[layer][side];

            if (wanted[layer] &&
                (*laid != wanted[layer] || (overlay->is_doubted && overlays->socket))) {
                const int32_t refusal = put(overlays, &half, laid, wanted[layer]);

                error = refusal != 0 ? refusal : error;
            }
        }
        for (enum overlay_layer layer = 0; layer < LAYER_COUNT; layer++) {
            if (!wanted[layer])
                withdraw(overlays, &half, &overlay->laid[layer][side]);
        }
    }
    nexthops_release(wanted[LAYER_UPPER]);
    nexthops_release(wanted[LAYER_LOWER]);
    overlay->is_doubted = false;
    return error;
}

void overlay_lift(struct overlays *overlays, struct overlay *overlay)
{
    overlay_lay(overlays, overlay, &(struct overlay_plan){0});
    tdelete(overlay, &overlays->tree, compare);
    LIST_REMOVE(overlay, link);
    free(overlay);
}

bool overlay_is_laid(const struct overlay *overlay)
{
    return overlay->laid[LAYER_LOWER][0] || overlay->laid[LAYER_LOWER][1];
}

void overlays_make_due(struct overlays *overlays, const struct prefix *prefix)
{
    const size_t count = overlays->due.count;

    if (!overlays->decider || (count > 0 && prefix_equal(&overlays->due.at[count - 1], prefix)))
        return;
    *ARRAY_ADD(&overlays->due) = *prefix;
    task_wake(overlays->decider);
}

static void doubt(struct overlays *overlays, struct overlay *overlay)
{
    if (!overlay)
        return;
    overlay->is_doubted = true;
    overlays_make_due(overlays, &overlay->prefix);
}

void overlays_note_route(struct overlays *overlays, const struct kroute *kroute)
{
    if (LIST_EMPTY(&overlays->all) || kroute->table != RT_TABLE_MAIN)
        return;
    if (kroute->metric >= UPPER_HALF_METRIC && kroute->prefix.length > 0) {
        const struct prefix whole = prefix_cut(kroute->prefix, kroute->prefix.length - 1);

        doubt(overlays, overlay_find(overlays, &whole));
    }
    if (prefix_is_host(&kroute->prefix))
        doubt(overlays, overlay_find(overlays, &kroute->prefix));
}

/* A preferred source may be another link's, and what the kernel refused may be taken now. */
static bool may_depend_on(const struct overlay *overlay, uint32_t index)
{
    const enum overlay_layer layer = overlay->is_guarded ? LAYER_UPPER : LAYER_LOWER;
    const struct nexthops *paths = overlay->laid[layer][0];

    if (index == 0 || !paths || paths->source.length > 0 ||
        (!prefix_is_host(&overlay->prefix) && !overlay->laid[layer][1]))
        return true;
    for (uint32_t i = 0; i < paths->count; i++) {
        if (paths->at[i].interface_index == index)
            return true;
    }
    return false;
}

void overlays_note_link(struct overlays *overlays, uint32_t index)
{
    struct overlay *each;

    LIST_FOREACH (each, &overlays->all, link) {
        if (!each->is_doubted && may_depend_on(each, index))
            doubt(overlays, each);
    }
}

void overlays_note_rules(struct overlays *overlays)
{
    overlays->rules_changed = true;
    if (overlays->decider)
        task_wake(overlays->decider);
}

void overlays_note_deadness(struct overlays *overlays)
{
    overlays->deadness_changed = true;
    overlays_note_rules(overlays);
}

static void expire(struct task *task)
{
    struct overlays *overlays = OWNER_OF(task, struct overlays, expiry);
    struct overlay *each;

    LIST_FOREACH (each, &overlays->all, link) {
        if (each->is_held)
            overlays_make_due(overlays, &each->prefix);
        each->is_held = false;
    }
}

void overlays_adopt(struct overlays *overlays, const struct kroute *half)
{
    const struct prefix whole = prefix_cut(half->prefix, half->prefix.length - 1);
    const struct prefix first = half_of(whole, 0);
    struct overlay *overlay = overlay_obtain(overlays, &whole);
    struct nexthops **laid = &overlay->laid[half->metric == HALF_METRIC ? LAYER_LOWER : LAYER_UPPER]
                                           [!prefix_equal(&first, &half->prefix)];
    struct nexthops pattern = half->nexthops;

    pattern.source = half->source;
    nexthops_release(*laid);
    *laid = at_metric(pattern, half->metric);
    overlay->is_held = true;
    overlay->is_guarded |= pattern.type == ROUTE_UNREACHABLE;
    overlays->expiry.run = expire;
    task_hasten(&overlays->expiry,
                now_ms() + overlays->rib->options->keep_seconds * UINT64_C(1000));
}

bool overlays_close(struct overlays *overlays)
{
    bool some_stay = false;

    overlays->decider = NULL;
    for (struct overlay *each = LIST_FIRST(&overlays->all), *next; each; each = next) {
        next = LIST_NEXT(each, link);
        if (overlays->rib->frozen)
            some_stay |= overlay_is_laid(each);
        else
            overlay_lift(overlays, each);
    }
    return some_stay;
}
