/*
 * The frame of every export of the group manager.
 *
 * request_begin takes the lock. The export then lists its checks in the order in which they are
 * reported. The first failure sticks, so the export asks request_ok once and does its job.
 * request_end unlocks and gives the Windows result.
 */
#ifndef RTM_MGM_REQUEST_H
#define RTM_MGM_REQUEST_H

#include "rtm/debug/trace.h"
#include "rtm/mgm/client.h"

struct request {
    enum status status;
    bool locked;
    bool more_data;
};

struct request request_begin(void);
DWORD request_end(const struct request *request);

static inline bool request_ok(const struct request *request)
{
    return request->status == STATUS_OK;
}

/* The rest of the arguments tell the debug channel why, if this is the request's first failure. */
#define REQUEST_CHECK(request, holds, otherwise, ...)                         \
    (request_ok(request) && !(holds)                                          \
         ? (void)((request)->status = (otherwise), DEBUG_MISUSE(__VA_ARGS__)) \
         : (void)0)

#define REQUEST_REQUIRE(request, pointer) request_require(request, pointer, #pointer)
void request_require(struct request *request, const void *pointer, const char *name);
/* Each gives the object, or NULL once the request has failed. */
struct client *request_client(struct request *request, HANDLE handle);
struct group_enum *request_group_enum(struct request *request, HANDLE handle);

#endif
