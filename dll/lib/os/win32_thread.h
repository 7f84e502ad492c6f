/* Starts a Windows thread so that the process may safely exit straight afterwards. */
#ifndef LIB_OS_WIN32_THREAD_H
#define LIB_OS_WIN32_THREAD_H

#include <windows.h>

/* Gives the thread's handle, or NULL with a last error, as CreateThread does. */
HANDLE win32_thread_create(LPTHREAD_START_ROUTINE routine, void *argument);

#endif
