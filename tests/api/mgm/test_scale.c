/* Many groups, sources and interfaces. Work that grew as their square would crawl here. */
#include "api/mgm/router.h"

enum {
    MANY = 50000,
    FIRST_INDEX = 100,
};

static DWORD numbered_group(unsigned number)
{
    return IP(225, 0, number / 256, number % 256);
}

static DWORD numbered_source(unsigned number)
{
    return IP(10, 1, number / 256, number % 256);
}

/* Walks the entries one at a time. */
static unsigned count_entries(void)
{
    union mfe_buffer buffer = {.bytes = {0}};
    unsigned total = 0;

    for (DWORD count = 1; count > 0; total += count) {
        DWORD size = SIZEOF_MIB_MFE(2);

        MgmGetNextMfe(&buffer.plain, &size, buffer.bytes, &count);
    }
    return total;
}

static unsigned count_listed(MGM_ENUM_TYPES type)
{
    SOURCE_GROUP_ENTRY entry;
    DWORD size = sizeof entry;
    unsigned total = 0;
    HANDLE listing;

    OK(MgmGroupEnumerationStart(clients[A], type, &listing));
    for (DWORD count = 1; count > 0; total += count)
        MgmGroupEnumerationGetNext(listing, &size, (BYTE *)&entry, &count);
    OK(MgmGroupEnumerationEnd(listing));
    return total;
}

MGM_INFERRED(many_groups_are_joined_fed_listed_and_released)
{
    count_only();
    for (unsigned i = 0; i < MANY; i++) {
        add_member(B, ANY, numbered_group(i), 2);
        send_packet(S, numbered_group(i), 1);
    }
    add_member(C, ANY, ANY, 3);
    EXPECT_EQ(count_entries(), MANY);
    EXPECT_EQ(count_listed(ANY_SOURCE), MANY + 1);
    give_up(B, 2);
    EXPECT_EQ(alert_count(PRUNE_ALERT), 3 * MANY);
    EXPECT_EQ(count_entries(), 0);
}

static void expire_at_once(const struct alert *alert)
{
    *alert->timeout = 0;
}

MGM_INFERRED(many_sources_of_one_group_are_pruned_and_expire_together)
{
    count_only();
    for (unsigned i = 0; i < MANY; i++) {
        send_packet(numbered_source(i), G, 1);
        add_member(B, numbered_source(i), G, 2);
    }
    add_member(C, ANY, G, 3);
    EXPECT_EQ(count_listed(ALL_SOURCES), MANY + 1);
    for (unsigned i = 0; i < MANY; i++)
        delete_member(B, numbered_source(i), G, 2);
    EXPECT_EQ(count_entries(), MANY);
    react_always(A, MFE_PRUNE, expire_at_once);
    delete_member(C, ANY, G, 3);
    EXPECT_EQ(alert_count(MFE_PRUNE), 2 * MANY);
    EXPECT_EQ(count_entries(), 0);
}

static void disable_every_other(const struct alert *alert)
{
    for (DWORD i = 0; i < alert->count; i += 2)
        alert->outgoing[i].bIsEnabled = FALSE;
}

MGM_INFERRED(one_entry_has_many_interfaces)
{
    DWORD size = 0;

    count_only();
    for (DWORD index = FIRST_INDEX; index < FIRST_INDEX + MANY; index++) {
        take(B, index);
        add_member(B, ANY, G, index);
    }
    react_once(B, CREATION, disable_every_other);
    for (unsigned i = 0; i < MANY; i++)
        send_packet(S, G, 1);
    FAILS(MgmGetMfe(MFE_KEY(S, G), &size, NULL), ERROR_INSUFFICIENT_BUFFER);
    EXPECT_EQ(size, SIZEOF_MIB_MFE(MANY / 2));
    for (DWORD index = FIRST_INDEX; index < FIRST_INDEX + MANY; index++)
        give_up(B, index);
    EXPECT_EQ(alert_count(PRUNE_ALERT), 3);
}
