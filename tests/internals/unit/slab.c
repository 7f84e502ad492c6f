#include "core/base/slab.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/networks.h"
#include "internals/unit/unit.h"

struct thing {
    struct slot slot;
    uint64_t payload[7];
};

static struct slab slab = {.kind = KIND_ROUTE};

static struct thing *make(void)
{
    struct thing *thing = slab_alloc(&slab, sizeof *thing);

    if (!thing)
        ck_abort_msg("no memory");
    return thing;
}

static uint32_t chunks_with_memory(void)
{
    uint32_t count = 0;

    for (uint32_t chunk = slab.first_chunk; chunk != 0; chunk = chunk_directory[chunk].next)
        count += chunk_directory[chunk].memory != NULL;
    return count;
}

START_TEST(a_handle_resolves_only_in_its_slab_and_only_while_its_object_lives)
{
    static struct slab other = {.kind = KIND_ROUTE};
    struct thing *thing = make();
    const object_handle handle = slot_handle(&thing->slot);

    ck_assert_ptr_nonnull(slab_alloc(&other, sizeof *thing));
    ck_assert_ptr_eq(slab_resolve(&slab, handle), thing);
    ck_assert_ptr_null(slab_resolve(&other, handle));
    slab_free(&slab, &thing->slot);
    ck_assert_ptr_null(slab_resolve(&slab, handle));
    ck_assert_ptr_null(slab_resolve(&slab, slot_handle(&thing->slot)));
}
END_TEST

START_TEST(no_value_near_a_handle_resolves)
{
    const object_handle handle = slot_handle(&make()->slot);

    ck_assert_ptr_null(slab_resolve(&slab, 0));
    for (uint32_t bit = 0; bit < 8 * sizeof handle; bit++)
        ck_assert_ptr_null(slab_resolve(&slab, handle ^ (object_handle)1 << bit));
}
END_TEST

START_TEST(churn_reuses_slots_zeroed_and_never_revives_a_handle)
{
    struct thing *first = make();
    const object_handle stale = slot_handle(&first->slot);
    uint32_t faults = 0;

    slab_free(&slab, &first->slot);
    for (uint32_t i = 0; i < 1100000; i++) {
        struct thing *thing = make();

        faults += thing->payload[0] || thing->payload[6] || slab_resolve(&slab, stale);
        memset(thing->payload, 0xff, sizeof thing->payload);
        slab_free(&slab, &thing->slot);
    }
    ck_assert_uint_eq(faults, 0);
    ck_assert_uint_le(chunks_with_memory(), 2);
}
END_TEST

START_TEST(a_large_slab_gives_back_its_memory_and_keeps_its_handles_stale)
{
    const uint32_t count = 100000;
    object_handle *handles = must_allocate(count, sizeof *handles);
    uint32_t revived = 0;

    for (uint32_t i = 0; i < count; i++)
        handles[i] = slot_handle(&make()->slot);
    slab_clear(&slab);
    ck_assert_uint_eq(chunks_with_memory(), 0);
    ck_assert_ptr_null(slab_resolve(&slab, handles[0]));
    for (uint32_t i = 0; i < count; i++) {
        const struct thing *thing = make();

        revived += id_chunk(thing->slot.id) != id_chunk((object_id)handles[i]);
        revived += slab_resolve(&slab, handles[i]) != NULL;
    }
    ck_assert_uint_eq(revived, 0);
    free(handles);
}
END_TEST

START_TEST(iteration_passes_over_freed_objects)
{
    uint64_t sum = 0;

    for (uint64_t i = 1; i <= 3000; i++)
        make()->payload[1] = i;
    for (struct thing *at = slab_next(&slab, NULL); at; at = slab_next(&slab, &at->slot)) {
        if (at->payload[1] % 2 == 0)
            slab_free(&slab, &at->slot);
    }
    for (struct thing *at = slab_next(&slab, NULL); at; at = slab_next(&slab, &at->slot))
        sum += at->payload[1];
    ck_assert_uint_eq(sum, 1500 * 1500);
}
END_TEST

#ifndef NDEBUG
START_TEST(using_a_slab_without_its_lock_ends_a_checked_build)
{
    static struct os_lock lock;

    slab.lock = &lock;
    os_lock_acquire(&lock);
    ck_assert_ptr_nonnull(make());
    os_lock_release(&lock);
    fclose(stderr);
    make();
}
END_TEST
#endif

TCase *slab_tests(void)
{
    TCase *tests = tcase_create("slab");

    tcase_add_test(tests, a_handle_resolves_only_in_its_slab_and_only_while_its_object_lives);
    tcase_add_test(tests, no_value_near_a_handle_resolves);
    tcase_add_test(tests, churn_reuses_slots_zeroed_and_never_revives_a_handle);
    tcase_add_test(tests, a_large_slab_gives_back_its_memory_and_keeps_its_handles_stale);
    tcase_add_test(tests, iteration_passes_over_freed_objects);
#ifndef NDEBUG
    tcase_add_test_raise_signal(tests, using_a_slab_without_its_lock_ends_a_checked_build, SIGABRT);
#endif
    return tests;
}
