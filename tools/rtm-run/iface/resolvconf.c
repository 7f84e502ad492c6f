#include "rtm-run/iface/resolvconf.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/net/prefix_text.h"
#include "rtm-run/base/procfs.h"
#include "rtm-run/iface/iface.h"
#include "rtm-run/wine/wine.h"

/* An empty file here stands for each entry, in case the agent itself is killed. */
#define MARKS "/run/rtm-run-dns"
#define SYSTEM_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

enum {
    PATIENCE_SECONDS = 20,
    SOCKET = STDERR_FILENO + 1,
};

struct agent {
    pid_t run;
    struct {
        ARRAY_OF(uint32_t);
    } told; /* the serials of the links that resolvconf knows */
};

static _Noreturn void become_resolvconf(char *const *words, int input, int output)
{
    sigset_t none;

    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
        dup2(output, STDERR_FILENO) >= 0) {
        alarm(PATIENCE_SECONDS);
        execvp(words[0], words);
    }
    dprintf(output, "cannot run it: %s", last_error());
    _exit(EXIT_NO_WINE);
}

/* Files in memory stand for pipes, so that neither side can wait for the other. */
static struct resolver_reply run_command(char *const *words, int input)
{
    const int output = memfd_create("output", MFD_CLOEXEC);
    const pid_t child = output < 0 || lseek(input, 0, SEEK_SET) != 0 ? -1 : fork();
    struct resolver_reply reply = {""};
    char said[sizeof reply.fault / 2] = "";
    int status = 0;

    if (child == 0)
        become_resolvconf(words, input, output);
    if (child < 0 || waitpid(child, &status, 0) < 0)
        snprintf(reply.fault, sizeof reply.fault, "cannot start resolvconf: %s", last_error());
    else if (WIFSIGNALED(status))
        snprintf(reply.fault, sizeof reply.fault, "resolvconf did not finish (%s)",
                 strsignal(WTERMSIG(status)));
    else if (status != 0 && pread(output, said, sizeof said - 1, 0) >= 0)
        snprintf(reply.fault, sizeof reply.fault, "resolvconf failed with status %d (%.*s)",
                 WEXITSTATUS(status), (int)strcspn(said, "\n"), said);
    close(output);
    return reply;
}

static void write_entry(int file, const struct resolver_request *request, const char *link)
{
    const char *heading = "search";

    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        const struct helper_servers *list = &request->lists[family];

        for (const struct prefix *each = list->at; each < list->at + list->count; each++)
            dprintf(file, "nameserver %s%s%s\n", address_to_text(each).text,
                    is_link_local(each) ? "%" : "", is_link_local(each) ? link : "");
    }
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        const char *const texts[] = {request->lists[family].domain, request->lists[family].search};

        for (size_t i = 0; i < COUNT_OF(texts); i++) {
            if (*texts[i] != '\0') {
                dprintf(file, "%s %s", heading, texts[i]);
                heading = "";
            }
        }
    }
    if (*heading == '\0')
        dprintf(file, "\n");
}

/* Without a request, the entry is taken back. */
static struct resolver_reply tell_resolvconf(struct link_name link,
                                             const struct resolver_request *request)
{
    char mark[sizeof MARKS "/" + sizeof link.chars];
    char words[][sizeof "resolvconf"] = {"resolvconf", "-a", "-m", "0", "-x", "-d", "-f"};
    char *const add[] = {words[0], words[1], link.chars, words[2], words[3], words[4], NULL};
    char *const take_back[] = {words[0], words[5], link.chars, words[6], NULL};
    const int input = memfd_create("input", MFD_CLOEXEC);

    snprintf(mark, sizeof mark, MARKS "/%s", link.chars);
    if (request) {
        write_entry(input, request, link.chars);
        mkdir(MARKS, 0700);
        (void)mknod(mark, S_IFREG | 0600, 0);
    }

    const struct resolver_reply reply = run_command(request ? add : take_back, input);

    if (!request && reply.fault[0] == '\0' && unlink(mark) == 0)
        rmdir(MARKS);
    close(input);
    return reply;
}

static const char *fault_of_namespace(void)
{
    struct stat own;
    struct stat first;

    if (stat("/proc/self/ns/net", &own) != 0 || stat("/proc/1/ns/net", &first) != 0)
        return "that takes root, outside a private network";
    if (own.st_dev != first.st_dev || own.st_ino != first.st_ino)
        return "the run is in a network namespace of its own, and the resolver is the machine's";
    return NULL;
}

