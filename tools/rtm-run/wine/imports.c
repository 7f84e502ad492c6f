/*
 * Walks the import tables of a PE file. Every read is a pread, so no offset can lead astray, and
 * their number is capped, so that tables which overlap or never end cost little.
 */
#include "rtm-run/wine/imports.h"

#include <stdint.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "lib/text/text.h"

enum {
    MAX_READS = 50000,
    MAX_SECTIONS = 96,
    NAME_BYTES = 32, /* more than any name that we look for */
};

/* Offsets, sizes and values from the PE format. */
enum {
    DOS_MAGIC = 0x5a4d,
    DOS_HEADER_OFFSET = 0x3c,
    PE_SIGNATURE = 0x4550,
    PE_SECTION_COUNT = 6,
    PE_OPTIONAL_SIZE = 20,
    PE_OPTIONAL = 24,
    OPTIONAL_MAGIC_64 = 0x20b,
    OPTIONAL_DIRECTORY_COUNT_32 = 92,
    OPTIONAL_DIRECTORY_COUNT_64 = 108,
    DIRECTORY_BYTES = 8,
    SECTION_BYTES = 40,
    SECTION_ADDRESS = 12,
    SECTION_FILE_SIZE = 16,
    SECTION_FILE_OFFSET = 20,
    HINT_BYTES = 2,
};

/* A kind of import table, ordinary or delayed. A table has a descriptor for each DLL. */
struct table_layout {
    uint32_t directory;
    uint32_t descriptor_bytes;
    uint32_t dll_name;
    uint32_t names;
    uint32_t addresses; /* some linkers write only these, which hold the names until loading */
};

static const struct table_layout TABLES[] = {
    {.directory = 1, .descriptor_bytes = 20, .dll_name = 12, .names = 0, .addresses = 16},
    {.directory = 13, .descriptor_bytes = 32, .dll_name = 4, .names = 16, .addresses = 12},
};

static const char *const ROUTE_CHANGES[] = {
    "CreateIpForwardEntry",  "SetIpForwardEntry",  "DeleteIpForwardEntry",
    "CreateIpForwardEntry2", "SetIpForwardEntry2", "DeleteIpForwardEntry2",
    "SetIpInterfaceEntry",   "EnableRouter",
};

struct section {
    uint64_t address;
    uint64_t size;
    uint64_t offset;
};

struct image {
    int file;
    uint32_t reads_left;
    uint32_t pointer_bytes;
    uint32_t section_count;
    struct section sections[MAX_SECTIONS];
};

/* Past the end of any file that can be a program. */
static const uint64_t NOWHERE = UINT64_C(1) << 40;

/* What cannot be read is zero, which ends every table and every name. */
static void read_bytes(struct image *image, uint64_t offset, uint8_t *bytes, size_t count)
{
    memset(bytes, 0, count);
    if (image->reads_left > 0 && pread(image->file, bytes, count, (off_t)offset) >= 0)
        image->reads_left--;
}

static uint64_t number_at(struct image *image, uint64_t offset, uint32_t size)
{
    uint8_t bytes[sizeof(uint64_t)];
    uint64_t number = 0;

    read_bytes(image, offset, bytes, size);
    while (size > 0)
        number = number << 8 | bytes[--size];
    return number;
}

static uint64_t offset_of(const struct image *image, uint64_t address)
{
    for (uint32_t i = 0; address != 0 && i < image->section_count; i++) {
        const struct section *section = &image->sections[i];

        if (address >= section->address && address - section->address < section->size)
            return section->offset + (address - section->address);
    }
    return NOWHERE;
}

/* Where the 32-bit address at `offset` leads. */
static uint64_t follow(struct image *image, uint64_t offset)
{
    return offset_of(image, number_at(image, offset, 4));
}

static void read_name(struct image *image, uint64_t offset, char name[NAME_BYTES])
{
    read_bytes(image, offset, (uint8_t *)name, NAME_BYTES - 1);
    name[NAME_BYTES - 1] = '\0';
}

/* An import by ordinal has its top bit set, and so leads into no section. */
static const char *find_route_change(struct image *image, uint64_t names)
{
    char name[NAME_BYTES];

    for (uint64_t entry; (entry = number_at(image, names, image->pointer_bytes)) != 0;
         names += image->pointer_bytes) {
        read_name(image, offset_of(image, entry) + HINT_BYTES, name);
        for (size_t i = 0; i < COUNT_OF(ROUTE_CHANGES); i++) {
            if (strcmp(name, ROUTE_CHANGES[i]) == 0)
                return ROUTE_CHANGES[i];
        }
    }
    return NULL;
}

static void read_table(struct image *image, const struct table_layout *layout, uint64_t descriptor,
                       struct imports *imports)
{
    char dll[NAME_BYTES];

    for (uint64_t name; (name = follow(image, descriptor + layout->dll_name)) != NOWHERE;
         descriptor += layout->descriptor_bytes) {
        read_name(image, name, dll);
        if (strcasecmp(dll, "rtm.dll") == 0)
            imports->rtm = true;
        if (strcasecmp(dll, "iphlpapi.dll") != 0 || imports->route_change)
            continue;

        const uint64_t names = follow(image, descriptor + layout->names);

        imports->ip_helper = true;
        imports->route_change = find_route_change(
            image, names != NOWHERE ? names : follow(image, descriptor + layout->addresses));
    }
}

static void read_sections(struct image *image, uint64_t offset, uint64_t count)
{
    for (; image->section_count < count && image->section_count < MAX_SECTIONS;
         offset += SECTION_BYTES) {
        struct section *section = &image->sections[image->section_count++];

        section->address = number_at(image, offset + SECTION_ADDRESS, 4);
        section->size = number_at(image, offset + SECTION_FILE_SIZE, 4);
        section->offset = number_at(image, offset + SECTION_FILE_OFFSET, 4);
    }
}

struct imports imports_read(int file)
{
    struct image image = {.file = file, .reads_left = MAX_READS};
    struct imports imports = {0};
    const uint64_t header = number_at(&image, DOS_HEADER_OFFSET, 4);

    if (number_at(&image, 0, 2) != DOS_MAGIC || number_at(&image, header, 4) != PE_SIGNATURE)
        return imports;

    const uint64_t optional = header + PE_OPTIONAL;
    const bool is_64_bit = number_at(&image, optional, 2) == OPTIONAL_MAGIC_64;
    const uint64_t count_at =
        optional + (is_64_bit ? OPTIONAL_DIRECTORY_COUNT_64 : OPTIONAL_DIRECTORY_COUNT_32);
    const uint64_t directory_count = number_at(&image, count_at, 4);
    const uint64_t sections = optional + number_at(&image, header + PE_OPTIONAL_SIZE, 2);

    imports.bits = is_64_bit ? 64 : 32;
    image.pointer_bytes = imports.bits / 8;
    read_sections(&image, sections, number_at(&image, header + PE_SECTION_COUNT, 2));
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        const uint64_t directory = count_at + 4 + (uint64_t)TABLES[i].directory * DIRECTORY_BYTES;

        if (TABLES[i].directory < directory_count)
            read_table(&image, &TABLES[i], follow(&image, directory), &imports);
    }
    return imports;
}
