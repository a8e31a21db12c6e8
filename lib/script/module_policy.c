#include "script/module_policy.h"

#include <string.h>

enum {
    MAX_CHOICES = 5,
    MAX_CANDIDATES = 200, /* of one name's versions, so that a huge catalogue costs no more */
    SHOWN_BYTES = 100
};

/* The entry of `versions` with the longest name that `module` is a version of, or NULL. */
static const struct module_versions *find_versions(const struct module_policy *policy,
                                                   const char *module)
{
    const struct module_versions *best = NULL;

    for (size_t i = 0; i < policy->version_count; i++) {
        const struct module_versions *const entry = &policy->versions[i];
        if (text_starts_with(module, entry->name) && module[strlen(entry->name)] == '/' &&
            (!best || strlen(entry->name) > strlen(best->name)))
            best = entry;
    }
    return best;
}

static bool allows(struct arena *arena, const struct module_versions *versions, const char *module,
                   bool whole)
{
    if (!versions)
        return true;

    const char *const version = module + strlen(versions->name) + 1;
    if (strpbrk(version, ":,"))
        return version_range_allows_some(arena, &versions->range, version);
    return version_range_allows(&versions->range, version, whole);
}

static bool is_default(const char *module)
{
    return text_equal(strrchr(module, '/'), "/default");
}

static struct list versions_of(struct arena *arena, const struct module_policy *policy,
                               const char *name)
{
    if (!policy->catalog)
        return (struct list){0};

    char *const prefix = arena_alloc(arena, strlen(name) + sizeof("/"), 1);
    *stpcpy(prefix, name) = '/';
    return catalog_starting_with(policy->catalog, prefix);
}

/* Keeps the newest MAX_CHOICES in `newest`, newest first. It has room for one more. */
static void keep_newest(const char **newest, size_t count, const char *module)
{
    size_t place = count < MAX_CHOICES ? count : MAX_CHOICES;

    for (; place > 0 && version_compare(newest[place - 1], module) < 0; place--)
        newest[place] = newest[place - 1];
    newest[place] = module;
}

/* The newest versions that the policy allows, as "gcc/12.3.0, gcc/13.2.0", or NULL. */
static const char *choices(struct arena *arena, const struct module_policy *policy,
                           const char *name)
{
    const struct list all = versions_of(arena, policy, name);
    const char *newest[MAX_CHOICES + 1];
    struct list shown = {0};
    size_t count = 0;

    for (size_t i = all.count > MAX_CANDIDATES ? all.count - MAX_CANDIDATES : 0; i < all.count;
         i++) {
        const char *const module = all.items[i];
        const bool hidden = strstr(module, "/.");
        if (!hidden && !is_default(module) &&
            allows(arena, find_versions(policy, module), module, true))
            keep_newest(newest, count++, module);
    }
    for (size_t i = count < MAX_CHOICES ? count : MAX_CHOICES; i > 0; i--)
        list_add(arena, &shown, text_printable(arena, newest[i - 1], SHOWN_BYTES));
    if (count > MAX_CHOICES)
        list_add(arena, &shown, "and others");
    return count > 0 ? list_join(arena, &shown, ", ") : NULL;
}

static bool any_matches(const struct list *globs, const char *name, const char *word)
{
    for (size_t i = 0; i < globs->count; i++)
        if (text_glob(globs->items[i], name) || text_glob(globs->items[i], word))
            return true;
    return false;
}

static bool needs_version(const struct module_policy *policy, const char *name, const char *word)
{
    const bool is_covered = policy->only.count == 0 || any_matches(&policy->only, name, word);

    return policy->require_version && is_covered && !any_matches(&policy->exempt, name, word);
}

/* Whether the catalogue has the module, and no version of it to choose. */
static bool has_no_versions(struct arena *arena, const struct module_policy *policy,
                            const char *name)
{
    const struct list all = versions_of(arena, policy, name);

    return all.count == 0 ? catalog_has(policy->catalog, name)
                          : all.count == 1 && is_default(all.items[0]);
}

static const char *missing_version(struct arena *arena, const struct module_policy *policy,
                                   const struct module_load *load, const char *name)
{
    if (load->fallback || !needs_version(policy, name, load->word) ||
        has_no_versions(arena, policy, name))
        return NULL;

    const char *const command = text_printable(arena, load->command, SHOWN_BYTES);
    const char *const offer = choices(arena, policy, name);
    if (offer)
        return text_format(arena, "Line %zu: \"%s\" needs a version: %s.", load->line, command,
                           offer);
    return text_format(arena, "Line %zu: \"%s\" needs a version, as in %s/VERSION.", load->line,
                       command, text_printable(arena, name, SHOWN_BYTES));
}

static const char *wrong_version(struct arena *arena, const struct module_policy *policy,
                                 const struct module_load *load, const char *module)
{
    const struct module_versions *const versions = find_versions(policy, module);

    if (allows(arena, versions, module, catalog_has(policy->catalog, module)))
        return NULL;

    const char *const offer = choices(arena, policy, versions->name);
    return text_format(arena, "Line %zu: \"%s\" needs a version that is %s%s%s.", load->line,
                       text_printable(arena, load->command, SHOWN_BYTES), versions->text,
                       offer ? ": " : "", offer ? offer : "");
}

/* Whether a word with a slash is still only a name, as lang/Python is. */
static bool is_name(struct arena *arena, const struct module_policy *policy, const char *module)
{
    for (size_t i = 0; i < policy->version_count; i++)
        if (strcmp(policy->versions[i].name, module) == 0)
            return true;
    return versions_of(arena, policy, module).count > 0 && !catalog_has(policy->catalog, module);
}

static void cut_suffix(char *text, const char *suffix)
{
    const size_t length = strlen(text);

    if (length > strlen(suffix) && strcmp(text + length - strlen(suffix), suffix) == 0)
        text[length - strlen(suffix)] = '\0';
}

/* Environment Modules reads "gcc@12+debug~cuda" as gcc/12, and of several @ takes the last. */
static void drop_tcl_syntax(char *module)
{
    char *const first_at = strchr(module, '@');

    if (first_at) {
        const char *const version = strrchr(module, '@') + 1;
        const size_t length = strcspn(version, "+~");
        memmove(first_at + 1, version, length);
        first_at[0] = '/';
        first_at[1 + length] = '\0';
    }
    module[strcspn(module, "~")] = '\0';
}

/* The word as NAME or NAME/VERSION. */
static char *plain_spelling(struct arena *arena, const struct module_policy *policy,
                            const char *word)
{
    char *const module = text_clone(arena, word);

    /* Spack's names keep their @ and their ~. */
    if (catalog_has(policy->catalog, module))
        return module;
    drop_tcl_syntax(module);
    for (size_t length = strlen(module); length > 0 && module[length - 1] == '/'; length--)
        module[length - 1] = '\0';
    cut_suffix(module, ".lua");
    return module;
}

const char *module_problem(struct arena *arena, const struct module_policy *policy,
                           const struct module_load *load)
{
    char *const module = plain_spelling(arena, policy, load->word);

    if (is_default(module)) {
        cut_suffix(module, "/default");
        return missing_version(arena, policy, load, module);
    }
    if (!strpbrk(module, "/@") || is_name(arena, policy, module))
        return missing_version(arena, policy, load, module);
    return wrong_version(arena, policy, load, module);
}
