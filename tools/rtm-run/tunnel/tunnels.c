#include "rtm-run/tunnel/tunnels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "lib/wire/rings.h"
#include "rtm-run/iface/addresses.h"
#include "rtm-run/ipc/peer.h"
#include "rtm-run/tunnel/device.h"
#include "rtm-run/tunnel/pump.h"

enum {
    MAX_ADAPTERS = 64,
    MAX_RING_MIB = 1024, /* of all sessions together */
};

struct adapter {
    LIST_ENTRY(adapter) link;
    struct device device;
    const struct stream *creator;
    const struct stream *session; /* or NULL; the next three are for it */
    uint32_t capacity;
    struct pump pump;
    struct task pump_end;
    struct task link_end;
    uint64_t earlier_drops;
};

/* A stream's `client`. */
struct handle {
    struct adapter *adapter; /* NULL until it has one, and once that has gone */
};

static struct {
    struct service service;
    struct ifaces *ifaces;
    const struct options *options;
    LIST_HEAD(, adapter) adapters;
    uint32_t adapter_count;
    uint32_t last_serial;
    uint64_t ring_bytes;
} tunnels;

#define REFUSE(status, ...) (may_tell_of_client() ? say(__VA_ARGS__) : (void)0, status)

static struct link *link_of(const struct adapter *adapter)
{
    return links_find(&tunnels.ifaces->kernel->links, adapter->device.index);
}

static uint64_t drops_of(const struct adapter *adapter)
{
    return adapter->earlier_drops + (adapter->session ? atomic_load(adapter->pump.drops) : 0);
}

static void count_drops(struct ifaces *ifaces)
{
    const struct adapter *adapter;

    (void)ifaces;
    LIST_FOREACH (adapter, &tunnels.adapters, link) {
        if (link_of(adapter))
            iface_of(link_of(adapter))->drops_out = drops_of(adapter);
    }
}

static void end_session(struct adapter *adapter)
{
    adapter->earlier_drops = drops_of(adapter);
    adapter->session = NULL;
    tunnels.ring_bytes -= (uint64_t)RING_COUNT * adapter->capacity;
    task_schedule(&adapter->pump_end, NEVER);
    loop_unwatch(adapter->pump.lifeline);
    pump_stop(&adapter->pump);
    device_set_carrier(&adapter->device, tunnels.ifaces, false);
}

static void remove_adapter(struct adapter *adapter)
{
    struct stream *stream;

    if (adapter->session)
        end_session(adapter);
    task_schedule(&adapter->link_end, NEVER);
    LIST_REMOVE(adapter, link);
    tunnels.adapter_count--;
    device_close(&adapter->device, tunnels.ifaces);
    TAILQ_FOREACH (stream, &tunnels.service.streams, link) {
        struct handle *handle = stream->client;

        if (handle->adapter != adapter)
            continue;
        handle->adapter = NULL;
        stream->is_closing = true;
        task_wake(&stream->writer);
    }
    free(adapter);
}

static void note_pump_end(struct task *task)
{
    struct adapter *adapter = OWNER_OF(task, struct adapter, pump_end);

    say("removed the link %s, because its pump has ended", adapter->device.name.chars);
    remove_adapter(adapter);
}

static void note_link_end(struct task *task)
{
    struct adapter *adapter = OWNER_OF(task, struct adapter, link_end);

    say("somebody has deleted the link %s, so its adapter has gone", adapter->device.name.chars);
    remove_adapter(adapter);
}

static void note_deletion(struct ifaces *ifaces, uint32_t index)
{
    struct adapter *adapter;

    (void)ifaces;
    LIST_FOREACH (adapter, &tunnels.adapters, link) {
        if (adapter->device.index == index)
            task_wake(&adapter->link_end);
    }
}

static void put_adapter(struct stream *stream, enum tunnel_kind kind, const struct link *link)
{
    const struct helper_link identity = iface_describe(link);
    struct tunnel_adapter item = {.index = link->index};

    memcpy(item.guid, identity.guid, sizeof item.guid);
    memcpy(item.alias, identity.alias, sizeof item.alias);
    memcpy(item.description, identity.description, sizeof item.description);
    stream_put(stream, (struct frame){(uint8_t)kind, 0, sizeof item}, &item);
}

static struct adapter *adapter_named(const char *alias)
{
    const struct link *link = iface_named(tunnels.ifaces, alias);
    struct adapter *adapter;

    LIST_FOREACH (adapter, &tunnels.adapters, link) {
        if (link && adapter->device.index == link->index)
            break;
    }
    return adapter;
}

static bool guid_is_in_use(const uint8_t *guid)
{
    const struct links *links = &tunnels.ifaces->kernel->links;

    for (uint32_t i = 0; i < links->count; i++) {
        const struct helper_link other = iface_describe(&links->at[i]);

        if (memcmp(other.guid, guid, sizeof other.guid) == 0)
            return true;
    }
    return false;
}

