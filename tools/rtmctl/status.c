/* rtmctl status: the run, its processes, and the other runs of the prefix. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "json.h"
#include "lib/base/array.h"
#include "links.h"
#include "print.h"
#include "query.h"

/* rtm-run reports tables, of which a process has one for each family. */
struct process {
    struct control_source source;
    uint64_t routes;
    uint64_t routes_ignored;
    uint32_t seconds_left; /* until its routes go, if they are only held */
    bool imports_behind;
    bool other_namespace;
};

struct processes {
    ARRAY_OF(struct process); /* the living first, by pid */
};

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

/* Reads the rest of the answer, and joins each process's tables. A table with no pid stays apart.
 */
static struct processes read_processes(struct query *query, struct run_links *links)
{
    struct processes all = {0};
    size_t count = 0;

    for (const struct control_record *record; (record = query_next(query)) != NULL;) {
        if (run_links_take(links, record))
            continue;
        *ARRAY_ADD(&all) = (struct process){
            .source = record->table.source,
            .routes = record->table.routes,
            .routes_ignored = record->table.routes_ignored,
            .seconds_left = record->table.seconds_left,
            .imports_behind = record->table.imports_behind != 0,
            .other_namespace = record->table.other_namespace != 0,
        };
    }
    if (all.count > 0)
        qsort(all.at, all.count, sizeof *all.at, order_processes);
    for (size_t i = 0; i < all.count; i++) {
        if (count > 0 && all.at[i].source.pid != 0 &&
            order_processes(&all.at[count - 1], &all.at[i]) == 0)
            join(&all.at[count - 1], &all.at[i]);
        else
            all.at[count++] = all.at[i];
    }
    all.count = count;
    return all;
}

static bool is_held(const struct process *process)
{
    return process->source.origin == CONTROL_FROM_ENDED_PROCESS ||
           process->source.origin == CONTROL_FROM_EARLIER_RUN;
}

static void print_heading(const struct control_run *run, const struct runs *runs)
{
    const uint32_t up = run->seconds_up;

    printf("rtm-run %s, pid %u, up ", escaped(run->version).text, run->pid);
    if (up >= 86400)
        printf("%ud ", up / 86400);
    printf("%02u:%02u:%02u%s\n", up / 3600 % 24, up / 60 % 60, up % 60,
           run->flags & CONTROL_RUN_STOPPING ? ", stopping" : "");

    printf("Run:       %s", escaped(runs->at[runs->chosen].name).text);
    if (run->flags & (CONTROL_RUN_ALL | CONTROL_RUN_IMPORT | CONTROL_RUN_KEEP | CONTROL_RUN_DRY))
        printf(", with%s%s%s", run->flags & CONTROL_RUN_ALL ? " --all" : "",
               run->flags & CONTROL_RUN_IMPORT ? " --import" : "",
               run->flags & CONTROL_RUN_DRY ? " --dry-run" : "");
    if (run->flags & CONTROL_RUN_KEEP)
        printf(" --keep %u", run->keep_seconds);
    putchar('\n');
}

static void print_counts(const struct control_run *run)
{
    const bool is_dry = run->flags & CONTROL_RUN_DRY;

    fputs("Kernel:    ", stdout);
    if (is_dry)
        fputs("not changed", stdout);
    else
        print_placement(run->table, run->protocol, run->metric);
    printf("\nPrefixes:  %u %s, %u refused, %u pending\n", run->installed,
           is_dry ? "would be installed" : "installed", run->refused, run->pending);
    printf("Lag:       %u ms\n", run->lag_ms);
    if (run->flags & CONTROL_RUN_IMPORT)
        printf("Imported:  %u of the kernel's routes\n", run->kernel_routes);
}

static void print_process(const struct process *process)
{
    const struct control_source *source = &process->source;

    if (source->pid != 0)
        printf("%8u", source->pid);
    else
        printf("%8s", "-");
    printf(" %8" PRIu64 "  ", process->routes);
    fputs(source_name(source).text, stdout);
    if (source->origin == CONTROL_FROM_ENDED_PROCESS)
        fputs("; ended", stdout);
    if (is_held(process))
        printf("; its routes go in %u s", process->seconds_left);
    if (process->routes_ignored > 0)
        printf("; %" PRIu64 " more ignored, over the limit", process->routes_ignored);
    if (process->imports_behind)
        fputs("; behind with imports", stdout);
    if (process->other_namespace)
        fputs("; in another network namespace", stdout);
    putchar('\n');
}

