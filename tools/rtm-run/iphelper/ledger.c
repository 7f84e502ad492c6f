/* The heading has slot 0. A slot is written in one call, so a kill leaves none half done. */
#include "rtm-run/iphelper/ledger.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "rtm-run/wine/server.h"

#define FILE_NAME "rtm-run.ledger"

enum {
    OPEN_FLAGS = O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC
};

struct heading {
    char release[32];
    struct server_identity server;
};

static off_t offset_of(uint32_t slot)
{
    return (off_t)slot * (off_t)sizeof(struct ledger_entry);
}

static int entry_order(const void *first, const void *second)
{
    const struct ledger_entry *a = first;
    const struct ledger_entry *b = second;

    return (a->serial > b->serial) - (a->serial < b->serial);
}

static struct ledger_entries read_entries(struct ledger *ledger)
{
    struct ledger_entries entries = {0};
    struct ledger_entry entry;

    while (pread(ledger->file, &entry, sizeof entry, offset_of(ledger->slot_count + 1)) ==
           sizeof entry) {
        if (entry.slot == ++ledger->slot_count)
            *ARRAY_ADD(&entries) = entry;
        else
            *ARRAY_ADD(&ledger->free_slots) = ledger->slot_count;
    }
    if (entries.count > 0)
        qsort(entries.at, entries.count, sizeof entry, entry_order);
    return entries;
}

struct ledger_entries ledger_open(struct ledger *ledger, const struct options *options,
                                  bool inherits_routes)
{
    struct heading wanted = {.release = WIRE_RELEASE};
    struct heading found;

    *ledger =
        (struct ledger){.is_kept = options->all && options->keep && !options->dry_run, .file = -1};

    const int folder = ledger->is_kept || inherits_routes ? server_open_folder(&wanted.server) : -1;

    if (folder < 0)
        return (struct ledger_entries){0};
    if (ledger->is_kept && inherits_routes)
        ledger->file = openat(folder, FILE_NAME, OPEN_FLAGS);
    if (ledger->file < 0 || read(ledger->file, &found, sizeof found) != sizeof found ||
        memcmp(&found, &wanted, sizeof found) != 0) {
        ledger->file = close_keeping_errno(ledger->file);
        unlinkat(folder, FILE_NAME, 0);
    }
    close(folder);
    if (ledger->file < 0)
        return (struct ledger_entries){0};
    return read_entries(ledger);
}

static void give_up(struct ledger *ledger)
{
    say("cannot write down IP Helper's rows, so the next run will not take them over: %s",
        last_error());
    if (ledger->file >= 0 && ftruncate(ledger->file, 0) != 0)
        say("nor can it empty what it has written: %s", last_error());
    ledger->is_kept = false;
}

/* A client that is no Windows program has no wineserver, and nothing of its is taken over. */
static void create(struct ledger *ledger)
{
    struct heading heading = {.release = WIRE_RELEASE};
    const int folder = server_open_folder(&heading.server);

    ledger->is_kept = folder >= 0;
    if (folder < 0)
        return;
    unlinkat(folder, FILE_NAME, 0);
    ledger->file = openat(folder, FILE_NAME, OPEN_FLAGS | O_CREAT | O_EXCL, 0600);
    if (ledger->file < 0 || write(ledger->file, &heading, sizeof heading) != sizeof heading)
        give_up(ledger);
    close(folder);
}

static void put(struct ledger *ledger, uint32_t slot, const struct ledger_entry *entry)
{
    if (pwrite(ledger->file, entry, sizeof *entry, offset_of(slot)) != sizeof *entry)
        give_up(ledger);
}

void ledger_write(struct ledger *ledger, uint32_t *slot, struct ledger_entry entry)
{
    if (ledger->is_kept && ledger->file < 0)
        create(ledger);
    if (!ledger->is_kept)
        return;
    if (*slot == 0)
        *slot = ledger->free_slots.count > 0 ? ledger->free_slots.at[--ledger->free_slots.count]
                                             : ++ledger->slot_count;
    entry.slot = *slot;
    put(ledger, *slot, &entry);
}

void ledger_erase(struct ledger *ledger, uint32_t *slot)
{
    if (*slot == 0 || !ledger->is_kept)
        return;
    put(ledger, *slot, &(struct ledger_entry){0});
    *ARRAY_ADD(&ledger->free_slots) = *slot;
    *slot = 0;
}
