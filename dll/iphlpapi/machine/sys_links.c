/*
 * Under Wine, opening a file costs twenty times as much as reading it again. So the files of the
 * first links stay open. They follow their link when it is renamed, and fail when it is deleted.
 */
#include "sys_links.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host_text.h"
#include "iphlpapi/base/wine.h"
#include "lib/wire/table.h"
#include "proc_text.h"

enum {
    MOST_KEPT = 128,
    VALUE_BYTES = 128,
};

enum attribute {
    UEVENT,
    FLAGS,
    MTU,
    ADDRESS,
    CARRIER,
    ATTRIBUTE_COUNT,
};

struct files {
    char name[LINK_NAME_BYTES]; /* empty while they are closed */
    uint32_t index;
    uint16_t hardware_type;
    bool was_used;
    struct os_fifo of[ATTRIBUTE_COUNT];
};

static struct os_lock lock;
static struct files kept[MOST_KEPT];

struct path {
    char text[64];
};

static struct path path_of(const char *name, const char *attribute)
{
    struct path path;

    snprintf(path.text, sizeof path.text, "/sys/class/net/%s/%s", name, attribute);
    return path;
}

static void close_files(struct files *files, size_t count)
{
    while (count > 0)
        os_fifo_close(&files->of[--count]);
    files->name[0] = '\0';
}

/* The link's index, or 0 unless it still has the name. */
static uint32_t index_if_named(const struct files *files)
{
    char text[VALUE_BYTES];
    char wanted[VALUE_BYTES];
    const int length = snprintf(wanted, sizeof wanted, "INTERFACE=%s\nIFINDEX=", files->name);
    const char *found =
        text_reread(&files->of[UEVENT], text, sizeof text) ? strstr(text, wanted) : NULL;

    return found ? strtoul(found + length, NULL, 10) : 0;
}

static bool open_files(struct files *files, const char name[LINK_NAME_BYTES])
{
    static const char *const names[] = {"uevent", "flags", "mtu", "address", "carrier"};
    char first_name[LINK_NAME_BYTES];
    size_t count = 0;

    while (count < ATTRIBUTE_COUNT && os_fifo_open(path_of(name, names[count]).text,
                                                   OS_FIFO_BLOCKING_READING, &files->of[count]))
        count++;
    memcpy(files->name, name, sizeof files->name);
    files->index = count == ATTRIBUTE_COUNT ? index_if_named(files) : 0;
    /* An index that Wine has never seen is of another network namespace. */
    if (!wine_link_name(files->index, first_name)) {
        close_files(files, count);
        return false;
    }
    files->hardware_type = (uint16_t)text_number(path_of(name, "type").text);
    return true;
}

static uint32_t number_in(const struct files *files, enum attribute attribute)
{
    char text[VALUE_BYTES];

    text_reread(&files->of[attribute], text, sizeof text);
    return strtoul(text, NULL, 0);
}

static struct helper_link link_from_files(const struct files *files)
{
    struct helper_link link =
        link_of_machine(files->index, files->name, files->hardware_type, number_in(files, FLAGS));
    char mac[VALUE_BYTES];

    link.mtu = number_in(files, MTU);
    if ((link.flags & HELPER_LINK_ENABLED) && number_in(files, CARRIER))
        link.flags |= HELPER_LINK_CONNECTED;
    if (link.type == HELPER_TYPE_ETHERNET && text_reread(&files->of[ADDRESS], mac, sizeof mac))
        link.mac_length = proc_parse_mac(mac, link.mac, sizeof link.mac);
    return link;
}

/* The first kept files of that name, which may be empty. */
static struct files *kept_as(const char *name)
{
    for (struct files *files = kept; files < kept + MOST_KEPT; files++) {
        if (strcmp(files->name, name) == 0)
            return files;
    }
    return NULL;
}

static bool read_from_sys(const char name[LINK_NAME_BYTES], enum link_detail detail,
                          struct helper_link *link)
{
    struct files passing = {0};
    struct files *files = kept_as(name);

    if (files && index_if_named(files) != files->index)
        close_files(files, ATTRIBUTE_COUNT);
    if (!files || !files->name[0]) {
        files = kept_as("");
        files = files ? files : &passing;
        if (!open_files(files, name))
            return false;
    }
    files->was_used = true;
    *link = detail == LINK_STATES ? link_from_files(files)
                                  : link_of_machine(files->index, name, files->hardware_type, 0);
    if (files == &passing)
        close_files(files, ATTRIBUTE_COUNT);
    return true;
}

/*
 * After `unshare -n`, /sys shows the namespace that was left. Wine's newest link of the name is
 * then all that can be known.
 */
static bool read_from_wine(const char *name, MIB_IF_TABLE2 **table, struct helper_link *link)
{
    WCHAR alias[LINK_NAME_BYTES] = {0};

    if (!*table && wine_open()->get_if_table(table) != NO_ERROR)
        return false;
    MultiByteToWideChar(CP_UTF8, 0, name, -1, alias, ARRAYSIZE(alias));
    for (uint32_t i = (*table)->NumEntries; i-- > 0;) {
        const MIB_IF_ROW2 *row = (*table)->Table + i;

        if (wcscmp(row->Alias, alias) != 0 || row->Mtu == 0)
            continue;
        *link = link_of_machine(row->InterfaceIndex, name, 0, 0);
        link->type = (uint16_t)row->Type;
        link->mtu = row->Mtu;
        link->flags = HELPER_LINK_MULTICAST;
        if (row->OperStatus == IfOperStatusUp)
            link->flags |= HELPER_LINK_ENABLED | HELPER_LINK_CONNECTED;
        link->mac_length = (uint8_t)min(row->PhysicalAddressLength, sizeof link->mac);
        memcpy(link->mac, row->PhysicalAddress, link->mac_length);
        return true;
    }
    return false;
}

static void read_links(struct text *text, enum link_detail detail, struct rows *links)
{
    MIB_IF_TABLE2 *wines = NULL;
    struct helper_link listed;
    struct helper_link link;

    for (const char *line; (line = text_line(text)) != NULL;) {
        if (!proc_parse_traffic(line, &listed) || !listed.linux_name[0] ||
            !(read_from_sys(listed.linux_name, detail, &link) ||
              read_from_wine(listed.linux_name, &wines, &link)))
            continue;
        link.in = listed.in;
        link.out = listed.out;
        link.multicast_in = listed.multicast_in;
        rows_add(links, &link);
    }
    if (wines)
        wine_open()->free_table(wines);
    for (struct files *files = kept; files < kept + MOST_KEPT; files++) {
        if (files->name[0] && !files->was_used)
            close_files(files, ATTRIBUTE_COUNT);
        files->was_used = false;
    }
}

bool sys_links_read(enum link_detail detail, struct rows *links)
{
    struct text text;

    if (!wine_open() || !text_open(&text, "/proc/net/dev", TEXT_BYTES))
        return false;

    const bool is_locked = os_lock_acquire_unless_dead(&lock);

    if (is_locked) {
        read_links(&text, detail, links);
        os_lock_release(&lock);
    }
    text_close(&text);
    return is_locked;
}
