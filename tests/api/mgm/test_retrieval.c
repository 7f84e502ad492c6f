/* Reading entries and groups into callers' buffers, which end at an inaccessible page. */
#include "api/mgm/router.h"
#include "harness/guard.h"

struct format {
    DWORD flags; /* 0 for the functions without statistics */
    DWORD head;
    DWORD per_interface;
    size_t count_offset;
};

static const struct format formats[] = {
    {0, 60, 16, offsetof(MIB_IPMCAST_MFE, ulNumOutIf)},
    {MGM_MFE_STATS_0, 64, 28, offsetof(MIB_IPMCAST_MFE_STATS, ulNumOutIf)},
    {MGM_MFE_STATS_1, 84, 28, offsetof(MIB_IPMCAST_MFE_STATS_EX, ulNumOutIf)},
};
static const struct format *const formats_end = formats + COUNT_OF(formats);

/* In order they have 2, 1, 0 and 0 outgoing interfaces. */
static void make_four_entries(void)
{
    count_only();
    add_member(B, ANY, G, 2);
    add_member(C, S, G, 3);
    send_packet(T, H, 1);
    send_packet(S, G, 1);
    send_packet(S, H, 1);
    send_packet(T, G, 1);
}

static DWORD get_one(const struct format *format, MIB_IPMCAST_MFE *key, DWORD *size, BYTE *buffer)
{
    return format->flags ? MgmGetMfeStats(key, size, buffer, format->flags)
                         : MgmGetMfe(key, size, buffer);
}

static DWORD get_batch(const struct format *format, MIB_IPMCAST_MFE *after, DWORD *size,
                       BYTE *buffer, DWORD *count)
{
    if (format->flags)
        return after ? MgmGetNextMfeStats(after, size, buffer, count, format->flags)
                     : MgmGetFirstMfeStats(size, buffer, count, format->flags);
    return after ? MgmGetNextMfe(after, size, buffer, count) : MgmGetFirstMfe(size, buffer, count);
}

static DWORD word_at(const BYTE *bytes, size_t offset)
{
    DWORD word;

    memcpy(&word, bytes + offset, sizeof word);
    return word;
}

/* Each record as its flow and its interfaces. Nothing past the last may have been written. */
static struct text batch_text(const struct format *format, MIB_IPMCAST_MFE *after, DWORD room,
                              DWORD result)
{
    BYTE *buffer = guarded_alloc(room);
    struct text text = {""};
    DWORD size = room;
    DWORD count = UINT32_MAX;
    size_t at = 0;

    FAILS(get_batch(format, after, &size, buffer, &count), result);
    EXPECT_EQ(size, room);
    for (; count > 0; count--) {
        DWORD interfaces = word_at(buffer, at + format->count_offset);

        append_word(&text, "%s", flow_text(word_at(buffer, at + 4), word_at(buffer, at)).chars);
        for (at += format->head; interfaces > 0; interfaces--, at += format->per_interface)
            append_word(&text, "%u", (unsigned)word_at(buffer, at));
    }
    EXPECT(is_poisoned(buffer, at, room));
    guarded_free(buffer, room);
    return text;
}

MGM_DOCUMENTED(one_record_needs_its_exact_size_and_only_then_is_the_size_left_alone)
{
    make_four_entries();
    for (const struct format *format = formats; format < formats_end; format++) {
        const DWORD needed = format->head + 2 * format->per_interface;
        MIB_IPMCAST_MFE *key = guarded_copy(MFE_KEY(S, G), 2 * sizeof(DWORD));
        BYTE *buffer = guarded_alloc(needed + 1);
        DWORD size = needed - 1;

        FAILS(get_one(format, key, &size, buffer + 2), ERROR_INSUFFICIENT_BUFFER);
        EXPECT_EQ(size, needed);
        EXPECT(is_poisoned(buffer, 0, needed + 1));
        OK(get_one(format, key, &size, buffer + 1));
        EXPECT_EQ(word_at(buffer + 1, needed - format->per_interface), 3);
        size++;
        OK(get_one(format, key, &size, buffer));
        FAILS(get_one(format, MFE_KEY(ANY, G), &size, buffer), ERROR_NOT_FOUND);
        EXPECT_EQ(size, needed + 1);
        guarded_free(buffer, needed + 1);
        guarded_free(key, 2 * sizeof(DWORD));
    }
}

MGM_INFERRED(records_are_packed_by_group_and_then_by_source_as_written)
{
    make_four_entries();
    for (const struct format *format = formats; format < formats_end; format++) {
        const DWORD all = 4 * format->head + 3 * format->per_interface;

        EXPECT_TEXT(batch_text(format, NULL, all, NO_ERROR), "(S,G) 2 3 (T,G) 2 (S,H) (T,H)");
        EXPECT_TEXT(batch_text(format, NULL, all - 1, ERROR_MORE_DATA), "(S,G) 2 3 (T,G) 2 (S,H)");
        EXPECT_TEXT(batch_text(format, MFE_KEY(T, G), all, NO_ERROR), "(S,H) (T,H)");
        EXPECT_TEXT(batch_text(format, MFE_KEY(T, H), all, ERROR_NO_MORE_ITEMS), "");
    }
}

MGM_INFERRED(a_batch_may_start_after_an_entry_that_does_not_exist)
{
    make_four_entries();
    EXPECT_TEXT(batch_text(formats, MFE_KEY(IP(10, 1, 0, 10), G), 999, NO_ERROR),
                "(T,G) 2 (S,H) (T,H)");
    EXPECT_TEXT(batch_text(formats, MFE_KEY(ANY, H), 999, NO_ERROR), "(S,H) (T,H)");
}

