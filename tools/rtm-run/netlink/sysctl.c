/* An MTU is reached by an ioctl, and the others through /proc/sys. */
#include "rtm-run/netlink/sysctl.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#define SYSCTLS "/proc/sys/"

static bool name_link(uint32_t index, char name[IF_NAMESIZE])
{
    if (index != ALL_LINKS && index != NEW_LINKS)
        return if_indextoname(index, name) != NULL;
    snprintf(name, IF_NAMESIZE, "%s", index == ALL_LINKS ? "all" : "default");
    return true;
}

static struct setting_name name_on(enum setting setting, const char *link)
{
    static const struct {
        char version;
        const char *file;
    } places[] = {
        [SETTING_IPV4_FORWARDING] = {'4', "forwarding"},
        [SETTING_IPV6_FORWARDING] = {'6', "forwarding"},
        [SETTING_REDIRECTS] = {'4', "accept_redirects"},
        [SETTING_FORCED_FORWARDING] = {'6', "force_forwarding"},
        [SETTING_ACCEPT_RA] = {'6', "accept_ra"},
        [SETTING_IPV4_PROMOTES] = {'4', "promote_secondaries"},
        [SETTING_IPV6_KEEPS_ADDRESSES] = {'6', "keep_addr_on_down"},
        [SETTING_IPV6_DISABLED] = {'6', "disable_ipv6"},
        [SETTING_IPV4_NEEDS_CARRIER] = {'4', "ignore_routes_with_linkdown"},
        [SETTING_IPV6_NEEDS_CARRIER] = {'6', "ignore_routes_with_linkdown"},
    };
    struct setting_name name;

    if (setting == SETTING_MTU)
        snprintf(name.chars, sizeof name.chars, "the MTU of %s", link);
    else
        snprintf(name.chars, sizeof name.chars, "net/ipv%c/conf/%s/%s", places[setting].version,
                 link, places[setting].file);
    return name;
}

struct setting_name setting_name(struct setting_key key)
{
    char link[IF_NAMESIZE];

    return name_on(key.setting, name_link(key.index, link) ? link : "a link that has gone");
}

/* A socket for an MTU, else the setting's file. -1 with errno. */
static int open_setting(struct setting_key key, int access, struct ifreq *request)
{
    char path[sizeof SYSCTLS + sizeof(struct setting_name)];

    if (!name_link(key.index, request->ifr_name))
        return -1;
    if (key.setting == SETTING_MTU)
        return socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    snprintf(path, sizeof path, SYSCTLS "%s", name_on(key.setting, request->ifr_name).chars);
    return open(path, access | O_CLOEXEC);
}

uint32_t setting_read(struct setting_key key)
{
    struct ifreq request = {0};
    char text[16] = "";
    uint32_t value = 0;
    const int descriptor = open_setting(key, O_RDONLY, &request);

    if (descriptor < 0)
        return 0;
    if (key.setting == SETTING_MTU)
        value = ioctl(descriptor, SIOCGIFMTU, &request) == 0 ? (uint32_t)request.ifr_mtu : 0;
    else if (read(descriptor, text, sizeof text - 1) > 0)
        value = (uint32_t)strtol(text, NULL, 10);
    close(descriptor);
    return key.setting == SETTING_MTU || key.setting == SETTING_ACCEPT_RA ? value : value != 0;
}

static bool write_plainly(struct setting_key key, uint32_t value)
{
    struct ifreq request = {.ifr_mtu = (int)value};
    const int descriptor = open_setting(key, O_WRONLY, &request);

    if (descriptor < 0)
        return false;

    const bool done = key.setting == SETTING_MTU ? ioctl(descriptor, SIOCSIFMTU, &request) == 0
                                                 : dprintf(descriptor, "%u\n", value) > 0;
    const int error = errno;

    close(descriptor);
    errno = error;
    return done;
}

/* Linux clears force_forwarding on every link when IPv6 forwarding is turned off for all. */
static bool stop_ipv6_forwarding(struct setting_key key)
{
    struct if_nameindex *links = if_nameindex();
    uint32_t *forced = NULL;
    size_t count = 0;

    if (!links)
        return false;
    for (const struct if_nameindex *each = links; each->if_index != 0; each++) {
        if (setting_read((struct setting_key){SETTING_FORCED_FORWARDING, each->if_index}) != 0) {
            forced = reallocate(forced, count + 1, sizeof *forced);
            forced[count++] = each->if_index;
        }
    }
    if_freenameindex(links);

    const bool done = write_plainly(key, 0);

    for (size_t i = 0; done && i < count; i++)
        write_plainly((struct setting_key){SETTING_FORCED_FORWARDING, forced[i]}, 1);
    free(forced);
    return done;
}

bool setting_write(struct setting_key key, uint32_t value)
{
    return key.setting == SETTING_IPV6_FORWARDING && key.index == ALL_LINKS && value == 0
               ? stop_ipv6_forwarding(key)
               : write_plainly(key, value);
}

bool kernel_has_ipv6(void)
{
    return access(SYSCTLS "net/ipv6", F_OK) == 0;
}
