#include "wire/connect.h"

#include <assert.h>
#include <stdio.h>

#include "wire/message.h"

enum {
    MAX_DIGITS = 10,
    RETRY_MS = 10,
};

static_assert(MIRROR_MAX_FOLDER + 1 + MAX_DIGITS + sizeof MIRROR_TAKEN_SUFFIX <= OS_MAX_PATH,
              "every path fits");

static bool take_number(const char *folder, uint32_t *number)
{
    char path[OS_MAX_PATH];

    for (*number = 0;; ++*number) {
        snprintf(path, sizeof path, "%s/%u" MIRROR_TAKEN_SUFFIX, folder, *number);

        const enum os_file_outcome outcome = os_file_create(path);

        if (outcome != OS_FILE_EXISTS)
            return outcome == OS_FILE_DONE;
    }
}

bool wire_connect(const char *folder, const atomic_bool *give_up, struct os_fifo *fifo)
{
    static const struct mirror_head hello = {.verb = MIRROR_HELLO, .address = MIRROR_GREETING};
    char path[OS_MAX_PATH];
    enum os_file_outcome outcome;
    atomic_uint never_woken = 0;
    uint32_t number;

    if (!take_number(folder, &number))
        return false;
    snprintf(path, sizeof path, "%s/%u", folder, number);
    /* When many tables open at once, rtm-run may not have made this one yet. */
    while ((outcome = os_fifo_open(path, fifo)) == OS_FILE_MISSING && !atomic_load(give_up))
        os_word_wait(&never_woken, 0, RETRY_MS);
    if (outcome != OS_FILE_DONE)
        return false;
    if (os_fifo_write(fifo, (const uint8_t *)&hello, sizeof hello, give_up))
        return true;
    os_fifo_close(fifo);
    return false;
}
