/* Finds a line's context, command and options. If a short word fits several names, the first wins.
 */
#include "netsh_syntax.h"

#include "netsh_firewall.h"
#include "netsh_options.h"

#define NEEDED(word, which)                                 \
    {                                                       \
        .name = (word), .option = (which), .required = true \
    }
#define MAYBE(word, which)                \
    {                                     \
        .name = (word), .option = (which) \
    }
#define LINK(is_required)                                                                          \
    {                                                                                              \
        .name = "interface", .other_name = "name", .option = NETSH_NAME, .required = (is_required) \
    }

#define STORE MAYBE("store", NETSH_STORE)
#define SUBINTERFACE MAYBE("subinterface", NETSH_SUBINTERFACE)
#define VALIDATE MAYBE("validate", NETSH_VALIDATE)
#define GATEWAY MAYBE("gateway", NETSH_GATEWAY), MAYBE("gwmetric", NETSH_GATEWAY_METRIC)
#define LIFETIMES                                 \
    MAYBE("validlifetime", NETSH_VALID_LIFETIME), \
        MAYBE("preferredlifetime", NETSH_PREFERRED_LIFETIME)
#define SERVER_KEY LINK(true), NEEDED("address", NETSH_SERVER)
#define SET_SERVERS LINK(true), MAYBE("source", NETSH_SOURCE), MAYBE("address", NETSH_SERVER)

#define ROUTE_KEY                                                    \
    NEEDED("prefix", NETSH_PREFIX), NEEDED("interface", NETSH_NAME), \
        MAYBE("nexthop", NETSH_NEXT_HOP)

/* The tag of the interface is `name` for some commands and `nameorindex` for others. */
#define STATIC_ROUTE_KEY                                           \
    NEEDED("dest", NETSH_DESTINATION), NEEDED("mask", NETSH_MASK), \
        NEEDED("nameorindex", NETSH_NAME), MAYBE("nhop", NETSH_NEXT_HOP)

#define STATIC_ROUTE_SETTINGS \
    MAYBE("preference", NETSH_PREFERENCE), MAYBE("metric", NETSH_METRIC), MAYBE("view", NETSH_VIEW)

static const struct netsh_tag no_tags[] = {{0}};
static const struct netsh_tag route_tags[] = {ROUTE_KEY,
                                              MAYBE("siteprefixlength", NETSH_SITE_PREFIX_LENGTH),
                                              MAYBE("metric", NETSH_METRIC),
                                              MAYBE("publish", NETSH_PUBLISH),
                                              LIFETIMES,
                                              STORE,
                                              {0}};
static const struct netsh_tag route_key_tags[] = {ROUTE_KEY, STORE, {0}};
static const struct netsh_tag show_route_tags[] = {MAYBE("level", NETSH_LEVEL), STORE, {0}};
static const struct netsh_tag interface_tags[] = {
    LINK(true),
    MAYBE("forwarding", NETSH_FORWARDING),
    MAYBE("advertise", NETSH_ADVERTISE),
    MAYBE("mtu", NETSH_MTU),
    MAYBE("siteprefixlength", NETSH_SITE_PREFIX_LENGTH),
    MAYBE("nud", NETSH_NUD),
    MAYBE("basereachabletime", NETSH_BASE_REACHABLE_TIME),
    MAYBE("retransmittime", NETSH_RETRANSMIT_TIME),
    MAYBE("dadtransmits", NETSH_DAD_TRANSMITS),
    MAYBE("routerdiscovery", NETSH_ROUTER_DISCOVERY),
    MAYBE("managedaddress", NETSH_MANAGED_ADDRESS),
    MAYBE("otherstateful", NETSH_OTHER_STATEFUL),
    MAYBE("weakhostsend", NETSH_WEAK_HOST_SEND),
    MAYBE("weakhostreceive", NETSH_WEAK_HOST_RECEIVE),
    MAYBE("ignoredefaultroutes", NETSH_IGNORE_DEFAULT_ROUTES),
    MAYBE("advertisedrouterlifetime", NETSH_ROUTER_LIFETIME),
    MAYBE("advertisedefaultroute", NETSH_ADVERTISE_DEFAULT_ROUTE),
    MAYBE("currenthoplimit", NETSH_HOP_LIMIT),
    STORE,
    MAYBE("forcearpndwolpattern", NETSH_WAKE_ON_NEIGHBOUR),
    MAYBE("enabledirectedmacwolpattern", NETSH_WAKE_ON_MAC),
    MAYBE("ecncapability", NETSH_ECN),
    MAYBE("rabaseddnsconfig", NETSH_ADVERTISED_DNS),
    MAYBE("dhcpstaticipcoexistence", NETSH_DHCP_COEXISTENCE),
    MAYBE("metric", NETSH_INTERFACE_METRIC),
    {0}};
