/* rtmctl show. The whole answer is read first, so a slow pager keeps nothing waiting in rtm-run. */
#include <stdio.h>

#include "commands.h"
#include "print.h"
#include "route_list.h"

static void print_lines(const struct route_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct control_route route = route_list_at(list, i);

        print_route(&route);
        fputs(": ", stdout);
        print_state(&route);
        putchar('\n');
        output_check();
    }
}

/* Only one route is an object at a time: a full table's tree would take gigabytes. */
static void print_array(const struct route_list *list)
{
    putchar('[');
    for (size_t i = 0; i < list->count; i++) {
        fputs(i > 0 ? ",\n" : "\n", stdout);
        route_list_print_json(list, i);
        output_check();
    }
    puts(list->count > 0 ? "\n]" : "]");
}

void command_show(enum format format, const struct prefix *prefix, bool covering)
{
    struct query query;

    query_open(&query, covering ? CONTROL_WHY : CONTROL_SHOW, prefix);
    if (covering)
        query_next(&query); /* the verdict */

    struct route_list list = route_list_read(&query);

    query_close(&query);
    route_list_sort(&list);
    if (format == FORMAT_JSON)
        print_array(&list);
    else
        print_lines(&list);
    route_list_free(&list);
}
