/* The project's version. It is set here and nowhere else. */
#ifndef RTMVERSION_H
#define RTMVERSION_H

#define RTM_WINE_VERSION_MAJOR 0
#define RTM_WINE_VERSION_MINOR 4
#define RTM_WINE_VERSION_PATCH 0

#define RTM_WINE_QUOTED(text) #text
#define RTM_WINE_DOTTED(major, minor, patch) \
    RTM_WINE_QUOTED(major) "." RTM_WINE_QUOTED(minor) "." RTM_WINE_QUOTED(patch)
#define RTM_WINE_VERSION \
    RTM_WINE_DOTTED(RTM_WINE_VERSION_MAJOR, RTM_WINE_VERSION_MINOR, RTM_WINE_VERSION_PATCH)

#endif