static const struct netsh_tag subinterface_tags[] = {
    LINK(true), NEEDED("mtu", NETSH_MTU), SUBINTERFACE, STORE, {0}};
static const struct netsh_tag link_tags[] = {LINK(true),
                                             MAYBE("admin", NETSH_ADMIN),
                                             MAYBE("connect", NETSH_CONNECT),
                                             MAYBE("newname", NETSH_NEW_NAME),
                                             {0}};
static const struct netsh_tag show_link_tags[] = {LINK(false), {0}};
static const struct netsh_tag show_interface_tags[] = {
    LINK(false), MAYBE("level", NETSH_DETAIL), STORE, {0}};
static const struct netsh_tag show_list_tags[] = {
    LINK(false), MAYBE("level", NETSH_LEVEL), STORE, {0}};
static const struct netsh_tag set_ipv4_tags[] = {LINK(true),
                                                 MAYBE("source", NETSH_SOURCE),
                                                 MAYBE("address", NETSH_ADDRESS),
                                                 MAYBE("mask", NETSH_MASK),
                                                 GATEWAY,
                                                 MAYBE("type", NETSH_ANYCAST),
                                                 SUBINTERFACE,
                                                 STORE,
                                                 {0}};
static const struct netsh_tag add_ipv4_tags[] = {LINK(true),
                                                 MAYBE("address", NETSH_ADDRESS),
                                                 MAYBE("mask", NETSH_MASK),
                                                 MAYBE("type", NETSH_ANYCAST),
                                                 GATEWAY,
                                                 LIFETIMES,
                                                 SUBINTERFACE,
                                                 STORE,
                                                 MAYBE("skipassource", NETSH_SKIP_AS_SOURCE),
                                                 {0}};
static const struct netsh_tag delete_ipv4_tags[] = {
    LINK(true), MAYBE("address", NETSH_ADDRESS), MAYBE("gateway", NETSH_GATEWAY), STORE, {0}};
static const struct netsh_tag ipv6_tags[] = {LINK(true),
                                             NEEDED("address", NETSH_ADDRESS),
                                             MAYBE("type", NETSH_ANYCAST),
                                             LIFETIMES,
                                             STORE,
                                             MAYBE("skipassource", NETSH_SKIP_AS_SOURCE),
                                             {0}};
static const struct netsh_tag delete_ipv6_tags[] = {
    LINK(true), NEEDED("address", NETSH_ADDRESS), STORE, {0}};
static const struct netsh_tag set_dns_tags[] = {
    SET_SERVERS, MAYBE("register", NETSH_REGISTER), VALIDATE, {0}};
static const struct netsh_tag add_dns_tags[] = {
    SERVER_KEY, MAYBE("index", NETSH_POSITION), VALIDATE, {0}};
static const struct netsh_tag delete_dns_tags[] = {SERVER_KEY, VALIDATE, {0}};
static const struct netsh_tag set_wins_tags[] = {SET_SERVERS, {0}};
static const struct netsh_tag add_wins_tags[] = {SERVER_KEY, MAYBE("index", NETSH_POSITION), {0}};
static const struct netsh_tag delete_wins_tags[] = {SERVER_KEY, {0}};
static const struct netsh_tag cache_tags[] = {
    LINK(false), MAYBE("address", NETSH_NEIGHBOUR), SUBINTERFACE, STORE, {0}};
static const struct netsh_tag persistent_route_tags[] = {
    STATIC_ROUTE_KEY, MAYBE("proto", NETSH_STATIC_PROTOCOL), STATIC_ROUTE_SETTINGS, {0}};
