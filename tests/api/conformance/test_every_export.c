/* What holds for all exports alike: bad handles, NULL pointers, the last error, and waiting. */
#include "harness/probes.h"
#include "harness/suite.h"

static struct scene scene;
static const struct export_call *current;
static const uintptr_t rubbish[] = {0,          1, 0xffff, 0xcccccccc, UINTPTR_MAX / 0xff * 0xcc,
                                    UINTPTR_MAX};

static bool current_is(const char *name)
{
    return strcmp(current->name, name) == 0;
}

static void expect_refusal(struct probe *probe, DWORD error)
{
    FAILS(current->call(probe), error);
    expect_nothing_written(probe);
}

/* None of the attempts may change the scene, or move one of its cursors. */
static void for_each_export(void (*attempt)(const struct probe *arguments))
{
    struct text before = describe_scene(&scene);

    for (current = export_calls; current < export_calls + export_call_count; current++) {
        struct probe arguments = describe_arguments(current, &scene);
        attempt(&arguments);
        note_case("after %s", current->name);
        EXPECT_TEXT(describe_scene(&scene), before.chars);
    }
    expect_cursors_at_start(&scene);
}

static struct probe spoil_handle(unsigned index, HANDLE substitute)
{
    struct probe probe = probe_of(&scene);

    note_case("%s with %p for handle %u", current->name, substitute, index + 1);
    probe.spoiled_handle = index + 1;
    probe.substitute = substitute;
    return probe;
}

static void refuse_argument(const struct probe *arguments, unsigned index, HANDLE substitute)
{
    const enum need need = arguments->handles[index].need;
    struct probe probe = spoil_handle(index, substitute);

    if (need == NEED_REQUIRED || (need == NEED_OPTIONAL && substitute))
        expect_refusal(&probe, ERROR_INVALID_HANDLE);
}

static void refuse_registration(const struct probe *arguments, HANDLE substitute)
{
    struct probe probe = probe_of(&scene);

    if (!arguments->registered)
        return;
    note_case("%s with %p for the registration", current->name, substitute);
    probe.registration = substitute;
    expect_refusal(&probe, ERROR_INVALID_HANDLE);
    /* The registration is checked before the pointers are. */
    probe = probe_of(&scene);
    probe.registration = substitute;
    probe.spoiled_pointer = 1;
    expect_refusal(&probe, ERROR_INVALID_HANDLE);
}

static void refuse_everywhere(const struct probe *arguments, HANDLE substitute)
{
    refuse_registration(arguments, substitute);
    for (unsigned i = 0; i < arguments->handle_count; i++)
        refuse_argument(arguments, i, substitute);
}

INFERRED(the_unspoiled_call_of_every_export_succeeds_and_leaves_the_last_error)
{
    for (current = export_calls; current < export_calls + export_call_count; current++) {
        scene = set_the_scene();
        struct probe probe = probe_of(&scene);

        note_case("%s", current->name);
        prepare_call(current, &scene);
        OK(current->call(&probe));
        if (current_is("RtmRegisterEntity"))
            OK(leave(*probe.made));
        if (current_is("RtmDeregisterEntity"))
            FAILS(leave(self), ERROR_INVALID_HANDLE);
    }
}

static void try_null_and_rubbish(const struct probe *arguments)
{
    for (size_t i = 0; i < COUNT_OF(rubbish); i++)
        refuse_everywhere(arguments, (HANDLE)rubbish[i]);
}

INFERRED(a_null_or_made_up_handle_is_refused)
{
    scene = set_the_scene();
    for_each_export(try_null_and_rubbish);
}

static void try_wrong_types(const struct probe *arguments)
{
    for (enum kind given = 0; given < KIND_COUNT; given++) {
        if (given != KIND_ENTITY)
            refuse_registration(arguments, scene.of[given]);
        for (unsigned i = 0; i < arguments->handle_count; i++)
            if (!(arguments->handles[i].accepts & 1U << given))
                refuse_argument(arguments, i, scene.of[given]);
    }
}

INFERRED(a_handle_of_the_wrong_type_is_refused)
{
    scene = set_the_scene();
    for_each_export(try_wrong_types);
}

static struct scene other;

