#include "person.h"

#include <grp.h>
#include <pwd.h>

#include "rules/rule.h"

struct list person_groups(struct arena *arena, const char *user)
{
    const struct passwd *const entry = getpwnam(user);
    struct list names = {0};
    int count = 0;

    if (!entry)
        return names;

    const gid_t primary = entry->pw_gid;
    getgrouplist(user, primary, &(gid_t){0}, &count);

    const int room = count;
    gid_t *const ids = ARENA_NEW(arena, gid_t, (size_t)room);
    getgrouplist(user, primary, ids, &count);
    for (int i = 0; i < count && i < room; i++) {
        const struct group *const group = getgrgid(ids[i]);
        if (group)
            list_add(arena, &names, text_clone(arena, group->gr_name));
    }
    return names;
}

static struct held_exceptions held_by(struct arena *arena, const struct policy *policy,
                                      const char *user, const struct list *accounts)
{
    const struct list groups = person_groups(arena, user);

    return exceptions_held(arena, &policy->rules->exceptions, user, &groups, accounts);
}

static const char *state_of(const struct exception *exception)
{
    if (exception->until < date_now())
        return "run out";
    if (exception->from > date_now())
        return "not yet in force";
    return "in force";
}

/* Each is NULL if the exception has no such date. */
static const char *first_day(struct arena *arena, const struct exception *exception)
{
    return exception->from > 0 ? date_format(arena, exception->from) : NULL;
}

static const char *last_day(struct arena *arena, const struct exception *exception)
{
    return exception->until < UNLIMITED ? until_format(arena, exception->until) : NULL;
}

static void print_line(struct arena *arena, const char *label, const char *text)
{
    if (text)
        printf("  %s: %s\n", label, text_printable(arena, text, SIZE_MAX));
}

static void print_exception(struct arena *arena, const struct exception *exception)
{
    printf("Exception %s, %s\n", exception->name, state_of(exception));
    print_line(arena, "Waives", list_join(arena, &exception->waived, ", "));
    print_line(arena, "When", exception->condition);
    print_line(arena, "From", first_day(arena, exception));
    print_line(arena, "Until", last_day(arena, exception));
    print_line(arena, "Reason", exception->reason);
    print_line(arena, "Written at", place_format(arena, exception->place));
}

void person_print_exceptions(struct arena *arena, const struct policy *policy, const char *user,
                             const struct list *accounts)
{
    const struct held_exceptions held = held_by(arena, policy, user, accounts);
    const bool some_go_by_account =
        policy->rules->exceptions.index[HOLDER_ACCOUNT].holder_count > 0;

    if (held.count == 0)
        printf("%s has no exceptions.\n", shown(arena, user));
    for (size_t i = 0; i < held.count; i++)
        print_exception(arena, held.items[i]);
    if (some_go_by_account && accounts->count == 0)
        puts("Some exceptions go by account. To see those, give the user's with --accounts.");
}

json_object *person_exceptions_json(struct arena *arena, const struct policy *policy,
                                    const char *user, const struct list *accounts)
{
    const struct held_exceptions held = held_by(arena, policy, user, accounts);
    json_object *const array = json_object_new_array();

    for (size_t i = 0; i < held.count; i++) {
        const struct exception *const exception = held.items[i];
        json_object *const object = json_object_new_object();
        json_object_object_add(object, "name", json_text(exception->name));
        json_object_object_add(object, "state", json_text(state_of(exception)));
        json_object_object_add(object, "waive", json_list(&exception->waived));
        json_object_object_add(object, "when", json_text(exception->condition));
        json_object_object_add(object, "from", json_text(first_day(arena, exception)));
        json_object_object_add(object, "until", json_text(last_day(arena, exception)));
        json_object_object_add(object, "reason", json_text(exception->reason));
        json_add_place(object, exception->place);
        json_object_array_add(array, object);
    }
    return array;
}
