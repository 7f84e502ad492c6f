/* The operating-system layer for Wine, and for Windows 8 or later. */
#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0602
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "lib/os/os.h"
#include "lib/os/win32_thread.h"

/* Documented, and in ntdll, but in none of MinGW's headers. */
BOOLEAN NTAPI RtlDllShutdownInProgress(void);
/* These do what inet_ntop does, which would load Winsock into every client. */
char *NTAPI RtlIpv4AddressToStringA(const uint8_t *address, char *text);
char *NTAPI RtlIpv6AddressToStringA(const uint8_t *address, char *text);

/* Any address inside the DLL names it to the loader. */
static const WCHAR module_anchor;

void *os_alloc(size_t size)
{
    return HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY, size);
}

void os_free(void *memory)
{
    if (memory)
        HeapFree(GetProcessHeap(), 0, memory);
}

/*
 * Wine cannot ask for a huge page, but a Linux that gives them unasked does so only for an aligned
 * place. NULL if there is none, or if another thread takes it first.
 */
static void *alloc_aligned(size_t size)
{
    uint8_t *room = VirtualAlloc(NULL, 2 * size, MEM_RESERVE, PAGE_NOACCESS);

    if (!room)
        return NULL;

    uint8_t *place = room + -(uintptr_t)room % size;

    VirtualFree(room, 0, MEM_RELEASE);
    return VirtualAlloc(place, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void *os_pages_alloc(size_t size)
{
    const DWORD error = GetLastError();
    void *pages = size == OS_HUGE_PAGE_BYTES ? alloc_aligned(size) : NULL;

    if (!pages)
        pages = VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    SetLastError(error);
    return pages;
}

void os_pages_free(void *pages, size_t size)
{
    (void)size;
    if (pages)
        VirtualFree(pages, 0, MEM_RELEASE);
}

/* GetTickCount64 lags, by which a timer would fire early. */
static uint64_t monotonic_us(void)
{
    LARGE_INTEGER count;
    LARGE_INTEGER rate;

    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (uint64_t)(count.QuadPart / rate.QuadPart * 1000000 +
                      count.QuadPart % rate.QuadPart * 1000000 / rate.QuadPart);
}

uint64_t os_monotonic_ms(void)
{
    return monotonic_us() / 1000;
}

/* Under Wine a reading costs a third of an add, so one serves for a short while. */
uint64_t os_monotonic_ms_ceiling(struct os_recent_time *recent)
{
#if defined(__i386__) || defined(__x86_64__)
    enum {
        RECENT_CYCLES = 50000,
        RECENT_US = 500, /* longer than those cycles take, from 100 MHz up */
    };
    const uint64_t cycles = __builtin_ia32_rdtsc();

    if (cycles - recent->cycles > RECENT_CYCLES)
        *recent = (struct os_recent_time){cycles, (monotonic_us() + RECENT_US) / 1000};
#else
    recent->ms = os_monotonic_ms();
#endif
    return recent->ms;
}

uint64_t os_coarse_tick(void)
{
    return GetTickCount64();
}

uint64_t os_utc_time(void)
{
    FILETIME now;

    GetSystemTimeAsFileTime(&now);
    return ((uint64_t)now.dwHighDateTime << 32 | now.dwLowDateTime) - OS_FILETIME_OF_1970;
}

os_thread_id os_thread_self(void)
{
    return GetCurrentThreadId();
}

/* GCC 12 takes MinGW's read of the TEB's address for a read through NULL. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
/* The thread's id, a multiple of four, is the TEB's tenth word. Reading it there saves a call. */
uint32_t os_thread_number(void)
{
    return (uint32_t)((const uintptr_t *)NtCurrentTeb())[9] / 4;
}
#pragma GCC diagnostic pop

static HMODULE own_module(DWORD flags)
{
    HMODULE module = NULL;

    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flags, &module_anchor, &module);
    return module;
}

static DWORD WINAPI run_task(LPVOID argument)
{
    struct os_thread_task *task = argument;

    task->run(task);
    FreeLibraryAndExitThread(own_module(GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT), 0);
}

bool os_thread_start(struct os_thread_task *task)
{
    const DWORD error = GetLastError();
    HMODULE reference = own_module(0);
    HANDLE thread = reference ? win32_thread_create(run_task, task) : NULL;

    if (thread)
        CloseHandle(thread);
    else if (reference)
        FreeLibrary(reference);
    SetLastError(error);
    return thread != NULL;
}

os_thread_ticket os_thread_offer_join(void)
{
    return (os_thread_ticket)OpenThread(SYNCHRONIZE, FALSE, GetCurrentThreadId());
}

void os_thread_join(os_thread_ticket ticket, uint32_t timeout_ms)
{
    if (!ticket)
        return;
    WaitForSingleObject((HANDLE)ticket, timeout_ms);
    CloseHandle((HANDLE)ticket);
}

void os_thread_yield(void)
{
    SwitchToThread();
}

uint32_t os_process_id(void)
{
    return GetCurrentProcessId();
}

bool os_process_is_exiting(void)
{
    return RtlDllShutdownInProgress();
}

void os_word_wait(atomic_uint *word, uint32_t expected, uint32_t timeout_ms)
{
    const DWORD error = GetLastError();

    WaitOnAddress(word, &expected, sizeof expected, timeout_ms);
    SetLastError(error);
}

void os_word_wake_one(atomic_uint *word)
{
    WakeByAddressSingle((PVOID)(uintptr_t)word);
}

void os_word_wake_all(atomic_uint *word)
{
    WakeByAddressAll((PVOID)(uintptr_t)word);
}

void os_address_text(const uint8_t *bytes, uint32_t size, char *text)
{
    (size == sizeof(uint32_t) ? RtlIpv4AddressToStringA : RtlIpv6AddressToStringA)(bytes, text);
}

bool os_environment(const char *name, char *value, size_t size)
{
    const DWORD error = GetLastError();
    const DWORD length = GetEnvironmentVariableA(name, value, (DWORD)size);

    SetLastError(error);
    return length > 0 && length < size;
}

uint32_t os_last_error(void)
{
    return GetLastError();
}

void os_set_last_error(uint32_t error)
{
    SetLastError(error);
}
