/*
 * Decides what each line of a route file is. The rule throughout is that a line is skipped only if
 * it cannot be a route with a typing error in it.
 */
#include "route_file.h"

#include <stdlib.h>
#include <string.h>

#include "foreign.h"

struct reading {
    struct route_file *file;
    struct line_reader reader;
    struct words words;
    struct problem problem;
    uint32_t bad_lines;
    bool out_of_memory;

    uint32_t title_line;
    struct columns columns;
    bool in_route_print;
    bool gateway_wrapped;

    /* The latest route with no next hop of its own, which `nexthop` lines may follow. */
    struct route multipath;
    uint32_t multipath_line;
    bool in_multipath;
    bool multipath_head_kept;

    uint32_t bare_default_line; /* a `default` with nothing to tell its family */
    struct omissions omissions;
    uint32_t omission_line;
};

static void report(const struct reading *reading, uint32_t line)
{
    reading->file->report(reading->file->name, line, reading->problem.text);
}

static void report_bad_line(struct reading *reading, uint32_t line)
{
    reading->bad_lines++;
    report(reading, line);
}

static bool keep(struct reading *reading, const struct route *route)
{
    struct route_file *file = reading->file;

    if (file->count == file->capacity) {
        const size_t capacity = file->capacity * 2 + 256;
        struct route_line *routes = capacity <= SIZE_MAX / sizeof *routes
                                        ? realloc(file->routes, capacity * sizeof *routes)
                                        : NULL;
        reading->out_of_memory = !routes;
        if (!routes)
            return fail(&reading->problem, "out of memory");
        file->routes = routes;
        file->capacity = capacity;
    }
    file->routes[file->count++] = (struct route_line){*route, reading->reader.number};
    reading->multipath_head_kept = false;
    return true;
}

/* Each next hop of a multipath route becomes a route, in place of the line that heads them. */
static bool read_next_hop(struct reading *reading, bool names_gateway_family)
{
    struct route_file *file = reading->file;
    struct route route = reading->multipath;

    if (!reading->in_multipath)
        return fail(&reading->problem, "'nexthop' must follow a route that has no gateway");
    if (!route_parse_attributes(&reading->words, 1, &route, &reading->problem))
        return false;
    if (reading->bare_default_line == reading->multipath_line) {
        reading->bare_default_line = 0;
        /* `ip` names a gateway's family only where it is not the route's. */
        if (!names_gateway_family)
            route.prefix.family = route.gateway.family;
        reading->multipath.prefix = route.prefix;
    }
    if (reading->multipath_head_kept)
        file->count--;
    return keep(reading, &route);
}

/* After a prefix whose length is given, an address that is no mask can only be the gateway. */
static void name_bare_gateway(struct words *words)
{
    struct problem ignored;
    struct prefix address;
    size_t next = 0;

    if (words->count == 1 || words->count == MAX_WORDS ||
        attribute_named(words->at[1]) != ATTRIBUTE_NONE ||
        !route_parse_prefix(words, &next, &address, &ignored) || next == words->count)
        return;
    if (next == 1 && is_address(words->at[0]))
        return;
    if (!address_parse(words->at[next], &address, &ignored) || address.bytes[0] == 0 ||
        address.bytes[0] == 255)
        return;
    memmove(&words->at[next + 1], &words->at[next], (words->count++ - next) * sizeof words->at[0]);
    words->at[next] = "via";
}

static bool read_own_form(struct reading *reading)
{
    struct words *words = &reading->words;
    const bool is_next_hop = word_is(words->at[0], "nexthop");
    const bool names_family = is_next_hop && words->count > 2 && word_is(words->at[2], "inet6");
    struct route route;

    if (!ip_route_simplify(words, &reading->omissions, &reading->problem))
        return false;
    if (is_next_hop)
        return read_next_hop(reading, names_family);
    name_bare_gateway(words);
    if (!route_parse(words, 0, &route, &reading->problem) || !keep(reading, &route))
        return false;

    reading->in_multipath = !(route.given & ATTRIBUTE_GATEWAY);
    reading->multipath = route;
    reading->multipath_head_kept = true;
    reading->multipath_line = reading->reader.number;
    if (reading->in_multipath && word_is(words->at[0], "default"))
        reading->bare_default_line = reading->reader.number;
    return true;
}