static const struct netsh_tag rtm_route_tags[] = {STATIC_ROUTE_KEY, STATIC_ROUTE_SETTINGS, {0}};
static const struct netsh_tag static_route_key_tags[] = {STATIC_ROUTE_KEY, {0}};
static const struct netsh_tag name_tags[] = {MAYBE("nameorindex", NETSH_NAME), {0}};
static const struct netsh_tag preference_tags[] = {
    NEEDED("protocol", NETSH_PROTOCOL), NEEDED("preflevel", NETSH_PREFERENCE), {0}};
static const struct netsh_tag protocol_tags[] = {NEEDED("protocol", NETSH_PROTOCOL), {0}};

struct form {
    const char *action; /* NULL ends a list */
    const char *object;
    enum netsh_verb verb;
    const struct netsh_tag *tags;
};

static const struct form no_forms[] = {{0}};

static const struct form link_forms[] = {{"set", "interface", NETSH_SET_LINK, link_tags},
                                         {"show", "interface", NETSH_SHOW_LINKS, show_link_tags},
                                         {0}};

static const struct form ipv4_forms[] = {
    {"add", "address", NETSH_ADD_ADDRESS, add_ipv4_tags},
    {"add", "winsservers", NETSH_ADD_SERVER, add_wins_tags},
    {"delete", "address", NETSH_DELETE_ADDRESS, delete_ipv4_tags},
    {"delete", "arpcache", NETSH_FLUSH_NEIGHBOURS, cache_tags},
    {"delete", "winsservers", NETSH_DELETE_SERVERS, delete_wins_tags},
    {"set", "address", NETSH_SET_ADDRESS, set_ipv4_tags},
    {"set", "winsservers", NETSH_SET_SERVERS, set_wins_tags},
    {"show", "addresses", NETSH_SHOW_ADDRESSES, show_list_tags},
    {"show", "config", NETSH_SHOW_CONFIG, show_link_tags},
    {"show", "winsservers", NETSH_SHOW_SERVERS, show_link_tags},
    {0}};

static const struct form ipv6_forms[] = {
    {"add", "address", NETSH_ADD_ADDRESS, ipv6_tags},
    {"delete", "address", NETSH_DELETE_ADDRESS, delete_ipv6_tags},
    {"set", "address", NETSH_SET_ADDRESS, ipv6_tags},
    {"show", "addresses", NETSH_SHOW_IPV6_ADDRESSES, show_list_tags},
    {0}};

/* The commands that both families have, with the same options. */
static const struct form ip_forms[] = {
    {"add", "route", NETSH_ADD_ROUTE, route_tags},
    {"delete", "route", NETSH_DELETE_ROUTE, route_key_tags},
    {"set", "route", NETSH_SET_ROUTE, route_tags},
    {"set", "interface", NETSH_SET_INTERFACE, interface_tags},
    {"set", "subinterface", NETSH_SET_INTERFACE, subinterface_tags},
    {"show", "route", NETSH_SHOW_ROUTE, show_route_tags},
    {"show", "interfaces", NETSH_SHOW_INTERFACES, show_interface_tags},
    {"show", "subinterfaces", NETSH_SHOW_SUBINTERFACES, show_list_tags},
    {"add", "dnsservers", NETSH_ADD_SERVER, add_dns_tags},
    {"delete", "dnsservers", NETSH_DELETE_SERVERS, delete_dns_tags},
    {"set", "dnsservers", NETSH_SET_SERVERS, set_dns_tags},
    {"show", "dnsservers", NETSH_SHOW_SERVERS, show_link_tags},
    {"delete", "neighbors", NETSH_FLUSH_NEIGHBOURS, cache_tags},
    {"delete", "destinationcache", NETSH_FLUSH_DESTINATIONS, cache_tags},
    {0}};

