/* Gives iphlpapi.dll any bytes, as a run's answer and as a line of /proc. What it takes is sound.
 */
#undef NDEBUG
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "iphlpapi/machine/proc_text.h"
#include "programs/rtm-run/native/pieces.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_route(const struct helper_route *route)
{
    assert(route->prefix.family < FAMILY_COUNT);
    assert(route->prefix.length <= full_length(route->prefix.family));
    assert(route->nexthop.gateway.family < FAMILY_COUNT);
}

/* Gives how many messages it took. */
static size_t read_answer(const uint8_t *data, size_t size, size_t piece)
{
    struct pieces pieces = {.unread = data, .size = size, .piece = piece};
    size_t taken = 0;

    for (const struct frame *frame; (frame = pieces_next(&pieces)) && !helper_check(frame);
         taken++) {
        assert(frame->size <= sizeof(union helper_item));
        if (frame->kind == HELPER_ROUTE || frame->kind == HELPER_BEST)
            check_route(frame_body(frame));
    }
    return taken;
}

/* The bytes also go into the middle of good lines, since chance would never make one. */
static void read_lines(const uint8_t *data, size_t size)
{
    static const char *const lines[] = {
        "eth0\t000010AC\t0201000A\t0003\t0\t0\t26\t0000FFFF\t0\t0\t0",
        ("20010db8000000000000000000000000 20 00000000000000000000000000000000 00 "
         "fe800000000000000000000000000001 00000400 00000002 00000000 00000003     eth0"),
        "fd000000000000000000000000000002 04 40 00 82     eth0",
        "10.0.1.2         0x1         0x2         02:00:00:00:00:14     *        eth0",
        "  eth0:     426       5    0    0    0     0      0     0    426       5    0    0    0",
    };

    for (size_t i = 0; i < sizeof lines / sizeof *lines && size > 0; i++) {
        const size_t length = strlen(lines[i]);
        const size_t at = data[0] % length;
        const size_t count = size - 1 < length - at ? size - 1 : length - at;
        char *line = malloc(length + 1);
        struct proc_route parsed;
        struct helper_address address;
        struct helper_neighbour neighbour;
        struct helper_link link;

        assert(line);
        memcpy(line, lines[i], length + 1);
        memcpy(line + at, data + 1, count);
        if (proc_parse_ipv4_route(line, &parsed) || proc_parse_ipv6_route(line, &parsed)) {
            check_route(&parsed.route);
            assert(memchr(parsed.link, '\0', sizeof parsed.link));
        }
        if (proc_parse_ipv6_address(line, &address))
            assert(address.subnet_length <= IPV6_BYTES * 8);
        if (proc_parse_neighbour(line, &neighbour, parsed.link))
            assert(neighbour.mac_length <= sizeof neighbour.mac);
        if (proc_parse_traffic(line, &link))
            assert(memchr(link.linux_name, '\0', sizeof link.linux_name));
        free(line);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const size_t taken = read_answer(data, size, 4096);
    const size_t in_pieces = read_answer(data, size, 1 + size % 23);

    assert(in_pieces == taken);
    read_lines(data, size);
    return 0;
}
