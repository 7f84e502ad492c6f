/*
 * Slabs, and the handles that name what is in them.
 *
 * A slab holds objects of one kind for one table, in chunks that never move. Chunks are numbered
 * across the process, and a number stays with its slab for good, so it tells an object's kind and
 * table. Objects refer to each other by a 32-bit id:
 *
 *     31     30        16 15      6 5          0
 *     | twin |  chunk    |  slot   | generation |
 *
 * A handle is the id and, where pointers are wider, 14 more bits of generation. Resolving one reads
 * only the chunk directory and the slab's own memory, so it is safe for any bit pattern.
 *
 * The twin bit names a second object that shares a slot with the first; slabs never set it.
 *
 * A slab is changed under its lock, and read under it or by a reader that the lock has let in.
 * Checked builds assert that. Only slab_of may be called at any time.
 */
#ifndef CORE_BASE_SLAB_H
#define CORE_BASE_SLAB_H

#include "core/base/hints.h"
#include "lib/os/os.h"

/* In both, 0 names nothing. */
typedef uint32_t object_id;
typedef uintptr_t object_handle;

#define ID_TWIN UINT32_C(0x80000000)

enum {
    ID_SLOT_SHIFT = 6,
    ID_CHUNK_SHIFT = 16,
    CHUNK_MAX_SLOTS = 1 << (ID_CHUNK_SHIFT - ID_SLOT_SHIFT),
    CHUNK_COUNT = 1 << 15,
    EPOCH_IN_USE = 1 << 14,
};

enum object_kind {
    KIND_ENTITY,
    KIND_DEST,
    KIND_ROUTE,
    KIND_HOP,
    KIND_CURSOR,
    KIND_ROUTE_LIST,
    KIND_SUBSCRIPTION,
    KIND_LAYER_OBJECT, /* in a slab that a layer keeps for itself, outside any table */
    /* The rest are parts of other objects, and have no handles. */
    KIND_FIRST_PART,
    KIND_DEST_EXTRA = KIND_FIRST_PART,
    KIND_OPAQUE_BLOCK,
    KIND_ROUTE_EXTRA,
    KIND_MORE_HOPS,
    KIND_EXPOSED_ROUTE,
    KIND_LIST_MEMBER,
    KIND_ROUTE_INDEX,
    KIND_INDEX_ENTRY,
    KIND_LAYER_PART,
    KIND_COUNT,
};

/* The first member of every object. Packed, so that the object can use the two bytes after it. */
struct __attribute__((packed, aligned(2))) slot {
    object_id id;
    uint16_t epoch; /* the generation's upper bits, and EPOCH_IN_USE */
};

/* Ready when zeroed and given a kind. Without a lock it is for one thread. */
struct slab {
    enum object_kind kind;
    uint32_t live;
    uint16_t first_chunk;
    uint16_t fresh_chunk; /* where never-used slots come from; later chunks have no memory */
    uint32_t page_count;  /* of the chunks that have memory */
    object_id oldest_free;
    object_id newest_free;
    uint32_t free_count;
    const struct os_lock *lock;
};

#define ASSERT_SLAB_LOCKED(slab) assert(!(slab)->lock || os_lock_is_held((slab)->lock))

struct chunk {
    struct slab *_Atomic slab;
    uint8_t *memory;
    uint32_t *saved_generations; /* what is kept of a chunk whose memory was given back */
    uint16_t slot_size;
    uint16_t slots_used;
    uint16_t next;
};

extern struct chunk chunk_directory[CHUNK_COUNT];

/* A zeroed object, or NULL. `size` is the same for the slab's whole life. */
void *slab_alloc(struct slab *slab, size_t size);
void slab_free(struct slab *slab, struct slot *slot);
/* Undoes the latest slab_alloc, which gave a never-used slot that has not been written to. */
void slab_take_back(struct slab *slab, struct slot *slot);
/* For an optional part of another object: makes it unless *id names it, and frees it if it does. */
void *slab_part(struct slab *slab, object_id *id, size_t size);
void slab_free_part(struct slab *slab, object_id *id);
/* The objects in use, in no useful order: pass NULL for the first. */
void *slab_next(const struct slab *slab, const struct slot *after);
/* Frees every object. Their handles stay invalid when the slab is used again. */
void slab_clear(struct slab *slab);
/* Whether the process has reached its limit of chunks. Needs no lock. */
bool slab_chunks_are_used_up(void);
/* Frees all memory, when the library is unloaded. */
void slab_destroy(struct slab *slab);

static ALWAYS_INLINE uint32_t id_chunk(object_id id)
{
    return (id >> ID_CHUNK_SHIFT) % CHUNK_COUNT;
}

static ALWAYS_INLINE uint32_t id_slot(object_id id)
{
    return (id >> ID_SLOT_SHIFT) % CHUNK_MAX_SLOTS;
}

/* The object that an id names. It must exist: the generation is not checked. */
static ALWAYS_INLINE void *object_at(object_id id)
{
    const struct chunk *chunk = &chunk_directory[id_chunk(id)];
    uint8_t *object = chunk->memory + (size_t)id_slot(id) * chunk->slot_size;

    if (!object)
        __builtin_unreachable();
    return object;
}

static ALWAYS_INLINE object_handle slot_handle(const struct slot *slot)
{
    return (object_handle)((uint64_t)slot->epoch << 32 | slot->id);
}

/* The handle of an existing object, or 0 for the id 0. */
static ALWAYS_INLINE object_handle id_handle(object_id id)
{
    return id ? slot_handle(object_at(id)) | (id & ID_TWIN) : 0;
}

/* The only slab in which a handle could be valid, or NULL. */
static ALWAYS_INLINE struct slab *slab_of(object_handle handle)
{
    return atomic_load_explicit(&chunk_directory[id_chunk((object_id)handle)].slab,
                                memory_order_acquire);
}

/* The object that has the handle, or NULL. The handle's slab must be readable. */
static ALWAYS_INLINE void *slot_resolve(object_handle handle)
{
    const object_id id = (object_id)handle;

    if (unlikely(id_slot(id) >= chunk_directory[id_chunk(id)].slots_used))
        return NULL;
    struct slot *slot = object_at(id);
    return likely((slot->epoch & EPOCH_IN_USE) && slot_handle(slot) == handle) ? slot : NULL;
}

/* The object of this slab that has the handle, or NULL. */
static ALWAYS_INLINE void *slab_resolve(const struct slab *slab, object_handle handle)
{
    assert(!slab->lock || os_lock_allows_reading(slab->lock));
    return likely(slab_of(handle) == slab) ? slot_resolve(handle) : NULL;
}

#endif
