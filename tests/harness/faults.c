/*
 * Makes allocations fail. The linker's --wrap sends the library's calls here. Slab allocations are
 * wrapped too, since a slab with room would never ask the system.
 */
#include "harness/faults.h"

#include "core/base/slab.h"
#include "lib/os/os.h"

static _Thread_local struct {
    uint32_t until_failure;
    bool only_once;
    bool failed;
    bool spared;
} here;

static atomic_bool others_fail;
static atomic_uint others_failures;

void faults_begin(uint32_t nth)
{
    here.until_failure = nth;
    here.only_once = false;
    here.failed = false;
}

void faults_begin_once(uint32_t nth)
{
    faults_begin(nth);
    here.only_once = true;
}

bool faults_end(void)
{
    here.until_failure = 0;
    return here.failed;
}

void faults_on_other_threads(bool failing)
{
    here.spared = failing;
    others_fail = failing;
}

uint32_t faults_seen_on_other_threads(void)
{
    return others_failures;
}

static bool fails_now(void)
{
    if (others_fail && !here.spared) {
        others_failures++;
        return true;
    }
    if (here.until_failure != 1) {
        here.until_failure -= here.until_failure > 0;
        return false;
    }
    here.until_failure = here.only_once ? 0 : 1;
    here.failed = true;
    return true;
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
