/* Hands each line of a route file to its format, and tells the user how that went. */
#include <stdlib.h>
#include <string.h>

#include "listing.h"

enum {
    MAX_BAD_LINES = 10 /* reading stops after so many */
};

/* Complaints are held back, because a file that we do not read at all gets only one message. */
struct bad_lines {
    size_t count;
    uint32_t numbers[MAX_BAD_LINES];
    struct problem causes[MAX_BAD_LINES];
};

static bool claims_decoration(const struct listing *listing)
{
    return is_decoration(skip_blanks(listing->line), &listing->words);
}

static bool claims_heading(const struct listing *listing)
{
    const bool has_headings = listing->format && listing->format->has_headings;

    return (has_headings || *skip_blanks(listing->line) == ';') &&
           !could_be_route(&listing->words) && !word_is(listing->words.at[0], "nexthop");
}

static bool skip(struct listing *listing)
{
    (void)listing;
    return true;
}

static bool is_at_top(const struct listing *listing)
{
    return !listing->has_latest && listing->file->count == 0 && listing->format != &columns_format;
}

/* A title has several words, a hyphen or a colon. One bare word is as likely a typing error. */
static bool claims_title(const struct listing *listing)
{
    const struct words *words = &listing->words;

    return is_at_top(listing) && (words->count > 1 || strpbrk(words->at[0], "-:")) &&
           !could_be_route(words) && !word_is(words->at[0], "nexthop");
}

static bool read_title(struct listing *listing)
{
    return listing_note(listing, "skipped as a title");
}

static const struct format decoration = {.claims = claims_decoration, .read = skip};
static const struct format heading = {.claims = claims_heading, .read = skip};
static const struct format title = {.claims = claims_title, .read = read_title};

/* The first format that claims a line gets it, and the last format claims every line. */
static const struct format *const formats[] = {
    &route_print_format, &decoration,    &netsh_show_format, &net_tools_format,
    &bsd_netstat_format, &bird_format,   &frr_format,        &bgpdump_format,
    &columns_format,     &script_format, &heading,           &title,
    &ip_route_format,
};

/*
 * Takes out a terminal's colours, and the backslashes at which `ip -oneline` has joined lines. The
 * formats look at the line byte by byte, so a blank of several bytes becomes a space.
 */
static void copy_plain(char *out, const char *in)
{
    while (*in != '\0') {
        const size_t end = in[0] == '\x1b' && in[1] == '[' ? 2 + strspn(in + 2, "0123456789;") : 0;

        if (end > 0 && in[end] == 'm') {
            in += end + 1;
        } else if (in[0] == '\\' && in[1] == '\t') {
            in++;
        } else if ((uint8_t)*in >= 0x80 && delimiter_size(in, DIALECT_WINDOWS) > 0) {
            *out++ = ' ';
            in += delimiter_size(in, DIALECT_WINDOWS);
        } else {
            *out++ = *in++;
        }
    }
    *out = '\0';
}

static bool join_quoted_lines(struct listing *listing)
{
    for (size_t size = 0; columns_are_open(listing);) {
        const size_t used = strlen(listing->line);

        size += strlen(listing->reader.verbatim) + 1;
        listing->hopeless = line_reader_next(&listing->reader, &listing->problem) != LINE_READ ||
                            size + strlen(listing->reader.verbatim) > MAX_LINE;
        if (listing->hopeless)
            return fail(&listing->problem, "a quote opens here, and is not closed within %d bytes",
                        MAX_LINE);
        listing->line[used] = ' ';
        copy_plain(&listing->line[used + 1], listing->reader.line);
    }
    return true;
}

static const struct format *choose_format(const struct listing *listing)
{
    size_t i = 0;

    if (columns_fit(listing))
        return &columns_format;
    while (!formats[i]->claims(listing))
        i++;
    return formats[i];
}

/* A row that begins with a spreadsheet's error, such as #N/A, must not pass for a comment. */
static bool check_comment(struct listing *listing)
{
    const char *comment = strchr(listing->line, '#');
    char cell[sizeof "#DIV/0!"] = {0};
    const size_t length = comment ? strcspn(comment, ",;|\" \t") : 0;

    if (length > 0 && length < sizeof cell)
        memcpy(cell, comment, length);
    return !word_is_among(cell, "#n/a #ref! #value! #name? #div/0! #num! #null! #spill! #error! "
                                "#nv #bezug! #wert! #n/d") ||
           fail(&listing->problem, "'%s' is a spreadsheet's error; mend or remove this row", cell);
}

