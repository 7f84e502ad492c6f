/* The notifications of one IPv4 change, which complete an OVERLAPPED as a device would. */
#include "iphlpapi/ask/ask.h"
#include "watch.h"

/* As in ntstatus.h. GetOverlappedResult makes ERROR_OPERATION_ABORTED of the second. */
#define REQUEST_DONE 0
#define REQUEST_CANCELLED 0xC0000120U

enum {
    /* A caller may still wait on the handle of one that has ended, so some are left alone. */
    ENDED_TO_KEEP = 64
};

struct request {
    struct listener listener; /* first, so that the two have one address */
    struct request *next;
    OVERLAPPED *overlapped;
    HANDLE callers_event;
    HANDLE handle; /* an event too, for a caller that has none */
    bool is_pending;
    bool is_being_cancelled;
};

static struct os_lock lock;
static struct request *requests; /* the one that was last used comes first */

static void complete(struct request *request, ULONG_PTR status)
{
    request->is_pending = false;
    request->overlapped->InternalHigh = 0;
    /* From here on the caller may free the structure. */
    __atomic_store_n(&request->overlapped->Internal, status, __ATOMIC_RELEASE);
    if (request->callers_event)
        SetEvent(request->callers_event);
    SetEvent(request->handle);
}

static void hear(struct listener *listener, const struct change *change)
{
    (void)change;
    os_lock_acquire(&lock);
    complete((struct request *)listener, REQUEST_DONE);
    os_lock_release(&lock);
}

static struct request *find_pending(const OVERLAPPED *overlapped)
{
    struct request *request = requests;

    while (request && !(request->is_pending && request->overlapped == overlapped))
        request = request->next;
    return request;
}

/* Takes from the list one that has ended: with this OVERLAPPED, or else long ago. */
static struct request *reuse(const OVERLAPPED *overlapped)
{
    uint32_t ended = 0;

    for (struct request **link = &requests; *link; link = &(*link)->next) {
        struct request *request = *link;

        if (!request->is_pending && !request->is_being_cancelled &&
            (request->overlapped == overlapped || ++ended > ENDED_TO_KEEP)) {
            *link = request->next;
            return request;
        }
    }
    return NULL;
}

static struct request *begin(enum helper_kind kind, OVERLAPPED *overlapped)
{
    struct request *request = reuse(overlapped);
    HANDLE handle = request ? request->handle : CreateEventW(NULL, TRUE, FALSE, NULL);

    if (!request && handle)
        request = os_alloc(sizeof *request);
    if (!request) {
        if (handle)
            CloseHandle(handle);
        return NULL;
    }
    *request = (struct request){
        .listener = {.kind = kind, .family = FAMILY_IPV4, .once = true, .hear = hear},
        .next = requests,
        .overlapped = overlapped,
        .callers_event = overlapped->hEvent,
        .handle = handle,
        .is_pending = true,
    };
    requests = request;
    ResetEvent(handle);
    if (overlapped->hEvent)
        ResetEvent(overlapped->hEvent);
    overlapped->Internal = STATUS_PENDING;
    return request;
}

static DWORD start(const char *call, enum helper_kind kind, HANDLE *handle, OVERLAPPED *overlapped)
{
    if (!os_lock_acquire_unless_dead(&lock))
        return ERROR_CANCELLED;

    const bool is_duplicate = find_pending(overlapped) != NULL;
    struct request *request = is_duplicate ? NULL : begin(kind, overlapped);

    os_lock_release(&lock);
    if (is_duplicate)
        return refuse(call, "a request with this OVERLAPPED is still pending");
    if (!request)
        return ERROR_NOT_ENOUGH_MEMORY;
    if (handle)
        *handle = request->handle;

    const DWORD error = watch_add(&request->listener);

    if (error == NO_ERROR)
        return ERROR_IO_PENDING;
    os_lock_acquire(&lock);
    request->callers_event = NULL;
    complete(request, REQUEST_CANCELLED);
    os_lock_release(&lock);
    return error;
}

static DWORD await_change(const char *call, enum helper_kind kind)
{
    OVERLAPPED overlapped = {.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL)};

    if (!overlapped.hEvent)
        return ERROR_NOT_ENOUGH_MEMORY;

    const DWORD result = start(call, kind, NULL, &overlapped);

    if (result == ERROR_IO_PENDING)
        WaitForSingleObject(overlapped.hEvent, INFINITE);
    CloseHandle(overlapped.hEvent);
    return result == ERROR_IO_PENDING ? NO_ERROR : result;
}

static DWORD notify(const char *call, enum helper_kind kind, HANDLE *handle, OVERLAPPED *overlapped)
{
    DWORD result;

    if (!handle && !overlapped)
        result = await_change(call, kind);
    else if (!overlapped || IsBadWritePtr(overlapped, sizeof *overlapped) ||
             (handle && IsBadWritePtr(handle, sizeof *handle)))
        result = refuse(call, "the OVERLAPPED, or the place for the handle, cannot be written");
    else
        result = start(call, kind, handle, overlapped);
    SetLastError(result);
    return result;
}

DWORD WINAPI NotifyRouteChange(HANDLE *handle, OVERLAPPED *overlapped)
{
    return notify(__func__, HELPER_ROUTE, handle, overlapped);
}

DWORD WINAPI NotifyAddrChange(HANDLE *handle, OVERLAPPED *overlapped)
{
    return notify(__func__, HELPER_ADDRESS, handle, overlapped);
}

static bool cancel(const OVERLAPPED *overlapped)
{
    if (!os_lock_acquire_unless_dead(&lock))
        return false;

    struct request *request = find_pending(overlapped);
    const bool is_ours = request && !request->is_being_cancelled;

    if (is_ours)
        request->is_being_cancelled = true;
    os_lock_release(&lock);
    if (!is_ours)
        return false;

    /* At exit the watch's thread is dead, perhaps with its lock held. */
    const bool cancelled = os_process_is_exiting() || watch_remove(&request->listener);

    os_lock_acquire(&lock);
    if (cancelled)
        complete(request, REQUEST_CANCELLED);
    request->is_being_cancelled = false;
    os_lock_release(&lock);
    return cancelled;
}

BOOL WINAPI CancelIPChangeNotify(OVERLAPPED *overlapped)
{
    if (cancel(overlapped))
        return TRUE;
    SetLastError(ERROR_NOT_FOUND);
    return FALSE;
}
