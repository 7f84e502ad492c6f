/* Collects the routes that the formats find, and what the user should be told of the rest. */
#include "listing.h"

#include <stdio.h>
#include <string.h>

static bool note_at(struct listing *listing, const char *text, uint32_t line)
{
    size_t i = 0;

    while (i < listing->note_count && strcmp(listing->notes[i].text, text) != 0)
        i++;
    if (i == listing->note_count && i < MAX_NOTES)
        listing->notes[listing->note_count++] = (struct note){.text = text, .first_line = line};
    if (i < MAX_NOTES)
        listing->notes[i].count++;
    return true;
}

bool listing_note(struct listing *listing, const char *text)
{
    return note_at(listing, text, listing->number);
}

bool listing_flush(struct listing *listing)
{
    if (!listing->has_latest)
        return true;
    listing->has_latest = false;
    if (listing->needs_path && !listing->has_path)
        return note_at(listing, "skipped a route with no usable next hop", listing->latest.number);
    if (!route_file_append(listing->file, &listing->latest)) {
        listing->hopeless = true;
        return fail(&listing->problem, "out of memory");
    }
    listing->kept[listing->latest.route.prefix.family]++;
    return true;
}

bool listing_keep(struct listing *listing, const struct route *route)
{
    if (!listing_flush(listing))
        return false;
    listing->latest = (struct route_line){listing->number, *route};
    listing->has_latest = listing->recognised = true;
    listing->has_path = listing->needs_path = false;
    return true;
}

bool listing_begin(struct listing *listing, const struct route *route)
{
    listing->needs_path = listing_keep(listing, route);
    return listing->needs_path;
}

bool listing_add_path(struct listing *listing, struct nexthop path)
{
    struct route *route = &listing->latest.route;
    const enum family family = route->prefix.family;

    if (!listing->has_latest)
        return true;
    if (route->discard || !listing->has_path) {
        route_set_discard(route, DISCARD_NONE);
    } else if (path_is_empty(&route->paths[0])) {
        route->paths[0].gateway = (struct prefix){(uint8_t)family, full_length(family), {0}};
        route->given |= ATTRIBUTE_GATEWAY;
    }
    listing->has_path = true;
    if (route_add_path(route, path))
        return true;

    struct route rest = *route;
    route_set_discard(&rest, DISCARD_NONE);
    route_add_path(&rest, path);
    listing->has_path = listing_keep(listing, &rest);
    return listing->has_path &&
           listing_note(listing, "a route has at most 8 paths, so here a second route begins");
}

void listing_set_discard(struct listing *listing, enum discard discard)
{
    if (!listing->has_path)
        route_set_discard(&listing->latest.route, discard);
    listing->has_path = true;
}

bool listing_check_table(struct listing *listing, enum family family)
{
    char *first = listing->table_of[family];

    if (!listing->has_table_of[family])
        memcpy(first, listing->table, sizeof listing->table);
    listing->has_table_of[family] = true;
    listing->hopeless = strcmp(first, listing->table) != 0;
    return !listing->hopeless ||
           fail(&listing->problem, "this route is of a second table; list only one");
}

void listing_omit(struct listing *listing, const char *name)
{
    for (size_t i = 0; i < listing->omission_count; i++) {
        if (strncmp(listing->omissions[i], name, SHORT_NAME_SIZE - 1) == 0)
            return;
    }
    if (listing->omission_count == 0)
        listing->omission_line = listing->number;
    if (listing->omission_count < MAX_OMISSIONS)
        (void)snprintf(listing->omissions[listing->omission_count++], SHORT_NAME_SIZE, "%s", name);
}

uint32_t listing_interface(struct listing *listing, const char *name)
{
    const uint32_t index = listing->file->interface_named(name);

    if (index == 0)
        listing_omit(listing, "interfaces that this machine lacks");
    return index;
}

bool listing_gateway(struct listing *listing, const char *word, struct nexthop *path)
{
    const char *zone;

    if (!address_parse_zoned(word, &path->gateway, &zone, &listing->problem))
        return false;
    *path = nexthop_via(&path->gateway, path->interface_index);
    if (zone && path->interface_index == 0)
        path->interface_index = listing_interface(listing, zone);
    return true;
}
