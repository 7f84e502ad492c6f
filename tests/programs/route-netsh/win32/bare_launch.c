/*
 * Usage: bare-launch PROGRAM ARGUMENTS
 *
 * Runs a program of the system folder as OpenVPN does: by its full path, with no window, no handles
 * and an environment that has only a PATH. Exits with that program's status.
 */
#include <stdio.h>
#include <windows.h>

int main(int count, char **arguments)
{
    char environment[] = "PATH=C:\\Windows\\System32;C:\\WINDOWS\0";
    char folder[MAX_PATH];
    char path[2 * MAX_PATH];
    char command[4 * MAX_PATH];
    STARTUPINFOA start = {.cb = sizeof start};
    PROCESS_INFORMATION process;
    DWORD status = 100;

    if (count != 3 || !GetEnvironmentVariableA("SystemRoot", folder, sizeof folder))
        return 101;
    (void)snprintf(path, sizeof path, "%s\\system32\\%s", folder, arguments[1]);
    (void)snprintf(command, sizeof command, "%s %s", path, arguments[2]);
    if (!CreateProcessA(path, command, NULL, NULL, FALSE, CREATE_NO_WINDOW, environment, NULL,
                        &start, &process))
        return 102;
    WaitForSingleObject(process.hProcess, INFINITE);
    GetExitCodeProcess(process.hProcess, &status);
    CloseHandle(process.hThread);
    CloseHandle(process.hProcess);
    return (int)status;
}
