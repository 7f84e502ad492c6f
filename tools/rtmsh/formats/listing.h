/*
 * A route file while it is read, and the formats that it may be in. Each line goes to the first
 * format that claims it, so a file may be a part of a listing, or several listings joined. The rule
 * throughout is that a line is skipped in silence only if it cannot be a route with a typing error.
 */
#ifndef RTMSH_FORMATS_LISTING_H
#define RTMSH_FORMATS_LISTING_H

#include "ip-common/netsh_syntax.h"
#include "route_file.h"

enum {
    MAX_NOTES = 12,
    MAX_OMISSIONS = 12,
    SHORT_NAME_SIZE = 40,
};

struct listing;

struct format {
    /* For messages. A line of a format with no name does not tell what kind of file this is. */
    const char *name;
    bool (*claims)(const struct listing *listing);
    /* These two fill listing->problem if they fail. */
    bool (*read)(struct listing *listing);
    bool (*finish)(struct listing *listing); /* optional; it sets listing->number if it fails */
    bool has_headings;      /* its routes have headings between them, in any language */
    bool outlasts_own_form; /* a line in rtmsh's own form does not end the listing */
};

extern const struct format bgpdump_format, bird_format, bsd_netstat_format, columns_format,
    frr_format, ip_route_format, net_tools_format, netsh_show_format, route_print_format,
    script_format;

/* --- What the formats remember from line to line --- */

struct columns {
    size_t count;
    size_t last_heading;      /* the offset of that heading in its line */
    char separator;           /* a space stands for any run of blanks */
    uint8_t roles[MAX_WORDS]; /* enum column_role */
    size_t store_column;      /* Get-NetRoute's PolicyStore, or else `count` */
};

/* Get-NetRoute's persistent rows wait here until it is known whether the file has active ones. */
struct policy_stores {
    struct route_file persistent;
    bool has_active;
};

/* What the fifth column of an IPv4 row holds, in Linux's `route -n` and `netstat -rn`. */
enum fifth_column {
    FIFTH_UNKNOWN,
    FIFTH_METRIC,
    FIFTH_MSS,
};

struct ip_route_state {
    struct route head; /* the latest route, which `nexthop` lines may follow */
    bool takes_next_hops;
    bool family_is_open;
    uint32_t bare_default_line; /* a `default` with nothing to tell its family */
};

enum route_print_section {
    SECTION_UNKNOWN,
    SECTION_ACTIVE,
    SECTION_PERSISTENT,
};

struct route_print_state {
    enum route_print_section section;
    bool section_has_body;
    bool after_active_row;
    bool after_ipv4_row;
    size_t active_start;      /* the active routes' position in the file */
    struct route_key *active; /* sorted; made when the first persistent route needs them */
    size_t active_count;
    struct route row;
    uint32_t wrapped_line; /* of `row`, if its gateway is on the next line */
};

struct bsd_state {
    size_t interface_column; /* 0 for the last */
    bool has_priority;       /* in the column before the interface */
    bool has_header;         /* a header has come since the family was named */
    bool has_row;            /* the listing's latest route is a row under that header */
    bool knows_family;
    enum family family;
};

struct listing {
    struct route_file *file;
    struct line_reader reader;
    char line[UTF8_LINE_SIZE];
    bool line_is_cut;
    uint32_t number;
    struct words words;
    struct problem problem;
    const struct format *format; /* of the lines before, or NULL */
    bool recognised;             /* some line was surely in a format that we read */
    bool hopeless;               /* a failure sets this if it is not worth reading on */

    /* The latest route stays here, where later lines can give it paths. */
    struct route_line latest;
    bool has_latest;
    bool has_path;
    bool needs_path;
    size_t kept[FAMILY_COUNT];

    char table[SHORT_NAME_SIZE];
    bool has_table_of[FAMILY_COUNT];
    char table_of[FAMILY_COUNT][SHORT_NAME_SIZE];

    size_t note_count;
    struct note notes[MAX_NOTES];
    size_t omission_count;
    uint32_t omission_line;
    char omissions[MAX_OMISSIONS][SHORT_NAME_SIZE];

    struct columns columns;
    struct policy_stores stores;
    struct ip_route_state ip_route;
    struct route_print_state route_print;
    struct bsd_state bsd;
    struct netsh_script netsh;
    struct prefix bird_prefix;
    bool has_bird_prefix;
    enum fifth_column fifth_column; /* as the header says */
};

/* --- listing.c: what a format does with what it has read --- */

/* Makes `route` the latest, and puts the one before it into the file. */
bool listing_keep(struct listing *listing, const struct route *route);
/* The same, for a route that is left out unless listing_add_path follows. */
bool listing_begin(struct listing *listing, const struct route *route);
/* Does nothing if there is no latest route. */
bool listing_add_path(struct listing *listing, struct nexthop path);
void listing_set_discard(struct listing *listing, enum discard discard);
/* Puts the latest route into the file, so that there is none. */
bool listing_flush(struct listing *listing);

/* Fails if routes of this family have come from another table than listing->table. */
bool listing_check_table(struct listing *listing, enum family family);

/* Counts the line for a note, whose text must be a literal. Always returns true. */
bool listing_note(struct listing *listing, const char *text);
/* Names a detail that a route here has no place for. */
void listing_omit(struct listing *listing, const char *name);

/* The index of the interface, or 0 if this machine has none of that name. */
uint32_t listing_interface(struct listing *listing, const char *name);
/* To other programs a gateway of all zeros is none. A zone, as in ::1%lo, gives the interface. */
bool listing_gateway(struct listing *listing, const char *word, struct nexthop *path);

/* --- guess.c: telling a title or a prompt from a mistyped route --- */

/* Whether the word looks like an address, valid or not. A date or a time of day does not. */
bool resembles_address(const char *word);
bool resembles_default(const char *word);
bool names_an_address(const struct words *words);
/* Whether skipping this line as a title could lose a route with a typing error in it. */
bool could_be_route(const struct words *words);
/* A ruler, a comment, or a prompt with the command that made the listing. */
bool is_decoration(const char *line, const struct words *words);

/* The place of the first word from `from` on that is among `keywords`, or else words->count. */
size_t find_word(const struct words *words, size_t from, const char *keywords);
bool has_word(const struct words *words, const char *keywords);
bool ends_with(const char *word, const char *end);
bool is_made_of(const char *word, const char *characters);

/* --- columns.c --- */

/* Unlike words_split, this keeps empty cells, since a value's place is its meaning. */
void split_cells(const char *line, char separator, struct words *cells);
/* Whether the line fits the header above it, and so is no other format's. */
bool columns_fit(const struct listing *listing);
/* Whether the line ends inside a quoted cell, which goes on in the next. */
bool columns_are_open(const struct listing *listing);

#endif
