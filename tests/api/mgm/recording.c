/* The clients' callbacks. Tests with threads see to it that no two are recorded at once. */
#include "api/mgm/router.h"

static struct {
    struct text words;
    bool count_only;
    unsigned counts[ALERT_TYPES];
    alert_handler *once[CLIENT_COUNT][ALERT_TYPES];
    alert_handler *always[CLIENT_COUNT][ALERT_TYPES];
} recording;

void reset_recording(void)
{
    memset(&recording, 0, sizeof recording);
}

struct text heard(void)
{
    const struct text words = recording.words;

    forget_alerts();
    return words;
}

void forget_alerts(void)
{
    recording.words.chars[0] = '\0';
}

void count_only(void)
{
    recording.count_only = true;
}

unsigned alert_count(enum alert_type type)
{
    return recording.counts[type];
}

void react_once(enum who who, enum alert_type type, alert_handler *handler)
{
    recording.once[who][type] = handler;
}

void react_always(enum who who, enum alert_type type, alert_handler *handler)
{
    recording.always[who][type] = handler;
}

struct text address_text(DWORD address)
{
    static const DWORD named[] = {ANY, S, T, G, H, NEIGHBOUR, OTHER_NEIGHBOUR};
    struct text text = {""};

    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (named[i] == address)
            append_word(&text, "%c", "*STGHNO"[i]);
    }
    if (!text.chars[0])
        append_word(&text, "%u.%u.%u.%u", (BYTE)address, (BYTE)(address >> 8),
                    (BYTE)(address >> 16), (BYTE)(address >> 24));
    return text;
}

struct text flow_text(DWORD source, DWORD group)
{
    struct text text = {""};

    append_word(&text, "(%s,%s)", address_text(source).chars, address_text(group).chars);
    return text;
}

struct text iface_text(DWORD index, DWORD next_hop)
{
    struct text text = {""};

    append_word(&text, "%u%s%s", (unsigned)index, next_hop ? "/" : "",
                next_hop ? address_text(next_hop).chars : "");
    return text;
}

/* A creation alert's interfaces follow it as words such as ">2", or ">2+igmp". */
static void write_down(const struct alert *alert)
{
    static const char *const names[CLIENT_COUNT] = {"A", "B", "C", "IGMP", "IGMP2"};
    static const char *const types[ALERT_TYPES] = {
        "rpf",       "creation",   "join",        "prune",   "mfe-join",
        "mfe-prune", "local-join", "local-leave", "disable", "enable"};
    const bool has_iface = alert->type != JOIN_ALERT && alert->type != MFE_JOIN;

    append_word(&recording.words, "%s:%s%s%s%s", names[alert->to], types[alert->type],
                alert->type < DISABLE ? flow_text(alert->source, alert->group).chars : "",
                has_iface ? "@" : "",
                has_iface ? iface_text(alert->index, alert->next_hop).chars : "");
    for (DWORD i = 0; alert->outgoing && i < alert->count; i++) {
        const MGM_IF_ENTRY *entry = &alert->outgoing[i];

        EXPECT_EQ(entry->bIsEnabled, TRUE);
        append_word(&recording.words, ">%s%s",
                    iface_text(entry->dwIfIndex, entry->dwIfNextHopAddr).chars,
                    entry->bIGMP ? "+igmp" : "");
    }
}

/* Its result is an error, which the library must ignore. */
static DWORD record(const struct alert *alert, DWORD source_mask, DWORD group_mask)
{
    alert_handler *once = recording.once[alert->to][alert->type];
    alert_handler *handler = once ? once : recording.always[alert->to][alert->type];

    EXPECT_EQ(source_mask, alert->source ? HOST_MASK : 0);
    EXPECT_EQ(group_mask, alert->group ? HOST_MASK : 0);
    EXPECT(!alert->timeout || *alert->timeout == 900);
    recording.counts[alert->type]++;
    recording.once[alert->to][alert->type] = NULL;
    if (!recording.count_only)
        write_down(alert);
    if (handler)
        handler(alert);
    return ERROR_ACCESS_DENIED;
}

#define FLOW DWORD source, DWORD source_mask, DWORD group, DWORD group_mask
#define RECORD(who, alert_type, ...)                                                           \
    record(                                                                                    \
        &(struct alert){                                                                       \
            .to = (who), .type = (alert_type), .source = source, .group = group, __VA_ARGS__}, \
        source_mask, group_mask)
