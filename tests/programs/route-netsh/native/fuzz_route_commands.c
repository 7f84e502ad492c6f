/* Each line of the input goes to both parsers. What they accept must be fit to act on. */
#include <assert.h>
#include <string.h>

#include "ip-common/netsh_syntax.h"
#include "ip-common/route_syntax.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_route(const struct words *words)
{
    struct route_command command;
    struct problem problem = {""};

    if (!route_command_parse(words->count, words->at, &command, &problem)) {
        assert(problem.text[0] != '\0');
        return;
    }
    assert(!has_host_bits(&command.destination) && command.metric <= ROUTE_MAX_METRIC);
    if (command.verb == ROUTE_ADD || command.verb == ROUTE_CHANGE) {
        assert(command.has_destination && !command.destination_pattern && !command.gateway_pattern);
        assert(!command.has_gateway || command.gateway.family == command.destination.family);
    }
}

static void check_netsh(struct netsh_script *script, const struct words *words)
{
    struct netsh_command command;
    struct problem problem = {""};

    if (!netsh_parse(script, words->count, words->at, &command, &problem)) {
        assert(problem.text[0] != '\0');
        return;
    }
    assert(command.verb != NETSH_UNKNOWN && !has_host_bits(&command.prefix));
    if (command.given[NETSH_PREFIX] || command.given[NETSH_DESTINATION]) {
        assert(command.given[NETSH_NAME] && command.prefix.family == command.family);
        assert(command.next_hop.family == command.family);
    }
    if (script->lenient)
        return;
    if (command.given[NETSH_ADDRESS] || (command.given[NETSH_SERVER] && !command.whole_list)) {
        assert(command.given[NETSH_NAME] && command.address.family == command.family);
        assert(is_unicast(&command.address) && command.subnet_length <= command.address.length);
    }
    assert(!command.given[NETSH_GATEWAY] || command.next_hop.family == FAMILY_IPV4);
    assert(!command.given[NETSH_POSITION] || command.value[NETSH_POSITION] > 0);
    assert(command.value[NETSH_REGISTER] <= NETSH_REGISTER_BOTH);
    assert(!command.is_for_wins || command.family == FAMILY_IPV4);
    assert((command.verb >= NETSH_ALLOW && command.verb <= NETSH_SHOW_RESERVATIONS) ==
               (command.context >= NETSH_ADVFIREWALL) ||
           command.verb <= NETSH_EXIT);
}

/* Random bytes seldom spell a command, so a line's first byte chooses how it begins. */
static void check_line(struct netsh_script *script, const uint8_t *bytes, size_t size)
{
    static const char *const openings[] = {
        "",
        "add ",
        "add 10.0.0.0 mask 255.0.0.0 ",
        "change 2001:db8::/32 fe80::1%",
        "delete 10.* ",
        "pushd int ",
        "int ipv4 add route 10.0.0.0/8 ",
        "int ipv6 set route ::/0 1 ",
        "ro ip add persistentroute 10.0.0.0 255.0.0.0 ",
        "i i set address 3 static ",
        "i i add address 3 10.0.0.1",
        "i ipv6 set address 3 fe80::1",
        "i i del address 3 ",
        "i i set dns 3 ",
        "i i add wins 3 10.0.0.1 ",
        "i ipv6 set interface 3 ",
        "int set interface 3 ",
        "adv set all ",
        "adv fi add rule ",
        "firewall set ",
        "http add urlacl ",
    };
    static struct words words;
    char line[MAX_LINE + 1] = "";

    text_append(line, sizeof line, "%s%.*s", openings[bytes[0] % COUNT_OF(openings)], (int)size - 1,
                (const char *)&bytes[1]);
    words_split(line, DIALECT_WINDOWS, &words);
    check_route(&words);
    check_netsh(script, &words);
    if (words.count > 0) {
        assert(wildcard_matches(words.at[0], words.at[0]) || strchr(words.at[0], '*'));
        (void)wildcard_matches(words.at[words.count - 1], "2001:db8::1/128");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct netsh_script script = {.lenient = size % 2 == 1};

    for (size_t start = 0, end = 0; end <= size; end++) {
        if (end < size && data[end] != '\n')
            continue;
        if (end > start)
            check_line(&script, &data[start], end - start);
        start = end + 1;
    }
    return 0;
}
