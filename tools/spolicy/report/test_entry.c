#include "test_entry.h"

#include <inttypes.h>

#include "job/sbatch.h"
#include "journal/effects.h"
#include "rules/fields.h"
#include "site/check.h"
#include "tools/spolicy/common/yaml_text.h"

enum {
    MAX_COMMENT_BYTES = 200
};

#define MARGIN "    "

static const char *quoted(struct arena *arena, const char *text)
{
    char *const escaped = arena_alloc(arena, 2 * strlen(text) + 1, 1);
    char *out = escaped;

    if (!strpbrk(text, " \t\"'\\#&|;<>()$`*?!"))
        return text;
    for (; *text; text++) {
        if (strchr("\"\\$`", *text))
            *out++ = '\\';
        *out++ = *text;
    }
    return text_format(arena, "\"%s\"", escaped);
}

static const char *with_value(struct arena *arena, const char *flag, const char *value)
{
    if (!*value)
        return text_format(arena, "--%s", flag);
    return text_format(arena, "--%s=%s", flag, quoted(arena, value));
}

static const char *value_text(struct arena *arena, const struct job *job, enum job_option option)
{
    const bool is_date = option_table[option].kind == KIND_DATE;
    const char *const date =
        is_date ? journal_date_format(arena, job_number(job, option, 0)) : NULL;

    return date ? date : job_format(arena, job, option);
}

static const char *spell_nodes(struct arena *arena, const struct job *job)
{
    const int64_t least = job_number(job, OPT_MIN_NODES, 1);
    const int64_t most = job_number(job, OPT_MAX_NODES, least);

    if (least == most)
        return text_format(arena, "--nodes=%" PRId64, least);
    return text_format(arena, "--nodes=%" PRId64 "-%" PRId64, least, most);
}

static const char *spell_sharing(struct arena *arena, int64_t sharing)
{
    if (sharing == SHARING_EXCLUSIVE || sharing == SHARING_OVERSUBSCRIBE)
        return with_value(arena, sharing_names[sharing], "");
    return with_value(arena, "exclusive", sharing_names[sharing]);
}

/* The long option that stores a value in this one, or NULL. */
static const char *flag_of(enum job_option option)
{
    if (option_table[option].flag)
        return option_table[option].flag;
    for (size_t i = 0; i < sbatch_option_count; i++)
        if (sbatch_options[i].store && sbatch_options[i].target == option)
            return sbatch_options[i].name;
    return NULL;
}

/* "" if another word says it, and NULL if none can. */
static const char *spell(struct arena *arena, const struct job *job, enum job_option option)
{
    const char *const flag = flag_of(option);

    switch (option) {
    case OPT_MIN_NODES:
        return spell_nodes(arena, job);
    case OPT_MAX_NODES:
        return job_has(job, OPT_MIN_NODES) ? "" : spell_nodes(arena, job);
    case OPT_SHARING:
        return spell_sharing(arena, job_number(job, option, 0));
    case OPT_REQUEUE:
        return job_number(job, option, 0) ? "--requeue" : "--no-requeue";
    case OPT_GRES_PER_TASK:
        return strchr(job_text(job, option), ',')
                   ? NULL
                   : with_value(arena, flag, text_join(arena, "gres", '/', job_text(job, option)));
    default:
        break;
    }
    if (!flag)
        return NULL;
    if (option_table[option].kind == KIND_FLAG)
        return job_number(job, option, 0) ? with_value(arena, flag, "") : "";
    return with_value(arena, flag, value_text(arena, job, option));
}

const char *request_options(struct arena *arena, const struct job *job, option_set *unsaid)
{
    struct list words = {0};

    *unsaid = 0;
    FOR_EACH_OPTION (option, job->present) {
        const char *const word = spell(arena, job, option);
        if (!word)
            *unsaid |= OPTION(option);
        else if (*word)
            list_add(arena, &words, word);
    }
    for (const struct named_option *option = job->named; option; option = option->older)
        if (option->value)
            list_add(arena, &words, with_value(arena, quoted(arena, option->name), option->value));
    return list_join(arena, &words, " ");
}

/* The field by which rules read the option, or NULL. */
static const struct field *field_of(enum job_option option)
{
    const struct field *const namesake = field_find(option_table[option].name);

    if (namesake)
        return namesake;
    for (size_t i = 0; i < field_count; i++)
        if (fields[i].option == option && (fields[i].given & OPTION(option)))
            return &fields[i];
    return NULL;
}

