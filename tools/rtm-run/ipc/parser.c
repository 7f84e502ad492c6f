/* Collects each message from however many reads it takes, and checks every field. */
#include "rtm-run/ipc/parser.h"

#include <string.h>

/* Version 1 tells nothing of a route's owner, which counts as PROTO_IP_OTHER and comes last. */
static const struct mirror_rank rank_of_version_1 = {.protocol = 1, .preference = 255};

static bool is_zero_from(const uint8_t address[MIRROR_ADDRESS_BYTES], uint32_t bit)
{
    uint32_t found = 0;

    for (uint32_t i = bit / 8; i < MIRROR_ADDRESS_BYTES; i++)
        found |= address[i] & (i == bit / 8 ? 0xffU >> bit % 8 : 0xffU);
    return found == 0;
}

/* These return what is wrong, or NULL. */

static const char *check_greeting(struct parser *parser, const struct mirror_head *head)
{
    static const struct mirror_head first = {.verb = MIRROR_HELLO, .address = MIRROR_GREETING_1};
    const struct mirror_head second = {.verb = MIRROR_HELLO,
                                       .address_size = head->address_size == 4 ? 4 : 16,
                                       .address = MIRROR_GREETING};

    parser->greeted = true;
    parser->address_size = head->address_size;
    return memcmp(head, parser->version == 1 ? &first : &second, sizeof *head) == 0
               ? NULL
               : "not the greeting of this version";
}

static const char *check_goodbye(struct parser *parser, const struct mirror_head *head)
{
    static const struct mirror_head bare = {.verb = MIRROR_GOODBYE};

    parser->said_goodbye = parser->version > 1 && memcmp(head, &bare, sizeof bare) == 0;
    return parser->said_goodbye ? NULL : "a bad goodbye";
}

static const char *check_resync_marker(struct parser *parser, const struct mirror_head *head)
{
    const struct mirror_head bare = {.verb = parser->resyncing ? MIRROR_RESYNC_END
                                                               : MIRROR_RESYNC_BEGIN};

    parser->resyncing = !parser->resyncing;
    return memcmp(head, &bare, sizeof bare) == 0 ? NULL : "a bad start or end of a resync";
}

static const char *check_prefix(struct parser *parser, const struct mirror_head *head)
{
    if (!parser->address_size)
        parser->address_size = head->address_size;
    if (!is_address_size(head->address_size) || head->address_size != parser->address_size)
        return "a bad address family";
    if (head->length > head->address_size * 8 || !is_zero_from(head->address, head->length))
        return "a bad prefix";
    if (head->path_count > MIRROR_MAX_PATHS ||
        (head->path_count > 0) != (head->verb == MIRROR_FORWARD))
        return "a bad number of paths";
    return NULL;
}

static const char *check_head(struct parser *parser, const struct mirror_head *head)
{
    if (!parser->greeted)
        return check_greeting(parser, head);
    if (parser->said_goodbye)
        return "a message after its goodbye";
    switch (head->verb) {
    case MIRROR_FORWARD:
    case MIRROR_BLACKHOLE:
    case MIRROR_UNREACHABLE:
    case MIRROR_WITHDRAW:
        return check_prefix(parser, head);
    case MIRROR_RESYNC_BEGIN:
    case MIRROR_RESYNC_END:
        return check_resync_marker(parser, head);
    case MIRROR_GOODBYE:
        return check_goodbye(parser, head);
    default:
        return "an unknown kind of message";
    }
}

static const char *check_body(const struct mirror_message *message)
{
    const uint32_t flags = message->head.verb == MIRROR_HELLO ? MIRROR_WITHOUT_CONNECTED : 0;

    if (message->rank.source || message->rank.following || (message->rank.flags & ~flags))
        return "a bad rank";
    for (uint32_t i = 0; i < message->head.path_count; i++) {
        const struct mirror_path *path = &message->paths[i];
        const bool has_gateway = !is_zero_from(path->gateway, 0);

        if (has_gateway ? !is_address_size(path->gateway_size) ||
                              !is_zero_from(path->gateway, path->gateway_size * 8)
                        : path->gateway_size != 0)
            return "a bad gateway";
    }
    return NULL;
}

/* True once the message has `size` bytes. */
static bool fill(struct parser *parser, struct unread *input, size_t size)
{
    const size_t missing = size - parser->held;
    const size_t taken = missing < input->size ? missing : input->size;

    memcpy((uint8_t *)&parser->message + parser->held, input->bytes, taken);
    parser->held += taken;
    input->bytes += taken;
    input->size -= taken;
    return parser->held == size;
}

const struct mirror_message *parser_next(struct parser *parser, struct unread *input)
{
    const struct mirror_head *head = &parser->message.head;

    if (!parser->fault && parser->held < sizeof *head) {
        if (!fill(parser, input, sizeof *head))
            return NULL;
        parser->fault = check_head(parser, head);
        if (parser->version == 1) {
            parser->message.rank = rank_of_version_1;
            parser->held += sizeof rank_of_version_1;
        }
    }
    if (parser->fault || !fill(parser, input, mirror_message_size(head)))
        return NULL;
    parser->held = 0;
    parser->fault = check_body(&parser->message);
    return parser->fault ? NULL : &parser->message;
}

bool request_check(const struct control_request *request, struct prefix *prefix)
{
    const struct control_prefix *given = &request->prefix;
    const bool is_whole = given->address_size != 0 && given->length == given->address_size * 8;

    *prefix = (struct prefix){
        given->address_size == IPV4_BYTES ? FAMILY_IPV4 : FAMILY_IPV6, given->length, {0}};
    memcpy(prefix->bytes, given->address, sizeof prefix->bytes);
    return request->version == CONTROL_VERSION && request->command >= CONTROL_STATUS &&
           request->command <= CONTROL_MONITOR &&
           (given->address_size == 0 || is_address_size(given->address_size)) &&
           given->length <= given->address_size * 8 &&
           is_zero_from(given->address, given->length) &&
           (request->command != CONTROL_WHY || is_whole);
}