static const struct form routing_forms[] = {
    {"add", "persistentroute", NETSH_ADD_PERSISTENT_ROUTE, persistent_route_tags},
    {"add", "rtmroute", NETSH_ADD_RTM_ROUTE, rtm_route_tags},
    {"add", "preferenceforprotocol", NETSH_ADD_PREFERENCE, preference_tags},
    {"delete", "persistentroute", NETSH_DELETE_PERSISTENT_ROUTE, static_route_key_tags},
    {"delete", "rtmroute", NETSH_DELETE_RTM_ROUTE, static_route_key_tags},
    {"delete", "preferenceforprotocol", NETSH_DELETE_PREFERENCE, protocol_tags},
    {"set", "persistentroute", NETSH_SET_PERSISTENT_ROUTE, persistent_route_tags},
    {"set", "rtmroute", NETSH_SET_RTM_ROUTE, rtm_route_tags},
    {"set", "preferenceforprotocol", NETSH_SET_PREFERENCE, preference_tags},
    {"show", "persistentroutes", NETSH_SHOW_PERSISTENT_ROUTES, name_tags},
    {"show", "rtmroutes", NETSH_SHOW_RTM_ROUTES, no_tags},
    {"show", "rtmdestinations", NETSH_SHOW_RTM_DESTINATIONS, no_tags},
    {"show", "preferenceforprotocol", NETSH_SHOW_PREFERENCES, no_tags},
    {0}};

static const struct {
    const char *name;
    const char *word;
    enum netsh_context parent;
    const struct form *forms;
} contexts[] = {
    [NETSH_ROOT] = {"", "", NETSH_ROOT, no_forms},
    [NETSH_INTERFACE] = {"interface", "interface", NETSH_ROOT, link_forms},
    [NETSH_IPV4] = {"interface ipv4", "ipv4", NETSH_INTERFACE, ipv4_forms},
    [NETSH_IPV6] = {"interface ipv6", "ipv6", NETSH_INTERFACE, ipv6_forms},
    [NETSH_ROUTING] = {"routing", "routing", NETSH_ROOT, no_forms},
    [NETSH_ROUTING_IP] = {"routing ip", "ip", NETSH_ROUTING, routing_forms},
    [NETSH_ADVFIREWALL] = {"advfirewall", "advfirewall", NETSH_ROOT, no_forms},
    [NETSH_RULES] = {"advfirewall firewall", "firewall", NETSH_ADVFIREWALL, no_forms},
    [NETSH_CONSEC] = {"advfirewall consec", "consec", NETSH_ADVFIREWALL, no_forms},
    [NETSH_MAINMODE] = {"advfirewall mainmode", "mainmode", NETSH_ADVFIREWALL, no_forms},
    [NETSH_MONITOR] = {"advfirewall monitor", "monitor", NETSH_ADVFIREWALL, no_forms},
    [NETSH_FIREWALL] = {"firewall", "firewall", NETSH_ROOT, no_forms},
    [NETSH_HTTP] = {"http", "http", NETSH_ROOT, no_forms},
    [NETSH_ELSEWHERE] = {"", "", NETSH_ROOT, no_forms},
};

const char *netsh_context_name(enum netsh_context context)
{
    return contexts[context].name;
}

/* Returns the root if `parent` has no such child. */
static enum netsh_context child_named(enum netsh_context parent, const char *word)
{
    for (enum netsh_context child = NETSH_INTERFACE; child < NETSH_ELSEWHERE; child++) {
        if (contexts[child].parent == parent && netsh_names(word, contexts[child].word))
            return child;
    }
    return NETSH_ROOT;
}

/*
 * Follows the names of contexts at the start of `words`, and returns how many there were. The first
 * name is also looked for in the contexts above the current one.
 */
static size_t follow_path(size_t count, const char *const words[], enum netsh_context *context)
{
    enum netsh_context from = *context;
    size_t used = 0;

    while (count > 0 && from != NETSH_ROOT && child_named(from, words[0]) == NETSH_ROOT)
        from = contexts[from].parent;
    for (; used < count && child_named(from, words[used]) != NETSH_ROOT; used++)
        from = child_named(from, words[used]);
    if (used > 0)
        *context = from;
    return used;
}

static bool fail_for_lack(size_t count, const char *const words[], struct netsh_command *command,
                          struct problem *problem)
{
    command->verb = NETSH_UNKNOWN;
    fail(problem, "The following command was not found:");
    for (size_t i = 0; i < count && i < MAX_WORDS; i++)
        text_append(problem->text, sizeof problem->text, " %s", words[i]);
    text_append(problem->text, sizeof problem->text, ".");
    return false;
}