/* An older adapter of that name becomes "NAME 1", or the like. A machine's link cannot. */
static bool free_alias(struct stream *stream, const char *alias)
{
    const struct adapter *older = adapter_named(alias);

    if (!older)
        return !iface_named(tunnels.ifaces, alias);

    struct helper_link wanted = iface_describe(link_of(older));
    int length = (int)strnlen(alias, sizeof wanted.alias - sizeof " 4294967295");

    while (length > 0 && (alias[length] & 0xC0) == 0x80)
        length--;
    for (uint32_t number = 1; iface_named(tunnels.ifaces, wanted.alias); number++)
        snprintf(wanted.alias, sizeof wanted.alias, "%.*s %u", length, alias, number);
    if (iface_set(tunnels.ifaces, link_of(older), &wanted) != HELPER_DONE)
        return false;
    if (link_of(older))
        put_adapter(stream, TUNNEL_RENAMED, link_of(older));
    return true;
}

static struct helper_link identity_of(const struct tunnel_adapter *wanted)
{
    struct helper_link identity = {.type =
                                       wanted->is_tap ? HELPER_TYPE_ETHERNET : HELPER_TYPE_VIRTUAL,
                                   .flags = wanted->is_tap ? HELPER_LINK_DHCP : 0};

    if (memcmp(wanted->guid, identity.guid, sizeof identity.guid) != 0)
        memcpy(identity.guid, wanted->guid, sizeof identity.guid);
    else if (getrandom(identity.guid, sizeof identity.guid, 0) < 0)
        die("cannot get random bytes: %s", last_error());
    memcpy(identity.alias, wanted->alias, sizeof identity.alias);
    memcpy(identity.description, wanted->description, sizeof identity.description);
    return identity;
}

static enum tunnel_status make_adapter(struct stream *stream, const struct helper_link *identity,
                                       const char *program)
{
    struct control_table peer = {.source.origin = CONTROL_FROM_PROCESS};
    struct device device;

    if (program[0])
        snprintf(peer.source.name, sizeof peer.source.name, "%s", program);
    else
        peer_identify(stream->up, &peer);
    if (!device_open(&device, tunnels.ifaces, ++tunnels.last_serial, identity, &peer.source))
        return TUNNEL_FAILED;

    struct adapter *adapter = allocate(sizeof *adapter);

    *adapter = (struct adapter){.device = device,
                                .creator = stream,
                                .pump_end.run = note_pump_end,
                                .link_end.run = note_link_end};
    LIST_INSERT_HEAD(&tunnels.adapters, adapter, link);
    tunnels.adapter_count++;
    ((struct handle *)stream->client)->adapter = adapter;
    if (!link_of(adapter))
        return TUNNEL_NO_ADAPTER;
    put_adapter(stream, TUNNEL_ADAPTER, link_of(adapter));
    return TUNNEL_DONE;
}

static enum tunnel_status create(struct stream *stream, const struct tunnel_message *question)
{
    const struct helper_link identity = identity_of(&question->adapter);

    if (!tunnels.options->allows_tunnel)
        return REFUSE(TUNNEL_NOT_ALLOWED,
                      "did not make the adapter '%s', because that takes --allow tunnel",
                      identity.alias);
    if (tunnels.options->dry_run)
        return REFUSE(TUNNEL_DRY_RUN,
                      "did not make the adapter '%s', because a dry run makes no link",
                      identity.alias);
    if (tunnels.adapter_count == MAX_ADAPTERS)
        return REFUSE(TUNNEL_TOO_MANY,
                      "did not make the adapter '%s', because the run has %d and that is the most",
                      identity.alias, MAX_ADAPTERS);
    if (guid_is_in_use(identity.guid))
        return TUNNEL_GUID_IN_USE;
    if (!free_alias(stream, identity.alias))
        return REFUSE(
            TUNNEL_NAME_IN_USE,
            "did not make the adapter '%s', because a link of the machine's has that name",
            identity.alias);
    return make_adapter(stream, &identity, question->adapter.program);
}

static enum tunnel_status open_adapter(struct stream *stream, const struct tunnel_message *question)
{
    struct handle *handle = stream->client;
    struct adapter *adapter = adapter_named(question->adapter.alias);

    if (!adapter || adapter->device.is_tap)
        return TUNNEL_NO_ADAPTER;
    handle->adapter = adapter;
    put_adapter(stream, TUNNEL_ADAPTER, link_of(adapter));
    return TUNNEL_DONE;
}

static enum tunnel_status find_any(struct stream *stream, const struct tunnel_message *question)
{
    const struct adapter *adapter;

