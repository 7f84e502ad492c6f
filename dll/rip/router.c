/* Starts and stops RIP on each network, and runs the worker, which reads and keeps the timers. */
#define _CRT_RAND_S

#include "rip.h"

#include <stdlib.h>

#include "lib/os/win32_thread.h"

enum {
    STOPPING_PAUSE_MS = 1000
};

static const char *advice_on(DWORD error)
{
    if (error == WSAEACCES)
        return ": port 520 is privileged; see net.ipv4.ip_unprivileged_port_start";
    if (error == WSAEINVAL) /* a socket is tied to its interface only through the address */
        return ": RIP needs an address that is on no other interface";
    return error == WSAEADDRINUSE ? ": another program has port 520" : "";
}

static void start_network(struct binding *local, const struct network_settings *settings)
{
    const DWORD error = network_open(local, settings);

    if (!error) {
        log_line(LOG_EVENTS, "%s on %s/%u", settings->mode == MODE_ACTIVE ? "running" : "listening",
                 address_text(local->address).text, local->subnet.length);
        send_request(router.networks);
        if (settings->mode == MODE_ACTIVE)
            request_queue(router.networks, everyone.to);
        SetEvent(router.wake);
    } else if (error != local->error) {
        log_line(LOG_ERRORS, "cannot run on %s yet (error %lu)%s",
                 address_text(local->address).text, error, advice_on(error));
    }
    local->error = error;
}

static void stop_network(struct network *network, bool withdraw)
{
    if (withdraw)
        withdraw_all(network);
    log_line(LOG_EVENTS, "stopped on %s/%u", address_text(network->local.address).text,
             network->local.subnet.length);
    network_close(network);
}

static bool is_bound_at(const struct iface *iface, const struct binding *local)
{
    for (size_t i = 0; i < iface->binding_count; i++) {
        const struct binding *bound = &iface->bindings[i];

        if (bound->address == local->address && bound->subnet.length == local->subnet.length &&
            bound->peer == local->peer)
            return true;
    }
    return false;
}

/* RIP runs on only one of our addresses in a subnet, or neighbours would see several routers. */
static bool has_network_for(const struct binding *local)
{
    for (const struct network *network = router.networks; network; network = network->next) {
        if (network->local.iface_index == local->iface_index &&
            prefix_contains(network->local.subnet, local->address) &&
            (local->peer == 0 || network_reaches(network, local->peer)))
            return true;
    }
    return false;
}

static void report_if_left_out(struct iface *iface)
{
    const bool left_out = router.start_completed && !iface->loopback && iface_is_left_out(iface);

    for (size_t i = 0; i < iface->binding_count; i++) {
        struct binding *local = &iface->bindings[i];

        if (left_out && !local->left_out)
            log_line(LOG_EVENTS,
                     "left out %s/%u: to run there, write 'interface NAME' under the protocol",
                     address_text(local->address).text, local->subnet.length);
        local->left_out = left_out;
    }
}

void iface_refresh(struct iface *iface)
{
    struct network_settings settings;

    if (router.pause_ends != 0)
        return;
    report_if_left_out(iface);
    settings_inherit(&iface->settings, iface->named, &router.settings.iface, &settings);
    const bool wanted = router.start_completed && iface->enabled && !iface->unplugged &&
                        !iface->loopback && settings.mode != MODE_OFF;

    for (struct network *network = router.networks, *next; network; network = next) {
        next = network->next;
        if (network->local.iface_index != iface->index)
            continue;

        const bool bound = is_bound_at(iface, &network->local);
        if (wanted && bound && settings_can_follow(&network->settings, &settings))
            network->settings = settings;
        else
            stop_network(network, bound && !iface->unplugged);
    }
    for (size_t i = 0; wanted && i < iface->binding_count; i++) {
        if (!has_network_for(&iface->bindings[i]))
            start_network(&iface->bindings[i], &settings);
    }
}

static void refresh_all(void)
{
    for (struct iface *iface = router.ifaces; iface; iface = iface->next)
        iface_refresh(iface);
}

/*
 * A manager deletes every interface as it stops, and a graceful restart must withdraw nothing. So
 * the router also pauses, lest the other interfaces say that this one's routes are lost. An
 * interface with no network causes no pause, or containers that come and go would never let it end.
 */
void iface_delete(struct iface *iface)
{
    const bool graceful = router.settings.restart_ms != 0;
    struct iface **position = &router.ifaces;

    for (struct network *network = router.networks, *next; network; network = next) {
        next = network->next;
        if (network->local.iface_index != iface->index)
            continue;
        if (graceful)
            router_pause(STOPPING_PAUSE_MS);
        stop_network(network, !graceful);
    }
    while (*position != iface)
        position = &(*position)->next;
    *position = iface->next;
    free(iface->bindings);
    free(iface);
}

/* Timers vary, or the routers of a network would fall into step (RFC 2453, section 3.8). */
static uint32_t random_between(uint32_t low, uint32_t high)
{
    unsigned random = 0;

    rand_s(&random);
    return low + random % (high - low + 1);
}

