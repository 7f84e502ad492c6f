/*
 * Spoils each argument of each of RTMv2's exports in each way, and says which warning that must
 * bring, in the "expect" lines of scenario.h.
 */
#include <inttypes.h>
#include <stdio.h>

#include "harness/probes.h"
#include "harness/suite.h"

static const struct {
    const char *name;
    const char *with_article;
    const char *when_stale;
    const char *items; /* of an enumeration */
} kinds[KIND_COUNT] = {
    [KIND_ENTITY] = {"entity", "an entity", "deregistered", NULL},
    [KIND_DEST] = {"destination", "a destination", "released", NULL},
    [KIND_ROUTE] = {"route", "a route", "deleted and released", NULL},
    [KIND_HOP] = {"next hop", "a next hop", "deleted and released", NULL},
    [KIND_LIST] = {"route list", "a route list", "deleted", NULL},
    [KIND_NOTIFY] = {"subscription", "a subscription", "deregistered", NULL},
    [KIND_DEST_ENUM] = {"enumeration", "an enumeration", "deleted", "destinations"},
    [KIND_ROUTE_ENUM] = {"enumeration", "an enumeration", "deleted", "routes"},
    [KIND_HOP_ENUM] = {"enumeration", "an enumeration", "deleted", "next hops"},
    [KIND_LIST_ENUM] = {"enumeration", "an enumeration", "deleted", "a route list"},
};

static struct scene scene;
static const struct export_call *current;

/* Setting the scene brings warnings of its own. */
static void forget_warnings(void)
{
    fputs("forget\n", stderr);
    fflush(stderr);
}

static void expect_cause(const char *name, const char *reason, const char *error)
{
    fprintf(stderr, "expect %s %s %s %s: %s\n", current->name, current->name, name, reason, error);
    fflush(stderr);
}

/* Place 0 is the registration. */
struct target {
    unsigned place;
    struct handle_argument argument;
};

static void spoil(const struct target *target, HANDLE substitute, const char *reason)
{
    struct probe probe = probe_of(&scene);

    if (target->place == 0)
        probe.registration = substitute;
    probe.spoiled_handle = target->place;
    probe.substitute = substitute;
    forget_warnings();
    FAILS(current->call(&probe), ERROR_INVALID_HANDLE);
    expect_cause(target->argument.name, reason, "ERROR_INVALID_HANDLE");
}

static void spoil_with_object(const struct target *target, const struct scene *source,
                              enum kind kind, const char *start, const char *middle,
                              const char *end)
{
    struct text reason = {""};

    append_word(&reason, "0x%" PRIxPTR "<%s*> %s%s%s", (uintptr_t)source->of[kind],
                kinds[kind].name, start, middle, end);
    spoil(target, source->of[kind], reason.chars);
}

static bool accepts(const struct target *target, enum kind kind)
{
    return target->argument.accepts >> kind & 1;
}

static void spoil_with_wrong_kind(const struct target *target, enum kind given)
{
    const enum kind wanted = (enum kind)__builtin_ctz(target->argument.accepts);
    struct text end = {""};

    if (kinds[wanted].items && kinds[given].items) {
        spoil_with_object(target, &scene, given, "enumerates ", kinds[given].items,
                          ", and is read with *");
    } else if (accepts(target, KIND_ENTITY) && accepts(target, KIND_HOP)) {
        spoil_with_object(target, &scene, given, "is ", kinds[given].with_article,
                          ", which has no references");
    } else {
        append_word(&end, ", not %s", kinds[wanted].with_article);
        spoil_with_object(target, &scene, given, "is ", kinds[given].with_article, end.chars);
    }
}

/* A handle of each kind that is stale, of another table, and another entity's. */
static struct scene stale, abroad, foreign;

static void spoil_in_every_way(const struct target *target)
{
    spoil(target, (HANDLE)(uintptr_t)0xffff, "0xffff is not a handle");
    /* A release skips a NULL in an array, so that has a cause of its own. */
    if (target->argument.need == NEED_REQUIRED &&
        (target->place == 0 || !strstr(current->name, "Release")))
        spoil(target, NULL, "is NULL");
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        if (!accepts(target, kind)) {
            spoil_with_wrong_kind(target, kind);
            continue;
        }
        spoil_with_object(target, &stale, kind, "was already ", kinds[kind].when_stale, "");
        if (target->place > 0)
            spoil_with_object(target, &abroad, kind, "belongs to the IPv4 table of instance 1, ",
                              "not to the IPv4 table of instance 0", "");
        if (kind >= KIND_LIST)
            spoil_with_object(target, &foreign, kind, "belongs to another entity, *",
                              ", not to the caller, *", "");
    }
}

INFERRED_IPV4(each_bad_handle_is_named_with_its_fault)
{
    scene = set_the_scene();
    stale = make_and_free_one_of_each();
    abroad = build_scene(ENTITY(SELF_PROTOCOL, .instance = 1, .no_callback = true));
    foreign = build_scene(ENTITY(THIRD_PROTOCOL, .no_callback = true));
    for (current = export_calls; current < export_calls + export_call_count; current++) {
        const struct probe arguments = describe_arguments(current, &scene);

        if (arguments.registered)
            spoil_in_every_way(
                &(struct target){0, {"RtmRegHandle", 1U << KIND_ENTITY, NEED_REQUIRED}});
        for (unsigned i = 0; i < arguments.handle_count; i++) {
            if (arguments.handles[i].need != NEED_IGNORED)
                spoil_in_every_way(&(struct target){i + 1, arguments.handles[i]});
        }
    }
    fixture_teardown();
    forget_warnings();
}

INFERRED_IPV4(each_null_pointer_is_named)
{
    scene = set_the_scene();
    for (current = export_calls; current < export_calls + export_call_count; current++) {
        const unsigned count = describe_arguments(current, &scene).pointer_count;

        for (unsigned place = 1; place <= count; place++) {
            struct probe probe = probe_of(&scene);

            probe.spoiled_pointer = place;
            forget_warnings();
            FAILS(current->call(&probe), ERROR_INVALID_PARAMETER);
            expect_cause(probe.null_name, "is NULL*", "ERROR_INVALID_PARAMETER");
        }
    }
    fixture_teardown();
    forget_warnings();
}
