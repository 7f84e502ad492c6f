/* Tables whose header row says what each column is: spreadsheets, `route -n`, Get-NetRoute. */
#include "foreign.h"

#include <string.h>

static const struct {
    const char *names;
    enum attribute attribute;
} roles[COLUMN_ROLE_COUNT] = {
    [COLUMN_PREFIX] = {"prefix prefixes destination destinations dest dst destinationprefix "
                       "network networks networkdestination subnet cidr route routes address",
                       ATTRIBUTE_NONE},
    [COLUMN_MASK] = {"mask netmask genmask subnetmask length len prefixlength prefixlen",
                     ATTRIBUTE_NONE},
    [COLUMN_GATEWAY] = {"via gateway gw nexthop", ATTRIBUTE_GATEWAY},
    [COLUMN_INTERFACE] = {"if ifindex interface interfaceindex", ATTRIBUTE_INTERFACE},
    [COLUMN_METRIC] = {"metric routemetric cost", ATTRIBUTE_METRIC},
    [COLUMN_PREFERENCE] = {"preference pref distance", ATTRIBUTE_PREFERENCE},
    [COLUMN_PROTOCOL] = {"protocol proto", ATTRIBUTE_PROTOCOL},
};

/* A spreadsheet's #N/A is a value, and so is a description with '#' in it. */
static bool starts_comment(const char *text, char separator)
{
    if (*text != '#')
        return false;
    return separator == ' ' || (is_blank(text[1]) && !strchr(text, separator));
}

/* Copies one cell without its quotes and outer blanks. Returns where it ends in `line`. */
static const char *copy_cell(const char *line, char separator, char *cell)
{
    char *out = cell;
    bool quoted = false;

    for (; *line != '\0'; line++) {
        const bool ends_cell = *line == separator || (separator == ' ' && is_blank(*line));

        if (!quoted && (ends_cell || starts_comment(line, separator)))
            break;
        if (*line == '"')
            quoted = !quoted;
        else if (out > cell || !is_blank(*line))
            *out++ = *line;
    }
    while (out > cell && is_blank(out[-1]))
        out--;
    *out = '\0';
    return line;
}

/* Unlike words_split, this keeps empty cells, since a value's place is its meaning. */
static void split_cells(const char *line, char separator, struct words *cells)
{
    size_t used = 0;

    for (cells->count = 0; cells->count < MAX_WORDS; line++) {
        if (separator == ' ')
            line = skip_blanks(line);
        if (*line == '\0' || starts_comment(line, separator))
            break;
        line = copy_cell(line, separator, &cells->storage[used]);
        cells->at[cells->count++] = &cells->storage[used];
        used += strlen(&cells->storage[used]) + 1;
        if (*line == '\0' || *line == '#')
            break;
    }
}

static enum column_role role_named(const char *heading)
{
    char letters[32];
    size_t length = 0;

    if (*heading == '\0')
        return COLUMN_UNNAMED;
    for (; *heading != '\0' && length < sizeof letters - 1; heading++) {
        if (is_letter(*heading) || is_digit(*heading))
            letters[length++] = *heading;
    }
    letters[length] = '\0';
    for (enum column_role role = COLUMN_PREFIX; role < COLUMN_ROLE_COUNT; role++) {
        if (word_is_among(letters, roles[role].names))
            return role;
    }
    return COLUMN_UNKNOWN;
}

bool columns_read_header(const char *line, struct columns *columns, struct omissions *omissions)
{
    const char *separator = strpbrk(line, ",;|\t");
    struct columns header = {.separator = (char)(separator ? *separator : ' ')};
    bool seen[COLUMN_ROLE_COUNT] = {false};
    size_t known = 0;
    struct words cells;

    split_cells(line, header.separator, &cells);
    for (; header.count < cells.count; header.count++) {
        const enum column_role role = role_named(cells.at[header.count]);
        if (role >= COLUMN_PREFIX && seen[role])
            return false;
        known += role >= COLUMN_PREFIX;
        seen[role] = true;
        header.roles[header.count] = role;
    }
    /* "Routes of the lab" is a title. */
    if (!seen[COLUMN_PREFIX] || (!separator && known == 1 && header.count > 1))
        return false;

    for (size_t i = 0; i < header.count; i++) {
        if (header.roles[i] == COLUMN_UNKNOWN)
            omissions_add(omissions, cells.at[i]);
    }
    *columns = header;
    return true;
}

static bool set_from_cell(struct route *route, enum column_role role, const char *cell,
                          struct omissions *omissions, struct problem *problem)
{
    if (role == COLUMN_GATEWAY && word_is_among(cell, "on-link * 0.0.0.0 :: [::]"))
        return true;
    if (role == COLUMN_INTERFACE && (is_letter(*cell) || is_address(cell))) {
        omissions_add(omissions, "interface names");
        return true;
    }

    /* A column with gaps becomes floating point in pandas. But 1.000 could be a thousand. */
    const size_t digits = strspn(cell, "0123456789");
    char whole[sizeof "4294967295"] = {0};

    if (role != COLUMN_GATEWAY && digits > 0 && digits < sizeof whole &&
        word_is_among(cell + digits, ".0 .00"))
        cell = memcpy(whole, cell, digits);
    return route_set(route, roles[role].attribute, cell, problem);
}

static bool set_prefix(struct route *route, const char *const by_role[COLUMN_ROLE_COUNT],
                       struct problem *problem)
{
    const char *prefix = by_role[COLUMN_PREFIX];

    if (!prefix)
        return fail(problem, "the column of prefixes is empty in this row");
    if (word_is(prefix, "default")) {
        route->prefix.family = route->gateway.family;
        return true;
    }
    if (by_role[COLUMN_MASK])
        return prefix_parse_masked(prefix, by_role[COLUMN_MASK], &route->prefix, problem);
    if (!prefix_parse(prefix, &route->prefix, problem))
        return false;
    /* The length may be in a column whose name is not known. */
    if (by_role[COLUMN_UNKNOWN] && !strchr(prefix, '/'))
        return fail(problem, "'%s' has no length: add one, or name its column 'mask'", prefix);
    return true;
}

bool columns_parse_row(const struct columns *columns, const char *line, struct route *route,
                       struct omissions *omissions, struct problem *problem)
{
    const char *by_role[COLUMN_ROLE_COUNT] = {NULL};
    struct words cells;

    *route = (struct route){0};
    split_cells(line, columns->separator, &cells);
    if (columns->separator == ' ' && cells.count < columns->count)
        return fail(problem, "this row has fewer values than the header has columns");

    for (size_t i = 0; i < cells.count; i++) {
        const char *cell = cells.at[i];
        const enum column_role role = i < columns->count ? columns->roles[i] : COLUMN_UNNAMED;

        if (*cell == '\0' || word_is(cell, "-"))
            continue;
        if (role == COLUMN_UNNAMED)
            return fail(problem, "'%.60s' is in a column that the header does not name", cell);
        if (role >= COLUMN_GATEWAY && !set_from_cell(route, role, cell, omissions, problem))
            return false;
        by_role[role] = cell;
    }
    return set_prefix(route, by_role, problem);
}