static bool read_route_print_row(struct reading *reading)
{
    struct route route;
    bool wrapped = false;

    if (!route_print_parse_row(&reading->words, &route, &wrapped, &reading->omissions,
                               &reading->problem) ||
        !keep(reading, &route))
        return false;
    reading->gateway_wrapped = wrapped;
    return true;
}

static bool read_wrapped_gateway(struct reading *reading)
{
    struct route *route = &reading->file->routes[reading->file->count - 1].route;

    reading->gateway_wrapped = false;
    return route_print_parse_gateway(&reading->words, 0, reading->words.count, route,
                                     &reading->problem);
}

static bool read_column_row(struct reading *reading)
{
    struct route route;

    return columns_parse_row(&reading->columns, reading->reader.line, &route, &reading->omissions,
                             &reading->problem) &&
           keep(reading, &route);
}

/*
 * Whether the line is a row under the header. A line in rtmsh's own form, with keywords, may also
 * follow a header, and is not one.
 */
static bool is_column_row(const struct reading *reading)
{
    const struct words *words = &reading->words;

    if (reading->columns.count < 2)
        return false;
    if (words->count == 1)
        return reading->columns.separator != ' ' &&
               strchr(reading->reader.line, reading->columns.separator);
    for (size_t i = 1; i <= 2 && i + 1 < words->count; i++) {
        if (attribute_named(words->at[i]) != ATTRIBUTE_NONE && is_address(words->at[i - 1]))
            return false;
    }
    return attribute_named(words->at[1]) == ATTRIBUTE_NONE;
}

static bool is_decoration(const char *line)
{
    return line[strspn(line, "-=_*+|~`,; \t")] == '\0' || *line == '!' ||
           strncmp(line, "//", 2) == 0 || strncmp(line, "sep=", 4) == 0 ||
           (strncmp(line, "```", 3) == 0 && !strpbrk(line, ".:"));
}

/* A title has several words, or ends in a colon. One bare word is as likely a typing error. */
static bool is_title(const struct reading *reading)
{
    const struct words *words = &reading->words;
    const char *first = words->at[0];

    return reading->file->count == 0 && reading->bad_lines == 0 && reading->columns.count == 0 &&
           (words->count > 1 || first[strlen(first) - 1] == ':');
}

/* Whether the line is a heading, a header or the like, and has now been dealt with. */
static bool read_non_route(struct reading *reading)
{
    const char *line = skip_blanks(reading->reader.line);
    const struct words *words = &reading->words;

    if (!is_digit(*line) && !strpbrk(line, ",;") && route_print_begins(words))
        reading->in_route_print = true;
    if (reading->in_route_print && route_print_is_heading(words))
        return true;
    if (is_digit(*line))
        return false;
    if (is_decoration(line) || is_shell_prompt(words))
        return true;
    if (could_be_route(words) || word_is(words->at[0], "nexthop"))
        return false;
    if (columns_read_header(reading->reader.line, &reading->columns, &reading->omissions) ||
        *line == ';')
        return true;
    if (!is_title(reading))
        return false;

    reading->title_line = reading->reader.number;
    fail(&reading->problem, "note: skipped as a title");
    report(reading, reading->title_line);
    return true;
}

static bool read_line(struct reading *reading)
{
    words_split(reading->reader.line, &reading->words);
    if (reading->words.count == 0)
        return true;
    if (reading->gateway_wrapped)
        return read_wrapped_gateway(reading);
    if (read_non_route(reading))
        return true;
    if (reading->in_route_print && route_print_is_row(&reading->words))
        return read_route_print_row(reading);
    if (is_column_row(reading))
        return read_column_row(reading);
    if (*skip_blanks(reading->reader.line) == ';')
        return fail(&reading->problem,
                    "a leading ';' could be a comment or an empty cell: use '#', or remove it");
    return read_own_form(reading);
}

