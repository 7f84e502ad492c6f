/*
 * Batch files that call route.exe or netsh.exe, and netsh's own scripts, such as `netsh dump`
 * writes. Those programs' parsers read the commands. Nothing is run: what adds a route is taken,
 * and every other command is skipped.
 */
#include <string.h>

#include "../../route/syntax.h"
#include "listing.h"

static const char route_names[] = "route route.exe";
static const char netsh_names[] = "netsh netsh.exe";
static const char netsh_routes[] = "route persistentroute rtmroute";
static const char no_route[] = "skipped a command that adds no route";

/* Without its folder, and the @ that hides a command. */
static const char *program_name(const char *word)
{
    const char *folder_end = strrchr(word, '\\');
    return folder_end ? folder_end + 1 : word + (*word == '@');
}

/* `::` starts a comment in a batch file, and is also an address. */
static bool is_colon_comment(const struct words *words)
{
    const char *first = words->at[0];

    if (!word_is(first, "::"))
        return strncmp(first, "::", 2) == 0 &&
               (first[2] == ':' || !is_made_of(first, "0123456789abcdefABCDEF:./"));
    return words->count > 1 && *words->at[1] != '/' && !attribute_named(words->at[1]) &&
           !discard_named(words->at[1]) && !word_is_among(words->at[1], "dev mask netmask");
}

static bool starts_script(const struct words *words)
{
    const char *name = program_name(words->at[0]);
    const char *second = words->count > 1 ? words->at[1] : "";

    return *words->at[0] == '@' || is_colon_comment(words) || word_is_among(name, netsh_names) ||
           word_is_among(name, "rem cls setlocal pushd chcp") ||
           (word_is(name, "echo") && word_is_among(second, "on off")) ||
           (word_is(name, "set") && strchr(second, '=')) ||
           (word_is_among(name, route_names) &&
            (*second == '-' || *second == '/' || word_is_among(second, "add delete change"))) ||
           (word_is_among(name, "add int interface routing") && has_word(words, "add") &&
            has_word(words, netsh_routes));
}

static bool claims(const struct listing *listing)
{
    const char *first = listing->words.at[0];

    if (is_digit(*first))
        return false;
    if (listing->format != &script_format)
        return starts_script(&listing->words);
    return *first == ':' || strchr(first, '\\') ||
           !(resembles_address(first) || word_is_among(first, "default nexthop") ||
             discard_named(first));
}

/* Whether words from `from` on would add a route, were they run. */
static bool mentions_adding(const struct words *words, size_t from)
{
    const size_t add = find_word(words, from, "add");

    for (size_t i = from; add < words->count && i < words->count && i <= add + 1; i++) {
        const char *word = words->at[i];
        const char *name = program_name(word + strspn(word, "(&|"));

        if (word_is_among(name, route_names) || word_is_among(name, netsh_routes))
            return true;
    }
    return false;
}

static bool skip_command(struct listing *listing, size_t from)
{
    if (mentions_adding(&listing->words, from))
        return fail(&listing->problem, "only a plain 'route add' or 'netsh' on a line of its own "
                                       "can be read, since the script is not run");
    return from > 0 || listing_note(listing, no_route);
}

static bool keep(struct listing *listing, struct route *route, struct route_path path)
{
    path.gateway = gateway_or_none(path.gateway);
    route->given |= ATTRIBUTE_METRIC;
    return listing_keep(listing, route) && listing_add_path(listing, path);
}

static bool read_route_exe(struct listing *listing, size_t end)
{
    struct route_command command;
    const bool parsed =
        route_command_parse(end - 1, &listing->words.at[1], &command, &listing->problem);

    if (!parsed && (command.verb == ROUTE_ADD || command.verb == ROUTE_NO_VERB))
        return false;
    if (command.verb != ROUTE_ADD)
        return listing_note(listing, no_route);

    struct route route = {.prefix = command.destination,
                          .metric = command.metric ? command.metric : ROUTE_DEFAULT_METRIC};
    return keep(listing, &route, (struct route_path){command.gateway, command.interface_index});
}

static bool read_netsh(struct listing *listing, struct netsh_script *script, size_t first,
                       size_t end)
{
    struct netsh_command command;

    script->lenient = true;

    const bool parsed =
        netsh_parse(script, end - first, &listing->words.at[first], &command, &listing->problem);
    if (parsed && command.verb == NETSH_NOTHING)
        return true;
    if (command.verb != NETSH_ADD_ROUTE && command.verb != NETSH_ADD_PERSISTENT_ROUTE &&
        command.verb != NETSH_ADD_RTM_ROUTE)
        return skip_command(listing, 0);
    if (!parsed)
        return false;
    if (command.value[NETSH_VIEW] == NETSH_MULTICAST)
        return listing_note(listing, "skipped a route that is only for multicast");
    if (command.skipped)
        listing_omit(listing, command.skipped);

    const char *name = command.given[NETSH_NAME];
    struct route_path path = {.gateway = command.next_hop};
    struct route route = {.prefix = command.prefix,
                          .metric = command.value[NETSH_METRIC],
                          .preference = command.value[NETSH_PREFERENCE]};

    if (!command.given[NETSH_METRIC])
        route.metric =
            command.verb == NETSH_ADD_ROUTE ? NETSH_DEFAULT_METRIC : NETSH_DEFAULT_ROUTER_METRIC;
    if (route.preference != 0)
        route.given = ATTRIBUTE_PREFERENCE;
    if (!word_is_number(name))
        path.interface_index = listing_interface(listing, name);
    else if (!parse_number(name, "the interface", UINT32_MAX, &path.interface_index,
                           &listing->problem))
        return false;
    return keep(listing, &route, path);
}

/* Where a redirection or a second command begins. */
static size_t end_of_command(const struct words *words)
{
    size_t end = 1;

    for (; end < words->count; end++) {
        const char *word = words->at[end];
        if (strspn(word + is_digit(*word), "<>&|") > 0)
            break;
    }
    return end;
}

static bool read_line(struct listing *listing)
{
    struct words *words = &listing->words;
    const struct route *latest = &listing->latest.route;

    /* An empty comment at the top was taken for a route to that address. */
    if (listing->format != &script_format && listing->has_latest && listing->file->count == 0 &&
        strcmp(route_to_text(latest).text, "::/128") == 0)
        listing->has_latest = false;
    netsh_split(listing->line, words);
    if (words->count == 0)
        return true;

    const char *name = program_name(words->at[0]);
    const size_t end = end_of_command(words);
    struct netsh_script fresh = {0};
    bool is_read = true;

    if (*words->at[0] == ':' || word_is(name, "rem"))
        return true;
    if (word_is_among(name, route_names))
        is_read = read_route_exe(listing, end);
    else if (word_is_among(name, netsh_names))
        is_read = read_netsh(listing, &fresh, 1, end);
    else if (word_is_among(name, "echo title"))
        listing_note(listing, no_route);
    else
        is_read = read_netsh(listing, &listing->netsh, 0, end);
    if (!is_read && strchr(listing->line, '%'))
        text_append(listing->problem.text, sizeof listing->problem.text,
                    "; variables are not expanded");
    return is_read && skip_command(listing, end);
}

const struct format script_format = {.name = "scripts of route add or netsh",
                                     .claims = claims,
                                     .read = read_line,
                                     .outlasts_own_form = true};
