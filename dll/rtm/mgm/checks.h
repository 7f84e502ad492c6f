/*
 * What the group manager's exports share: how a call begins, its handles, and the caller's buffer,
 * which is filled with whole records and need not be aligned.
 */
#ifndef RTM_MGM_CHECKS_H
#define RTM_MGM_CHECKS_H

#include "rtm/mgm/group_enum.h"
#include "rtm/mgm/mfe.h"

/* Takes the lock, and deletes the entries that are due. */
static inline struct call mgm_call_begin(void)
{
    struct call call = {.is_mgm = true};

    call_lock(&call, &mgm_monitor, "the group manager", STATUS_LIMIT);
    if (call_ok(&call))
        mfes_expire();
    return call;
}

/* Each gives the object, or NULL once the call has failed. */
struct client *call_client(struct call *call, HANDLE handle);
struct group_enum *call_group_enum(struct call *call, HANDLE handle);

struct records {
    DWORD *size;
    uint8_t *next;
    uint32_t room;
    uint32_t count;
};

struct records call_records(struct call *call, DWORD *size, BYTE *buffer);
/* Room for the next record. NULL if it does not fit, which decides the call's result. */
uint8_t *records_reserve(struct call *call, struct records *records, uint32_t size);
/* Whatever fails, the count is then 0. */
DWORD call_end_records(struct call *call, const struct records *records, DWORD *count);

#endif