/* `ip -oneline` has a backslash and a tab where each next hop's line would begin. */
static bool read_folded_lines(struct reading *reading)
{
    char *line = reading->reader.line;

    for (char *fold; (fold = strchr(line, '\\')) != NULL && fold[1] == '\t';) {
        *fold = '\0';
        if (!read_line(reading))
            return false;
        memmove(line, fold + 1, strlen(fold + 1) + 1);
    }
    return read_line(reading);
}

/* Takes out the colours that `ip -color` and saved terminal sessions have. */
static void strip_colours(char *line)
{
    char *out = strchr(line, '\x1b');

    if (!out)
        return;
    for (const char *in = out; *in != '\0';) {
        const size_t end = in[0] == '\x1b' && in[1] == '[' ? 2 + strspn(in + 2, "0123456789;") : 0;

        if (end > 0 && in[end] == 'm')
            in += end + 1;
        else
            *out++ = *in++;
    }
    *out = '\0';
}

static bool read_saved_line(struct reading *reading)
{
    strip_colours(reading->reader.line);
    if (read_folded_lines(reading))
        return true;
    if (reading->file->count == 0 && reading->bad_lines == 0 && reading->columns.count == 0 &&
        !names_an_address(&reading->words))
        text_append(reading->problem.text, sizeof reading->problem.text,
                    "; if this line is a title, put '#' before it");
    return false;
}

static size_t count_family(const struct route_file *file, enum family family)
{
    size_t count = 0;
    for (size_t i = 0; i < file->count; i++)
        count += file->routes[i].route.prefix.family == family;
    return count;
}

/* What can be judged only when every line has been seen. */
static void check_whole_file(struct reading *reading)
{
    const struct route_file *file = reading->file;

    if (reading->gateway_wrapped) {
        fail(&reading->problem, "the file ends before this route's gateway");
        report_bad_line(reading, file->routes[file->count - 1].number);
    } else if (reading->title_line && file->count == 0 && reading->columns.count == 0) {
        fail(&reading->problem, "this is not a route, and none follows it");
        report_bad_line(reading, reading->title_line);
    } else if (reading->bare_default_line && file->count > 1 &&
               count_family(file, FAMILY_IPV4) == 1) {
        fail(&reading->problem, "'default' is unclear among IPv6 routes: write ::/0 or 0.0.0.0/0");
        report_bad_line(reading, reading->bare_default_line);
    }
}

static void report_omissions(struct reading *reading)
{
    struct problem *note = &reading->problem;

    fail(note, "note: not kept, here and below: ");
    for (size_t i = 0; i < reading->omissions.count; i++)
        text_append(note->text, sizeof note->text, "%s%s", i > 0 ? ", " : "",
                    reading->omissions.names[i]);
    report(reading, reading->omission_line);
}

static void read_lines(struct reading *reading)
{
    enum line_status status = LINE_READ;

    while (status != LINE_UNREADABLE && reading->bad_lines < MAX_BAD_LINES &&
           !reading->out_of_memory) {
        status = line_reader_next(&reading->reader, &reading->problem);
        if (status == LINE_END)
            break;
        if (status != LINE_READ || !read_saved_line(reading))
            report_bad_line(reading, reading->reader.number);
        if (reading->omissions.count > 0 && reading->omission_line == 0)
            reading->omission_line = reading->reader.number;
    }
}

bool route_file_read(struct route_file *file, struct byte_source *source)
{
    struct reading reading = {.file = file};

    line_reader_start(&reading.reader, source);
    read_lines(&reading);
    if (reading.bad_lines == 0)
        check_whole_file(&reading);
    if (reading.bad_lines == 0 && reading.omissions.count > 0)
        report_omissions(&reading);
    return reading.bad_lines == 0;
}

void route_file_free(struct route_file *file)
{
    free(file->routes);
    file->routes = NULL;
    file->count = 0;
    file->capacity = 0;
}