MGM_INFERRED(an_empty_table_ends_at_once_and_a_null_buffer_asks_for_the_next_size)
{
    for (const struct format *format = formats; format < formats_end; format++) {
        EXPECT_TEXT(batch_text(format, NULL, 999, ERROR_NO_MORE_ITEMS), "");
    }
    make_four_entries();
    for (const struct format *format = formats; format < formats_end; format++) {
        DWORD size = 0;
        DWORD count = 1;

        FAILS(get_batch(format, MFE_KEY(S, G), &size, NULL, &count), ERROR_INSUFFICIENT_BUFFER);
        EXPECT_EQ(size, format->head + format->per_interface);
        EXPECT_EQ(count, 0);
    }
}

MGM_INFERRED(the_start_of_a_batch_may_lie_in_its_buffer)
{
    union mfe_buffer buffer = {.plain = {.dwGroup = G, .dwSource = T}};
    DWORD size = sizeof buffer;
    DWORD count;

    make_four_entries();
    OK(MgmGetNextMfe(&buffer.plain, &size, buffer.bytes, &count));
    EXPECT_EQ(count, 2);
    EXPECT_TEXT(flow_text(buffer.plain.dwSource, buffer.plain.dwGroup), "(S,H)");
}

MGM_INFERRED(the_three_records_agree)
{
    const size_t before_times = offsetof(MIB_IPMCAST_MFE, ulUpTime);
    union mfe_buffer basic;
    DWORD size = sizeof basic;

    make_four_entries();
    OK(MgmGetMfeStats(MFE_KEY(S, G), &size, basic.bytes, MGM_MFE_STATS_0));

    const MIB_IPMCAST_MFE plain = read_mfe(S, G);
    const MIB_IPMCAST_MFE_STATS_EX extended = read_stats(S, G);

    EXPECT(memcmp(&plain, &basic.stats, before_times) == 0);
    EXPECT(memcmp(&plain, &extended, before_times) == 0);
    EXPECT_EQ(basic.stats.ulInPkts, 1);
    EXPECT_EQ(basic.stats.ulInOctets, PACKET_LENGTH);
    EXPECT_EQ(extended.rgmiosOutStats[0].ulOutPackets, 1);
}

MGM_INFERRED(a_listing_has_each_entry_or_each_group_of_the_whole_router_once)
{
    count_only();
    add_member(B, S, G, 2);
    add_member(C, S, G, 3);
    add_member(B, HOST_MASK, G, 2);
    add_member(B, ANY, H, 2);
    add_member(B, ANY, H, 12);
    add_member(IGMP, T, H, 4);
    add_member(C, ANY, ANY, 3);
    EXPECT_TEXT(joined_flows(ALL_SOURCES), "(*,*) (S,G) (255.255.255.255,G) (*,H) (T,H)");
    EXPECT_TEXT(joined_flows(ANY_SOURCE), "(*,*) (*,G) (*,H)");
}

MGM_INFERRED(a_listing_is_a_snapshot_that_comes_in_batches)
{
    const DWORD room = 3 * sizeof(SOURCE_GROUP_ENTRY) - 1;
    BYTE *buffer = guarded_alloc(room);
    DWORD size = 15;
    DWORD count;
    HANDLE listing;

    add_member(B, S, G, 2);
    add_member(B, T, G, 2);
    add_member(B, S, H, 2);
    OK(MgmGroupEnumerationStart(clients[A], ALL_SOURCES, &listing));
    give_up(B, 2);
    add_member(C, T, H, 3);
    FAILS(MgmGroupEnumerationGetNext(listing, &size, buffer, &count), ERROR_INSUFFICIENT_BUFFER);
    EXPECT_EQ(size, 16);
    EXPECT_EQ(count, 0);
    size = room;
    FAILS(MgmGroupEnumerationGetNext(listing, &size, buffer, &count), ERROR_MORE_DATA);
    EXPECT_EQ(count, 2);
    EXPECT_TEXT(flow_text(word_at(buffer, 16), word_at(buffer, 24)), "(T,G)");
    OK(MgmGroupEnumerationGetNext(listing, &size, buffer, &count));
    EXPECT_EQ(count, 1);
    EXPECT_TEXT(flow_text(word_at(buffer, 0), word_at(buffer, 8)), "(S,H)");
    FAILS(MgmGroupEnumerationGetNext(listing, &size, buffer, &count), ERROR_NO_MORE_ITEMS);
    EXPECT_EQ(count, 0);
    EXPECT_EQ(size, room);
    OK(MgmGroupEnumerationEnd(listing));
    FAILS(MgmGroupEnumerationEnd(listing), ERROR_INVALID_PARAMETER);
    guarded_free(buffer, room);
}

MGM_INFERRED(deregistering_ends_a_clients_own_listings)
{
    HANDLE own;
    HANDLE others;

    add_member(B, S, G, 2);
    OK(MgmGroupEnumerationStart(clients[A], ALL_SOURCES, &own));
    OK(MgmGroupEnumerationStart(clients[B], ALL_SOURCES, &others));
    retire(A);
    FAILS(MgmGroupEnumerationEnd(own), ERROR_INVALID_PARAMETER);
    OK(MgmGroupEnumerationEnd(others));
}
