/* Finding and reading a policy's files.
 *
 * The packed copy is a line "spolicy-copy 1", then for each file a line "BYTES PATH", the bytes and
 * a newline, then a line "end". Paths under the policy's folder are relative to it. */
#include "conf/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char pack_header[] = "spolicy-copy 1\n";
static const char pack_trailer[] = "end\n";
static const char drop_in_folder[] = "policy.d";

/* With its slash; 0 for a bare name. */
static size_t folder_length(const char *path)
{
    const char *const slash = strrchr(path, '/');

    return slash ? (size_t)(slash - path) + 1 : 0;
}

static const char *beside(struct arena *arena, const char *path, const char *name)
{
    if (*name == '/')
        return name;
    return text_format(arena, "%.*s%s", (int)folder_length(path), path, name);
}

struct place whole_file(struct arena *arena, const char *path)
{
    struct source *const source = ARENA_NEW(arena, struct source, 1);

    *source = (struct source){path, "", 0};
    return (struct place){.source = source};
}

static _Noreturn void fail_to_read(const struct files *files, const char *path, struct place place)
{
    char buffer[128];

    files->policy->error_may_pass = true;
    report_error(files->reporter, place, "Cannot read %s: %s.", path,
                 strerror_r(errno, buffer, sizeof(buffer)));
}