#define RECORD_IGMP(who, alert_type)                                                               \
    record(&(struct alert){.to = (who), .type = (alert_type), .index = index, .next_hop = hop}, 0, \
           0)
#define AS(type, function) ((type)(void (*)(void))(function))

/* Callbacks carry no context, so each client needs its own. */
#define DEFINE_CLIENT(who, convention)                                                             \
    static DWORD convention rpf_##who(FLOW, DWORD *index, DWORD *hop, DWORD *neighbour,            \
                                      DWORD size, const BYTE *packet, BYTE *route)                 \
    {                                                                                              \
        return RECORD(who, RPF, .index = *index, .next_hop = *hop, .new_index = index,             \
                      .new_next_hop = hop, .neighbour = neighbour, .count = size,                  \
                      .packet = packet, .route = (RTM_DEST_INFO *)route);                          \
    }                                                                                              \
    static DWORD convention creation_##who(FLOW, DWORD index, DWORD hop, DWORD count,              \
                                           MGM_IF_ENTRY *list)                                     \
    {                                                                                              \
        return RECORD(who, CREATION, .index = index, .next_hop = hop, .count = count,              \
                      .outgoing = list);                                                           \
    }                                                                                              \
    static DWORD convention prune_##who(FLOW, DWORD index, DWORD hop, BOOL member, DWORD *timeout) \
    {                                                                                              \
        return RECORD(who, member ? PRUNE_ALERT : MFE_PRUNE, .index = index, .next_hop = hop,      \
                      .timeout = timeout);                                                         \
    }                                                                                              \
    static DWORD convention join_##who(FLOW, BOOL member)                                          \
    {                                                                                              \
        return RECORD(who, member ? JOIN_ALERT : MFE_JOIN, .index = 0);                            \
    }                                                                                              \
    static DWORD convention local_join_##who(FLOW, DWORD index, DWORD hop)                         \
    {                                                                                              \
        return RECORD(who, LOCAL_JOIN, .index = index, .next_hop = hop);                           \
    }                                                                                              \
    static DWORD convention local_leave_##who(FLOW, DWORD index, DWORD hop)                        \
    {                                                                                              \
        return RECORD(who, LOCAL_LEAVE, .index = index, .next_hop = hop);                          \
    }                                                                                              \
    static DWORD convention disable_##who(DWORD index, DWORD hop)                                  \
    {                                                                                              \
        return RECORD_IGMP(who, DISABLE);                                                          \
    }                                                                                              \
    static DWORD convention enable_##who(DWORD index, DWORD hop)                                   \
    {                                                                                              \
        return RECORD_IGMP(who, ENABLE);                                                           \
    }                                                                                              \
    static const ROUTING_PROTOCOL_CONFIG config_##who = {                                          \
        0,                                                                                         \
        AS(PMGM_RPF_CALLBACK, rpf_##who),                                                          \
        AS(PMGM_CREATION_ALERT_CALLBACK, creation_##who),                                          \
        AS(PMGM_PRUNE_ALERT_CALLBACK, prune_##who),                                                \
        AS(PMGM_JOIN_ALERT_CALLBACK, join_##who),                                                  \
        AS(PMGM_WRONG_IF_CALLBACK, never_called),                                                  \
        AS(PMGM_LOCAL_JOIN_CALLBACK, local_join_##who),                                            \
        AS(PMGM_LOCAL_LEAVE_CALLBACK, local_leave_##who),                                          \
        AS(PMGM_DISABLE_IGMP_CALLBACK, disable_##who),                                             \
        AS(PMGM_ENABLE_IGMP_CALLBACK, enable_##who),                                               \
    }

static void never_called(void)
{
    const bool wrong_interface_callback_ran = true;

    EXPECT(!wrong_interface_callback_ran);
}

#define DEFAULT_CONVENTION

DEFINE_CLIENT(A, WINAPI);
DEFINE_CLIENT(B, DEFAULT_CONVENTION);
DEFINE_CLIENT(C, DEFAULT_CONVENTION);
DEFINE_CLIENT(IGMP, WINAPI);
DEFINE_CLIENT(IGMP2, DEFAULT_CONVENTION);

ROUTING_PROTOCOL_CONFIG recording_config(enum who who)
{
    static const ROUTING_PROTOCOL_CONFIG *const configs[CLIENT_COUNT] = {
        &config_A, &config_B, &config_C, &config_IGMP, &config_IGMP2};

    return *configs[who];
}
