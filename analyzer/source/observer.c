#include "analyzer/source/observer.h"

#include "analyzer/source/digest.h"
#include "analyzer/source/toolchain.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <unistd.h>

// Of Linux 5.5, which the toolchain's headers are older than.
struct call {
    int number;
    uint32_t architecture;
    uint64_t address, arguments[6];
};

struct notification {
    uint64_t id;
    uint32_t thread, flags;
    struct call call;
};

struct response {
    uint64_t id;
    int64_t value;
    int32_t error;
    uint32_t flags;
};

#define RECEIVE _IOWR('!', 0, struct notification)
#define SEND _IOWR('!', 1, struct response)

enum {
    SET_FILTER = 1,
    KEEP_SPECULATION = 4,
    NEW_LISTENER = 8,
    ALLOW = 0x7FFF0000,
    NOTIFY = 0x7FC00000,
    CONTINUE = 1,
    FIRST_X32_CALL = 0x40000000
};
enum { STATX = 332, EXECVEAT = 322, RENAMEAT2 = 316, IO_URING_SETUP = 425, OPENAT2 = 437, FACCESSAT2 = 439 };

enum { TEXT_BYTES = 4 << 20, N_SLOTS = 1 << 16, PAGE = 4096, UNKNOWN = 0 };

// Each call that finds a file by its name, or that takes input in a way which cannot be followed.
static const struct watched_call {
    unsigned number;
    char kind;
    bool starts_with_folder; // a descriptor; the path comes next
} watched[] = {
    {SYS_open, SP_LOOKUP_PATH, false},       {SYS_stat, SP_LOOKUP_PATH, false},
    {SYS_lstat, SP_LOOKUP_PATH, false},      {SYS_access, SP_LOOKUP_PATH, false},
    {SYS_readlink, SP_LOOKUP_PATH, false},   {SYS_statfs, SP_LOOKUP_PATH, false},
    {SYS_chdir, SP_LOOKUP_PATH, false},      {SYS_creat, SP_LOOKUP_PATH, false},
    {SYS_mkdir, SP_LOOKUP_PATH, false},      {SYS_rmdir, SP_LOOKUP_PATH, false},
    {SYS_unlink, SP_LOOKUP_PATH, false},     {SYS_rename, SP_LOOKUP_PATH, false},
    {SYS_link, SP_LOOKUP_PATH, false},       {SYS_truncate, SP_LOOKUP_PATH, false},
    {SYS_openat, SP_LOOKUP_PATH, true},      {OPENAT2, SP_LOOKUP_PATH, true},
    {SYS_newfstatat, SP_LOOKUP_PATH, true},  {STATX, SP_LOOKUP_PATH, true},
    {SYS_faccessat, SP_LOOKUP_PATH, true},   {FACCESSAT2, SP_LOOKUP_PATH, true},
    {SYS_readlinkat, SP_LOOKUP_PATH, true},  {SYS_mkdirat, SP_LOOKUP_PATH, true},
    {SYS_unlinkat, SP_LOOKUP_PATH, true},    {SYS_renameat, SP_LOOKUP_PATH, true},
    {RENAMEAT2, SP_LOOKUP_PATH, true},       {SYS_linkat, SP_LOOKUP_PATH, true},
    {SYS_getdents, SP_LOOKUP_LISTING, true}, {SYS_getdents64, SP_LOOKUP_LISTING, true},
    {SYS_execve, SP_LOOKUP_PROGRAM, false},  {EXECVEAT, SP_LOOKUP_PROGRAM, true},
    {SYS_connect, UNKNOWN, false},           {SYS_getxattr, UNKNOWN, false},
    {SYS_lgetxattr, UNKNOWN, false},         {SYS_name_to_handle_at, UNKNOWN, false},
    {IO_URING_SETUP, UNKNOWN, false},
};

// The listener allocates nothing: a thread that waits for its answer may hold the allocator's lock.
struct observer {
    void (*work)(void * context);
    void * context;
    sem_t is_ready;
    int listener, ended;
    bool is_incomplete;
    size_t size, count;
    uint64_t seen[N_SLOTS];
    char text[TEXT_BYTES];
};

// For this thread, and for all that it starts. Returns the listener, or -1.
static int install_filter(void) {
    enum { N_WATCHED = SP_COUNT(watched), N_FIRST = 4 };
    struct sock_filter code[N_FIRST + N_WATCHED + 2] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct call, architecture)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 0, N_WATCHED + 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct call, number)),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, FIRST_X32_CALL, N_WATCHED + 1, 0),
        [N_FIRST + N_WATCHED] = BPF_STMT(BPF_RET | BPF_K, ALLOW),
        BPF_STMT(BPF_RET | BPF_K, NOTIFY)};
    for (unsigned i = 0; i < N_WATCHED; i++) {
        code[N_FIRST + i] =
            (struct sock_filter) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, watched[i].number, (uint8_t) (N_WATCHED - i), 0);
    }
    struct utsname system = {0};
    bool can_continue = uname(&system) == 0 && strverscmp(system.release, "5.5") >= 0;
    return can_continue && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0
               ? (int) syscall(SYS_seccomp, SET_FILTER, NEW_LISTENER | KEEP_SPECULATION,
                               &(struct sock_fprog) {SP_COUNT(code), code})
               : -1;
}

