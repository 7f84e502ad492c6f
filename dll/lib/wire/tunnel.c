#include "lib/wire/tunnel.h"

#include <string.h>

#include "lib/wire/rings.h"

static const uint8_t kind_of_verb[TUNNEL_VERB_COUNT] = {
    [TUNNEL_CREATE] = TUNNEL_ADAPTER,    [TUNNEL_OPEN] = TUNNEL_ADAPTER,
    [TUNNEL_FIND_ANY] = TUNNEL_NOTHING,  [TUNNEL_START] = TUNNEL_CAPACITY,
    [TUNNEL_STOP] = TUNNEL_NOTHING,      [TUNNEL_END_ARP] = TUNNEL_NOTHING,
    [TUNNEL_OFFER_LEASE] = TUNNEL_LEASE, [TUNNEL_END_LEASE] = TUNNEL_NOTHING,
};

static const uint16_t size_of_kind[TUNNEL_KIND_COUNT] = {
    [TUNNEL_ADAPTER] = sizeof(struct tunnel_adapter),
    [TUNNEL_RENAMED] = sizeof(struct tunnel_adapter),
    [TUNNEL_LEASE] = sizeof(struct helper_address),
    [TUNNEL_CAPACITY] = sizeof(uint32_t),
    [TUNNEL_SESSION] = sizeof(struct tunnel_session),
};

struct tunnel_message tunnel_question(enum tunnel_verb verb)
{
    const uint8_t kind = kind_of_verb[verb];

    return (struct tunnel_message){.frame = {kind, (uint8_t)verb, size_of_kind[kind]}};
}

void tunnel_mac_of(const uint8_t guid[16], uint8_t mac[TUNNEL_MAC_BYTES])
{
    mac[0] = 0x00;
    mac[1] = 0xFF;
    memcpy(mac + 2, guid, TUNNEL_MAC_BYTES - 2);
}

static bool is_lease(const struct helper_address *lease)
{
    return address_is_valid(&lease->address) && lease->address.family == FAMILY_IPV4 &&
           is_unicast(&lease->address) && lease->subnet_length <= lease->address.length;
}

static bool has_names(const struct tunnel_adapter *adapter)
{
    return adapter->alias[0] && memchr(adapter->alias, '\0', sizeof adapter->alias) &&
           memchr(adapter->description, '\0', sizeof adapter->description) &&
           memchr(adapter->program, '\0', sizeof adapter->program);
}

static const char *check_item(const struct frame *frame)
{
    if (frame->size != size_of_kind[frame->kind])
        return "a message of the wrong size";
    if ((frame->kind == TUNNEL_ADAPTER || frame->kind == TUNNEL_RENAMED) &&
        !has_names(frame_body(frame)))
        return "an adapter without a name";
    if (frame->kind == TUNNEL_LEASE && !is_lease(frame_body(frame)))
        return "a bad lease";
    if (frame->kind == TUNNEL_CAPACITY && !is_ring_capacity(*(const uint32_t *)frame_body(frame)))
        return "an impossible capacity";
    return NULL;
}

const char *tunnel_check_question(const struct frame *frame)
{
    if (frame->code < TUNNEL_CREATE || frame->code >= TUNNEL_VERB_COUNT ||
        frame->kind != kind_of_verb[frame->code])
        return "an unknown question";
    return check_item(frame);
}

const char *tunnel_check_answer(const struct frame *frame)
{
    const bool is_known = frame->kind == WIRE_END
                              ? frame->code < TUNNEL_STATUS_COUNT
                              : frame->kind == TUNNEL_ADAPTER || frame->kind == TUNNEL_RENAMED ||
                                    frame->kind == TUNNEL_SESSION;

    return is_known ? check_item(frame) : "an unknown answer";
}
