/* Joins the tables of each process. One whose pid is not known stays apart. */
#include "processes.h"

#include <stdlib.h>
#include <string.h>

#include "console.h"

static int order_processes(const void *first, const void *second)
{
    const struct control_source *a = &((const struct process *)first)->source;
    const struct control_source *b = &((const struct process *)second)->source;

    if (a->origin != b->origin)
        return a->origin < b->origin ? -1 : 1;
    if (a->pid != b->pid)
        return a->pid < b->pid ? -1 : 1;
    return strcmp(a->name, b->name);
}

static void join(struct process *process, const struct process *more)
{
    process->routes += more->routes;
    process->routes_ignored += more->routes_ignored;
    if (more->seconds_left > process->seconds_left)
        process->seconds_left = more->seconds_left;
    process->imports_behind |= more->imports_behind;
    process->other_namespace |= more->other_namespace;
}

struct processes processes_read(struct query *query)
{
    struct process *items = NULL;
    size_t tables = 0;
    size_t count = 0;

    for (const struct control_record *record; (record = query_next(query)) != NULL;) {
        const struct control_table *table = &record->table;

        items = with_room(items, tables, sizeof *items);
        items[tables++] = (struct process){
            .source = table->source,
            .routes = table->routes,
            .routes_ignored = table->routes_ignored,
            .seconds_left = table->seconds_left,
            .imports_behind = table->imports_behind != 0,
            .other_namespace = table->other_namespace != 0,
        };
    }
    if (tables > 0)
        qsort(items, tables, sizeof *items, order_processes);
    for (size_t i = 0; i < tables; i++) {
        if (count > 0 && items[i].source.pid != 0 &&
            order_processes(&items[count - 1], &items[i]) == 0)
            join(&items[count - 1], &items[i]);
        else
            items[count++] = items[i];
    }
    return (struct processes){items, count};
}
