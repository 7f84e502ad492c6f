#include "rtmhost/base/news.h"

#include "lib/router/links.h"
#include "lib/wire/private_calls.h"
#include "rtmhost/base/watchdog.h"

static HANDLE heard; /* an event, made when a run is first seen */
static HANDLE link_listener;
static HANDLE address_listener;

static void WINAPI hear_link(void *unused, MIB_IPINTERFACE_ROW *row, MIB_NOTIFICATION_TYPE type)
{
    (void)unused, (void)row, (void)type;
    SetEvent(heard);
}

static void WINAPI hear_address(void *unused, MIB_UNICASTIPADDRESS_ROW *row,
                                MIB_NOTIFICATION_TYPE type)
{
    (void)unused, (void)row, (void)type;
    SetEvent(heard);
}

/* Listeners outlast their run: IP Helper then compares the interfaces itself, until the next. */
static void listen_to_run(void)
{
    if (!heard)
        heard = CreateEventW(NULL, FALSE, FALSE, NULL);
    if (heard && !link_listener &&
        NotifyIpInterfaceChange(AF_UNSPEC, hear_link, NULL, FALSE, &link_listener) != NO_ERROR)
        link_listener = NULL;
    if (link_listener && NotifyUnicastIpAddressChange(AF_UNSPEC, hear_address, NULL, FALSE,
                                                      &address_listener) != NO_ERROR)
        address_listener = NULL;
}

bool news_await(uint32_t milliseconds)
{
    if (address_listener)
        return shutdown_await_or(heard, milliseconds);
    if (!shutdown_await(milliseconds) && PRIVATE_CALL(RtmWineHasRun) &&
        PRIVATE_CALL(RtmWineHasRun)())
        listen_to_run();
    return true;
}
