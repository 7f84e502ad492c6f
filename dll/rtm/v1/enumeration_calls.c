/* The exports for enumerations. These belong to no client, and may outlive their table. */
#include "core/base/unload.h"
#include "rtm/call/call.h"
#include "rtm/debug/trace.h"
#include "rtm/v1/snapshot.h"

/* Its lock is taken before a table's, and before the lock on the list of tables. */
static struct {
    struct os_lock lock;
    struct slab slab;
} snapshots = {.slab.kind = KIND_LAYER_OBJECT};

static enum status discard(struct v1_snapshot *snapshot)
{
    if (!v1_snapshot_close(snapshot))
        return STATUS_BAD_HANDLE;
    slab_free(&snapshots.slab, &snapshot->slot);
    return STATUS_OK;
}

static void discard_all(void)
{
    if (snapshots.slab.live > 0)
        DEBUG_WARN("%u handles from RtmCreateEnumerationHandle were never closed",
                   snapshots.slab.live);
    for (struct v1_snapshot *snapshot = slab_next(&snapshots.slab, NULL); snapshot;
         snapshot = slab_next(&snapshots.slab, &snapshot->slot))
        discard(snapshot);
    slab_destroy(&snapshots.slab);
}

static enum status create(const struct v1_scan *scan, object_handle *handle)
{
    static struct unload_hook hook = {.run = discard_all};
    struct v1_snapshot *snapshot = slab_alloc(&snapshots.slab, sizeof *snapshot);

    if (!snapshot)
        return STATUS_OUT_OF_MEMORY;
    unload_hook_add(&hook);

    const enum status status = v1_snapshot_open(snapshot, scan);

    if (status == STATUS_OK)
        *handle = slot_handle(&snapshot->slot);
    else
        discard(snapshot);
    return status;
}

/* Holds the lock only if it finds one. */
static struct v1_snapshot *lock_snapshot(HANDLE handle)
{
    if (!os_lock_acquire_unless_dead(&snapshots.lock))
        return NULL;

    struct v1_snapshot *snapshot = slab_resolve(&snapshots.slab, from_handle(handle));

    if (!snapshot) {
        os_lock_release(&snapshots.lock);
        DEBUG_MISUSE(
            "EnumerationHandle is not from RtmCreateEnumerationHandle, or has been closed");
    }
    return snapshot;
}

HANDLE WINAPI RtmCreateEnumerationHandle(DWORD ProtocolFamily, DWORD EnumerationFlags,
                                         PVOID CriteriaRoute)
{
    TRACE_CALL(RtmCreateEnumerationHandle, ProtocolFamily, EnumerationFlags, CriteriaRoute);

    struct v1_scan scan;
    enum status status =
        v1_scan_start(&scan, v1_family_numbered(ProtocolFamily), EnumerationFlags, CriteriaRoute);
    object_handle handle = 0;

    if (status == STATUS_OK && !os_lock_acquire_unless_dead(&snapshots.lock))
        status = STATUS_LIMIT;
    if (status == STATUS_OK) {
        status = create(&scan, &handle);
        os_lock_release(&snapshots.lock);
    }
    report(status);
    return to_handle(handle);
}

DWORD WINAPI RtmEnumerateGetNextRoute(HANDLE EnumerationHandle, PVOID Route)
{
    TRACE_CALL(RtmEnumerateGetNextRoute, EnumerationHandle, Route);

    struct v1_snapshot *snapshot = lock_snapshot(EnumerationHandle);
    const union v1_route *next = NULL;

    if (!snapshot)
        return report(STATUS_BAD_HANDLE);

    const enum status status = Route ? v1_snapshot_next(snapshot, &next) : STATUS_NULL_POINTER;

    if (status == STATUS_OK)
        v1_copy_out(snapshot->scan.family, "Route", next, Route);
    os_lock_release(&snapshots.lock);
    return report(status);
}

DWORD WINAPI RtmCloseEnumerationHandle(HANDLE EnumerationHandle)
{
    TRACE_CALL(RtmCloseEnumerationHandle, EnumerationHandle);

    struct v1_snapshot *snapshot = lock_snapshot(EnumerationHandle);

    if (!snapshot)
        return report(STATUS_BAD_HANDLE);

    const enum status status = discard(snapshot);

    os_lock_release(&snapshots.lock);
    return report(status);
}
