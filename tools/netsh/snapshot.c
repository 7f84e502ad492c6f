/*
 * Listing the interfaces or the table costs far more than changing a route. So the changes of a
 * script file share a listing for up to a second, counted from when the listing was complete. Every
 * other command gets a fresh one.
 */
#include <stdlib.h>

#include "commands.h"

enum {
    SNAPSHOT_MS = 1000
};

static struct {
    struct ip_routes routes; /* by prefix */
    ULONGLONG stale_at;
} tables[FAMILY_COUNT];

static ULONGLONG links_stale_at;

static bool is_usable(const struct job *job, ULONGLONG stale_at)
{
    return job->in_batch && GetTickCount64() < stale_at;
}

static const struct link *link_meant(const struct links *links, const char *word)
{
    uint32_t index;
    const struct link *link = parse_decimal(word, &index) ? link_at(links, index) : NULL;

    return link ? link : link_named(links, word);
}

DWORD snapshot_links(struct job *job)
{
    static struct links links;
    const char *name = job->command->given[NETSH_NAME];

    if (!is_usable(job, links_stale_at)) {
        links_free(&links);

        const DWORD status = links_read(&links);
        links_stale_at = status == NO_ERROR ? GetTickCount64() + SNAPSHOT_MS : 0;
        if (status != NO_ERROR)
            return status;
    }
    job->links = &links;
    job->link = name ? link_meant(&links, name) : NULL;
    job->link_name = job->link ? job->link->name : name;
    return NO_ERROR;
}

void snapshot_forget_links(void)
{
    links_stale_at = 0;
    snapshot_forget();
}

DWORD refuse_unknown_link(const struct job *job)
{
    fail(job->hint, "there is no interface '%.60s': see netsh interface ipv4 show interfaces",
         job->link_name);
    return ERROR_NOT_FOUND;
}

/* A route begins with its prefix, which has no padding. */
static int compare_prefixes(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct prefix));
}

DWORD snapshot_find(const struct job *job, struct ip_routes *routes)
{
    const struct prefix *prefix = &job->command->prefix;
    struct ip_routes *all = &tables[prefix->family].routes;
    ULONGLONG *stale_at = &tables[prefix->family].stale_at;

    *routes = (struct ip_routes){0};
    if (!is_usable(job, *stale_at)) {
        free(all->at);
        *stale_at = 0;

        const DWORD status = ip_routes_read(prefix->family, NULL, all);
        if (status != NO_ERROR || all->count == 0)
            return status;
        qsort(all->at, all->count, sizeof *all->at, compare_prefixes);
        *stale_at = GetTickCount64() + SNAPSHOT_MS;
    }
    routes->at = bsearch(prefix, all->at, all->count, sizeof *all->at, compare_prefixes);
    if (!routes->at)
        return NO_ERROR;
    while (routes->at > all->at && prefix_equal(&routes->at[-1].prefix, prefix))
        routes->at--;
    while (&routes->at[routes->count] < &all->at[all->count] &&
           prefix_equal(&routes->at[routes->count].prefix, prefix))
        routes->count++;
    return NO_ERROR;
}

void snapshot_forget(void)
{
    tables[FAMILY_IPV4].stale_at = tables[FAMILY_IPV6].stale_at = 0;
}