static void try_stale(const struct probe *arguments)
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        refuse_everywhere(arguments, other.of[kind]);
}

INFERRED(a_handle_that_was_freed_is_refused)
{
    struct scene successors;

    scene = set_the_scene();
    other = make_and_free_one_of_each();
    /* These may take over the storage. */
    add_private_objects(&successors);
    ADD(YONDER, .owner = JOIN(THIRD_PROTOCOL));
    for_each_export(try_stale);
}

INFERRED(a_handle_of_an_earlier_table_is_refused)
{
    scene = set_the_scene();
    other = scene;
    scene = set_the_scene();
    for_each_export(try_stale);
}

static enum kind first_foreign_kind;

static void try_foreign(const struct probe *arguments)
{
    for (enum kind given = first_foreign_kind; given < KIND_COUNT; given++)
        for (unsigned i = 0; i < arguments->handle_count; i++)
            refuse_argument(arguments, i, other.of[given]);
}

static void expect_foreign_handles_refused(const struct entity_spec *owner, enum kind first_kind)
{
    scene = set_the_scene();
    other = build_scene(owner);
    first_foreign_kind = first_kind;
    for_each_export(try_foreign);
}

INFERRED(a_handle_of_another_instance_is_refused)
{
    expect_foreign_handles_refused(ENTITY(SELF_PROTOCOL, .instance = 1), KIND_ENTITY);
}

INFERRED(a_handle_of_the_other_family_is_refused)
{
    expect_foreign_handles_refused(ENTITY(SELF_PROTOCOL, .family = other_family()), KIND_ENTITY);
}

INFERRED(a_list_subscription_or_enumeration_of_another_entity_is_refused)
{
    expect_foreign_handles_refused(ENTITY(THIRD_PROTOCOL), KIND_LIST);
}

/* Tries a value of each bad sort where only these kinds of the caller's table would be good. */
static void for_each_bad_value(unsigned good_kinds, void (*attempt)(HANDLE value))
{
    const struct scene foreign = build_scene(ENTITY(SELF_PROTOCOL, .instance = 1));

    other = make_and_free_one_of_each();
    for (size_t i = 1; i < COUNT_OF(rubbish); i++)
        attempt((HANDLE)rubbish[i]);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        attempt(other.of[kind]);
        attempt(foreign.of[kind]);
        if (!(good_kinds & 1U << kind))
            attempt(scene.of[kind]);
    }
}

static unsigned ignored_index;

static void accept_ignored(HANDLE value)
{
    struct probe probe = spoil_handle(ignored_index, value);

    prepare_call(current, &scene);
    OK(current->call(&probe));
}

INFERRED(a_handle_that_is_reserved_or_may_be_uninitialised_can_have_any_value)
{
    scene = set_the_scene();
    for (current = export_calls; current < export_calls + export_call_count; current++) {
        const struct probe arguments = describe_arguments(current, &scene);

        for (ignored_index = 0; ignored_index < arguments.handle_count; ignored_index++) {
            if (arguments.handles[ignored_index].need != NEED_IGNORED)
                continue;
            scene = set_the_scene();
            for_each_bad_value(arguments.handles[ignored_index].accepts, accept_ignored);
        }
    }
}

static void store_in_route(HANDLE value)
{
    const struct text before = describe_scene(&scene);

    note_case("%p", value);
    for (int member = 0; member < 2; member++) {
        RTM_ROUTE_INFO *stored = begin_edit(scene.of[KIND_ROUTE]);
        HANDLE *place = member == 0 ? &stored->Neighbour : hops_of(stored);

        *place = value;
        FAILS(commit_edit(scene.of[KIND_ROUTE]), ERROR_INVALID_HANDLE);
        OK(RtmLockRoute(self, scene.of[KIND_ROUTE], TRUE, FALSE, NULL));
        EXPECT_SAME(*place, scene.of[KIND_HOP]);
    }
    EXPECT_TEXT(describe_scene(&scene), before.chars);
}

