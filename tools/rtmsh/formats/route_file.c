/* A file's routes in memory. They may be millions, so each takes room only for the paths it has. */
#include "route_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static size_t stored_size(size_t paths)
{
    return offsetof(struct route_line, route.paths) + paths * sizeof(struct nexthop);
}

bool route_file_append(struct route_file *file, const struct route_line *line)
{
    const size_t size = stored_size(line->route.last_path + 1U);

    if (file->capacity - file->size < size) {
        const size_t capacity = file->capacity * 2 + 64 * sizeof *line;
        uint8_t *lines = capacity > file->capacity ? realloc(file->lines, capacity) : NULL;

        if (!lines)
            return false;
        file->lines = lines;
        file->capacity = capacity;
    }
    memcpy(&file->lines[file->size], line, size);
    file->size += size;
    file->count++;
    return true;
}

bool route_file_next(const struct route_file *file, size_t *position, struct route_line *line)
{
    if (*position == file->size)
        return false;

    const uint8_t *stored = &file->lines[*position];
    const size_t size = stored_size(stored[offsetof(struct route_line, route.last_path)] + 1U);
    memcpy(line, stored, size);
    *position += size;
    return true;
}

void route_file_report(const struct route_file *file, const struct note *note)
{
    struct problem line;

    fail(&line, "note: %s", note->text);
    if (note->count > 1)
        text_append(line.text, sizeof line.text, " (%" PRIu32 " such lines)", note->count);
    if (note->count > 0)
        file->report(file->name, note->first_line, line.text);
}

void route_file_free(struct route_file *file)
{
    free(file->lines);
}
