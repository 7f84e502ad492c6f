/* Changes the user and the capabilities, through the system calls themselves. */
#include "rtm-run/wine/wine.h"

#include <grp.h>
#include <linux/capability.h>
#include <pwd.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "rtm-run/base/common.h"

#define NET_ADMIN_BIT (UINT32_C(1) << CAP_NET_ADMIN)

/* CAP_NET_ADMIN is in the first word. */
struct capabilities {
    struct __user_cap_data_struct words[_LINUX_CAPABILITY_U32S_3];
};

static bool number_from_environment(const char *name, uint32_t *number)
{
    const char *value = getenv(name);

    return value && parse_decimal(value, number);
}

static bool get_or_set(long call, struct capabilities *capabilities)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};

    return syscall(call, &header, capabilities->words) == 0;
}

static bool keep_only_net_admin(void)
{
    struct capabilities held;

    if (!get_or_set(SYS_capget, &held))
        return false;

    const uint32_t kept = held.words[0].permitted & NET_ADMIN_BIT;

    return get_or_set(SYS_capset, &(struct capabilities){{{.effective = kept, .permitted = kept}}});
}

/* sudo has set these variables to root's values. */
static void adopt_environment(uid_t user, const struct passwd *account)
{
    const char *runtime_folder = getenv("XDG_RUNTIME_DIR");
    struct stat status;

    if (runtime_folder && (stat(runtime_folder, &status) != 0 || status.st_uid != user))
        unsetenv("XDG_RUNTIME_DIR");
    if (!account)
        return;
    setenv("HOME", account->pw_dir, true);
    setenv("USER", account->pw_name, true);
    setenv("LOGNAME", account->pw_name, true);
}

static void become(uid_t user, gid_t group)
{
    const struct passwd *account = getpwuid(user);

    adopt_environment(user, account);
    if ((account ? initgroups(account->pw_name, group) : setgroups(0, NULL)) != 0 ||
        setresgid(group, group, group) != 0 || prctl(PR_SET_KEEPCAPS, 1, 0, 0, 0) != 0 ||
        setresuid(user, user, user) != 0 || !keep_only_net_admin())
        die("cannot become user %u, who called sudo: %s. To run as root, unset SUDO_UID.", user,
            last_error());
}

void privilege_reduce(void)
{
    uint32_t user;
    uint32_t group;

    /* A set-user-ID copy would have to trust its caller's SUDO_UID. */
    if (getuid() != geteuid())
        die("must not be installed set-user-ID: give it cap_net_admin with setcap instead");
    /* This limits only what running a program can gain. The call fails unless we are root. */
    prctl(PR_CAPBSET_DROP, CAP_NET_ADMIN, 0, 0, 0);
    if (geteuid() != 0 || !getenv("SUDO_UID"))
        return;
    if (!number_from_environment("SUDO_UID", &user) ||
        !number_from_environment("SUDO_GID", &group) || user == (uid_t)-1 || group == (gid_t)-1)
        die("SUDO_UID and SUDO_GID do not name a user and a group");
    if (user != 0)
        become(user, group);
}

bool privilege_drop(void)
{
    struct capabilities held;

    if (!get_or_set(SYS_capget, &held))
        return false;
    /* The kernel then takes the capability out of the ambient set too. */
    held.words[0].effective &= ~NET_ADMIN_BIT;
    held.words[0].permitted &= ~NET_ADMIN_BIT;
    held.words[0].inheritable &= ~NET_ADMIN_BIT;
    if (!get_or_set(SYS_capset, &held))
        return false;
    /* Root gets the whole bounding set with each program that it runs. */
    if (geteuid() == 0 && prctl(PR_CAPBSET_READ, CAP_NET_ADMIN, 0, 0, 0) != 0)
        return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0;
    return true;
}

bool privilege_drop_all(void)
{
    return get_or_set(SYS_capset, &(struct capabilities){0}) &&
           prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0;
}
