#include "survey.h"

#include <string.h>

#include "machine.h"

struct subject {
    enum helper_kind kind;
    int (*order)(const void *first, const void *second);
};

static const struct subject subjects[SURVEY_TOPICS] = {
    {HELPER_INTERFACE, interface_order},
    {HELPER_ADDRESS, address_order},
    {HELPER_ROUTE, route_order},
};

static enum helper_status read_subject(const struct machine *machine, const struct subject *subject,
                                       struct rows *rows)
{
    if (subject->kind == HELPER_ROUTE)
        return machine_routes(machine, FAMILY_ANY, rows);
    if (subject->kind == HELPER_INTERFACE)
        machine_interfaces(machine, FAMILY_ANY, rows);
    for (uint32_t i = 0; subject->kind == HELPER_ADDRESS && i < machine->addresses.count; i++)
        rows_add(rows, rows_at(&machine->addresses, i));
    rows_sort(rows, subject->order);
    return rows->incomplete ? HELPER_TOO_MANY : HELPER_DONE;
}

static void compare(const struct subject *subject, const struct rows *before,
                    const struct rows *now, void (*tell)(const struct change *change))
{
    for (uint32_t past = 0, present = 0; past < before->count || present < now->count;) {
        int order = past < before->count ? -1 : 1;

        if (past < before->count && present < now->count)
            order = subject->order(rows_at(before, past), rows_at(now, present));
        if (order < 0)
            tell(&(struct change){subject->kind, HELPER_DELETED, rows_at(before, past)});
        else if (order > 0)
            tell(&(struct change){subject->kind, HELPER_ADDED, rows_at(now, present)});
        else if (memcmp(rows_at(before, past), rows_at(now, present),
                        helper_item_size(subject->kind)) != 0)
            tell(&(struct change){subject->kind, HELPER_ALTERED, rows_at(now, present)});
        past += order <= 0;
        present += order >= 0;
    }
}

enum helper_status survey_update(struct survey *survey, uint32_t topics,
                                 void (*tell)(const struct change *change))
{
    struct machine machine;
    enum helper_status status = machine_read(&machine);

    for (size_t i = 0; i < SURVEY_TOPICS && status == HELPER_DONE; i++) {
        const struct subject *subject = &subjects[i];
        struct rows now = rows_of(subject->kind);

        if (!(topics & helper_topic(subject->kind)))
            continue;
        status = read_subject(&machine, subject, &now);
        if (status != HELPER_DONE) {
            rows_free(&now);
            break;
        }
        if (survey->topics & helper_topic(subject->kind))
            compare(subject, &survey->seen[i], &now, tell);
        rows_free(&survey->seen[i]);
        survey->seen[i] = now;
        survey->topics |= helper_topic(subject->kind);
    }
    machine_free(&machine);
    return status;
}

void survey_clear(struct survey *survey)
{
    for (size_t i = 0; i < SURVEY_TOPICS; i++)
        rows_free(&survey->seen[i]);
    survey->topics = 0;
}
