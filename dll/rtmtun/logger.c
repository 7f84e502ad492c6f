#include "rtmtun/logger.h"

#include <stdio.h>

#include "lib/debug/channel.h"
#include "lib/os/os.h"

enum {
    LINE_CHARS = 256
};

WINTUN_SET_LOGGER_FUNC WintunSetLogger;

static _Atomic WINTUN_LOGGER_CALLBACK the_logger;

void WINAPI WintunSetLogger(WINTUN_LOGGER_CALLBACK logger)
{
    the_logger = logger;
}

void logger_say(WINTUN_LOGGER_LEVEL level, const char *text)
{
    const WINTUN_LOGGER_CALLBACK logger = the_logger;
    WCHAR wide[LINE_CHARS];

    if (level != WINTUN_LOG_INFO)
        debug_log(LOG_CLASS_WARN, "rtmtun", "%s", text);
    if (logger && MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, LINE_CHARS))
        logger(level, os_utc_time() + OS_FILETIME_OF_1970, wide);
}

static const char *reason_for(DWORD error)
{
    switch (error) {
    case ERROR_ACCESS_DENIED:
        return "the program must run under rtm-run --allow tunnel";
    case ERROR_INVALID_PARAMETER:
        return "an argument is missing, or out of range";
    case ERROR_NOT_FOUND:
        return "there is no such adapter";
    case ERROR_ALREADY_EXISTS:
        return "another adapter has that GUID";
    case ERROR_DUP_NAME:
        return "a link of the machine's has that name";
    case ERROR_ALREADY_INITIALIZED:
        return "it has one already";
    case ERROR_HANDLE_EOF:
        return "the adapter or rtm-run has gone";
    case ERROR_OPEN_FAILED:
        return "Wine must run as rtm-run's user, and see the same /proc";
    case ERROR_TIMEOUT:
        return "rtm-run does not answer";
    default:
        return "rtm-run's messages may say why";
    }
}

void *logger_fail(DWORD error, const char *deed)
{
    char text[LINE_CHARS];

    snprintf(text, sizeof text, "Cannot %s: %s (error %lu)", deed, reason_for(error), error);
    logger_say(WINTUN_LOG_ERR, text);
    SetLastError(error);
    return NULL;
}