static bool read_line(struct listing *listing)
{
    copy_plain(listing->line, listing->reader.line);
    if (!listing->line_is_cut && !join_quoted_lines(listing))
        return false;
    words_split(listing->line, DIALECT_PLAIN, &listing->words);
    /* Only a line of bgpdump's may be too long, since it loses no more than its communities. */
    if (listing->line_is_cut && (listing->words.count == 0 || !bgpdump_format.claims(listing)))
        return false;
    if (listing->words.count == 0)
        return check_comment(listing);

    const struct format *format = choose_format(listing);
    const bool may_be_title = format == &ip_route_format && is_at_top(listing);
    const bool is_read = format->read(listing);

    if (format->name) {
        listing->format = format;
        listing->recognised = true;
    } else if (format == &ip_route_format && listing->format &&
               !listing->format->outlasts_own_form) {
        listing->format = NULL;
    }
    if (!is_read && !check_is_text(listing->line, &listing->problem))
        listing->hopeless = true;
    else if (!is_read && may_be_title && !names_an_address(&listing->words))
        text_append(listing->problem.text, sizeof listing->problem.text,
                    "; if this line is a title, put '#' before it");
    return is_read;
}

static void add_bad_line(struct bad_lines *bad, const struct listing *listing)
{
    bad->numbers[bad->count] = listing->number;
    bad->causes[bad->count++] = listing->problem;
}

static void read_lines(struct listing *listing, struct bad_lines *bad)
{
    while (!listing->hopeless && bad->count < MAX_BAD_LINES) {
        const enum line_status status = line_reader_next(&listing->reader, &listing->problem);

        if (status == LINE_END)
            break;
        listing->number = listing->reader.number;
        listing->line_is_cut = status == LINE_BAD;
        listing->hopeless = status == LINE_UNREADABLE;
        if (listing->hopeless || !read_line(listing))
            add_bad_line(bad, listing);
    }
}

/* Makes the checks that need every line to have been seen. */
static bool finish(struct listing *listing)
{
    if (!listing_flush(listing))
        return false;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i]->finish && !formats[i]->finish(listing))
            return false;
    }
    if (listing->file->count > 0 || listing->note_count == 0 || listing->format == &columns_format)
        return true;

    /* The last note is quoted, because the first may be only that of a title. */
    const struct note *note = &listing->notes[listing->note_count - 1];

    listing->number = note->first_line;
    if (!listing->recognised)
        return fail(&listing->problem, "this is not a route, and none follows it");
    return fail(&listing->problem, "%s, and found no route to add", note->text);
}

static void report_bad_lines(const struct listing *listing, struct bad_lines *bad)
{
    const struct route_file *file = listing->file;
    struct problem *first = &bad->causes[0];

    if (!listing->recognised) {
        bad->count = 1;
        text_append(first->text, sizeof first->text,
                    ". 'load' reads lines such as '10.0.0.0/8 via 192.0.2.1', and also: ip route");
        for (size_t i = 0; i < COUNT_OF(formats); i++) {
            if (formats[i]->name)
                text_append(first->text, sizeof first->text, "; %s", formats[i]->name);
        }
    }
    for (size_t i = 0; i < bad->count; i++)
        file->report(file->name, bad->numbers[i], bad->causes[i].text);
}

static void report_notes(const struct listing *listing)
{
    const struct route_file *file = listing->file;
    struct problem line;

    for (size_t i = 0; i < listing->note_count; i++)
        route_file_report(file, &listing->notes[i]);
    fail(&line, "note: not kept, here and below: ");
    for (size_t i = 0; i < listing->omission_count; i++)
        text_append(line.text, sizeof line.text, "%s%s", i > 0 ? ", " : "", listing->omissions[i]);
    if (listing->omission_count > 0)
        file->report(file->name, listing->omission_line, line.text);
}

bool route_file_read(struct route_file *file, struct byte_source *source)
{
    struct listing listing = {.file = file};
    struct bad_lines bad = {0};

    line_reader_start(&listing.reader, source);
    read_lines(&listing, &bad);
    if (bad.count == 0 && !finish(&listing))
        add_bad_line(&bad, &listing);
    free(listing.route_print.active);
    route_file_free(&listing.stores.persistent);
    if (bad.count > 0)
        report_bad_lines(&listing, &bad);
    else
        report_notes(&listing);
    return bad.count == 0;
}