static void print_other_runs(const struct runs *runs)
{
    const char *heading = "\nOther runs share this prefix. To ask one:\n";

    for (size_t i = runs->chosen + 1; i < runs->count; i++) {
        if (!run_is_live(runs, &runs->at[i]))
            continue;
        printf("%s  %s=%s rtmctl status\n", heading, WIRE_VARIABLE, escaped(runs->at[i].name).text);
        heading = "";
    }
}

static void print_lines(const struct control_run *run, const struct processes *processes,
                        const struct run_links *links, const struct runs *runs)
{
    print_heading(run, runs);
    print_counts(run);
    puts(processes->count > 0 ? "\n     PID   ROUTES  PROGRAM" : "\nNo process has a table.");
    for (size_t i = 0; i < processes->count; i++)
        print_process(&processes->at[i]);
    run_links_print(links);
    print_other_runs(runs);
}

static json_object *processes_json(const struct processes *processes)
{
    json_object *array = new_array();

    for (size_t i = 0; i < processes->count; i++) {
        const struct process *process = &processes->at[i];
        json_object *object = source_json(&process->source);

        put_number(object, "routes", process->routes);
        put_number(object, "routes_ignored", process->routes_ignored);
        put_number_if(is_held(process), object, "seconds_left", process->seconds_left);
        put_flag(object, "old_dll",
                 false); /* scripts know the key, but such a DLL cannot connect */
        put_flag(object, "imports_behind", process->imports_behind);
        put_flag(object, "other_namespace", process->other_namespace);
        append(array, object);
    }
    return array;
}

static json_object *other_runs_json(const struct runs *runs)
{
    json_object *array = new_array();

    for (size_t i = runs->chosen + 1; i < runs->count; i++) {
        if (run_is_live(runs, &runs->at[i]))
            append(array, new_text(runs->at[i].name));
    }
    return array;
}

static void print_object(const struct control_run *run, const struct processes *processes,
                         const struct run_links *links, const struct runs *runs)
{
    const bool is_dry = run->flags & CONTROL_RUN_DRY;
    json_object *object = new_object();

    put_text(object, "run", runs->at[runs->chosen].name);
    put_text(object, "version", run->version);
    put_number(object, "pid", run->pid);
    put_number(object, "seconds_up", run->seconds_up);
    put_flag(object, "stopping", run->flags & CONTROL_RUN_STOPPING);
    put_flag(object, "all", run->flags & CONTROL_RUN_ALL);
    put_flag(object, "import", run->flags & CONTROL_RUN_IMPORT);
    put_flag(object, "dry_run", is_dry);
    put_number_if(run->flags & CONTROL_RUN_KEEP, object, "keep_seconds", run->keep_seconds);
    put(object, "kernel", is_dry ? NULL : placement_json(run->table, run->protocol, run->metric));
    put_number(object, "installed", run->installed);
    put_number(object, "refused", run->refused);
    put_number(object, "pending", run->pending);
    put_number(object, "lag_ms", run->lag_ms);
    put_number(object, "imported", run->kernel_routes);
    put(object, "processes", processes_json(processes));
    run_links_put(links, object);
    put(object, "other_runs", other_runs_json(runs));
    print_json(object);
    putchar('\n');
}

void command_status(enum format format)
{
    struct query query;

    query_open(&query, CONTROL_STATUS, NULL);

    const struct control_run run = query_next(&query)->run;
    struct run_links links = {0};
    const struct processes processes = read_processes(&query, &links);

    if (format == FORMAT_JSON)
        print_object(&run, &processes, &links, &query.runs);
    else
        print_lines(&run, &processes, &links, &query.runs);
    free(processes.at);
    run_links_free(&links);
    query_close(&query);
}
