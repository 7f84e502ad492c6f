/*
 * MinGW's rtutils.h, with the WINAPI that it leaves off some functions. Without it an x86 caller
 * would pop arguments that the function has popped already. Include it after windows.h.
 */
#ifndef RTUTILS_CORRECTED_H
#define RTUTILS_CORRECTED_H

#pragma GCC system_header

#define LogErrorW mingw_LogErrorW
#define LogEventW mingw_LogEventW
#define RouterAssert mingw_RouterAssert
#define RouterLogRegisterA mingw_RouterLogRegisterA
#define RouterLogRegisterW mingw_RouterLogRegisterW
#define RouterLogDeregisterA mingw_RouterLogDeregisterA
#define RouterLogDeregisterW mingw_RouterLogDeregisterW
#define RouterLogEventA mingw_RouterLogEventA
#define RouterLogEventW mingw_RouterLogEventW
#define RouterLogEventDataA mingw_RouterLogEventDataA
#define RouterLogEventDataW mingw_RouterLogEventDataW
#define RouterLogEventStringA mingw_RouterLogEventStringA
#define RouterLogEventStringW mingw_RouterLogEventStringW
#define RouterLogEventValistExA mingw_RouterLogEventValistExA
#define RouterLogEventValistExW mingw_RouterLogEventValistExW
#define RouterGetErrorStringA mingw_RouterGetErrorStringA
#define RouterGetErrorStringW mingw_RouterGetErrorStringW

#include_next <rtutils.h>

#undef LogErrorW
#undef LogEventW
#undef RouterAssert
#undef RouterLogRegisterA
#undef RouterLogRegisterW
#undef RouterLogDeregisterA
#undef RouterLogDeregisterW
#undef RouterLogEventA
#undef RouterLogEventW
#undef RouterLogEventDataA
#undef RouterLogEventDataW
#undef RouterLogEventStringA
#undef RouterLogEventStringW
#undef RouterLogEventValistExA
#undef RouterLogEventValistExW
#undef RouterGetErrorStringA
#undef RouterGetErrorStringW

#ifdef __cplusplus
extern "C" {
#endif

VOID WINAPI LogErrorW(DWORD id, DWORD count, LPWSTR *strings, DWORD error);
VOID WINAPI LogEventW(DWORD type, DWORD id, DWORD count, LPWSTR *strings);
VOID WINAPI RouterAssert(PSTR assertion, PSTR file, DWORD line, PSTR message);

HANDLE WINAPI RouterLogRegisterA(LPCSTR source);
VOID WINAPI RouterLogDeregisterA(HANDLE log);
VOID WINAPI RouterLogEventA(HANDLE log, DWORD type, DWORD id, DWORD count, LPSTR *strings,
                            DWORD error);
VOID WINAPI RouterLogEventDataA(HANDLE log, DWORD type, DWORD id, DWORD count, LPSTR *strings,
                                DWORD size, LPBYTE data);
VOID WINAPI RouterLogEventStringA(HANDLE log, DWORD type, DWORD id, DWORD count, LPSTR *strings,
                                  DWORD error, DWORD position);
VOID WINAPI RouterLogEventValistExA(HANDLE log, DWORD type, DWORD error, DWORD id, LPCSTR format,
                                    va_list arguments);
DWORD WINAPI RouterGetErrorStringA(DWORD error, LPSTR *text);

HANDLE WINAPI RouterLogRegisterW(LPCWSTR source);
VOID WINAPI RouterLogDeregisterW(HANDLE log);
VOID WINAPI RouterLogEventW(HANDLE log, DWORD type, DWORD id, DWORD count, LPWSTR *strings,
                            DWORD error);
VOID WINAPI RouterLogEventDataW(HANDLE log, DWORD type, DWORD id, DWORD count, LPWSTR *strings,
                                DWORD size, LPBYTE data);
VOID WINAPI RouterLogEventStringW(HANDLE log, DWORD type, DWORD id, DWORD count, LPWSTR *strings,
                                  DWORD error, DWORD position);
VOID WINAPI RouterLogEventValistExW(HANDLE log, DWORD type, DWORD error, DWORD id, LPCWSTR format,
                                    va_list arguments);
DWORD WINAPI RouterGetErrorStringW(DWORD error, LPWSTR *text);

#ifdef __cplusplus
}
#endif

#endif
