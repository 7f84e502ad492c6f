/* Tables whose header row says what each column is: spreadsheets, and PowerShell's. */
#include <string.h>

#include "listing.h"

enum column_role {
    COLUMN_UNNAMED,
    COLUMN_UNKNOWN,
    /* A header may repeat the next four, as PowerShell's Export-Csv does. */
    COLUMN_FLAGS,
    COLUMN_INTERFACE_NAME,
    COLUMN_INTERFACE_METRIC,
    COLUMN_INTERFACE,
    /* The rest may stand only once. */
    COLUMN_PREFIX,
    COLUMN_MASK,
    COLUMN_GATEWAY,
    COLUMN_METRIC,
    COLUMN_PREFERENCE,
    COLUMN_PROTOCOL,
    COLUMN_ROLE_COUNT,
};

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
    [COLUMN_INTERFACE_NAME] = {"dev iface interfacealias", ATTRIBUTE_NONE},
    [COLUMN_INTERFACE_METRIC] = {"ifmetric interfacemetric", ATTRIBUTE_METRIC},
    [COLUMN_FLAGS] = {"flags", ATTRIBUTE_NONE},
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

void split_cells(const char *line, char separator, struct words *cells)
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
    for (enum column_role role = COLUMN_FLAGS; role < COLUMN_ROLE_COUNT; role++) {
        if (word_is_among(letters, roles[role].names))
            return role;
    }
    return COLUMN_UNKNOWN;
}

/* False if the line is no header. */
static bool parse_header(const char *line, struct columns *header, struct words *cells)
{
    const char *separator = strpbrk(line, ",;|\t");
    bool seen[COLUMN_ROLE_COUNT] = {false};
    size_t known = 0;

    header->separator = (char)(separator ? *separator : ' ');
    split_cells(line, header->separator, cells);
    for (header->count = 0; header->count < cells->count; header->count++) {
        const enum column_role role = role_named(cells->at[header->count]);
        if (role >= COLUMN_PREFIX && seen[role])
            return false;
        known += role >= COLUMN_INTERFACE_METRIC;
        seen[role] = true;
        header->roles[header->count] = (uint8_t)role;
    }
    /* "Routes of the lab" is a title. */
    return seen[COLUMN_PREFIX] && (separator || known > 1 || header->count == 1);
}

static bool is_header(const struct listing *listing)
{
    struct columns header;
    struct words cells;

    return !could_be_route(&listing->words) && parse_header(listing->line, &header, &cells);
}

/* PowerShell cuts a word that is too wide for its column, and may end it with an ellipsis. */
static bool is_start_of(const char *cell, const char *word)
{
    size_t length = 0;

    while (word[length] != '\0' && to_lower(cell[length]) == word[length])
        length++;
    return length > 0 && (cell[length] == '\0' || word_is_among(&cell[length], "... \xE2\x80\xA6"));
}

static bool read_header(struct listing *listing)
{
    struct words cells;

    parse_header(listing->line, &listing->columns, &cells);
    listing->columns.last_heading =
        (size_t)(listing->words.at[listing->words.count - 1] - listing->words.storage);
    listing->columns.store_column = cells.count;
    for (size_t i = 0; i < cells.count; i++) {
        if (is_start_of(cells.at[i], "policystore") || word_is(cells.at[i], "store"))
            listing->columns.store_column = i;
        if (listing->columns.roles[i] == COLUMN_UNKNOWN ||
            listing->columns.roles[i] == COLUMN_FLAGS)
            listing_omit(listing, cells.at[i]);
    }
    return true;
}

/* The place of the first column with that role, or else their count. */
static size_t column_of(const struct columns *columns, enum column_role role)
{
    const uint8_t *found = memchr(columns->roles, (int)role, columns->count);
    return found ? (size_t)(found - columns->roles) : columns->count;
}