/* Each run_ function does what is due, and returns when to look again: `now` if more is left. */
static uint64_t run_regular_update(uint64_t now)
{
    const uint32_t update = router.settings.update_ms;
    const bool begins = !router.update && now >= router.next_update;
    size_t sent = 0;

    if (begins) {
        router.update = walk_begin();
        router.next_update = now + random_between(update - update / 6, update + update / 6);
    }
    if (router.update && !announce_step(router.update, &everyone, &sent))
        walk_end(&router.update);
    if (begins)
        refresh_all(); /* tries again the sockets that could not be opened */
    return router.update ? now : router.next_update;
}

/* Between two triggered updates, changes wait in the table, which keeps one per destination. */
static uint64_t run_triggered_update(uint64_t now)
{
    const uint32_t trigger = router.settings.trigger_ms;
    size_t sent = 0;

    if (now < router.next_trigger)
        return router.next_trigger;

    const bool more = announce_step(NULL, &everyone, &sent);
    router.triggering |= sent > 0;
    if (more)
        return now;
    if (!router.triggering)
        return NEVER;
    router.triggering = false;
    router.next_trigger = now + random_between(trigger / 5, trigger);
    return router.next_trigger;
}

static uint64_t run_restart(uint64_t now)
{
    if (router.restart_ends == 0)
        return NEVER;
    if (now >= router.next_request) { /* in case a request or its answer was lost */
        for (const struct network *network = router.networks; network; network = network->next)
            send_request(network);
        router.next_request = NEVER;
    }
    if (now < router.restart_ends)
        return min(router.next_request, router.restart_ends);
    log_line(LOG_EVENTS, "the graceful restart is over");
    router.restart_ends = 0;
    return NEVER;
}

/* Windows' min() would evaluate an argument twice. */
static uint64_t earlier(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t run_turn(void)
{
    if (router.pause_ends != 0) {
        if (GetTickCount64() < router.pause_ends)
            return router.pause_ends;
        router.pause_ends = 0;
        refresh_all();
    }
    bool more = false;
    for (struct network *network = router.networks; network; network = network->next)
        more |= input_read(network);

    const uint64_t now = GetTickCount64();
    uint64_t due = run_restart(now);
    if (choose_changed() || more)
        due = now;
    due = earlier(due, kept_due());
    due = earlier(due, run_regular_update(now));
    due = earlier(due, run_triggered_update(now));
    for (struct network *network = router.networks; network; network = network->next)
        due = earlier(due, request_step(network, now));
    return due;
}

static DWORD WINAPI work(LPVOID unused)
{
    (void)unused;
    AcquireSRWLockExclusive(&router.lock);
    while (!router.stopping) {
        const uint64_t due = router.start_completed ? run_turn() : NEVER;
        const uint64_t now = GetTickCount64();

        ReleaseSRWLockExclusive(&router.lock);
        if (due <= now)
            Sleep(STEP_PAUSE_MS);
        else
            WaitForSingleObject(router.wake, due == NEVER ? INFINITE : (DWORD)(due - now));
        AcquireSRWLockExclusive(&router.lock);
    }
    ReleaseSRWLockExclusive(&router.lock);
    return 0;
}

DWORD router_start(void)
{
    WSADATA winsock;

    DWORD error = (DWORD)WSAStartup(MAKEWORD(2, 2), &winsock);
    if (error)
        return error;

    router.start_completed = router.stopping = router.triggering = false;
    router.next_update = router.next_trigger = router.pause_ends = router.restart_ends = 0;
    router.wake = CreateEvent(NULL, FALSE, FALSE, NULL);
    error = router.wake ? table_open() : GetLastError();
    if (!error) {
        router.worker = win32_thread_create(work, NULL);
        if (router.worker)
            return NO_ERROR;
        error = GetLastError();
        table_close();
    }
    if (router.wake)
        CloseHandle(router.wake);
    WSACleanup();
    return error;
}

/*
 * A graceful restart first only collects offers. The first offer to come might replace a good route
 * that the kernel has kept, and its poisoned reverse would withdraw that route from a neighbour.
 * Meanwhile we say nothing of the routes that we have not chosen, so the neighbours keep them.
 */
void router_begin(void)
{
    const uint32_t restart = router.settings.restart_ms;

    if (restart != 0 && !router.start_completed) {
        log_line(LOG_EVENTS, "graceful restart: listening for %u ms before choosing routes",
                 restart);
        router.restart_ends = GetTickCount64() + restart;
        kept_read();
        router.next_request = router.restart_ends - restart / 2;
    }
    router.start_completed = true;
    router_update_now(); /* which opens the networks */
}

void router_update_now(void)
{
    router.next_update = router.next_trigger = 0;
    SetEvent(router.wake);
}

void router_pause(uint32_t milliseconds)
{
    const uint64_t end = GetTickCount64() + milliseconds;

    router.pause_ends = max(router.pause_ends, end);
    SetEvent(router.wake);
}

void router_stop(void)
{
    router.stopping = true;
    SetEvent(router.wake);
    ReleaseSRWLockExclusive(&router.lock);
    WaitForSingleObject(router.worker, INFINITE);
    AcquireSRWLockExclusive(&router.lock);

    while (router.ifaces)
        iface_delete(router.ifaces);
    router.restart_ends = 0;
    while (choose_changed()) {
        /* With no offer left, each round deletes more of the best routes. */
    }
    walk_end(&router.update);
    table_close();
    keys_close();
    kept_forget();
    CloseHandle(router.worker);
    CloseHandle(router.wake);
    router.worker = NULL;
    WSACleanup();
}