static void close_descriptor(void *data)
{
    int *const descriptor = data;

    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static void read_from_disk(struct files *files, struct source *source, struct place place)
{
    struct arena *const arena = files->reporter->arena;
    int *const descriptor = ARENA_NEW(arena, int, 1);
    struct stat status;

    *descriptor = -1;
    arena_defer(arena, close_descriptor, descriptor);
    /* Without O_NONBLOCK a FIFO would hang the controller. */
    *descriptor = open(source->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (*descriptor < 0 || fstat(*descriptor, &status) != 0)
        fail_to_read(files, source->path, place);
    if (!S_ISREG(status.st_mode))
        report_error(files->reporter, place, "%s is not a plain file.", source->path);
    files_check_owner(files, source->path, &status);
    files->total_bytes += (size_t)status.st_size;
    if (status.st_size > MAX_FILE_BYTES || files->total_bytes > MAX_POLICY_BYTES)
        report_error(files->reporter, place,
                     "%s is too large: the limit is %d MiB a file, and %d MiB in all.",
                     source->path, MAX_FILE_BYTES >> 20, MAX_POLICY_BYTES >> 20);

    char *const text = arena_alloc(arena, (size_t)status.st_size + 1, 1);
    const ssize_t length = read(*descriptor, text, (size_t)status.st_size);
    if (length < 0)
        fail_to_read(files, source->path, place);
    if (length != status.st_size) {
        files->policy->error_may_pass = true;
        report_error(files->reporter, place, "%s changed while it was being read.", source->path);
    }
    close_descriptor(descriptor);
    source->text = text;
    source->length = (size_t)length;
}

static void read_from_pack(const struct files *files, struct source *source, struct place place)
{
    /* The files were packed in the order in which they are read, so the first try finds it. */
    for (size_t i = 0; i < files->packed_count; i++) {
        const size_t index = (files->policy->source_count + i) % files->packed_count;
        if (strcmp(files->packed[index].path, source->path) == 0) {
            *source = files->packed[index];
            return;
        }
    }
    report_error(files->reporter, place, "The copy of the policy lacks %s.", source->path);
}

static const struct source *read_path(struct files *files, const char *path, struct place place)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    struct policy *const policy = files->policy;
    struct arena *const arena = &policy->arena;

    if (policy->source_count == MAX_FILES || strchr(path, '\n'))
        report_error(files->reporter, place,
                     "A policy has at most %d files, with no newline in their names.", MAX_FILES);

    struct source *const source = ARENA_NEW(arena, struct source, 1);
    source->path = path;
    list_add(arena, &policy->watched, path);
    if (files->options->packed)
        read_from_pack(files, source, place);
    else
        read_from_disk(files, source, place);
    if (strlen(source->text) != source->length)
        report_error(files->reporter, (struct place){.source = source},
                     "It holds a NUL byte. Is it UTF-16? Save it as UTF-8 text.");
    if (text_starts_with(source->text, byte_order_mark)) {
        source->text += strlen(byte_order_mark);
        source->length -= strlen(byte_order_mark);
    }
    *ARENA_PUSH(arena, policy->sources, policy->source_count) = source;
    return source;
}

const struct source *files_read(struct files *files, const char *name, struct place place)
{
    const struct policy *const policy = files->policy;
    const char *const path = beside(files->reporter->arena, place.source->path, name);

    /* A file that is named twice is read once, so that the packed copy has one text for it. */
    for (size_t i = 0; i < policy->source_count; i++) {
        report_steps(files->reporter, place, 1);
        if (strcmp(policy->sources[i]->path, path) == 0)
            return policy->sources[i];
    }
    return read_path(files, path, place);
}

/* Reads the file that starts at `at`. Returns what follows it, or NULL if the copy is damaged. */
static const char *unpack_file(struct files *files, const char *main_path, const char *at,
                               const char *end)
{
    struct arena *const arena = files->reporter->arena;
    int64_t length;

    if (!digits_read(&at, &length) || *at != ' ' || files->packed_count == MAX_FILES)
        return NULL;

    const char *const name = at + 1;
    const char *const name_end = strchr(name, '\n');
    if (!name_end || length >= end - (name_end + 1))
        return NULL;

    const char *const text = name_end + 1;
    *ARENA_PUSH(arena, files->packed, files->packed_count) = (struct source){
        .path = beside(arena, main_path, text_copy(arena, name, (size_t)(name_end - name))),
        .text = text_copy(arena, text, (size_t)length),
        .length = (size_t)length,
    };
    return text + length + strlen("\n");
}

static void unpack(struct files *files, const char *main_path)
{
    struct arena *const arena = files->reporter->arena;
    const char *const copy =
        text_copy(arena, files->options->packed, files->options->packed_length);
    const char *const end = copy + files->options->packed_length;
    const char *at = NULL;

    if (text_starts_with(copy, pack_header))
        at = copy + strlen(pack_header);
    while (at && strcmp(at, pack_trailer) != 0)
        at = unpack_file(files, main_path, at, end);
    if (!at || files->packed_count == 0)
        report_error(files->reporter, whole_file(arena, main_path),
                     "The copy of the policy is damaged.");
    files->packed[0].path = main_path;
}

const char *policy_pack(struct arena *arena, const struct policy *policy, size_t *length)
{
    const char *const main_path = policy->sources[0]->path;
    const size_t folder = folder_length(main_path);
    struct list parts = {0};

    list_add(arena, &parts, pack_header);
    for (size_t i = 0; i < policy->source_count; i++) {
        const struct source *const source = policy->sources[i];
        const char *name = source->path;
        if (strncmp(name, main_path, folder) == 0)
            name += folder;
        list_add(arena, &parts,
                 text_format(arena, "%zu %s\n%s\n", source->length, name, source->text));
    }
    list_add(arena, &parts, pack_trailer);

    const char *const packed = list_join(arena, &parts, "");
    *length = strlen(packed);
    return packed;
}

static void close_folder(void *data)
{
    DIR **const folder = data;

    if (*folder)
        closedir(*folder);
    *folder = NULL;
}

/* A site need not have the folder. But a link to one says that it has rules there, as on a file
 * system that is not mounted, and they must not vanish in silence. */
static void refuse_dead_link(const struct files *files, const char *path)
{
    struct stat status;

    if (lstat(path, &status) != 0)
        return;
    files->policy->error_may_pass = true;
    report_error(files->reporter, whole_file(files->reporter->arena, path),
                 "It is a link to a folder that is not there. Bring the folder back, or remove the "
                 "link.");
}

/* NULL at the end. A listing that is cut short would lose rules, so that is an error. */
static const struct dirent *next_entry(const struct files *files, DIR *folder, const char *path)
{
    errno = 0;

    const struct dirent *const entry = readdir(folder);
    if (!entry && errno != 0)
        fail_to_read(files, path, whole_file(files->reporter->arena, path));
    return entry;
}

static struct list names_on_disk(struct files *files, const char *path)
{
    struct arena *const arena = files->reporter->arena;
    DIR **const folder = ARENA_NEW(arena, DIR *, 1);
    struct list names = {0};
    struct stat status;

    arena_defer(arena, close_folder, folder);
    *folder = opendir(path);
    if (!*folder && errno == ENOENT) {
        refuse_dead_link(files, path);
        return names;
    }
    if (!*folder || fstat(dirfd(*folder), &status) != 0)
        fail_to_read(files, path, whole_file(arena, path));
    files_check_owner(files, path, &status);
    for (const struct dirent *entry; (entry = next_entry(files, *folder, path));)
        list_add(arena, &names, text_clone(arena, entry->d_name));
    close_folder(folder);
    return names;
}

static struct list names_in_pack(const struct files *files, const char *path)
{
    struct list names = {0};

    for (size_t i = 1; i < files->packed_count; i++)
        if (folder_length(files->packed[i].path) == strlen(path) + 1 &&
            text_starts_with(files->packed[i].path, path))
            list_add(files->reporter->arena, &names, files->packed[i].path + strlen(path) + 1);
    return names;
}

void files_open(struct files *files)
{
    struct arena *const arena = files->reporter->arena;
    const char *const main_path = text_clone(arena, files->options->path);
    const char *const folder = beside(arena, main_path, drop_in_folder);

    if (files->options->packed)
        unpack(files, main_path);
    read_path(files, main_path, whole_file(arena, main_path));
    list_add(arena, &files->policy->watched, folder);

    const struct list names =
        files->options->packed ? names_in_pack(files, folder) : names_on_disk(files, folder);
    list_sort(&names);
    for (size_t i = 0; i < names.count; i++) {
        const char *const path = text_format(arena, "%s/%s", folder, names.items[i]);
        if (text_glob("[!.]*.yaml", names.items[i]))
            read_path(files, path, whole_file(arena, path));
        else if (text_glob("[!.]*.yml", names.items[i]))
            report_warning(files->reporter, whole_file(arena, path),
                           "This file is ignored, because its name does not end in .yaml.");
    }
}