/* As the field gives it: a list has names without their counts, and GPUs a count without a type. */
static struct yaml_value field_value(struct arena *arena, const struct field *field,
                                     const struct job *job, enum job_option option)
{
    const char *const text = value_text(arena, job, option);
    const char *const colon = strrchr(text, ':');

    if (field->type == TYPE_NUMBER && colon)
        return yaml_of_text(colon + 1);
    if (field->type != TYPE_LIST)
        return yaml_of_text(text);

    const struct list names = list_split(arena, text, ",");
    for (size_t i = 0; i < names.count; i++)
        names.items[i] = text_copy(arena, names.items[i], strcspn(names.items[i], ":"));
    return yaml_of_list(arena, &names);
}

static const char *expectation(struct arena *arena, const struct job *job, option_set differing)
{
    struct yaml_value values = {0};

    /* The one kind of memory that the job has rules out the others. */
    if (job->present & MEMORY_OPTIONS)
        differing &= job->present | ~MEMORY_OPTIONS;
    FOR_EACH_OPTION (option, differing) {
        const struct field *const field = field_of(option);
        if (field && job_has(job, option))
            yaml_put(arena, &values, field->name, field_value(arena, field, job, option));
        else if (field && field->given)
            yaml_put(arena, &values, text_format(arena, "given(%s)", field->name),
                     yaml_of_text("false"));
    }
    if (values.count == 0)
        return MARGIN "accept: true\n";
    return yaml_entry(arena, MARGIN, "accept", values);
}

static void add_key(struct arena *arena, struct list *lines, const char *key, const char *value)
{
    if (value)
        list_add(arena, lines, yaml_entry(arena, MARGIN, key, yaml_of_text(value)));
}

static void add_comment(struct arena *arena, struct list *lines, const char *lead, const char *text)
{
    list_add(
        arena, lines,
        text_format(arena, "  # %s %s\n", lead, text_printable(arena, text, MAX_COMMENT_BYTES)));
}

static void describe_difference(struct arena *arena, struct list *lines,
                                const struct journal_entry *entry, option_set differing)
{
    const struct verdict *const verdict = entry->if_enforced;
    const struct effects effects = verdict_effects(arena, verdict);

    for (size_t i = 0; i < effects.count; i++) {
        const struct effect *const effect = &effects.items[i];
        if (effect->kind == EFFECT_REJECT || effect->kind == EFFECT_DROP)
            add_comment(arena, lines,
                        "Policy:", text_format(arena, "%s [%s]", effect->detail, effect->rule));
    }
    if (effects_find(&effects, checks[CHECK_MODULE_VERSION]->name, EFFECT_REJECT))
        add_comment(arena, lines, "The journal has no script.", "Add one that loads this module.");
    if (differing) {
        add_comment(arena, lines, "Policy:", job_format_options(arena, &verdict->job, differing));
        add_comment(arena, lines,
                    "Script:", job_format_options(arena, entry->witnessed_job, differing));
    }
}

static const char *command_of(enum job_origin origin)
{
    for (size_t i = 0; i < COMMAND_COUNT && origin != command_origins[0]; i++)
        if (command_origins[i] == origin)
            return command_names[i];
    return NULL;
}

const char *test_entry(struct arena *arena, const struct journal_entry *entry, option_set differing)
{
    const option_set dates = OPTION(OPT_BEGIN) | OPTION(OPT_DEADLINE);
    struct job request = entry->request;
    struct list lines = {0};
    option_set unsaid;

    job_unset(&request, OPTION(OPT_ALLOC_NODE));
    /* A test has no Slurm to give it the default partition. */
    if (!job_has(&request, OPT_PARTITION) && !(differing & OPTION(OPT_PARTITION)))
        job_copy_options(&request, &entry->context, OPTION(OPT_PARTITION));

    const char *const options = request_options(arena, &request, &unsaid);
    const char *const submit = yaml_entry(arena, MARGIN, "submit", yaml_of_text(options));
    describe_difference(arena, &lines, entry, differing);
    if (unsaid)
        add_comment(arena, &lines, "The request also had",
                    job_format_options(arena, &request, unsaid));
    list_add(arena, &lines, text_format(arena, "  - %s", submit + strlen(MARGIN)));
    add_key(arena, &lines, "command", command_of(request.origin));
    add_key(arena, &lines, "user", entry->user);
    add_key(arena, &lines, "default_account", job_text(&entry->context, OPT_ACCOUNT));
    add_key(arena, &lines, "default_qos", job_text(&entry->context, OPT_QOS));
    if (request.present & dates)
        add_key(arena, &lines, "date", journal_date_format(arena, entry->time.date));
    list_add(arena, &lines,
             entry->witnessed_job ? expectation(arena, entry->witnessed_job, differing)
                                  : MARGIN "reject: true\n");
    return list_join(arena, &lines, "");
}
