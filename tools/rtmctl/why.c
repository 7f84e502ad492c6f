/*
 * rtmctl why. rtm-run asks the kernel which route carries the address. For each other route, the
 * reason follows from its state, or from a comparison with the kernel's choice.
 */
#include <linux/rtnetlink.h>
#include <stdio.h>

#include "commands.h"
#include "json.h"
#include "print.h"
#include "route_list.h"

enum cause {
    CAUSE_NONE, /* the route carries the address */
    CAUSE_BEATEN,
    CAUSE_REFUSED,
    CAUSE_PENDING,
    CAUSE_DRY_RUN,
    CAUSE_LOCAL,
    CAUSE_OTHER_TABLE,
    CAUSE_SHORTER_PREFIX,
    CAUSE_HIGHER_METRIC,
    CAUSE_PASSED_OVER,
};

struct answer {
    struct control_verdict verdict;
    struct route_list routes;
    struct control_route match; /* the kernel's choice; all zero if no route carries the address */
};

static enum cause cause_beside(const struct control_route *route, const struct control_route *match)
{
    if (route->kernel_table != match->kernel_table)
        return CAUSE_OTHER_TABLE;
    if (route->prefix.length < match->prefix.length)
        return CAUSE_SHORTER_PREFIX;
    if (route->prefix.length == match->prefix.length && route->kernel_metric > match->kernel_metric)
        return CAUSE_HIGHER_METRIC;
    return CAUSE_PASSED_OVER;
}

static enum cause cause_of(const struct answer *answer, const struct control_route *route)
{
    if (route->carries)
        return CAUSE_NONE;
    if (route->state == CONTROL_BEATEN)
        return CAUSE_BEATEN;
    if (route->state == CONTROL_REFUSED)
        return CAUSE_REFUSED;
    if (route->state == CONTROL_PENDING)
        return CAUSE_PENDING;
    if (route->state == CONTROL_INSTALLED && answer->verdict.dry_run)
        return CAUSE_DRY_RUN;
    if (answer->verdict.fate == CONTROL_LOCAL)
        return CAUSE_LOCAL;
    if (answer->match.carries)
        return cause_beside(route, &answer->match);
    if (answer->verdict.fate == CONTROL_NO_ROUTE && route->kernel_table != RT_TABLE_MAIN)
        return CAUSE_OTHER_TABLE;
    return CAUSE_PASSED_OVER;
}

static void print_cause(const struct answer *answer, const struct control_route *route)
{
    const struct control_route *match = &answer->match;

    switch (cause_of(answer, route)) {
    case CAUSE_NONE:
    case CAUSE_BEATEN:
    case CAUSE_REFUSED:
        print_state(route);
        break;
    case CAUSE_PENDING:
        fputs("it has not reached the kernel yet", stdout);
        break;
    case CAUSE_DRY_RUN:
        fputs("a dry run installs nothing", stdout);
        break;
    case CAUSE_LOCAL:
        fputs("the address needs no route", stdout);
        break;
    case CAUSE_OTHER_TABLE:
        printf("it is in table %s, ", kernel_table_name(route->kernel_table).text);
        if (match->carries)
            printf("and the rules chose table %s", kernel_table_name(match->kernel_table).text);
        else
            fputs("which no rule chose", stdout);
        break;
    case CAUSE_SHORTER_PREFIX:
        fputs("its prefix is shorter", stdout);
        break;
    case CAUSE_HIGHER_METRIC:
        printf("its Linux metric, %u, is higher than %u", route->kernel_metric,
               match->kernel_metric);
        break;
    case CAUSE_PASSED_OVER:
        fputs("the kernel passes over it, as for a dead link, a rule, or an equal route before it",
              stdout);
        break;
    }
}

static void print_line(const struct answer *answer, const struct control_route *route)
{
    fputs(route->carries ? "  by     " : "  not by ", stdout);
    print_route(route);
    fputs(": ", stdout);
    print_cause(answer, route);
    putchar('\n');
}

static void print_lines(const struct answer *answer, const struct prefix *address)
{
    static const char *const fates[] = {
        [CONTROL_FORWARDED] = "is forwarded",
        [CONTROL_LOCAL] = "is this machine's own, or a broadcast or multicast address",
        [CONTROL_DROPPED] = "is dropped",
        [CONTROL_NO_ROUTE] = "has no route",
    };
    const uint32_t fate = answer->verdict.fate;

    printf("%s %s\n", address_to_text(address).text, fates[fate]);
    if (answer->match.carries)
        print_line(answer, &answer->match);
    else if (fate == CONTROL_FORWARDED || fate == CONTROL_DROPPED)
        puts("  by     a rule or a route that rtm-run does not know");
    for (size_t i = 0; i < answer->routes.count; i++) {
        const struct control_route route = route_list_at(&answer->routes, i);

        if (!route.carries)
            print_line(answer, &route);
    }
}

static void print_object(const struct answer *answer, const struct prefix *address)
{
    static const char *const fates[] = {
        [CONTROL_FORWARDED] = "forwarded",
        [CONTROL_LOCAL] = "local",
        [CONTROL_DROPPED] = "dropped",
        [CONTROL_NO_ROUTE] = "no-route",
    };
    static const char *const causes[] = {
        [CAUSE_BEATEN] = "beaten",
        [CAUSE_REFUSED] = "refused",
        [CAUSE_PENDING] = "pending",
        [CAUSE_DRY_RUN] = "dry-run",
        [CAUSE_LOCAL] = "local",
        [CAUSE_OTHER_TABLE] = "other-table",
        [CAUSE_SHORTER_PREFIX] = "shorter-prefix",
        [CAUSE_HIGHER_METRIC] = "higher-metric",
        [CAUSE_PASSED_OVER] = "passed-over",
    };
    json_object *object = new_object();
    json_object *others = new_array();

    for (size_t i = 0; i < answer->routes.count; i++) {
        const struct control_route route = route_list_at(&answer->routes, i);

        if (route.carries)
            continue;

        json_object *other = route_json(&route);

        put_text(other, "why_not", causes[cause_of(answer, &route)]);
        append(others, other);
    }
    put_text(object, "address", address_to_text(address).text);
    put_text(object, "fate", fates[answer->verdict.fate]);
    put(object, "route", answer->match.carries ? route_json(&answer->match) : NULL);
    put(object, "others", others);
    print_json(object);
    putchar('\n');
}

void command_why(enum format format, const struct prefix *address)
{
    struct answer answer = {0};
    struct query query;

    query_open(&query, CONTROL_WHY, address);
    answer.verdict = query_next(&query)->verdict;
    answer.routes = route_list_read(&query);
    query_close(&query);
    for (size_t i = 0; i < answer.routes.count; i++) {
        const struct control_route route = route_list_at(&answer.routes, i);

        if (route.carries && answer.match.carries)
            die("rtm-run sent two routes that carry the address");
        if (route.carries)
            answer.match = route;
    }
    if (format == FORMAT_JSON)
        print_object(&answer, address);
    else
        print_lines(&answer, address);
    route_list_free(&answer.routes);
}
