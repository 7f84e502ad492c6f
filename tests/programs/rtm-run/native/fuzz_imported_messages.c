/* Feeds the checker of rtm.dll's imports any bytes, in pieces. What it accepts must be sound. */
#undef NDEBUG
#include <assert.h>

#include "lib/wire/mirror.h"
#include "pieces.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* `due` is how many more routes the group has, with this one; 0 at its start. */
static void check_route(const struct mirror_route *route, enum family family, uint32_t due)
{
    assert(route->following < MIRROR_MAX_ROUTES && (due == 0 || route->following == due - 1));
    assert(route->prefix.family == family && route->prefix.length <= full_length(family));
    assert(route->nexthop_count <= MAX_NEXTHOPS);
    assert((due == 0 && route->following == 0) || route->frame.code != ROUTE_NONE);
    for (uint32_t i = 0; i < route->nexthop_count; i++)
        assert(route->nexthops[i].gateway.family < FAMILY_COUNT);
}

/* Gives how many bytes it accepted. */
static size_t read_all(const uint8_t *data, size_t size, size_t piece, enum family family)
{
    struct pieces pieces = {.unread = data, .size = size, .piece = piece};
    struct mirror_checker checker = {.family = family, .downwards = true};
    size_t accepted = 0;
    uint32_t due = 0;

    for (const struct frame *frame;
         (frame = pieces_next(&pieces)) && !mirror_check(&checker, frame);) {
        const struct mirror_route *route = mirror_route_in(frame);

        assert(memcmp(frame, data + accepted, frame_bytes(frame)) == 0);
        assert(route || (due == 0 && frame->kind != MIRROR_GOODBYE));
        if (route)
            check_route(route, family, due);
        due = route ? route->following : 0;
        accepted += frame_bytes(frame);
    }
    return accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        const size_t accepted = read_all(data, size, size, family);
        const size_t in_pieces = read_all(data, size, 1 + size % 23, family);

        assert(in_pieces == accepted);
    }
    return 0;
}
