/* Polls, logs what has changed, and tells the router. */
#include "rtmhost/router/poller.h"

#include <inttypes.h>
#include <string.h>

#include "lib/text/wide.h"
#include "rtmhost/router/router.h"
#include "rtmhost/routes/own_routes.h"
#include "rtmhost/routes/state.h"

enum {
    POLL_MILLISECONDS = 250,
};

static SRWLOCK turn = SRWLOCK_INIT; /* held for each look, and for good by poller_stop */

static void describe(const struct interface *interface)
{
    const char *status = interface->enabled ? "up" : "down";
    char list[MAX_LINE] = "";

    for (size_t family = 0; family < FAMILY_COUNT; family++) {
        const struct addresses *addresses = &interface->addresses[family];

        /* A list that is too long ends after a whole address. */
        for (size_t i = 0; i < addresses->count && strlen(list) < MAX_LINE - 2 * PREFIX_TEXT_SIZE;
             i++)
            text_append(list, sizeof list, ", %s", prefix_to_text(&addresses->at[i]).text);
    }
    log_info("interface %s (%" PRIu32 "): %s%s", interface->name.text, interface->index,
             interface->has_media ? status : "no carrier", list);
}

static bool describe_changes(const struct interfaces *before, const struct interfaces *after)
{
    bool changed = false;

    for (size_t i = 0; i < before->count; i++) {
        if (!interfaces_find(after, before->at[i].index)) {
            log_info("interface %s (%" PRIu32 "): gone", before->at[i].name.text,
                     before->at[i].index);
            changed = true;
        }
    }
    for (size_t i = 0; i < after->count; i++) {
        const struct interface *old = interfaces_find(before, after->at[i].index);

        if (!old || !interface_equal(old, &after->at[i])) {
            describe(&after->at[i]);
            changed = true;
        }
    }
    return changed;
}

/* A failure leaves everything as it was, and is named once. */
static bool poll_interfaces(void)
{
    static DWORD last_status;
    struct interfaces interfaces;
    const DWORD status = interfaces_read(&state.interfaces, &interfaces);

    if (status == NO_ERROR && describe_changes(&state.interfaces, &interfaces))
        router_set_interfaces(&interfaces);
    else
        interfaces_free(&interfaces);
    if (status != NO_ERROR && status != last_status)
        log_error("cannot list the interfaces (%s)", error_text(status).text);
    last_status = status;
    return status == NO_ERROR;
}

static DWORD WINAPI keep_polling(void *unused)
{
    (void)unused;
    for (;;) {
        Sleep(POLL_MILLISECONDS);
        AcquireSRWLockExclusive(&turn);
        poll_interfaces();
        own_routes_follow_gateways();
        ReleaseSRWLockExclusive(&turn);
    }
    return 0;
}

static bool can_list_interfaces(void)
{
    struct interfaces interfaces;
    const DWORD status = interfaces_read(&state.interfaces, &interfaces);

    interfaces_free(&interfaces);
    return status == NO_ERROR;
}

bool poller_start(uint32_t seconds)
{
    const ULONGLONG deadline = GetTickCount64() + seconds * 1000ULL;

    while (GetTickCount64() < deadline && !can_list_interfaces())
        Sleep(POLL_MILLISECONDS);
    if (!poll_interfaces())
        return false;
    if (CloseHandle(CreateThread(NULL, 0, keep_polling, NULL, 0, NULL)))
        return true;
    log_error("cannot start the thread that polls the interfaces");
    return false;
}

void poller_stop(void)
{
    AcquireSRWLockExclusive(&turn);
}