static const char *fault_of(const struct resolver_request *request)
{
    struct helper_message message = helper_question(HELPER_SET_SERVERS, HELPER_SERVERS);

    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        message.item.servers = request->lists[family];
        if (helper_check(&message.frame))
            return "the request is malformed";
    }
    return fault_of_namespace();
}

static void take_back_abandoned(void)
{
    DIR *marks = fault_of_namespace() ? NULL : opendir(MARKS);

    if (!marks)
        return;
    for (const struct dirent *each; (each = readdir(marks)) != NULL;) {
        struct link_name link = {""};

        memcpy(link.chars, each->d_name, strnlen(each->d_name, sizeof link.chars - 1));
        if (link.chars[0] != '.' && if_nametoindex(link.chars) == 0)
            tell_resolvconf(link, NULL);
    }
    closedir(marks);
}

static struct resolver_reply serve(struct agent *agent, const struct resolver_request *request)
{
    const bool adds = request->lists[FAMILY_IPV4].count + request->lists[FAMILY_IPV6].count > 0;
    const struct link_name link = own_link_name(agent->run, request->serial);
    const char *fault = fault_of(request);
    struct resolver_reply reply = {""};
    size_t place = 0;

    while (place < agent->told.count && agent->told.at[place] != request->serial)
        place++;
    if (!adds && place == agent->told.count)
        return reply;
    if (fault) {
        snprintf(reply.fault, sizeof reply.fault, "%s", fault);
        return reply;
    }
    reply = tell_resolvconf(link, adds ? request : NULL);
    if (adds && place == agent->told.count && *reply.fault)
        tell_resolvconf(link, NULL); /* it may have got halfway */
    else if (adds && place == agent->told.count)
        *ARRAY_ADD(&agent->told) = request->serial;
    else if (!adds && !*reply.fault)
        agent->told.at[place] = agent->told.at[--agent->told.count];
    return reply;
}

/* Root's resolvconf is a shell script, so nothing of the environment of sudo's caller reaches it.
 */
static void choose_environment(void)
{
    const char *inherited = getenv("SUDO_UID") ? NULL : getenv("PATH");
    char *path;

    if (asprintf(&path, "%s%s" SYSTEM_PATH, inherited ? inherited : "", inherited ? ":" : "") < 0)
        _exit(EXIT_TROUBLE);
    clearenv();
    setenv("PATH", path, true);
    free(path);
}

/* Only the end of its socket ends the agent, so that a signal to the whole run leaves no server. */
static _Noreturn void become_agent(pid_t run, int socket)
{
    struct agent agent = {.run = run};
    struct resolver_request request;
    const int null = open("/dev/null", O_RDWR);
    sigset_t all;

    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_NAME, "rtm-run-dns", 0, 0, 0);
    umask(022);
    choose_environment();
    if (setsid() < 0 || chdir("/") != 0 || dup2(null, STDIN_FILENO) < 0 ||
        dup2(null, STDOUT_FILENO) < 0 || dup2(null, STDERR_FILENO) < 0 ||
        dup2(socket, SOCKET) < 0 || fcntl(SOCKET, F_SETFD, FD_CLOEXEC) != 0 ||
        (geteuid() != 0 && !privilege_drop()))
        _exit(EXIT_TROUBLE);
    closefrom(SOCKET + 1);
    take_back_abandoned();
    while (recv(SOCKET, &request, sizeof request, 0) == sizeof request) {
        const struct resolver_reply reply = serve(&agent, &request);

        send(SOCKET, &reply, sizeof reply, MSG_NOSIGNAL);
    }
    for (size_t i = 0; i < agent.told.count; i++)
        tell_resolvconf(own_link_name(run, agent.told.at[i]), NULL);
    _exit(EXIT_SUCCESS);
}

/* The agent is a grandchild, so that it does not count among the program's processes. */
int resolvconf_start(void)
{
    const pid_t run = getpid();
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        die("cannot make a socket: %s", last_error());

    const pid_t child = fork();

    if (child < 0)
        die("cannot start a process: %s", last_error());
    if (child == 0) {
        if (fork() == 0)
            become_agent(run, ends[1]);
        _exit(EXIT_SUCCESS);
    }
    waitpid(child, NULL, 0);
    close(ends[1]);
    return ends[0];
}

void resolvconf_stop(int agent)
{
    struct resolver_reply reply;

    shutdown(agent, SHUT_WR);
    while (recv(agent, &reply, sizeof reply, 0) > 0) {
    }
}