/* Between blanks, an interface's name may be several words, and its metric may be none. */
static void align_cells(const struct columns *columns, struct words *cells)
{
    const size_t name = column_of(columns, COLUMN_INTERFACE_NAME);
    const size_t metric = column_of(columns, COLUMN_INTERFACE_METRIC);
    const char **at = cells->at;

    while (name < columns->count && cells->count > columns->count) {
        cells->storage[at[name + 1] - 1 - cells->storage] = ' ';
        memmove(&at[name + 1], &at[name + 2], (--cells->count - name - 1) * sizeof *at);
    }
    if (metric < columns->count && cells->count + 1 == columns->count &&
        (metric == cells->count || !is_digit(*at[metric]))) {
        memmove(&at[metric + 1], &at[metric], (cells->count++ - metric) * sizeof *at);
        at[metric] = "";
    }
}

static bool set_from_cell(struct listing *listing, struct route *route, enum column_role role,
                          const char *cell)
{
    if (role == COLUMN_GATEWAY && word_is_among(cell, "on-link * 0.0.0.0 :: [::]"))
        return true;
    if (role == COLUMN_GATEWAY && discard_named(cell)) {
        route->discard = (uint8_t)discard_named(cell);
        return true;
    }
    if (role == COLUMN_INTERFACE_NAME ||
        (role == COLUMN_INTERFACE && (is_letter(*cell) || is_address(cell)))) {
        if (!(route->given & ATTRIBUTE_INTERFACE))
            route->paths[0].interface_index = listing_interface(listing, cell);
        route->given |= route->paths[0].interface_index ? ATTRIBUTE_INTERFACE : 0U;
        return true;
    }

    /* A column with gaps becomes floating point in pandas. But 1.000 could be a thousand. */
    const size_t digits = strspn(cell, "0123456789");
    char whole[sizeof "4294967295"] = {0};

    if (role != COLUMN_GATEWAY && digits > 0 && digits < sizeof whole &&
        word_is_among(cell + digits, ".0 .00"))
        cell = memcpy(whole, cell, digits);
    return roles[role].attribute == ATTRIBUTE_NONE ||
           route_set(route, roles[role].attribute, cell, &listing->problem);
}

static bool set_prefix(struct route *route, const char *const by_role[COLUMN_ROLE_COUNT],
                       struct problem *problem)
{
    const char *prefix = by_role[COLUMN_PREFIX];

