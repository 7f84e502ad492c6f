/* Keeps the list of protocols, and posts the state to each whenever it changes. */
#include "rtmhost/router/router.h"

#include "rtmhost/proto/support.h"
#include "rtmhost/proto/thread.h"
#include "rtmhost/routes/own_routes.h"

static SRWLOCK control_lock = SRWLOCK_INIT;

/* Held from a change of the state until it is posted, and never while waiting for a protocol. */
static SRWLOCK change_lock = SRWLOCK_INIT;

void router_lock(void)
{
    AcquireSRWLockExclusive(&control_lock);
}

void router_unlock(void)
{
    ReleaseSRWLockExclusive(&control_lock);
}

static void post_state(struct protocol *protocol, bool reloaded)
{
    if (config_find_protocol(state_config(), protocol->family, protocol->id) &&
        protocol->phase != PHASE_STOPPED)
        thread_post_state(protocol, reloaded);
}

static void post_state_to_all(bool reloaded)
{
    for (struct protocol *protocol = protocols; protocol; protocol = protocol->next)
        post_state(protocol, reloaded);
}

void router_set_config(struct config *config, bool on_trial, bool reloaded)
{
    AcquireSRWLockExclusive(&change_lock);
    state_set_config(config, on_trial);
    if (!on_trial)
        own_routes_update();
    post_state_to_all(reloaded);
    ReleaseSRWLockExclusive(&change_lock);
}

DWORD router_poll(void)
{
    struct state state = state_hold();
    struct interfaces *interfaces = allocate_zeroed(sizeof *interfaces);
    const DWORD status = interfaces_read(state.interfaces, interfaces);

    if (status == NO_ERROR && interfaces_log_changes(state.interfaces, interfaces)) {
        AcquireSRWLockExclusive(&change_lock);
        state_set_interfaces(interfaces);
        own_routes_update();
        post_state_to_all(false);
        ReleaseSRWLockExclusive(&change_lock);
    } else {
        interfaces_free(interfaces);
    }
    state_release(&state);
    own_routes_follow_gateways();
    return status;
}

struct protocol *router_find(enum family family, uint32_t id)
{
    for (struct protocol *protocol = protocols; protocol; protocol = protocol->next) {
        if (protocol->family == family && protocol->id == id && protocol->phase != PHASE_STOPPED)
            return protocol;
    }
    return NULL;
}

/* The link that points at the protocol, or else the one at the end of the list. */
static struct protocol *_Atomic *link_to(enum family family, uint32_t id)
{
    struct protocol *_Atomic *link = &protocols;

    for (struct protocol *next; (next = *link) && (next->family != family || next->id != id);)
        link = &next->next;
    return link;
}

static void remove_protocol(enum family family, uint32_t id)
{
    struct protocol *_Atomic *link = link_to(family, id);
    const struct protocol *protocol = *link;

    if (protocol)
        *link = protocol->next;
}

/* The new protocol goes last. If it has run before, the stopped one leaves the list. */
static struct protocol *add_protocol(const struct protocol_config *config)
{
    struct protocol *protocol = thread_create(config);

    remove_protocol(config->family, config->id);
    AcquireSRWLockExclusive(&change_lock);
    *link_to(config->family, config->id) = protocol;
    post_state(protocol, false);
    ReleaseSRWLockExclusive(&change_lock);
    return protocol;
}

static bool lead_to(struct protocol *protocol, enum target target)
{
    thread_post_target(protocol, target);
    return thread_await(protocol, BLOCKED_SECONDS);
}

static void lead_all_to(enum target target)
{
    for (struct protocol *protocol = protocols; protocol; protocol = protocol->next)
        lead_to(protocol, target);
}

static uint32_t lowest_address(const struct interfaces *interfaces)
{
    uint32_t lowest = 0;

    for (size_t i = 0; i < interfaces->count; i++) {
        const struct addresses *addresses = &interfaces->at[i].addresses[FAMILY_IPV4];

        for (size_t j = 0; j < addresses->count; j++) {
            const uint32_t bits = ipv4_bits(&addresses->at[j]);

            if (!is_loopback(&addresses->at[j]) && (lowest == 0 || ntohl(bits) < ntohl(lowest)))
                lowest = bits;
        }
    }
    return lowest;
}

bool router_start(void)
{
    struct state state = state_hold();
    const struct config *config = state.config;
    bool any_left = config->protocols.count == 0;

    own_routes_update();
    support_set_router_id(config->router_id != 0 ? config->router_id
                                                 : lowest_address(state.interfaces));
    for (size_t i = 0; i < config->protocols.count; i++)
        add_protocol(&config->protocols.at[i]);
    state_release(&state);
    for (enum target target = TARGET_STARTED; target <= TARGET_RUNNING; target++)
        lead_all_to(target);
    for (const struct protocol *protocol = protocols; protocol; protocol = protocol->next)
        any_left |= protocol->phase != PHASE_STOPPED || !protocol->failed;
    return any_left;
}

static bool await_stop(const struct protocol *protocol)
{
    if (thread_await(protocol, STOP_SECONDS))
        return true;
    protocol_say(protocol, LOG_ERROR, "it does not return from %s; giving up",
                 watch_call(&protocol->watch).text);
    return false;
}

bool router_stop(void)
{
    bool faultless = true;

    lead_all_to(TARGET_UNBOUND);
    lead_all_to(TARGET_STOPPED);
    for (const struct protocol *protocol = protocols; protocol; protocol = protocol->next)
        faultless &= await_stop(protocol) && !protocol->failed;
    return faultless;
}

DWORD router_launch(const struct protocol_config *config)
{
    struct protocol *protocol = add_protocol(config);

    if (!lead_to(protocol, TARGET_RUNNING))
        return ERROR_TIMEOUT;
    if (protocol->phase == PHASE_STOPPED)
        remove_protocol(config->family, config->id);
    return protocol->failed ? ERROR_CAN_NOT_COMPLETE : NO_ERROR;
}

DWORD router_retire(struct protocol *protocol)
{
    const bool had_failed = protocol->failed;

    thread_post_target(protocol, TARGET_STOPPED);
    if (!await_stop(protocol))
        return ERROR_TIMEOUT;
    remove_protocol(protocol->family, protocol->id);
    return protocol->failed && !had_failed ? ERROR_CAN_NOT_COMPLETE : NO_ERROR;
}

/* A mistyped name looks like an interface that does not exist yet, so each is reported. */
static void report_missing_interfaces(const struct protocol *protocol,
                                      const struct protocol_config *config,
                                      const struct interfaces *interfaces)
{
    if (config->interfaces.count == 0 && protocol->calls.pfnAddInterface &&
        !(protocol->calls.fSupportedFunctionality & RF_ADD_ALL_INTERFACES))
        protocol_say(protocol, LOG_WARNING,
                     "it has no interfaces: give it 'interface' lines in a --config file");
    for (size_t i = 0; i < config->interfaces.count; i++) {
        const struct interface_config *entry = &config->interfaces.at[i];

        if (entry->origin != ORIGIN_WILDCARD && !entry->withheld &&
            !interfaces_find_named(interfaces, &entry->name))
            protocol_say(protocol, LOG_WARNING, "it waits for interface %s", entry->name.text);
    }
}

void router_report_waiting(void)
{
    struct state state = state_hold();

    own_routes_report_waiting();
    for (const struct protocol *protocol = protocols; protocol; protocol = protocol->next) {
        const struct protocol_config *config =
            config_find_protocol(state.config, protocol->family, protocol->id);

        if (config && protocol_is_live(protocol))
            report_missing_interfaces(protocol, config, state.interfaces);
    }
    state_release(&state);
}
