/* A load reads the whole file and then adds its routes, and each of the two has its own count. */
#include "progress.h"

#include <inttypes.h>

#include "common/output.h"
#include "interrupt.h"

enum {
    FIRST_REPORT_MS = 1000,
    REPORT_INTERVAL_MS = 200,
};

static bool report_is_due(struct progress *progress)
{
    const uint64_t now = GetTickCount64();

    if (now < progress->next_report_ms)
        return false;
    progress->next_report_ms = now + REPORT_INTERVAL_MS;
    return true;
}

static void report_reading(const struct progress *progress)
{
    LARGE_INTEGER size;

    /* A pipe has no size. */
    if (GetFileSizeEx(progress->input->handle, &size) && size.QuadPart > 0)
        status_line("reading: %" PRIu64 "%%", 100 * progress->bytes_read / (uint64_t)size.QuadPart);
    else
        status_line("reading: %" PRIu64 " kB", progress->bytes_read / 1000);
}

static bool read_counting(struct byte_source *source, uint8_t *buffer, size_t capacity,
                          size_t *size, struct problem *problem)
{
    struct progress *progress = (struct progress *)source;
    struct byte_source *file = &progress->input->source;

    if (!file->read(file, buffer, capacity, size, problem))
        return false;
    progress->bytes_read += *size;
    if (report_is_due(progress))
        report_reading(progress);
    return interrupt_check(problem);
}

struct byte_source *progress_start(struct progress *progress, struct input *input)
{
    *progress = (struct progress){.source = {read_counting},
                                  .input = input,
                                  .next_report_ms = GetTickCount64() + FIRST_REPORT_MS};
    return &progress->source;
}

bool progress_adding(struct progress *progress, size_t done, size_t total, struct problem *problem)
{
    if (report_is_due(progress))
        status_line("adding: %" PRIu64 " of %" PRIu64 " routes", (uint64_t)done, (uint64_t)total);
    return interrupt_check(problem);
}
