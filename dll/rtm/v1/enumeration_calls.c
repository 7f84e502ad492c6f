/* The exports for enumerations. These belong to no client, and may outlive their table. */
#include "core/base/unload.h"
#include "rtm/v1/snapshot.h"

/* Its lock is taken before a table's, and before the lock on the list of tables. */
static struct monitor monitor = {MONITOR_LISTS(monitor)};
static struct slab snapshots = {.kind = KIND_LAYER_OBJECT, .lock = &monitor.lock};
static const char layer[] = "an enumeration";

static enum status discard(struct v1_snapshot *snapshot)
{
    const enum status status = v1_snapshot_close(snapshot);

    if (status == STATUS_OK)
        slab_free(&snapshots, &snapshot->slot);
    return status;
}

static void discard_all(void)
{
    if (snapshots.live > 0)
        DEBUG_WARN("%u handles from RtmCreateEnumerationHandle were never closed", snapshots.live);
    os_lock_acquire(&monitor.lock);
    for (struct v1_snapshot *snapshot = slab_next(&snapshots, NULL); snapshot;
         snapshot = slab_next(&snapshots, &snapshot->slot))
        discard(snapshot);
    slab_destroy(&snapshots);
    os_lock_release(&monitor.lock);
}

static enum status create(const struct v1_scan *scan, object_handle *handle)
{
    static struct unload_hook hook = {.run = discard_all};
    struct v1_snapshot *snapshot = slab_alloc(&snapshots, sizeof *snapshot);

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

static struct v1_snapshot *call_snapshot(struct call *call, HANDLE handle)
{
    call_lock(call, &monitor, layer, STATUS_BAD_HANDLE);

    struct v1_snapshot *snapshot =
        call_ok(call) ? slab_resolve(&snapshots, from_handle(handle)) : NULL;

    CALL_CHECK(call, snapshot, STATUS_BAD_HANDLE,
               "EnumerationHandle is not from RtmCreateEnumerationHandle, or has been closed");
    return snapshot;
}

HANDLE WINAPI RtmCreateEnumerationHandle(DWORD ProtocolFamily, DWORD EnumerationFlags,
                                         PVOID CriteriaRoute)
{
    TRACE_CALL(ARG(family, ProtocolFamily), ARG(filter, EnumerationFlags),
               ARG(pointer, CriteriaRoute));
    struct call call = {0};
    object_handle handle = 0;
    struct v1_scan scan;

    v1_scan_start(&call, &scan, call_family(&call, ProtocolFamily), EnumerationFlags,
                  CriteriaRoute);
    call_lock(&call, &monitor, layer, STATUS_LIMIT);
    if (call_ok(&call))
        call.status = create(&scan, &handle);
    return to_handle(call_end_with(&call, &arg_pointer, handle));
}

DWORD WINAPI RtmEnumerateGetNextRoute(HANDLE EnumerationHandle, PVOID Route)
{
    TRACE_CALL(ARG(pointer, EnumerationHandle), ARG(pointer, Route));
    struct call call = {0};
    struct v1_snapshot *snapshot = call_snapshot(&call, EnumerationHandle);
    const union v1_route *next = NULL;

    call_require(&call, NAMED(Route));
    if (call_ok(&call))
        call.status = v1_snapshot_next(snapshot, &next);
    if (call_ok(&call))
        v1_copy_out(snapshot->scan.family, "Route", next, Route);
    return call_end(&call);
}

DWORD WINAPI RtmCloseEnumerationHandle(HANDLE EnumerationHandle)
{
    TRACE_CALL(ARG(pointer, EnumerationHandle));
    struct call call = {0};
    struct v1_snapshot *snapshot = call_snapshot(&call, EnumerationHandle);

    if (snapshot)
        call.status = discard(snapshot);
    return call_end(&call);
}