    if (!prefix)
        return fail(problem, "the column of prefixes is empty in this row");
    if (word_is(prefix, "default")) {
        route->prefix.family = route->paths[0].gateway.family;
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

static bool keep_row(struct listing *listing, const struct words *cells, const struct route *route)
{
    const size_t column = listing->columns.store_column;
    const char *store = column < cells->count ? cells->at[column] : "";

    listing->stores.has_active |= is_start_of(store, "activestore");
    if (!is_start_of(store, "persistentstore"))
        return listing_keep(listing, route);
    listing->hopeless = !route_file_append(&listing->stores.persistent,
                                           &(struct route_line){listing->number, *route});
    return !listing->hopeless || fail(&listing->problem, "out of memory");
}

/* A persistent route that is in force has an active row too, with the metric that counts. */
static bool settle_persistent_rows(struct listing *listing)
{
    struct route_line row = {0};

    for (size_t position = 0; route_file_next(&listing->stores.persistent, &position, &row);) {
        listing->number = row.number;
        if (listing->stores.has_active)
            listing_note(listing, "skipped a row of the persistent store, for the active ones");
        else if (!listing_keep(listing, &row.route))
            return false;
    }
    return listing_flush(listing);
}

static bool read_row(struct listing *listing)
{
    const struct columns *columns = &listing->columns;
    struct problem *problem = &listing->problem;
    const char *by_role[COLUMN_ROLE_COUNT] = {NULL};
    struct route route = {0};
    struct route link = {0}; /* for the interface's metric, which Windows adds to the route's */
    struct words cells;

    split_cells(listing->line, columns->separator, &cells);
    if (columns->separator == ' ')
        align_cells(columns, &cells);
    if (columns->separator == ' ' && cells.count < columns->count)
        return fail(problem, "this row has fewer values than the header has columns");

    for (size_t i = 0; i < cells.count; i++) {
        const char *cell = cells.at[i];
        const enum column_role role = i < columns->count ? columns->roles[i] : COLUMN_UNNAMED;

        if (*cell == '\0' || word_is(cell, "-"))
            continue;
        if (role == COLUMN_UNNAMED)
            return fail(problem, "'%.60s' is in a column that the header does not name", cell);
        if (!set_from_cell(listing, role == COLUMN_INTERFACE_METRIC ? &link : &route, role, cell))
            return false;
        by_role[role] = cell;
    }
    if (link.metric > UINT32_MAX - route.metric)
        return fail(problem, "the route's and the interface's metrics add up to too much");
    route.metric += link.metric;
    route.given |= link.given;
    if (!set_prefix(&route, by_role, problem))
        return false;
    if (by_role[COLUMN_FLAGS] && word_is_among(by_role[COLUMN_FLAGS], "! !h !n"))
        route.discard = DISCARD_UNREACHABLE;
    if (by_role[COLUMN_FLAGS] && by_role[COLUMN_INTERFACE_NAME] && !route.discard &&
        word_is(by_role[COLUMN_INTERFACE_NAME], "*"))
        route.discard = DISCARD_BLACKHOLE;
    if (route.discard)
        route_set_discard(&route, route.discard);
    return keep_row(listing, &cells, &route);
}

/* A line in rtmsh's own form, with keywords, may also follow a header, and is no row. */
static bool is_row(const struct listing *listing)
{
    const struct words *words = &listing->words;
    const struct columns *columns = &listing->columns;

    if (listing->format != &columns_format || columns->count < 2 ||
        (*skip_blanks(listing->line) == ';' && !could_be_route(words)))
        return false;
    if (words->count == 1)
        return columns->separator != ' ' && strchr(listing->line, columns->separator);
    for (size_t i = 1; i <= 2 && i + 1 < words->count; i++) {
        if (attribute_named(words->at[i]) != ATTRIBUTE_NONE && is_address(words->at[i - 1]))
            return false;
    }
    return attribute_named(words->at[1]) == ATTRIBUTE_NONE;
}

bool columns_fit(const struct listing *listing)
{
    const struct columns *columns = &listing->columns;

    return is_row(listing) && could_be_route(&listing->words) &&
           !is_decoration(skip_blanks(listing->line), &listing->words) &&
           (columns->separator != ' ' || listing->words.count == columns->count ||
            column_of(columns, COLUMN_INTERFACE_NAME) < columns->count);
}

/* Only a quote at the start of a cell opens it: 5" is a size. */
bool columns_are_open(const struct listing *listing)
{
    const char separator = listing->columns.separator;
    bool at_start = true;
    bool quoted = false;

    if (listing->format != &columns_format || separator == ' ' || !strchr(listing->line, '"') ||
        strspn(skip_blanks(listing->line), "#!/") > 0)
        return false;
    for (const char *at = listing->line; *at != '\0'; at++) {
        if (*at == '"' && (quoted || at_start)) {
            quoted = !quoted;
            at_start = true; /* so that a doubled quote opens it again */
        } else if (*at != ' ') {
            at_start = *at == separator;
        }
    }
    return quoted;
}

/* In a narrow window, PowerShell folds the last heading into the lines below it. */
static bool continues_header(const struct listing *listing)
{
    const struct columns *columns = &listing->columns;

    return listing->format == &columns_format && columns->separator == ' ' && columns->count > 1 &&
           strspn(listing->line, " ") == columns->last_heading && listing->words.count == 1 &&
           !could_be_route(&listing->words);
}

static bool claims(const struct listing *listing)
{
    return is_header(listing) || is_row(listing) || continues_header(listing);
}

static bool read_line(struct listing *listing)
{
    if (continues_header(listing))
        return true;
    return is_header(listing) ? read_header(listing) : read_row(listing);
}

const struct format columns_format = {.name =
                                          "tables with a header row, such as CSV or Get-NetRoute",
                                      .claims = claims,
                                      .read = read_line,
                                      .finish = settle_persistent_rows,
                                      .outlasts_own_form = true};