static void store_in_hop(HANDLE value)
{
    RTM_NEXTHOP_INFO *stored = NULL;

    note_case("%p", value);
    OK(RtmLockNextHop(self, scene.of[KIND_HOP], TRUE, TRUE, &stored));
    stored->Flags = RTM_NEXTHOP_FLAGS_REMOTE;
    stored->RemoteNextHop = value;
    OK(RtmLockNextHop(self, scene.of[KIND_HOP], TRUE, FALSE, NULL));
    EXPECT_SAME(read_hop(scene.of[KIND_HOP]).RemoteNextHop, NULL);
}

INFERRED(a_bad_handle_that_is_stored_in_place_is_never_committed)
{
    scene = set_the_scene();
    for_each_bad_value(1U << KIND_HOP, store_in_route);
    scene = set_the_scene();
    for_each_bad_value(1U << KIND_DEST, store_in_hop);
}

/* The scene's own handles then have no reference, and all must still be there. */
INFERRED(no_release_call_frees_a_live_entry_however_often_it_is_repeated)
{
    for (current = export_calls; current < export_calls + export_call_count; current++) {
        if (!strstr(current->name, "Release") && !current_is("RtmDereferenceHandles"))
            continue;
        scene = set_the_scene();
        note_case("%s", current->name);

        const struct text before = describe_scene(&scene);
        DWORD result = NO_ERROR;

        for (int round = 0; round < 20; round++) {
            struct probe probe = probe_of(&scene);

            result = current->call(&probe);
        }
        EXPECT_EQ(result, current_is("RtmReleaseEntityInfo") ? NO_ERROR : ERROR_INVALID_HANDLE);

        const size_t entries = (size_t)(strstr(before.chars, "references") - before.chars);

        EXPECT(strncmp(describe_scene(&scene).chars, before.chars, entries) == 0);
        expect_cursors_at_start(&scene);
    }
}

static void try_null_pointers(const struct probe *arguments)
{
    for (unsigned pointer = 1; pointer <= arguments->pointer_count; pointer++) {
        struct probe probe = probe_of(&scene);

        note_case("%s with required pointer %u NULL", current->name, pointer);
        probe.spoiled_pointer = pointer;
        expect_refusal(&probe, ERROR_INVALID_PARAMETER);
    }
}

INFERRED(a_required_pointer_that_is_null_is_refused)
{
    scene = set_the_scene();
    for_each_export(try_null_pointers);
}

static DWORD call_current(void)
{
    struct probe probe = probe_of(&scene);

    return current->call(&probe);
}

INFERRED(only_calls_that_lock_or_change_a_destination_wait_for_its_lock)
{
    for (current = export_calls; current < export_calls + export_call_count; current++) {
        bool waits = current_is("RtmLockDestination") || current_is("RtmLockRoute") ||
                     current_is("RtmAddRouteToDest") || current_is("RtmDeleteRouteToDest") ||
                     current_is("RtmHoldDestination");
        if (current_is("RtmRegisterEntity") || current_is("RtmDeregisterEntity"))
            continue;
        scene = set_the_scene();
        note_case("%s", current->name);
        OK(RtmLockDestination(peer, scene.of[KIND_DEST], TRUE, TRUE));
        struct task *task = start_task(call_current);
        if (waits) {
            EXPECT(is_blocked(task));
            OK(RtmLockDestination(peer, scene.of[KIND_DEST], TRUE, FALSE));
        }
        EXPECT_EQ(finish_task(task),
                  current_is("RtmUpdateAndUnlockRoute") ? ERROR_NOT_LOCKED : NO_ERROR);
        OK(leave(self));
    }
}

static DWORD fail_and_read_last_error(void)
{
    RtmDeregisterEntity(NULL);
    return GetLastError();
}

static DWORD read_last_error_after_another_thread_fails(void)
{
    SetLastError(ERROR_NOT_FOUND);
    stage.arrived++;
    while (!stage.gate_open)
        sleep_ms(1);
    return GetLastError();
}

INFERRED_IPV4(the_last_error_belongs_to_the_thread)
{
    struct task *bystander = start_task(read_last_error_after_another_thread_fails);

    AWAIT(stage.arrived == 1);
    EXPECT_EQ(on_another_thread(fail_and_read_last_error), ERROR_INVALID_HANDLE);
    open_gate();
    EXPECT_EQ(finish_task(bystander), ERROR_NOT_FOUND);
}