static void * work_observed(void * context) {
    struct observer * observer = context;
    observer->listener = install_filter();
    sem_post(&observer->is_ready);
    observer->work(observer->context);
    eventfd_write(observer->ended, 1);
    return NULL;
}

static void remember(struct observer * observer, const char * entry) {
    uint64_t number = sp_number_of(entry);
    size_t slot = (number >> 1) % N_SLOTS, size = strlen(entry) + 1;
    while (observer->seen[slot] && observer->seen[slot] != number) {
        slot = (slot + 1) % N_SLOTS;
    }
    if (observer->count == N_SLOTS / 2 || observer->size + size > TEXT_BYTES) {
        observer->is_incomplete = true;
    } else if (!observer->seen[slot]) {
        observer->seen[slot] = number;
        memcpy(observer->text + observer->size, entry, size);
        observer->size += size;
        observer->count++;
    }
}

// In two pieces, since the page after the text's end may not be mapped.
static bool read_name(pid_t thread, uint64_t address, char name[PATH_MAX]) {
    size_t first = PAGE - address % PAGE;
    struct iovec pieces[] = {{(void *) address, first}, {(void *) (address + first), PATH_MAX - first}};
    ssize_t size = process_vm_readv(thread, &(struct iovec) {name, PATH_MAX}, 1, pieces, SP_COUNT(pieces), 0);
    return size > 0 && memchr(name, '\0', (size_t) size);
}

// False if it is not known what the call reads.
static bool note(struct observer * observer, pid_t thread, const struct call * call) {
    const struct watched_call * row = watched;
    while (row < watched + SP_COUNT(watched) && row->number != (unsigned) call->number) {
        row++;
    }
    if (row == watched + SP_COUNT(watched) || row->kind == UNKNOWN || call->architecture != AUDIT_ARCH_X86_64) {
        return false;
    }
    char name[PATH_MAX] = "", folder[PATH_MAX] = "", link[64], entry[2 * PATH_MAX + 2];
    uint64_t address = row->kind == SP_LOOKUP_LISTING ? 0 : call->arguments[row->starts_with_folder];
    if (address && !read_name(thread, address, name)) {
        return false;
    }
    if (!*name && row->kind == SP_LOOKUP_PATH) { // fstat
        return true;
    }
    int descriptor = row->starts_with_folder ? (int) call->arguments[0] : AT_FDCWD;
    descriptor == AT_FDCWD ? snprintf(link, sizeof link, "/proc/%d/cwd", thread)
                           : snprintf(link, sizeof link, "/proc/%d/fd/%d", thread, descriptor);
    if (*name != '/' && readlink(link, folder, sizeof folder - 1) < 0) {
        return false;
    }
    snprintf(entry, sizeof entry, "%c%s%s%s", row->kind, folder, *folder && *name ? "/" : "", name);
    remember(observer, entry);
    return true;
}

static void listen_until_ended(struct observer * observer) {
    struct pollfd sources[] = {{observer->listener, POLLIN, 0}, {observer->ended, POLLIN, 0}};
    while (poll(sources, SP_COUNT(sources), -1) < 0 || !sources[1].revents) {
        struct notification notification = {0};
        if (!(sources[0].revents & POLLIN) || ioctl(observer->listener, RECEIVE, &notification) != 0) {
            continue;
        }
        bool is_own = syscall(SYS_tgkill, getpid(), notification.thread, 0) == 0;
        bool is_known = is_own || note(observer, (pid_t) notification.thread, &notification.call);
        // A process that was killed meanwhile has read nothing.
        bool goes_on =
            ioctl(observer->listener, SEND, &(struct response) {.id = notification.id, .flags = CONTINUE}) == 0;
        observer->is_incomplete |= goes_on && !is_known;
    }
}

struct sp_lookups sp_observe(void (*work)(void * context), void * context) {
    struct observer * observer = sp_allocate(1, sizeof *observer);
    observer->work = work;
    observer->context = context;
    observer->listener = -1;
    observer->ended = eventfd(0, EFD_CLOEXEC);
    sem_init(&observer->is_ready, 0, 0);
    pthread_t thread;
    if (observer->ended >= 0 && pthread_create(&thread, NULL, work_observed, observer) == 0) {
        while (sem_wait(&observer->is_ready) != 0) {
        }
        listen_until_ended(observer);
        close(observer->listener);
        pthread_join(thread, NULL);
    } else {
        work(context);
    }
    close(observer->ended);
    struct sp_lookups lookups = {.is_incomplete = observer->is_incomplete || observer->listener < 0};
    for (const char * entry = observer->text; entry < observer->text + observer->size; entry += strlen(entry) + 1) {
        SP_PUSH(&lookups.entries, sp_format("%s", entry));
    }
    free(observer);
    return lookups;
}

bool sp_is_machine_path(const char * path) {
    const char * in_toolchain = sp_path_under(path, sp_toolchain());
    return (in_toolchain && (sp_is_system_file(path) || !strchr(in_toolchain, '/'))) ||
           sp_strings_match(SP_STRINGS("/etc/ld.so.*", "/lib/*", "/lib64/*", "/usr/lib/*-linux-gnu*",
                                       "/usr/lib/lib*.so*", "/usr/lib64/*", "/dev/null", "/proc/self/*", "/proc/[0-9]*",
                                       "/proc/cpuinfo", "/proc/stat", "/proc/meminfo", "/proc/sys/*",
                                       "/sys/devices/system/*", "/etc/localtime"),
                            path);
}
