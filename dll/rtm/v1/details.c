#include "rtm/v1/details.h"

static_assert(sizeof(struct v1_details) == 64, "details are one cache line");

#define DIRECTORY_BYTES (CHUNK_COUNT * sizeof(struct v1_details *))
#define DETAILS_CHUNK_BYTES (CHUNK_MAX_SLOTS * sizeof(struct v1_details))

bool v1_details_reserve(struct v1_detail_store *store)
{
    if (!store->chunks)
        store->chunks = os_pages_alloc(DIRECTORY_BYTES);
    if (!store->spare_chunk)
        store->spare_chunk = os_pages_alloc(DETAILS_CHUNK_BYTES);
    return store->chunks && store->spare_chunk;
}

struct v1_details *v1_details_create(struct v1_detail_store *store, const struct route *route)
{
    const object_id id = route_id(route);
    struct v1_details **chunk = &store->chunks[id_chunk(id)];

    if (!*chunk) {
        *chunk = store->spare_chunk;
        store->spare_chunk = NULL;
    }

    struct v1_details *details = &(*chunk)[id_slot(id)];

    *details = (struct v1_details){0};
    return details;
}

void v1_details_clear(struct v1_detail_store *store)
{
    for (uint32_t chunk = 0; store->chunks && chunk < CHUNK_COUNT; chunk++)
        os_pages_free(store->chunks[chunk], DETAILS_CHUNK_BYTES);
    os_pages_free(store->chunks, DIRECTORY_BYTES);
    os_pages_free(store->spare_chunk, DETAILS_CHUNK_BYTES);
    *store = (struct v1_detail_store){0};
}
