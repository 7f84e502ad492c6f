/* Checks a request, finds the block that it is about, and frames the reply. */
#include "rtmhost/admin/requests.h"

#include <string.h>

#include <ipinfoid.h>

#include "lib/router/admin.h"
#include "rtmhost/admin/listener.h"
#include "rtmhost/admin/live_blocks.h"
#include "rtmhost/mib/mib_rows.h"
#include "rtmhost/router/router.h"

enum {
    TRANSPORT_IPV4 = 0x21,
    TRANSPORT_IPV6 = 0x57,
};

static DWORD read_request(const struct bytes *message, struct admin_request *request)
{
    if (message->count < sizeof *request)
        return ERROR_INVALID_PARAMETER;
    memcpy(request, message->at, sizeof *request);
    if (request->version != ADMIN_VERSION)
        return ERROR_REVISION_MISMATCH;
    if (request->verb < ADMIN_GET_GLOBAL || request->verb > ADMIN_GET_ROUTES)
        return ERROR_NOT_SUPPORTED;
    if (request->transport != TRANSPORT_IPV4 && request->transport != TRANSPORT_IPV6)
        return ERROR_UNKNOWN_PROTOCOL_ID;
    return request->block_size == message->count - sizeof *request &&
                   wcsnlen(request->interface_name, ADMIN_NAME_SIZE) < ADMIN_NAME_SIZE
               ? NO_ERROR
               : ERROR_INVALID_PARAMETER;
}

static DWORD list_routes(struct bytes *block)
{
    struct bytes rows = {0};
    const bool complete = mib_forward_rows(&rows);
    struct info_entry entry = {IP_ROUTE_INFO, sizeof(MIB_IPFORWARDROW),
                               (uint32_t)(rows.count / sizeof(MIB_IPFORWARDROW)), rows.at};

    *block = info_block_build(&(struct info_entries){.at = &entry, .count = 1});
    ARRAY_CLEAR(&rows);
    return complete && block->count <= ADMIN_MAX_BLOCK ? NO_ERROR : ERROR_NOT_ENOUGH_MEMORY;
}

static DWORD serve(const struct admin_request *request, const struct bytes *given,
                   struct bytes *block)
{
    const enum admin_verb verb = request->verb;
    struct place place = {.family =
                              request->transport == TRANSPORT_IPV4 ? FAMILY_IPV4 : FAMILY_IPV6};
    struct problem problem;

    if (verb == ADMIN_GET_ROUTES)
        return list_routes(block);
    if (verb == ADMIN_GET_CLIENT || verb == ADMIN_SET_CLIENT)
        place.kind = PLACE_CLIENT;
    if ((verb == ADMIN_GET_INTERFACE || verb == ADMIN_SET_INTERFACE) &&
        !place_find_interface(&place, request->interface_name))
        return ERROR_NO_SUCH_INTERFACE;
    if (verb == ADMIN_GET_GLOBAL || verb == ADMIN_GET_CLIENT || verb == ADMIN_GET_INTERFACE) {
        *block = live_block_get(&place);
        return block->count <= ADMIN_MAX_BLOCK ? NO_ERROR : ERROR_NOT_ENOUGH_MEMORY;
    }
    if (given->count == 0)
        return ERROR_INVALID_PARAMETER;
    if (!info_block_check(given, &problem)) {
        log_error("a block from an MprAdmin call is refused: %s", problem.text);
        return ERROR_INVALID_PARAMETER;
    }
    return live_block_set(&place, given);
}

static void answer(const struct bytes *message, struct bytes *reply)
{
    struct admin_request request;
    struct bytes block = {0};
    DWORD status = read_request(message, &request);

    if (status == NO_ERROR) {
        router_lock();
        status = serve(&request, &(struct bytes){&message->at[sizeof request], request.block_size},
                       &block);
        router_unlock();
    }

    const struct admin_reply head = {status, status == NO_ERROR ? (uint32_t)block.count : 0};
    bytes_append(reply, &head, sizeof head);
    bytes_append(reply, block.at, head.block_size);
    ARRAY_CLEAR(&block);
}

bool admin_listen(void)
{
    return pipe_serve(ADMIN_PIPE, sizeof(struct admin_request) + ADMIN_MAX_BLOCK, answer);
}
