/* Wine says little or nothing when rtm.dll is missing, and one without the mirror just runs. */
#ifndef RTM_RUN_DLL_CHECK_H
#define RTM_RUN_DLL_CHECK_H

/* Only warns: the program may know of another place to load it from. */
void dll_check(const char *program);

#endif