    (void)stream;
    (void)question;
    LIST_FOREACH (adapter, &tunnels.adapters, link) {
        if (!adapter->device.is_tap)
            return TUNNEL_DONE;
    }
    return TUNNEL_NO_ADAPTER;
}

static enum tunnel_status start(struct stream *stream, const struct tunnel_message *question)
{
    struct adapter *adapter = ((struct handle *)stream->client)->adapter;
    const uint64_t ring_bytes = tunnels.ring_bytes + (uint64_t)RING_COUNT * question->capacity;
    struct tunnel_session session;

    if (adapter->session)
        return TUNNEL_HAS_SESSION;
    if (ring_bytes > (uint64_t)MAX_RING_MIB << 20)
        return REFUSE(TUNNEL_TOO_MANY,
                      "did not start a session on %s, because the run's rings may take only %d MiB",
                      adapter->device.name.chars, MAX_RING_MIB);
    if (!pump_start(&adapter->pump, &adapter->device, question->capacity, &session))
        return TUNNEL_FAILED;
    adapter->session = stream;
    adapter->capacity = question->capacity;
    tunnels.ring_bytes = ring_bytes;
    loop_watch(adapter->pump.lifeline, 0, &adapter->pump_end);
    device_set_carrier(&adapter->device, tunnels.ifaces, true);
    stream_put(stream, (struct frame){TUNNEL_SESSION, 0, sizeof session}, &session);
    return TUNNEL_DONE;
}

static enum tunnel_status stop(struct stream *stream, const struct tunnel_message *question)
{
    struct adapter *adapter = ((struct handle *)stream->client)->adapter;

    (void)question;
    if (adapter->session == stream)
        end_session(adapter);
    return TUNNEL_DONE;
}

static enum tunnel_status end_arp(struct stream *stream, const struct tunnel_message *question)
{
    const struct adapter *adapter = ((struct handle *)stream->client)->adapter;

    (void)question;
    return device_end_arp(&adapter->device, tunnels.ifaces) ? TUNNEL_DONE : TUNNEL_FAILED;
}

static enum tunnel_status change_lease(struct stream *stream, const struct tunnel_message *question)
{
    const struct adapter *adapter = ((struct handle *)stream->client)->adapter;
    const struct helper_address lease =
        question->frame.code == TUNNEL_OFFER_LEASE ? question->lease : (struct helper_address){0};

    return address_offer_lease(tunnels.ifaces, adapter->device.index, &lease) == HELPER_DONE
               ? TUNNEL_DONE
               : TUNNEL_FAILED;
}

static const struct {
    enum tunnel_status (*answer)(struct stream *stream, const struct tunnel_message *question);
    bool needs_adapter;
} verbs[TUNNEL_VERB_COUNT] = {
    [TUNNEL_CREATE] = {create, false},
    [TUNNEL_OPEN] = {open_adapter, false},
    [TUNNEL_FIND_ANY] = {find_any, false},
    [TUNNEL_START] = {start, true},
    [TUNNEL_STOP] = {stop, true},
    [TUNNEL_END_ARP] = {end_arp, true},
    [TUNNEL_OFFER_LEASE] = {change_lease, true},
    [TUNNEL_END_LEASE] = {change_lease, true},
};

static const char *receive(struct stream *stream, const struct frame *frame)
{
    const struct handle *handle = stream->client;
    const char *fault = tunnel_check_question(frame);
    struct tunnel_message question;

    if (fault || stream->is_closing)
        return fault;
    if (stream_unsent(stream) > 0 || verbs[frame->code].needs_adapter != (handle->adapter != NULL))
        return "a question out of turn";
    memcpy(&question, frame, frame_bytes(frame));

    const enum tunnel_status status = verbs[frame->code].answer(stream, &question);

    stream_put(stream, (struct frame){WIRE_END, (uint8_t)status, 0}, NULL);
    return NULL;
}

static void open_handle(struct stream *stream, const struct greeting *greeting)
{
    (void)greeting;
    stream->client = allocate(sizeof(struct handle));
}

static void close_handle(struct stream *stream, const char *fault)
{
    struct adapter *adapter = ((struct handle *)stream->client)->adapter;

    if (fault && may_tell_of_client())
        say("dropped a tunnel's client, because it sent %s. Is the prefix's rtmtun.dll of this "
            "build?",
            fault);
    if (adapter && adapter->creator == stream)
        remove_adapter(adapter);
    else if (adapter && adapter->session == stream)
        end_session(adapter);
}

struct service *tunnels_open(struct ifaces *ifaces, const struct options *options)
{
    tunnels.service =
        (struct service){"a tunnel's client", open_handle, receive, .close = close_handle};
    tunnels.ifaces = ifaces;
    tunnels.options = options;
    service_init(&tunnels.service);
    ifaces->count_drops = count_drops;
    ifaces->note_deletion = note_deletion;
    return &tunnels.service;
}
