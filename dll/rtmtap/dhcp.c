#include "rtmtap/dhcp.h"

#include <string.h>

enum {
    OPTION_PAD = 0,
    OPTION_DNS_SERVERS = 6,
    OPTION_DOMAIN = 15,
    OPTION_SEARCH = 119,
    OPTION_END = 255,
};

/* A resolver would never get to the servers that do not fit. */
static bool add_servers(const uint8_t *data, uint32_t length, struct helper_servers *servers)
{
    for (uint32_t at = 0; at + IPV4_BYTES <= length && servers->count < HELPER_MAX_SERVERS;
         at += IPV4_BYTES) {
        struct prefix *server = &servers->at[servers->count++];

        *server = (struct prefix){.family = FAMILY_IPV4, .length = 8 * IPV4_BYTES};
        memcpy(server->bytes, data + at, IPV4_BYTES);
        if (!is_unicast(server))
            return false;
    }
    return length % IPV4_BYTES == 0;
}

/* The names are labels, each after its length, and end with an empty one. None is compressed. */
static bool add_search_list(const uint8_t *data, uint32_t length, struct helper_servers *servers)
{
    char *text = servers->search;
    size_t end = strlen(text);
    char separator = ' ';

    for (uint32_t at = 0; at < length; at += 1U + data[at]) {
        if (data[at] >= length - at || end + data[at] + 2 > sizeof servers->search)
            return false;
        if (data[at] > 0 && end > 0)
            text[end++] = separator;
        memcpy(text + end, data + at + 1, data[at]);
        end += data[at];
        separator = data[at] > 0 ? '.' : ' ';
    }
    return true;
}

bool dhcp_read_options(const uint8_t *options, uint32_t size, struct helper_servers *servers)
{
    for (uint32_t at = 0; at < size && options[at] != OPTION_END;) {
        const uint8_t code = options[at++];

        if (code == OPTION_PAD)
            continue;
        if (at == size || options[at] >= size - at)
            return false;

        const uint8_t length = options[at++];

        if ((code == OPTION_DNS_SERVERS && !add_servers(options + at, length, servers)) ||
            (code == OPTION_SEARCH && !add_search_list(options + at, length, servers)))
            return false;
        if (code == OPTION_DOMAIN) {
            memcpy(servers->domain, options + at, length);
            servers->domain[length] = '\0';
        }
        at += length;
    }
    return helper_are_domains(servers->domain) && !strchr(servers->domain, ' ') &&
           helper_are_domains(servers->search);
}
