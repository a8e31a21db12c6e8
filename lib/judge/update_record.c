/* Writes and reads a job's record of its submission. */
#include "judge/update_record.h"

#define STATED_KEY "stated="
#define ADMIN_HOLD "hold=admin"
#define QOS_KEY "qos="

/* A list with a semicolon would add keys to the record. Slurm has no QOS of such a name. */
static const char *qos_list_of(struct arena *arena, const struct job *job)
{
    const char *const qos = job_text(job, OPT_QOS);
    const size_t longest = (size_t)option_table[OPT_QOS].max;

    if (!qos || strnlen(qos, longest + 1) > longest)
        return NULL;
    if (!strchr(qos, ',') || strchr(qos, ';'))
        return NULL;
    return text_clone(arena, qos);
}

struct submit_record submit_record_make(struct arena *arena, const struct job *asked,
                                        const struct job *accepted)
{
    return (struct submit_record){
        .exists = true,
        .stated = asked->present,
        .held_for_approval = job_number(accepted, OPT_HOLD, 0) == HOLD_BY_ADMIN,
        .qos_list = qos_list_of(arena, accepted),
    };
}

const char *submit_record_format(struct arena *arena, const struct submit_record *record)
{
    struct list names = {0};
    struct list parts = {0};

    FOR_EACH_OPTION (option, record->stated)
        list_add(arena, &names, option_table[option].name);
    list_add(arena, &parts, text_format(arena, STATED_KEY "%s", list_join(arena, &names, ",")));
    if (record->held_for_approval)
        list_add(arena, &parts, ADMIN_HOLD);
    if (record->qos_list)
        list_add(arena, &parts, text_format(arena, QOS_KEY "%s", record->qos_list));
    return list_join(arena, &parts, ";");
}

static option_set options_named(struct arena *arena, const char *text)
{
    const struct list names = list_split(arena, text, ",");
    option_set options = 0;

    FOR_EACH_OPTION (option, ALL_OPTIONS)
        if (list_has(&names, option_table[option].name))
            options |= OPTION(option);
    return options;
}

struct submit_record submit_record_parse(struct arena *arena, const char *text)
{
    const struct list parts = list_split(arena, text, ";");
    struct submit_record record = {0};

    for (size_t i = 0; i < parts.count; i++) {
        const char *const part = parts.items[i];

        if (text_starts_with(part, STATED_KEY)) {
            record.exists = true;
            record.stated = options_named(arena, part + strlen(STATED_KEY));
        } else if (text_equal(part, ADMIN_HOLD)) {
            record.held_for_approval = true;
        } else if (text_starts_with(part, QOS_KEY)) {
            record.qos_list = part + strlen(QOS_KEY);
        }
    }
    return record;
}
