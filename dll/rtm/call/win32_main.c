/* The DLL's entry point, which frees every table when the DLL is unloaded. */
#include <rtmv2.h>

#include "core/access/registration.h"
#include "rtm/mirror/standby.h"

BOOL WINAPI DllMain(HINSTANCE instance, DWORD reason, LPVOID process_is_exiting);

// cppcheck-suppress constParameter ; the signature is the loader's
BOOL WINAPI DllMain(HINSTANCE instance, DWORD reason, LPVOID process_is_exiting)
{
    (void)instance;
    if (reason == DLL_THREAD_ATTACH)
        standby_note_new_thread();
    /* At exit other threads were killed wherever they stood, so the tables are left alone. */
    if (reason == DLL_PROCESS_DETACH && !process_is_exiting) {
        registrations_abandon();
        standby_end();
    }
    return TRUE;
}
