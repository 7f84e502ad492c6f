#include "rtm/mgm/callbacks.h"

#include "core/base/callout.h"
#include "rtm/mgm/mfe.h"

#ifdef __i386__
/*
 * Callbacks are stdcall, but MinGW's mgm.h declares them cdecl. This passes on ten words, which is
 * the most that any takes, and restores the stack pointer however many the callback removed.
 */
__attribute__((naked, noipa)) static void
call_either_convention(void (*callback)(void) __attribute__((unused)), ...)
{
    __asm__("push %ebp\n"
            "mov %esp, %ebp\n"
            "and $-16, %esp\n"
            "sub $8, %esp\n"
            ".irp offset, 48, 44, 40, 36, 32, 28, 24, 20, 16, 12\n"
            "pushl \\offset(%ebp)\n"
            ".endr\n"
            "call *8(%ebp)\n"
            "leave\n"
            "ret\n");
}
#define INVOKE(callback, ...) call_either_convention((void (*)(void))(callback), __VA_ARGS__)
#else
#define INVOKE(callback, ...) (callback)(__VA_ARGS__)
#endif

#define FLOW_ARGUMENTS(flow) \
    (flow).source, address_mask((flow).source), (flow).group, address_mask((flow).group)

/* A callback that is running. It lives on its thread's stack. */
struct running_callback {
    struct callout callout;
    struct debug_watch watch;
};

static void step_out(struct running_callback *running, const struct client *client,
                     const char *name, const struct flow *flow)
{
    const uint32_t protocol = client->protocol;
    const uint32_t component = client->component;

    callout_begin(&mgm_monitor, &running->callout,
                  (struct callout_subject){.client = client->serial.rank});
    if (!DEBUG_IS_ON())
        return;

    const struct debug_word subject =
        debug_word("%s of protocol 0x%x, component %u", name, protocol, component);

    DEBUG_TRACE("calls %s%s%s", subject.chars, flow ? " for " : "",
                flow ? flow_in_words(*flow).chars : "");
    debug_watch_begin(&running->watch, debug_export_or("callback"), subject);
}

static void step_in(struct running_callback *running)
{
    if (DEBUG_IS_ON())
        debug_watch_end(&running->watch);
    callout_end(&mgm_monitor, &running->callout);
}

/* The arguments are worked out with the lock released, so they must not lie in an object. */
#define CALL_BACK(client, member, flow, ...)                                                \
    do {                                                                                    \
        const __typeof__((client)->callbacks.member) callback = (client)->callbacks.member; \
        struct running_callback running;                                                    \
        if (callback) {                                                                     \
            step_out(&running, client, #member, flow);                                      \
            INVOKE(callback, __VA_ARGS__);                                                  \
            step_in(&running);                                                              \
        }                                                                                   \
    } while (0)

void call_back_rpf(const struct client *client, const struct packet *packet,
                   struct rpf_answer *answer)
{
    CALL_BACK(client, pfnRpfCallback, &packet->flow, FLOW_ARGUMENTS(packet->flow), &answer->index,
              &answer->next_hop, &answer->neighbour, packet->size, packet->bytes, answer->route);
}

void call_back_creation(const struct client *client, struct flow flow, struct iface_name incoming,
                        uint32_t count, MGM_IF_ENTRY *outgoing)
{
    CALL_BACK(client, pfnCreationAlertCallback, &flow, FLOW_ARGUMENTS(flow), incoming.index,
              incoming.next_hop, count, outgoing);
}

void call_back_join(const struct client *client, struct flow flow, enum alert_cause cause)
{
    CALL_BACK(client, pfnJoinAlertCallback, &flow, FLOW_ARGUMENTS(flow), cause == CAUSE_MEMBERSHIP);
}

uint32_t call_back_prune(const struct client *client, struct flow flow, struct iface_name iface,
                         enum alert_cause cause)
{
    DWORD timeout = MFE_DEFAULT_SECONDS;

    CALL_BACK(client, pfnPruneAlertCallback, &flow, FLOW_ARGUMENTS(flow), iface.index,
              iface.next_hop, cause == CAUSE_MEMBERSHIP, &timeout);
    return timeout;
}

void call_back_local(const struct client *client, struct flow flow, struct iface_name iface,
                     bool joined)
{
    if (joined)
        CALL_BACK(client, pfnLocalJoinCallback, &flow, FLOW_ARGUMENTS(flow), iface.index,
                  iface.next_hop);
    else
        CALL_BACK(client, pfnLocalLeaveCallback, &flow, FLOW_ARGUMENTS(flow), iface.index,
                  iface.next_hop);
}

void call_back_igmp(const struct client *client, struct iface_name iface, bool enabled)
{
    if (enabled)
        CALL_BACK(client, pfnEnableIgmpCallback, NULL, iface.index, iface.next_hop);
    else
        CALL_BACK(client, pfnDisableIgmpCallback, NULL, iface.index, iface.next_hop);
}
