/*
 * Makes allocations fail. The linker's --wrap sends the library's calls here. Slab allocations are
 * wrapped too, since a slab with room would never ask the system.
 */
#include "core/slab.h"
#include "os/os.h"
#include "unit/unit.h"

static _Thread_local uint32_t until_failure;
static _Thread_local bool failed;

void faults_begin(uint32_t nth)
{
    until_failure = nth;
    failed = false;
}

bool faults_end(void)
{
    until_failure = 0;
    return failed;
}

static bool fails_now(void)
{
    if (until_failure > 1)
        until_failure--;
    else if (until_failure == 1)
        failed = true;
    return until_failure == 1 && failed;
}

void *__real_os_alloc(size_t size);
void *__real_os_pages_alloc(size_t size);
bool __real_os_thread_start(struct os_thread_task *task);
void *__real_slab_alloc(struct slab *slab, size_t size);
void *__real_slab_part(struct slab *slab, object_id *id, size_t size);

void *__wrap_os_alloc(size_t size)
{
    return fails_now() ? NULL : __real_os_alloc(size);
}

void *__wrap_os_pages_alloc(size_t size)
{
    return fails_now() ? NULL : __real_os_pages_alloc(size);
}

bool __wrap_os_thread_start(struct os_thread_task *task)
{
    return !fails_now() && __real_os_thread_start(task);
}

void *__wrap_slab_alloc(struct slab *slab, size_t size)
{
    return fails_now() ? NULL : __real_slab_alloc(slab, size);
}

void *__wrap_slab_part(struct slab *slab, object_id *id, size_t size)
{
    return *id == 0 && fails_now() ? NULL : __real_slab_part(slab, id, size);
}
