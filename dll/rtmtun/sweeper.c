/* rtmtun.exe, which deletes the registry keys of a process's adapters once that has ended. */
#include "rtmtun/keys.h"

#include <stdlib.h>

/* The argument is a process's id. If that has ended already, there is nothing to wait for. */
int main(int count, char **arguments)
{
    if (count != 2)
        return EXIT_FAILURE;

    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, strtoul(arguments[1], NULL, 10));

    if (process) {
        WaitForSingleObject(process, INFINITE);
        CloseHandle(process);
    }
    keys_sweep(NULL);
    return EXIT_SUCCESS;
}
