/* The assembler includes both builds; tools/rtm-keeper/rules.mk tells it where they are. */
#include "rtm-run/wine/keeper_image.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "rtm-run/base/common.h"

#define EMBED(arch)                                                                   \
    __asm__(".pushsection .rodata\n.balign 4\n"                                       \
            "keeper_" #arch "_size: .4byte 2f - 1f\n"                                 \
            "keeper_" #arch ":\n1: .incbin \"" #arch "/" KEEPER_FILE "\"\n"           \
            "2: .popsection");                                                        \
    extern __attribute__((visibility("hidden"))) const uint32_t keeper_##arch##_size; \
    extern __attribute__((visibility("hidden"))) const uint8_t keeper_##arch[]

EMBED(x86_64);
EMBED(i686);

/* A 64-bit prefix may have no 32-bit Wine, so each kind gets its own build. */
void keeper_image_write(int folder)
{
    const bool small = prefix_is_32_bit();
    const size_t size = small ? keeper_i686_size : keeper_x86_64_size;

    unlinkat(folder, KEEPER_FILE, 0); /* a run that was killed may have left one */

    const int descriptor =
        openat(folder, KEEPER_FILE, O_WRONLY | O_CREAT | O_EXCL | O_NOFOLLOW | O_CLOEXEC, 0700);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");

    if (!file || fwrite(small ? keeper_i686 : keeper_x86_64, size, 1, file) != 1 ||
        fclose(file) != 0)
        die("cannot write %s into the Wine prefix %s: %s", KEEPER_FILE, wine_prefix(),
            last_error());
}
