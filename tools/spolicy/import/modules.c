#include "modules.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>

#include "script/catalog.h"

static bool is_tcl_modulefile(const char *path)
{
    static const char cookie[] = "#%Module";
    char start[sizeof(cookie)] = "";
    FILE *const file = fopen(path, "re");

    if (!file)
        return false;

    const bool found = fgets(start, sizeof(start), file) && strcmp(start, cookie) == 0;
    fclose(file);
    return found;
}

/* NULL for a file that is no module, such as a README or the link that marks a default. */
static const char *module_name(struct arena *arena, const FTSENT *file, size_t folder_length)
{
    const char *const name =
        file->fts_path + folder_length + strspn(file->fts_path + folder_length, "/");

    if (strcmp(file->fts_name, "default") == 0 || strpbrk(name, " \t\r\n#(<") ||
        text_glob("*[~:]", name))
        return NULL;
    if (text_glob("*.lua", name))
        return text_copy(arena, name, strlen(name) - strlen(".lua"));
    return is_tcl_modulefile(file->fts_path) ? text_clone(arena, name) : NULL;
}

static void add_folder(struct arena *arena, const char *folder, struct list *modules)
{
    char *const roots[] = {text_clone(arena, folder), NULL};
    FTS *const walk = fts_open(roots, FTS_LOGICAL, NULL);

    if (!walk)
        arena_escape(arena);
    for (FTSENT *file; (file = fts_read(walk));) {
        const char *name;
        if (file->fts_level > 0 && file->fts_name[0] == '.')
            fts_set(walk, file, FTS_SKIP);
        else if (file->fts_info == FTS_DNR || file->fts_info == FTS_NS || file->fts_info == FTS_ERR)
            fprintf(stderr, "spolicy: warning: %s: %s.\n", shown(arena, file->fts_path),
                    strerror(file->fts_errno));
        else if (file->fts_info == FTS_F && file->fts_level > 0 &&
                 (name = module_name(arena, file, strlen(folder))))
            list_add(arena, modules, name);
    }
    fts_close(walk);
}

/* Only spider sees the modules that appear once a compiler or an MPI is loaded. */
static const char *ask_lmod(struct arena *arena)
{
    FILE *const lmod =
        popen("LMOD_REDIRECT=no \"$LMOD_CMD\" bash --terse spider 2>&1 >/dev/null", "re");

    if (!lmod) {
        fail("Cannot run Lmod: %s.", strerror(errno));
        return NULL;
    }

    const char *const text = read_to_end(arena, lmod).text;
    if (pclose(lmod) == 0 && text)
        return text;
    fail("Lmod ($LMOD_CMD) failed: %s",
         shown(arena, text ? text_trim(arena, text, strlen(text)) : ""));
    return NULL;
}

static const char *walk_folders(struct arena *arena, char *const *paths)
{
    struct list modules = {0};

    for (; *paths; paths++) {
        const struct list folders = list_split(arena, *paths, ":");
        for (size_t i = 0; i < folders.count; i++)
            add_folder(arena, folders.items[i], &modules);
    }
    return list_join(arena, &modules, "\n");
}

/* One module a line. Returns NULL, having said why, if Lmod fails. */
static const char *find_modules(struct arena *arena, char *const *folders)
{
    char *const from_environment[] = {getenv("MODULEPATH"), NULL};

    if (*folders)
        return walk_folders(arena, folders);
    if (getenv("LMOD_CMD"))
        return ask_lmod(arena);
    return walk_folders(arena, from_environment);
}

enum exit_status import_modules(struct arena *arena, char *const *folders)
{
    const char *const text = find_modules(arena, folders);
    const char *problem;
    size_t line;

    if (!text)
        return EXIT_USAGE;
    if (!text[strspn(text, " \n")])
        return fail("Found no modules. Name their folders, or set MODULEPATH.");

    const struct catalog *const catalog = catalog_parse(arena, text, &line, &problem);
    if (!catalog)
        return fail("%s", problem);

    const struct list modules = catalog_starting_with(catalog, "");
    for (size_t i = 0; i < modules.count; i++)
        puts(text_printable(arena, modules.items[i], SIZE_MAX));
    return EXIT_GOOD;
}
