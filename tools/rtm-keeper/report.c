/* Each line is one write, so the lines of two threads do not mix. */
#include "report.h"

#include <stdio.h>
#include <windows.h>

void report(const char *kind, const wchar_t *text)
{
    char line[KEEPER_LINE_BYTES];
    DWORD written;
    const int start = snprintf(line, sizeof line, "%s", kind);
    const int room = KEEPER_LINE_BYTES - 1 - start;
    /* A unit of UTF-16 takes up to three bytes. */
    const int units = (int)wcsnlen(text, (size_t)room / 3);
    const int end =
        start + WideCharToMultiByte(CP_UTF8, 0, text, units, line + start, room, NULL, NULL);

    for (int i = start; i < end; i++) {
        if (line[i] == '\n')
            line[i] = ' ';
    }
    line[end] = '\n';
    WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), line, (DWORD)end + 1, &written, NULL);
}

void report_failure(const wchar_t *action, const wchar_t *service)
{
    const DWORD error = GetLastError();
    wchar_t text[KEEPER_LINE_BYTES];

    swprintf(text, ARRAYSIZE(text), L"cannot %ls the service%ls%ls: Windows error %lu", action,
             service ? L" " : L"s", service ? service : L"", error);
    report(KEEPER_WARNING, text);
}
