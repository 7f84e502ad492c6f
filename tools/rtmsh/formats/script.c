/*
 * Batch files that call route.exe or netsh.exe, and netsh's own scripts, such as `netsh dump`
 * writes. Those programs' parsers read the commands. Nothing is run: what adds a route is taken,
 * and every other command is skipped.
 */
#include <string.h>

#include "ip-common/route_syntax.h"
#include "listing.h"

static const char route_names[] = "route route.exe";
static const char netsh_names[] = "netsh netsh.exe";
static const char netsh_routes[] = "route persistentroute rtmroute";
static const char netsh_starts[] = "add int interface routing";
static const char no_route[] = "skipped a command that adds no route";

/* The word without its folder, and without the @ that hides a command. */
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

static bool starts_script(const struct listing *listing)
{
    const struct words *words = &listing->words;
    const char *name = program_name(words->at[0]);
    const char *second = words->count > 1 ? words->at[1] : "";
    /* "Route change log" is a title. */
    const bool has_operand = strpbrk(listing->line, "0123456789%*:");

    return *words->at[0] == '@' || is_colon_comment(words) || word_is_among(name, netsh_names) ||
           word_is_among(name, "rem cls echo setlocal pushd chcp") ||
           (word_is(name, "set") && strchr(second, '=')) ||
           (word_is_among(name, route_names) &&
            (*second == '-' || *second == '/' ||
             (has_operand && word_is_among(second, "add delete change")))) ||
           (has_operand && word_is_among(name, netsh_starts) && has_word(words, "add") &&
            has_word(words, netsh_routes));
}

static bool claims(const struct listing *listing)
{
    const char *first = listing->words.at[0];

    if (is_digit(*first))
        return false;
    if (listing->format != &script_format)
        return starts_script(listing);
    return *first == ':' || strchr(first, '\\') ||
           !(resembles_address(first) || word_is_among(first, "default nexthop") ||
             discard_named(first));
}

/* Whether the words would add a route, were they run. */
static bool mentions_adding(const struct words *words)
{
    const size_t add = find_word(words, 0, "add");

    for (size_t i = 0; add < words->count && i < words->count && i <= add + 1; i++) {
        const char *word = words->at[i];
        const char *name = program_name(word + strspn(word, "("));

        if (word_is_among(name, route_names) || word_is_among(name, netsh_routes))
            return true;
    }
    return false;
}

static bool check_adds_nothing(struct listing *listing)
{
    return !mentions_adding(&listing->words) ||
           fail(&listing->problem, "only a plain 'route add' or 'netsh' on a line of its own "
                                   "can be read, since the script is not run");
}

static bool keep(struct listing *listing, struct route *route, struct nexthop path)
{
    route->given |= ATTRIBUTE_METRIC;
    return listing_keep(listing, route) && listing_add_path(listing, path);
}

static bool read_route_exe(struct listing *listing)
{
    struct route_command command;
    const bool parsed = route_command_parse(listing->words.count - 1, &listing->words.at[1],
                                            &command, &listing->problem);

    if (!parsed && (command.verb == ROUTE_ADD || command.verb == ROUTE_NO_VERB))
        return false;
    if (command.verb != ROUTE_ADD)
        return listing_note(listing, no_route);

    struct route route = {.prefix = command.destination,
                          .metric = command.metric ? command.metric : ROUTE_DEFAULT_METRIC};
    return keep(listing, &route, nexthop_via(&command.gateway, command.interface_index));
}

static bool read_netsh(struct listing *listing, struct netsh_script *script, size_t first)
{
    struct netsh_command command;

    script->lenient = true;

    const bool parsed = netsh_parse(script, listing->words.count - first, &listing->words.at[first],
                                    &command, &listing->problem);
    if (parsed && command.verb == NETSH_NOTHING)
        return true;
    if (command.verb != NETSH_ADD_ROUTE && command.verb != NETSH_ADD_PERSISTENT_ROUTE &&
        command.verb != NETSH_ADD_RTM_ROUTE)
        return check_adds_nothing(listing) && listing_note(listing, no_route);
    if (!parsed)
        return false;
    if (command.value[NETSH_VIEW] == NETSH_MULTICAST)
        return listing_note(listing, "skipped a route that is only for multicast");
    if (command.skipped)
        listing_omit(listing, command.skipped);

    const char *name = command.given[NETSH_NAME];
    struct nexthop path = nexthop_via(&command.next_hop, 0);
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

/* Ends the line before a redirection or a second command. Returns the rest, without operators. */
static const char *cut_command(char *line)
{
    char *rest = NULL;
    bool quoted = false;

    for (char *at = line; *at != '\0'; at++) {
        quoted ^= *at == '"';
        if (quoted || !strchr("<>&|", *at))
            continue;
        /* The number of a stream, as in 2>nul. */
        if (!rest && *at == '>' && at - line >= 2 && is_digit(at[-1]) && is_blank(at[-2]))
            at[-1] = ' ';
        *at = rest ? ' ' : '\0';
        rest = rest ? rest : at + 1;
    }
    return rest ? rest : "";
}

static bool read_line(struct listing *listing)
{
    struct words *words = &listing->words;
    const struct route *latest = &listing->latest.route;

    /* An empty comment at the top was taken for a route to that address. */
    if (listing->format != &script_format && listing->has_latest && listing->file->count == 0 &&
        strcmp(route_to_text(latest).text, "::/128") == 0)
        listing->has_latest = false;

    /* A line of netsh's own scripts has no operators. */
    const char *rest = word_is_among(words->at[0], netsh_starts) ? "" : cut_command(listing->line);

    words_split(listing->line, DIALECT_WINDOWS, words);

    const char *name = words->count > 0 ? program_name(words->at[0]) : "";
    struct netsh_script fresh = {0};
    bool is_read = true;

    if (*skip_blanks(listing->line) == ':' || word_is(name, "rem"))
        return true;
    if (word_is_among(name, route_names))
        is_read = read_route_exe(listing);
    else if (word_is_among(name, netsh_names))
        is_read = read_netsh(listing, &fresh, 1);
    else if (words->count == 0 || word_is_among(name, "echo title"))
        listing_note(listing, no_route);
    else
        is_read = read_netsh(listing, &listing->netsh, 0);
    if (!is_read && strchr(listing->line, '%'))
        text_append(listing->problem.text, sizeof listing->problem.text,
                    "; variables are not expanded");
    words_split(rest, DIALECT_WINDOWS, words);
    return is_read && check_adds_nothing(listing);
}

const struct format script_format = {.name = "scripts of route add or netsh",
                                     .claims = claims,
                                     .read = read_line,
                                     .outlasts_own_form = true};
