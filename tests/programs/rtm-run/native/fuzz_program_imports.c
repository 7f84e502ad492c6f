/* Has rtm-run read the imports of any bytes, behind headers that lead it into them. */
#define _GNU_SOURCE
#undef NDEBUG
#include <assert.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "rtm-run/wine/imports.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* An x86 program whose one section is all that follows, at address 1. Both tables start there. */
static const uint8_t HEADERS[352] = {
    [0] = 'M',  [1] = 'Z', [60] = 64, [64] = 'P', [65] = 'E', [70] = 1,   [84] = 224,
    [180] = 16, [192] = 1, [288] = 1, [324] = 1,  [330] = 1,  [332] = 96, [333] = 1,
};

static void read_after(size_t header_size, const uint8_t *data, size_t size)
{
    const int file = memfd_create("program", 0);

    assert(write(file, HEADERS, header_size) == (ssize_t)header_size);
    assert(write(file, data, size) == (ssize_t)size);

    const struct imports imports = imports_read(file);

    assert(imports.ip_helper || !imports.route_change);
    close(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_after(sizeof HEADERS, data, size);
    read_after(68, data, size); /* up to the signature */
    return 0;
}
