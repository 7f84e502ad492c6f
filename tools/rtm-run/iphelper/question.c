/* Only the fields that a verb reads are checked. */
#include "rtm-run/iphelper/question.h"

#include <string.h>

static const uint8_t zeros[MIRROR_ADDRESS_BYTES];

bool is_helper_greeting(const uint8_t *bytes, size_t size)
{
    static const struct mirror_message greeting = {
        .head = {.verb = MIRROR_HELLO, .address = HELPER_GREETING}};

    return size == mirror_message_size(&greeting.head) && memcmp(bytes, &greeting, size) == 0;
}

struct prefix prefix_from_helper(const struct helper_prefix *prefix)
{
    struct prefix result = {(uint8_t)family_of_size(prefix->address_size), prefix->length, {0}};

    memcpy(result.bytes, prefix->address, sizeof result.bytes);
    return result;
}

struct helper_prefix prefix_to_helper(const struct prefix *prefix)
{
    struct helper_prefix result = {address_size(prefix->family), prefix->length, {0}};

    memcpy(result.address, prefix->bytes, sizeof result.address);
    return result;
}

static bool is_prefix(const struct helper_prefix *given)
{
    const struct prefix prefix = prefix_from_helper(given);

    if (!is_address_size(given->address_size) || given->length > given->address_size * 8)
        return false;

    const struct prefix network = without_host_bits(prefix);

    return prefix_equal(&prefix, &network);
}

static bool is_address(const struct helper_prefix *given)
{
    return is_prefix(given) && given->length == given->address_size * 8;
}

static bool is_key(const struct helper_route *route)
{
    const struct mirror_path *path = &route->path;
    const uint32_t size =
        memcmp(path->gateway, zeros, sizeof zeros) == 0 ? 0 : route->prefix.address_size;

    return is_prefix(&route->prefix) && path->gateway_size == size &&
           memcmp(path->gateway + size, zeros, sizeof zeros - size) == 0;
}

static bool is_lookup(const struct helper_lookup *lookup)
{
    return is_address(&lookup->destination) &&
           (lookup->source.address_size == 0 ||
            (lookup->source.address_size == lookup->destination.address_size &&
             is_address(&lookup->source)));
}

const char *question_check(const struct helper_question *question)
{
    switch (question->verb) {
    case HELPER_CREATE_ROUTE:
    case HELPER_SET_ROUTE:
    case HELPER_DELETE_ROUTE:
    case HELPER_GET_ROUTE:
        return is_key(&question->route) ? NULL : "a bad route";
    case HELPER_LIST_ROUTES:
    case HELPER_LIST_INTERFACES:
        return question->prefix.address_size == 0 || is_address_size(question->prefix.address_size)
                   ? NULL
                   : "a bad address family";
    case HELPER_LIST_PREFIX:
        return is_prefix(&question->prefix) ? NULL : "a bad prefix";
    case HELPER_FIND_BEST:
        return is_lookup(&question->lookup) ? NULL : "a bad address";
    case HELPER_GET_INTERFACE:
    case HELPER_SET_INTERFACE:
        return is_address_size(question->interface.address_size) ? NULL : "a bad address family";
    case HELPER_HOLD_FORWARDING:
    case HELPER_RELEASE_FORWARDING:
    case HELPER_LISTEN:
        return NULL;
    default:
        return "an unknown kind of question";
    }
}
