/* The verbs for whole tables: a listener's copy of one, and listings of one that keeps changing. */
#include <stdio.h>
#include <stdlib.h>

#include "client.h"

enum {
    SLOTS = 1 << 19
};

/* A key is known by its hash, and keeps its slot. */
static struct entry {
    uint64_t hash;
    ULONG metric;
    bool is_present;
} copy[SLOTS];

static SRWLOCK lock = SRWLOCK_INIT;
static uint32_t present;
static uint32_t senseless;          /* callbacks that do not fit what came before */
static SRWLOCK gate = SRWLOCK_INIT; /* the callback blocks while the main thread holds it */

static struct entry *entry_of(const MIB_IPFORWARD_ROW2 *row)
{
    const struct spelling key = spell_key(*row);
    uint64_t hash = UINT64_C(14695981039346656037);

    for (const char *at = key.chars; *at; at++)
        hash = (hash ^ (uint8_t)*at) * UINT64_C(1099511628211);

    size_t slot = (size_t)(hash >> 20) % SLOTS;

    while (copy[slot].hash != 0 && copy[slot].hash != hash)
        slot = (slot + 1) % SLOTS;
    copy[slot].hash = hash;
    return &copy[slot];
}

static void apply(const MIB_IPFORWARD_ROW2 *row, MIB_NOTIFICATION_TYPE type)
{
    struct entry *entry = entry_of(row);

    senseless += entry->is_present == (type == MibAddInstance);
    present -= entry->is_present;
    entry->is_present = type != MibDeleteInstance;
    entry->metric = row->Metric;
    present += entry->is_present;
}

static void WINAPI hear(void *context, MIB_IPFORWARD_ROW2 *row, MIB_NOTIFICATION_TYPE type)
{
    (void)context;
    AcquireSRWLockShared(&gate);
    ReleaseSRWLockShared(&gate);
    AcquireSRWLockExclusive(&lock);
    apply(row, type);
    ReleaseSRWLockExclusive(&lock);
}

/* [FAMILY]. Listens, lists the table, and from then on applies what it hears. */
static uint32_t start_copy(const struct words *words)
{
    MIB_IPFORWARD_TABLE2 *rows;
    HANDLE listener;

    AcquireSRWLockExclusive(&gate);

    DWORD status = NotifyRouteChange2(family_of(words->at[0]), hear, NULL, FALSE, &listener);

    if (status == NO_ERROR)
        status = GetIpForwardTable2(family_of(words->at[0]), &rows);
    if (status != NO_ERROR)
        return status;
    for (ULONG i = 0; i < rows->NumEntries; i++)
        apply(rows->Table + i, MibAddInstance);
    FreeMibTable(rows);
    ReleaseSRWLockExclusive(&gate);
    return NO_ERROR;
}

/* 1 or 0: whether the callback blocks. */
static uint32_t block_copy(const struct words *words)
{
    (number_of(words->at[0]) ? AcquireSRWLockExclusive : ReleaseSRWLockExclusive)(&gate);
    return NO_ERROR;
}

/* [FAMILY]. Says how the copy differs from the table, if it does. */
static uint32_t check_copy(const struct words *words)
{
    MIB_IPFORWARD_TABLE2 *rows;
    const DWORD status = GetIpForwardTable2(family_of(words->at[0]), &rows);
    uint32_t alike = 0;

    if (status != NO_ERROR)
        return status;
    AcquireSRWLockExclusive(&lock);
    for (const MIB_IPFORWARD_ROW2 *row = rows->Table; row < rows->Table + rows->NumEntries; row++) {
        const struct entry *entry = entry_of(row);

        alike += entry->is_present && entry->metric == row->Metric;
    }
    if (alike != rows->NumEntries || alike != present || senseless > 0)
        say("%lu in the table, %u in the copy, %u alike, %u senseless callbacks", rows->NumEntries,
            present, alike, senseless);
    ReleaseSRWLockExclusive(&lock);
    FreeMibTable(rows);
    return NO_ERROR;
}

/* COUNT INTERFACE NEXT-HOP. Creates so many host rows, from 100.64.0.0 up. */
static uint32_t create_many(const struct words *words)
{
    MIB_IPFORWARD_ROW2 row;
    DWORD status = NO_ERROR;

    InitializeIpForwardEntry(&row);
    row.DestinationPrefix = prefix_of("100.64.0.0/32");
    row.InterfaceIndex = number_of(words->at[1]);
    row.NextHop = address_of(words->at[2]);
    for (uint32_t left = number_of(words->at[0]); left > 0 && status == NO_ERROR; left--) {
        ULONG *address = &row.DestinationPrefix.Prefix.Ipv4.sin_addr.s_addr;

        status = CreateIpForwardEntry2(&row);
        *address = htonl(ntohl(*address) + 1);
    }
    return status;
}

/* TIMES METRIC COUNT. Says how many IPv6 listings did not have COUNT rows of that metric. */
static uint32_t count_wrong_listings(const struct words *words)
{
    uint32_t wrong = 0;

    for (uint32_t left = number_of(words->at[0]); left > 0; left--) {
        MIB_IPFORWARD_TABLE2 *rows;
        const DWORD status = GetIpForwardTable2(AF_INET6, &rows);
        uint32_t count = 0;

        if (status != NO_ERROR)
            return status;
        for (const MIB_IPFORWARD_ROW2 *row = rows->Table; row < rows->Table + rows->NumEntries;
             row++)
            count += row->Metric == number_of(words->at[1]);
        wrong += count != number_of(words->at[2]);
        FreeMibTable(rows);
    }
    say("%u", wrong);
    return NO_ERROR;
}

const struct verb copy_verbs[] = {
    {"start-copy", start_copy},
    {"block-copy", block_copy},
    {"check-copy", check_copy},
    {"create-many", create_many},
    {"count-wrong-listings", count_wrong_listings},
    {NULL, NULL},
};
