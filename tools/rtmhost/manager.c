/*
 * The main loop. It starts the protocols, polls the interfaces, handles messages and reloads, and
 * stops the protocols at the end.
 */
#include "manager.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "../common/output.h"
#include "../common/wide.h"
#include "addresses.h"
#include "bindings.h"
#include "messages.h"
#include "own_routes.h"
#include "signals.h"
#include "state.h"
#include "table.h"

enum {
    POLL_MILLISECONDS = 250,
};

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
    message("rtmhost: interface %s (%" PRIu32 "): %s%s", interface->name.text, interface->index,
            interface->has_media ? status : "no carrier", list);
}

static bool describe_changes(const struct interfaces *before, const struct interfaces *after)
{
    bool changed = false;

    for (size_t i = 0; i < before->count; i++) {
        if (!interfaces_find(after, before->at[i].index)) {
            message("rtmhost: interface %s (%" PRIu32 "): gone", before->at[i].name.text,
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

/* Routes first: a protocol that hears of an address finds its subnet in the table. */
static void propagate_state(bool reloaded)
{
    own_routes_update();
    for (size_t i = 0; i < protocols.count; i++) {
        if (protocol_is_live(&protocols.at[i]))
            bindings_update(&protocols.at[i], reloaded);
    }
}

/* A failure leaves everything as it was, and is named once. */
static bool poll_interfaces(void)
{
    static DWORD last_status;
    struct interfaces interfaces;
    const DWORD status = interfaces_read(&state.interfaces, &interfaces);

    if (status == NO_ERROR && describe_changes(&state.interfaces, &interfaces)) {
        state_set_interfaces(&interfaces);
        propagate_state(false);
    } else {
        interfaces_free(&interfaces);
    }
    if (status != NO_ERROR && status != last_status) {
        const struct narrow reason = error_text(status);
        message("rtmhost: cannot list the interfaces (%s)", reason.text);
    }
    last_status = status;
    return status == NO_ERROR;
}

static uint32_t lowest_address(void)
{
    uint32_t lowest = 0;

    for (size_t i = 0; i < state.interfaces.count; i++) {
        const struct addresses *addresses = &state.interfaces.at[i].addresses[FAMILY_IPV4];

        for (size_t j = 0; j < addresses->count; j++) {
            const uint32_t bits = ipv4_bits(&addresses->at[j]);

            if (!is_loopback(&addresses->at[j]) && (lowest == 0 || ntohl(bits) < ntohl(lowest)))
                lowest = bits;
        }
    }
    return lowest;
}

/* A mistyped name looks like an interface that does not exist yet, so each is reported. */
static void report_waiting(void)
{
    own_routes_report_waiting();
    for (size_t i = 0; i < protocols.count; i++) {
        const struct protocol *protocol = &protocols.at[i];
        const struct protocol_config *config =
            config_find_protocol(&state.config, protocol->family, protocol->id);

        if (!protocol_is_live(protocol))
            continue;
        if (config->interfaces.count == 0 && protocol->calls.pfnAddInterface &&
            !(protocol->calls.fSupportedFunctionality & RF_ADD_ALL_INTERFACES))
            protocol_say(protocol,
                         "it has no interfaces: give it 'interface' lines in a --config file");
        for (size_t j = 0; j < config->interfaces.count; j++) {
            const struct interface_config *entry = &config->interfaces.at[j];

            if (entry->origin != ORIGIN_WILDCARD &&
                !interfaces_find_named(&state.interfaces, &entry->name))
                protocol_say(protocol, "it waits for interface %s", entry->name.text);
        }
    }
}

static bool needs_restart(const struct config *config)
{
    for (size_t i = 0; i < state.config.protocols.count; i++) {
        const struct protocol_config *before = &state.config.protocols.at[i];
        const struct protocol_config *after =
            config_find_protocol(config, before->family, before->id);

        if (!after || wcscmp(before->dll, after->dll) != 0)
            return true;
    }
    return config->protocols.count != protocols.count ||
           config->router_id != state.config.router_id;
}

static void reload(const struct config_sources *sources)
{
    struct config config;
    const bool readable = config_load(sources, &config);

    if (!readable || needs_restart(&config)) {
        message("rtmhost: not reloaded: %s",
                readable ? "other protocols, DLLs or router id take a restart"
                         : "the configuration stays as it was");
        config_free(&config);
        return;
    }
    state_set_config(&config);
    for (size_t i = 0; i < protocols.count; i++) {
        struct protocol *protocol = &protocols.at[i];

        if (protocol_is_live(protocol))
            protocol_set_info(protocol,
                              &config_find_protocol(&config, protocol->family, protocol->id)->info);
    }
    propagate_state(true);
    report_waiting();
    message("rtmhost: reloaded");
}

/*
 * Waits until `deadline` at most, for one of `handles` or for messages, which it handles. Returns
 * the handle that was set, or NULL. The wait is alertable, for I/O that a DLL began on this thread.
 */
static HANDLE serve(const HANDLE handles[], size_t count, ULONGLONG deadline)
{
    static size_t first; /* moves on, because a wait favours the first event that is set */
    HANDLE events[MAXIMUM_WAIT_OBJECTS];
    struct protocol *owners[MAXIMUM_WAIT_OBJECTS] = {0};
    const ULONGLONG now = GetTickCount64();
    const DWORD timeout = deadline > now ? (DWORD)(deadline - now) : 0;

    for (size_t i = 0; i < count; i++)
        events[i] = handles[i];
    first++;
    for (size_t i = 0; i < protocols.count; i++) {
        struct protocol *protocol = &protocols.at[(first + i) % protocols.count];

        if (protocol_is_live(protocol)) {
            owners[count] = protocol;
            events[count++] = protocol->event;
        }
    }

    const DWORD result = WaitForMultipleObjectsEx((DWORD)count, events, FALSE, timeout, TRUE);
    if (result == WAIT_FAILED)
        Sleep(timeout);
    if (result >= count)
        return NULL;
    if (!owners[result])
        return events[result];
    messages_drain(owners[result]);
    return NULL;
}

static bool start_protocols(void)
{
    bool any_started = state.config.protocols.count == 0;

    for (size_t i = 0; i < state.config.protocols.count; i++)
        protocol_declare(&state.config.protocols.at[i]);
    for (size_t i = 0; i < protocols.count; i++) {
        protocol_start(&protocols.at[i], &state.config.protocols.at[i]);
        any_started |= protocol_is_live(&protocols.at[i]);
    }
    propagate_state(false);
    for (size_t i = 0; i < protocols.count; i++)
        protocol_complete_start(&protocols.at[i]);
    propagate_state(false); /* autostatic updates wait for StartComplete */
    return any_started;
}

static void stop_protocol(struct protocol *protocol)
{
    signals_note_progress(protocol->title);
    protocol_stop(protocol);
    signals_note_progress(protocol->title);

    const ULONGLONG deadline = GetTickCount64() + STOP_SECONDS * 1000ULL;
    while (protocol->phase == PHASE_STOPPING && GetTickCount64() < deadline)
        serve(NULL, 0, deadline);
    if (protocol->phase == PHASE_STOPPING) {
        protocol_say(protocol, "it did not stop within %d seconds", STOP_SECONDS);
        protocol->phase = PHASE_STOPPED;
        protocol->failed = true;
    }
}

static bool stop_protocols(void)
{
    bool faultless = true;

    for (size_t i = 0; i < protocols.count; i++) {
        signals_note_progress(protocols.at[i].title);

        /*
         * Handle its pending messages first: data that it wants saved can be fetched only while it
         * still has its interfaces.
         */
        if (protocol_is_live(&protocols.at[i]) &&
            WaitForSingleObject(protocols.at[i].event, 0) == WAIT_OBJECT_0)
            messages_drain(&protocols.at[i]);
        if (protocol_is_live(&protocols.at[i]))
            bindings_delete_all(&protocols.at[i]);
    }
    for (size_t i = 0; i < protocols.count; i++) {
        if (protocol_is_live(&protocols.at[i]))
            stop_protocol(&protocols.at[i]);
        faultless &= !protocols.at[i].failed;
    }
    return faultless;
}

static void run_until_stopped(const struct config_sources *sources, const struct signals *signals)
{
    const HANDLE handles[] = {signals->stop, signals->reload};
    ULONGLONG next_poll = 0;
    HANDLE signalled = NULL;

    while (signalled != signals->stop) {
        if (signalled == signals->reload)
            reload(sources);
        if (GetTickCount64() >= next_poll) {
            poll_interfaces();
            next_poll = GetTickCount64() + POLL_MILLISECONDS;
        }
        signalled = serve(handles, COUNT_OF(handles), next_poll);
    }
}

bool manager_run(const struct config_sources *sources, const struct config *config)
{
    const struct signals *signals = signals_listen(sources->file);
    struct problem problem;
    WSADATA sockets;

    if (!signals || WSAStartup(MAKEWORD(2, 2), &sockets) != 0) {
        message("rtmhost: cannot set up its events and sockets");
        return false;
    }
    if (!table_open(&problem)) {
        message("rtmhost: %s", problem.text);
        return false;
    }
    state_set_config(config);
    if (!poll_interfaces())
        return false;
    own_routes_update();
    state.router_id = config->router_id != 0 ? config->router_id : lowest_address();
    if (!start_protocols()) {
        message("rtmhost: no protocol could be started");
        return false;
    }
    report_waiting();
    message("rtmhost: running");
    run_until_stopped(sources, signals);

    message("rtmhost: stopping");
    const bool faultless = stop_protocols();

    /*
     * Deregistering calls back the entities that remain, and a protocol that failed may hang in
     * that callback.
     */
    signals_note_progress(NULL);
    if (faultless) {
        own_routes_withdraw();
        table_close();
    }
    return faultless;
}
