/* The commands that change and read routes. */
#include "shell.h"

#include "common/output.h"
#include "interfaces.h"
#include "interrupt.h"

struct printer {
    struct route_visitor visitor;
    bool printed_any;
};

static bool print_route(struct route_visitor *visitor, const struct table_entry *entry,
                        struct problem *problem)
{
    ((struct printer *)visitor)->printed_any = true;
    output_line(route_to_text(&entry->route).text);
    return output_failed() ? fail(problem, "the list was cut short") : interrupt_check(problem);
}

/* `dev NAME` is another way to write `if N`. */
static bool parse_route(struct shell *shell, struct route *route)
{
    struct route_names names = {0};

    if (!route_parse(&shell->words, 1, route, &names, &shell->problem))
        return false;
    for (size_t i = 0; i <= route->last_path; i++) {
        const char *name = names.interfaces[i];

        if (!name)
            continue;
        route->paths[i].interface_index = interface_named(name);
        interfaces_forget();
        if (route->paths[i].interface_index == 0)
            return fail(&shell->problem, "this machine has no interface '%.60s'", name);
    }
    shell_default_protocol(shell, route);
    return true;
}

bool command_add(struct shell *shell)
{
    struct route route;
    struct table_entry replaced;
    enum comparison comparison;

    if (!parse_route(shell, &route) ||
        !table_set(&shell->table, &route, &comparison, &replaced, &shell->problem))
        return false;
    if (comparison == ROUTE_HAS_TWIN)
        message("replaced %s", route_to_text(&replaced.route).text);
    return true;
}

bool command_delete(struct shell *shell)
{
    struct route pattern;
    return parse_route(shell, &pattern) && table_delete(&shell->table, &pattern, &shell->problem);
}

bool command_protocol(struct shell *shell)
{
    if (shell->words.count == 1) {
        output_line(shell->protocol.text);
        return true;
    }
    return shell_expect_end(shell, 2) &&
           protocol_name_parse(shell->words.at[1], &shell->protocol, &shell->problem);
}

bool command_lookup(struct shell *shell)
{
    const struct words *words = &shell->words;
    struct printer printer = {.visitor = {print_route}};
    struct prefix target;
    size_t next = 1;

    if (!route_parse_prefix(words, &next, &target, &shell->problem))
        return false;

    const bool all = next < words->count && word_is(words->at[next], "all");
    if (!shell_expect_end(shell, next + all) ||
        !table_walk_matches(&shell->table, &target, all ? SIZE_MAX : 1, &printer.visitor,
                            &shell->problem))
        return false;
    if (!printer.printed_any)
        output_line("no route");
    return true;
}

bool command_show(struct shell *shell)
{
    const struct words *words = &shell->words;
    const bool held = words->count > 1 && word_is(words->at[1], "held");
    struct printer printer = {.visitor = {print_route}};
    struct prefix ranges[] = {{.family = FAMILY_IPV4}, {.family = FAMILY_IPV6}};
    size_t range_count = COUNT_OF(ranges);
    size_t next = held ? 2 : 1;

    if (next < words->count) {
        range_count = 1;
        if (!route_parse_prefix(words, &next, &ranges[0], &shell->problem) ||
            !shell_expect_end(shell, next))
            return false;
    }
    for (size_t i = 0; i < range_count; i++) {
        if (!table_walk_range(&shell->table, &ranges[i], held ? ROUTES_HELD : ROUTES_LIVE,
                              &printer.visitor, &shell->problem))
            return false;
    }
    return true;
}

bool command_hold(struct shell *shell)
{
    struct prefix prefix;
    uint32_t milliseconds = 0;
    size_t next = 1;

    if (!route_parse_prefix(&shell->words, &next, &prefix, &shell->problem))
        return false;
    if (next < shell->words.count &&
        !parse_milliseconds(shell->words.at[next], &milliseconds, &shell->problem))
        return false;
    if (milliseconds == 0)
        return fail(&shell->problem, "'hold' needs a time above zero, such as 250ms or 5s");
    return shell_expect_end(shell, next + 1) &&
           table_hold(&shell->table, &prefix, milliseconds, &shell->problem);
}
