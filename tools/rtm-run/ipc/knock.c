/* Keeps the last digits that were read. */
#include "rtm-run/ipc/knock.h"

#include <string.h>

bool knock_take(struct knock_reader *reader, uint8_t byte)
{
    if ((byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'f')) {
        memmove(reader->id, reader->id + 1, MIRROR_ID_DIGITS - 1);
        reader->id[MIRROR_ID_DIGITS - 1] = (char)byte;
        reader->digits += reader->digits < MIRROR_ID_DIGITS;
        return false;
    }

    const bool is_complete = byte == '\n' && reader->digits == MIRROR_ID_DIGITS;

    reader->digits = 0;
    return is_complete;
}
