/* References on IPv4 forwarding. The process's connection holds it while there are any. */
#include "iphlpapi/ask/ask.h"
#include "iphlpapi/base/wine.h"
#include "lib/os/os.h"

struct reference {
    struct reference *next;
    const OVERLAPPED *name; /* never read or written */
};

static struct os_lock lock;
static struct reference *references;

static DWORD enable(const char *call, const OVERLAPPED *name)
{
    const struct helper_message question = helper_question(HELPER_HOLD_FORWARDING, HELPER_NOTHING);
    struct reference *reference = os_alloc(sizeof *reference);
    const DWORD error = reference ? ask_for_change(call, &question) : ERROR_NOT_ENOUGH_MEMORY;

    if (error != NO_ERROR) {
        os_free(reference);
        return error;
    }
    *reference = (struct reference){references, name};
    references = reference;
    return ERROR_IO_PENDING;
}

static DWORD unenable(const char *call, const OVERLAPPED *name)
{
    const struct helper_message question =
        helper_question(HELPER_RELEASE_FORWARDING, HELPER_NOTHING);
    struct reference **link = &references;

    while (*link && (*link)->name != name)
        link = &(*link)->next;

    struct reference *reference = *link;

    if (!reference)
        return refuse(call, "EnableRouter has not succeeded with this OVERLAPPED");
    *link = reference->next;
    os_free(reference);
    return references ? NO_ERROR : ask_for_change(call, &question);
}

static DWORD locked(DWORD (*act)(const char *call, const OVERLAPPED *name), const char *call,
                    const OVERLAPPED *name)
{
    if (!name)
        return refuse(call, "the OVERLAPPED is NULL");
    wine_open();
    if (!os_lock_acquire_unless_dead(&lock))
        return ERROR_CAN_NOT_COMPLETE;

    const DWORD result = act(call, name);

    os_lock_release(&lock);
    return result;
}

DWORD WINAPI EnableRouter(HANDLE *handle, OVERLAPPED *overlapped)
{
    const DWORD result = locked(enable, __func__, overlapped);

    (void)handle;
    SetLastError(result);
    return widened(result);
}

DWORD WINAPI UnenableRouter(OVERLAPPED *overlapped, DWORD *count)
{
    const DWORD error = locked(unenable, __func__, overlapped);

    if (error == NO_ERROR && count)
        *count = INT32_MAX;
    return widened(error);
}
