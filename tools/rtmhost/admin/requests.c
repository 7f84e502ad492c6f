/* Checks a request, and calls its verb's function. */
#include "rtmhost/admin/requests.h"

#include <string.h>

#include "rtmhost/admin/live_blocks.h"
#include "rtmhost/mib/mib.h"
#include "rtmhost/router/router.h"

struct job {
    struct block_id id;
    struct bytes given; /* points into the message, and is not checked yet */
    uint8_t *answer;
};

static DWORD get_block(struct job *job)
{
    job->answer = live_block_get(&job->id);
    return NO_ERROR;
}

static DWORD set_block(struct job *job)
{
    if (job->given.count == 0)
        return ERROR_INVALID_PARAMETER;

    const char *fault = block_fault(job->given.at, job->given.count);
    if (!fault)
        return live_block_set(&job->id, job->given.at);
    log_error("a block from an MprAdmin call is refused: %s", fault);
    return ERROR_INVALID_PARAMETER;
}

/* Clears `items`. */
static void answer_with(struct job *job, uint32_t type, size_t item_size, struct bytes *items)
{
    const struct info_entry entry = {type, (uint32_t)item_size,
                                     (uint32_t)(items->count / item_size), items->at};

    block_replace(&job->answer, type, &entry, 1);
    ARRAY_CLEAR(items);
}

static DWORD get_routes(struct job *job)
{
    struct bytes rows = {0};
    const bool complete = mib_rows(IP_FORWARDTABLE, 0, &rows);

    answer_with(job, IP_ROUTE_INFO, sizeof(MIB_IPFORWARDROW), &rows);
    return complete ? NO_ERROR : ERROR_NOT_ENOUGH_MEMORY;
}

static DWORD reload(struct job *job)
{
    struct bytes lines = {0};

    log_transcribe(&lines);
    const bool reloaded = reconfigure_reload();
    log_transcribe(NULL);
    answer_with(job, reloaded, 1, &lines);
    return NO_ERROR;
}

static const struct verb {
    DWORD (*serve)(struct job *job);
    enum block_kind kind; /* of the block that a get or a set is about */
} verbs[ADMIN_STOP] = {
    [ADMIN_GET_GLOBAL] = {get_block, BLOCK_GLOBAL},
    [ADMIN_SET_GLOBAL] = {set_block, BLOCK_GLOBAL},
    [ADMIN_GET_CLIENT] = {get_block, BLOCK_CLIENT},
    [ADMIN_SET_CLIENT] = {set_block, BLOCK_CLIENT},
    [ADMIN_GET_INTERFACE] = {get_block, BLOCK_INTERFACE},
    [ADMIN_SET_INTERFACE] = {set_block, BLOCK_INTERFACE},
    [ADMIN_GET_ROUTES] = {.serve = get_routes},
    [ADMIN_RELOAD] = {.serve = reload},
};

DWORD request_answer(const struct bytes *message, uint8_t **answer)
{
    struct admin_request request;

    memcpy(&request, message->at, sizeof request);
    if (request.version != ADMIN_VERSION)
        return ERROR_REVISION_MISMATCH;

    /* Unlike the other verbs, a stop must not wait for the router's lock. */
    if (request.verb == ADMIN_STOP) {
        shutdown_request();
        return NO_ERROR;
    }
    if (request.verb >= COUNT_OF(verbs) || !verbs[request.verb].serve)
        return ERROR_NOT_SUPPORTED;
    if (!transport_name(request.transport))
        return ERROR_UNKNOWN_PROTOCOL_ID;
    if (request.block_size != message->count - sizeof request ||
        wcsnlen(request.interface_name, ADMIN_NAME_SIZE) == ADMIN_NAME_SIZE)
        return ERROR_INVALID_PARAMETER;

    const struct verb *verb = &verbs[request.verb];
    struct job job = {.id.kind = verb->kind,
                      .id.family = request.transport == TRANSPORT_IPV4 ? FAMILY_IPV4 : FAMILY_IPV6,
                      .given = {&message->at[sizeof request], request.block_size}};
    DWORD status = ERROR_NO_SUCH_INTERFACE;

    router_lock();
    if (verb->kind != BLOCK_INTERFACE || block_id_set_interface(&job.id, request.interface_name))
        status = verb->serve(&job);
    router_unlock();
    *answer = job.answer;
    return block_size(job.answer) <= ADMIN_MAX_BLOCK ? status : ERROR_NOT_ENOUGH_MEMORY;
}
