/*
 * `load`: a file's routes go into the table together, or not at all. The whole file is read first,
 * and then its routes are added. Both steps show their progress, and stop at Ctrl-C.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "shell.h"

#include "common/input.h"
#include "common/output.h"
#include "formats/route_file.h"
#include "interfaces.h"
#include "interrupt.h"

enum {
    FIRST_REPORT_MS = 1000,
    REPORT_INTERVAL_MS = 200,
};

/* A source of bytes that passes on those of `input`, and counts them. */
struct progress {
    struct byte_source source;
    struct input input;
    uint64_t bytes_read;
    uint64_t next_report_ms;
};

static bool report_is_due(struct progress *progress)
{
    const uint64_t now = GetTickCount64();

    if (now < progress->next_report_ms)
        return false;
    progress->next_report_ms = now + REPORT_INTERVAL_MS;
    return true;
}

static void report_reading(const struct progress *progress)
{
    LARGE_INTEGER size;

    /* A pipe has no size. */
    if (GetFileSizeEx(progress->input.handle, &size) && size.QuadPart > 0)
        status_line("reading: %" PRIu64 "%%", 100 * progress->bytes_read / (uint64_t)size.QuadPart);
    else
        status_line("reading: %" PRIu64 " kB", progress->bytes_read / 1000);
}

static bool read_counting(struct byte_source *source, uint8_t *buffer, size_t capacity,
                          size_t *size, struct problem *problem)
{
    struct progress *progress = (struct progress *)source;
    struct byte_source *file = &progress->input.source;

    if (!file->read(file, buffer, capacity, size, problem))
        return false;
    progress->bytes_read += *size;
    if (report_is_due(progress))
        report_reading(progress);
    return interrupt_check(problem);
}

static bool starts_comment(const char *text)
{
    return is_blank(text[-1]) && text[0] == '#' && (text[1] == '\0' || is_blank(text[1]));
}

/* The name is the rest of the line. Backslashes are a path's, so they escape nothing. */
static bool parse_file_name(const char *line, char name[UTF8_LINE_SIZE], struct problem *problem)
{
    const char *start = skip_blanks(line);

    start = skip_blanks(start + strcspn(start + 1, " \t\"") + 1);
    if (*start == '"' || *start == '\'')
        return parse_quoted(start, "the file name", name, problem);

    size_t length = 0;
    while (start[length] != '\0' && !starts_comment(&start[length]))
        length++;
    while (length > 0 && is_blank(start[length - 1]))
        length--;
    memcpy(name, start, length);
    name[length] = '\0';
    return true;
}

/* Returns how many of the file's lines went in, which is all of them unless one was refused. */
static size_t insert_routes(struct shell *shell, const struct route_file *file,
                            struct progress *progress, RTM_ROUTE_HANDLE handles[],
                            struct note notes[])
{
    struct route_line line;

    for (size_t i = 0, at = 0; route_file_next(file, &at, &line); i++) {
        enum comparison comparison;

        shell_default_protocol(shell, &line.route);
        if (report_is_due(progress))
            status_line("adding: %" PRIu64 " of %" PRIu64 " routes", (uint64_t)i,
                        (uint64_t)file->count);
        if (!interrupt_check(&shell->problem) ||
            !table_insert(&shell->table, &line.route, &comparison, &handles[i], &shell->problem)) {
            message_at(file->name, line.number, shell->problem.text);
            return i;
        }
        if (notes[comparison].count++ == 0)
            notes[comparison].first_line = line.number;
    }
    return file->count;
}

/* Loading only ever adds routes, so deleting them again puts the table back as it was. */
static bool add_all_or_none(struct shell *shell, const struct route_file *file,
                            struct progress *progress, uint32_t *added)
{
    struct note notes[] = {
        [ROUTE_IS_DUPLICATE] = {.text = "this route is in the table already"},
        [ROUTE_HAS_TWIN] = {.text =
                                "added beside a route that differs only in metric or preference"},
    };
    RTM_ROUTE_HANDLE *handles = calloc(file->count + 1, sizeof *handles);

    if (!handles) {
        message("%s: out of memory", file->name);
        return false;
    }

    const size_t protocols_before = shell->table.protocol_count;
    const size_t inserted = insert_routes(shell, file, progress, handles, notes);
    const bool complete = inserted == file->count;
    struct route_line line;

    for (size_t i = 0, at = 0; i < inserted && route_file_next(file, &at, &line); i++) {
        shell_default_protocol(shell, &line.route);
        if (!handles[i])
            continue;
        if (complete)
            table_keep(&shell->table, line.route.prefix.family, handles[i]);
        else if (!table_undo_insert(&shell->table, &line.route, handles[i], &shell->problem))
            message_at(file->name, line.number, shell->problem.text);
    }
    free(handles);
    if (!complete) {
        table_forget_protocols(&shell->table, protocols_before);
        return false;
    }

    route_file_report(file, &notes[ROUTE_IS_DUPLICATE]);
    route_file_report(file, &notes[ROUTE_HAS_TWIN]);
    *added = notes[ROUTE_IS_NEW].count + notes[ROUTE_HAS_TWIN].count;
    return true;
}

bool command_load(struct shell *shell)
{
    const ULONGLONG started = GetTickCount64();
    char name[UTF8_LINE_SIZE];
    struct route_file file = {
        .name = name, .report = message_at, .interface_named = interface_named};
    struct problem cause;
    struct progress progress = {.source = {read_counting},
                                .next_report_ms = started + FIRST_REPORT_MS};
    uint32_t added = 0;

    if (!parse_file_name(shell->line, name, &shell->problem))
        return false;
    if (name[0] == '\0')
        return fail(&shell->problem, "usage: load FILE");
    if (!input_open_named(&progress.input, name, &cause))
        return fail(&shell->problem, "%s: %s", name, cause.text);

    const bool loaded = route_file_read(&file, &progress.source) &&
                        add_all_or_none(shell, &file, &progress, &added);
    input_close(&progress.input);
    interfaces_forget();
    route_file_free(&file);
    if (!loaded)
        return fail(&shell->problem, "nothing was loaded from %s", name);
    message("loaded %" PRIu32 " route%s from %s in %" PRIu32 " ms", added, added == 1 ? "" : "s",
            name, (uint32_t)(GetTickCount64() - started));
    return true;
}
