#include "survey.h"

#include <string.h>

#include "iphlpapi/ask/ask.h"
#include "iphlpapi/machine/machine.h"

/* In the order in which a listener needs them. */
static const enum helper_kind kinds[SURVEY_TOPICS] = {HELPER_INTERFACE, HELPER_ADDRESS,
                                                      HELPER_ROUTE};

/* Without what a program is not shown in a callback, and the age, which changes by itself. */
static struct helper_route as_heard(struct helper_route route)
{
    route.flags &= (uint8_t)~HELPER_OF_RUN;
    route.interface_metric = route.age_seconds = 0;
    memset(route.link_address, 0, sizeof route.link_address);
    return route;
}

/* Without what only a run knows, and the lifetimes, which change by themselves. */
static struct helper_address address_as_heard(struct helper_address address)
{
    address.flags &= (uint8_t)~HELPER_ADDRESS_OF_RUN;
    address.prefix_origin = address.suffix_origin = 0;
    address.valid_seconds = address.preferred_seconds = address.context = 0;
    return address;
}

static bool are_alike(enum helper_kind kind, const void *first, const void *second)
{
    if (kind == HELPER_ADDRESS) {
        const struct helper_address a = address_as_heard(*(const struct helper_address *)first);
        const struct helper_address b = address_as_heard(*(const struct helper_address *)second);

        return memcmp(&a, &b, sizeof a) == 0;
    }
    if (kind != HELPER_ROUTE)
        return memcmp(first, second, helper_item_size(kind)) == 0;

    const struct helper_route a = as_heard(*(const struct helper_route *)first);
    const struct helper_route b = as_heard(*(const struct helper_route *)second);

    return memcmp(&a, &b, sizeof a) == 0;
}

/* Deletions come last, so that a listener does not see a gap where a route was replaced. */
static void compare(enum helper_kind kind, const struct item_set *before,
                    const struct item_set *now, change_handler *tell)
{
    for (uint32_t i = 0; i < now->rows.count; i++) {
        const union helper_item *item = rows_at(&now->rows, i);
        const union helper_item *old = item_set_find(before, item);

        if (!old || !are_alike(kind, old, item))
            tell(&(struct change){kind, old ? HELPER_ALTERED : HELPER_ADDED, item});
    }
    for (uint32_t i = 0; i < before->rows.count; i++) {
        const union helper_item *old = rows_at(&before->rows, i);

        if (!item_set_find(now, old))
            tell(&(struct change){kind, HELPER_DELETED, old});
    }
}

static enum helper_status take_rows(const struct rows *rows, struct item_set *set)
{
    for (uint32_t i = 0; i < rows->count; i++)
        item_set_add(set, rows_at(rows, i));
    return rows->incomplete || set->rows.incomplete ? HELPER_TOO_MANY : HELPER_DONE;
}

static enum helper_status list_from_machine(const struct machine *machine, enum helper_kind kind,
                                            struct item_set *set)
{
    if (kind == HELPER_ROUTE)
        return machine_routes(machine, FAMILY_ANY, set);
    if (kind == HELPER_ADDRESS)
        return take_rows(&machine->addresses, set);

    struct rows interfaces = rows_of(kind);

    machine_interfaces(machine, FAMILY_ANY, &interfaces);

    const enum helper_status status = take_rows(&interfaces, set);

    rows_free(&interfaces);
    return status;
}

static enum helper_status list_from_run(enum helper_kind kind, struct item_set *set)
{
    const enum helper_verb verb = kind == HELPER_ROUTE     ? HELPER_LIST_ROUTES
                                  : kind == HELPER_ADDRESS ? HELPER_LIST_ADDRESSES
                                                           : HELPER_LIST_INTERFACES;
    const struct helper_message question = question_about(verb, FAMILY_ANY, 0);
    struct rows rows = rows_of(kind);
    enum helper_status status;

    if (client_ask(&question, &rows.answer, &status) != CLIENT_ANSWERED)
        status = HELPER_UNREADABLE;
    if (status == HELPER_DONE)
        status = take_rows(&rows, set);
    rows_free(&rows);
    return status;
}

enum helper_status survey_update(struct survey *survey, enum survey_source source, uint32_t topics,
                                 change_handler *tell)
{
    const bool is_alone = source == SURVEY_MACHINE;
    struct machine machine = {0};
    enum helper_status status =
        is_alone && topics ? machine_read_links(&machine, LINK_STATES) : HELPER_DONE;

    if (machine.by_name)
        status = machine_read(&machine, FAMILY_ANY);
    for (size_t i = 0; i < SURVEY_TOPICS && status == HELPER_DONE; i++) {
        const uint32_t topic = helper_topic(kinds[i]);
        struct item_set now = item_set_of(kinds[i], helper_item_size(kinds[i]));

        if (!(topics & topic))
            continue;
        status =
            is_alone ? list_from_machine(&machine, kinds[i], &now) : list_from_run(kinds[i], &now);
        if (status != HELPER_DONE) {
            item_set_free(&now);
            break;
        }
        if (survey->topics & topic)
            compare(kinds[i], &survey->seen[i], &now, tell);
        item_set_free(&survey->seen[i]);
        survey->seen[i] = now;
        survey->topics |= topic;
    }
    machine_free(&machine);
    return status;
}

/* False if the change is none to the copy. A copy that ran out of memory rules no deletion out. */
static bool apply(struct item_set *copy, struct change *change)
{
    void *old = item_set_find(copy, change->item);

    if (change->type == HELPER_DELETED) {
        if (old)
            item_set_remove(copy, old);
        return old || copy->rows.incomplete;
    }
    if (old && change->type == HELPER_ADDED && are_alike(change->kind, old, change->item))
        return false;
    if (old)
        memcpy(old, change->item, helper_item_size(change->kind));
    else
        item_set_add(copy, change->item);
    change->type = old ? HELPER_ALTERED : HELPER_ADDED;
    return true;
}

void survey_apply(struct survey *survey, struct change change, change_handler *tell)
{
    for (size_t i = 0; i < SURVEY_TOPICS; i++) {
        if (kinds[i] == change.kind &&
            (!(survey->topics & helper_topic(kinds[i])) || apply(&survey->seen[i], &change)))
            tell(&change);
    }
}

void survey_tell_of_gap(uint32_t topics, change_handler *tell)
{
    for (size_t i = 0; i < SURVEY_TOPICS; i++) {
        if (topics & helper_topic(kinds[i]))
            tell(&(struct change){kinds[i], HELPER_NO_CHANGE, NULL});
    }
}

void survey_keep_only(struct survey *survey, uint32_t topics)
{
    for (size_t i = 0; i < SURVEY_TOPICS; i++) {
        if (!(topics & helper_topic(kinds[i])))
            item_set_free(&survey->seen[i]);
    }
    survey->topics &= topics;
}
