/* What holds for all exports alike: bad handles, NULL pointers, the last error, and waiting. */
#include "probes.h"
#include "suite.h"

static struct scene scene;
static const struct export_call *current;

/* Makes `self` the owner of a fresh scene, in a fresh table. */
static void set_the_scene(void)
{
    fixture_teardown();
    peer = JOIN(PEER_PROTOCOL, .no_callback = true);
    scene = build_scene(ENTITY(SELF_PROTOCOL, .slot = true, .no_callback = true));
    self = scene.of[KIND_ENTITY];
}

static bool current_is(const char *name)
{
    return strcmp(current->name, name) == 0;
}

static struct text describe_scene(void)
{
    struct text text = {""};

    append_word(&text, "routes %s;", all_routes().chars);
    append_word(&text, "hops %s;", list_hops(RTM_ENUM_START, NULL).chars);
    append_word(&text, "list %s;", list_members(scene.of[KIND_LIST]).chars);
    append_word(&text, "pending %d;", is_pending(scene.of[KIND_NOTIFY], scene.of[KIND_DEST]));
    append_word(&text, "marked %d;", is_marked(scene.of[KIND_NOTIFY], scene.of[KIND_DEST]));
    for (enum kind kind = 0; kind < KIND_LIST; kind++)
        append_word(&text, "references %u;", count_references(scene.of[kind]));
    return text;
}

static void expect_refusal(struct probe *probe, DWORD error)
{
    FAILS(current->call(probe), error);
    EXPECT(UNTOUCHED(probe->output));
    if (probe->is_batch)
        EXPECT_EQ(probe->count, 0);
}

/* Learns the current export's arguments from a call that is bound to fail. */
static struct probe describe_arguments(void)
{
    struct probe probe = probe_of(&scene);

    probe.registration = NULL;
    probe.spoiled_pointer = 1;
    EXPECT(current->call(&probe) != NO_ERROR);
    return probe;
}

/* None of the attempts may change the scene, or move one of its cursors. */
static void for_each_export(void (*attempt)(const struct probe *arguments))
{
    struct text before = describe_scene();

    for (current = export_calls; current < export_calls + export_call_count; current++) {
        struct probe arguments = describe_arguments();
        attempt(&arguments);
        note_case("after %s", current->name);
        EXPECT_TEXT(describe_scene(), before.chars);
    }
    EXPECT_TEXT(next_dests(scene.of[KIND_DEST_ENUM], 1), "0.0.0.0/0");
    EXPECT_TEXT(next_hops(scene.of[KIND_HOP_ENUM], 1), "0");
    EXPECT_TEXT(next_members(scene.of[KIND_LIST_ENUM], 1), "1");
}

static void refuse_argument(enum kind kind, HANDLE substitute)
{
    struct probe probe = probe_of(&scene);

    note_case("%s with %p for kind %d", current->name, substitute, kind);
    probe.spoiled_kind = kind;
    probe.substitute = substitute;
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
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (arguments->accepts[kind] && (substitute || !arguments->accepts_null[kind]))
            refuse_argument(kind, substitute);
}

INFERRED(the_unspoiled_call_of_every_export_succeeds_and_leaves_the_last_error)
{
    for (current = export_calls; current < export_calls + export_call_count; current++) {
        set_the_scene();
        struct probe probe = probe_of(&scene);

        note_case("%s", current->name);
        if (current_is("RtmUpdateAndUnlockRoute"))
            begin_edit(scene.of[KIND_ROUTE]);
        OK(current->call(&probe));
        if (current_is("RtmRegisterEntity"))
            OK(leave(*(HANDLE *)&probe.output));
        if (current_is("RtmDeregisterEntity"))
            FAILS(leave(self), ERROR_INVALID_HANDLE);
    }
}

static void try_null_and_rubbish(const struct probe *arguments)
{
    const uintptr_t values[] = {0, 1, 0xffff, 0xcccccccc, UINTPTR_MAX / 0xff * 0xcc, UINTPTR_MAX};

    for (size_t i = 0; i < COUNT_OF(values); i++)
        refuse_everywhere(arguments, (HANDLE)values[i]);
}

INFERRED(a_null_or_made_up_handle_is_refused)
{
    set_the_scene();
    for_each_export(try_null_and_rubbish);
}

static void try_wrong_types(const struct probe *arguments)
{
    for (enum kind given = 0; given < KIND_COUNT; given++) {
        if (given != KIND_ENTITY)
            refuse_registration(arguments, scene.of[given]);
        for (enum kind kind = 0; kind < KIND_COUNT; kind++)
            if (arguments->accepts[kind] && !(arguments->accepts[kind] & 1U << given))
                refuse_argument(kind, scene.of[given]);
    }
}

INFERRED(a_handle_of_the_wrong_type_is_refused)
{
    set_the_scene();
    for_each_export(try_wrong_types);
}

static struct scene other;

static void try_stale(const struct probe *arguments)
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        refuse_everywhere(arguments, other.of[kind]);
}

/* They are the caller's own, or some would be refused as foreign whether freed or not. */
static void make_and_free_one_of_each(void)
{
    other.of[KIND_ENTITY] = JOIN(THIRD_PROTOCOL);
    other.of[KIND_HOP] = add_hop(self, 5);
    other.of[KIND_ROUTE] = ADD(THERE, .views = MCAST);
    other.of[KIND_DEST] = read_route(other.of[KIND_ROUTE]).DestHandle;
    add_private_objects(&other);

    OK(leave(other.of[KIND_ENTITY]));
    OK(RtmDeleteNextHop(self, other.of[KIND_HOP], NULL));
    delete_route(self, other.of[KIND_ROUTE]);
    OK(RtmDeleteRouteList(self, other.of[KIND_LIST]));
    OK(RtmDeregisterFromChangeNotification(self, other.of[KIND_NOTIFY]));
    for (enum kind kind = KIND_DEST_ENUM; kind < KIND_COUNT; kind++)
        OK(RtmDeleteEnumHandle(self, other.of[kind]));
}

INFERRED(a_handle_that_was_freed_is_refused)
{
    struct scene successors;

    set_the_scene();
    make_and_free_one_of_each();
    /* These may take over the storage. */
    add_private_objects(&successors);
    ADD(YONDER, .owner = JOIN(THIRD_PROTOCOL));
    for_each_export(try_stale);
}

INFERRED(a_handle_of_an_earlier_table_is_refused)
{
    set_the_scene();
    other = scene;
    set_the_scene();
    for_each_export(try_stale);
}

static enum kind first_foreign_kind;

static void try_foreign(const struct probe *arguments)
{
    for (enum kind given = first_foreign_kind; given < KIND_COUNT; given++)
        for (enum kind kind = 0; kind < KIND_COUNT; kind++)
            if (arguments->accepts[kind] & 1U << given)
                refuse_argument(kind, other.of[given]);
}

static void expect_foreign_handles_refused(const struct entity_spec *owner, enum kind first_kind)
{
    set_the_scene();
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
    set_the_scene();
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
        set_the_scene();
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