/* A context that we lack is entered too, so that its commands are not taken for another's. */
static bool push(struct netsh_script *script, size_t count, const char *const words[],
                 struct netsh_command *command, struct problem *problem)
{
    if (script->pushed_count == NETSH_MAX_PUSHED)
        return fail(problem, "pushd is nested more than %d deep", NETSH_MAX_PUSHED);
    script->pushed[script->pushed_count++] = script->context;
    if (follow_path(count, words, &script->context) == count)
        return true;
    script->context = NETSH_ELSEWHERE;
    return fail_for_lack(count, words, command, problem);
}

static bool pop(struct netsh_script *script, struct problem *problem)
{
    if (script->pushed_count == 0)
        return fail(problem, "popd has no pushd before it");
    script->context = script->pushed[--script->pushed_count];
    return true;
}

static const struct form *form_among(const struct form *form, const char *action,
                                     const char *object)
{
    for (; form->action; form++) {
        if (netsh_names(action, form->action) && netsh_names(object, form->object))
            return form;
    }
    return NULL;
}

static const struct form *form_named(enum netsh_context context, size_t count,
                                     const char *const words[])
{
    if (count < 2)
        return NULL;

    const struct form *form = context == NETSH_IPV4 || context == NETSH_IPV6
                                  ? form_among(ip_forms, words[0], words[1])
                                  : NULL;
    return form ? form : form_among(contexts[context].forms, words[0], words[1]);
}

static bool is_help(const char *word)
{
    return word_is_among(word, "? /? -? -h --help help");
}

static bool parse_in_context(struct netsh_script *script, size_t count, const char *const words[],
                             struct netsh_command *command, struct problem *problem)
{
    /* A context's own command comes first, or the "a" of "a r" would be advfirewall. */
    const bool is_own = form_named(command->context, count, words) ||
                        netsh_is_firewall_command(command->context, count, words);
    const size_t used = is_own ? 0 : follow_path(count, words, &command->context);
    const size_t left = count - used;

    if (left == 0) {
        script->context = command->context;
        return true;
    }

    const struct form *form = form_named(command->context, left, &words[used]);
    if (is_help(words[count - 1]) && left <= 3 &&
        (left == 1 || form || word_is_among(words[used], "add delete set show"))) {
        command->verb = NETSH_HELP;
        return true;
    }
    if (netsh_is_firewall_command(command->context, left, &words[used]))
        return netsh_judge_firewall_command(left, &words[used], command, problem);
    if (!form)
        return fail_for_lack(count, words, command, problem);
    command->verb = form->verb;
    command->is_for_wins = word_is(form->object, "winsservers");
    command->family = command->context == NETSH_IPV6 ? FAMILY_IPV6 : FAMILY_IPV4;
    command->next_hop =
        (struct prefix){.family = (uint8_t)command->family, .length = full_length(command->family)};
    return netsh_read_options(form->tags, script->lenient, left - 2, &words[used + 2], command,
                              problem);
}

bool netsh_parse(struct netsh_script *script, size_t count, const char *const words[],
                 struct netsh_command *command, struct problem *problem)
{
    *command = (struct netsh_command){.verb = NETSH_NOTHING, .context = script->context};
    if (count == 0)
        return true;
    if (word_is(words[0], "pushd"))
        return push(script, count - 1, &words[1], command, problem);
    if (word_is(words[0], "exec")) {
        command->verb = NETSH_EXEC;
        command->given[NETSH_FILE] = count == 2 ? words[1] : NULL;
        return count == 2 || fail(problem, "exec takes one file; quote a name that has spaces");
    }
    if (count == 1 && word_is(words[0], "popd"))
        return pop(script, problem);
    if (count == 1 && word_is(words[0], "..")) {
        script->context = contexts[script->context].parent;
        return true;
    }
    if (count == 1 && word_is_among(words[0], "exit quit bye")) {
        command->verb = NETSH_EXIT;
        return true;
    }
    return parse_in_context(script, count, words, command, problem);
}
