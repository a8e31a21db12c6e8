/* Compiles a call: of one of the compiler's own forms, or of a function of values. */
#include "rules/parser.h"

#include <string.h>

#include "job/sbatch.h"

static struct expression *call_given(struct parser *parser, struct expression *call)
{
    struct expression *const subject = call->operands[0];

    if (subject->operation == OP_OPTION)
        subject->operation = OP_OPTION_GIVEN;
    else if (subject->operation == OP_FIELD && subject->field->given)
        subject->operation = OP_GIVEN;
    else
        PARSER_FAIL(parser, subject->offset,
                    "given() takes a field that users ask for, or option(\"name\").");
    subject->type = TYPE_BOOL;
    subject->offset = call->offset;
    return parser_show(parser, subject);
}

/* NULL if the site has no such option. */
static const struct site_option *find_site_option(const struct vocabulary *vocabulary,
                                                  const char *name)
{
    for (size_t i = 0; i < vocabulary->option_count; i++)
        if (strcmp(vocabulary->options[i].name, name) == 0)
            return &vocabulary->options[i];
    return NULL;
}

static _Noreturn void fail_unknown_option(const struct parser *parser, const char *name,
                                          size_t offset)
{
    const struct vocabulary *const vocabulary = parser->compiler->vocabulary;
    struct guess guess = {.word = name};

    for (size_t i = 0; i < vocabulary->option_count; i++)
        guess_offer(&guess, vocabulary->options[i].name);
    for (size_t i = 0; i < sbatch_option_count; i++)
        guess_offer(&guess, sbatch_options[i].name);
    PARSER_FAIL(parser, offset, "There is no option --%s.%s", name,
                guess_hint(parser->arena, &guess));
}

static struct expression *call_option(struct parser *parser, struct expression *call)
{
    struct compiler *const compiler = parser->compiler;
    struct expression *const node = call->operands[0];

    if (!expression_is_literal(node, TYPE_TEXT))
        PARSER_FAIL(parser, node->offset, "option() takes a name in quotes.");

    const char *const name = node->constant.text + strspn(node->constant.text, "-");
    node->operation = OP_OPTION;
    node->constant.text = name;
    node->option = find_site_option(compiler->vocabulary, name);
    if (node->option)
        node->type = node->option->type;
    else if (!sbatch_option_find(name))
        fail_unknown_option(parser, name, node->offset);
    else if (!compiler->at_client)
        PARSER_FAIL(parser, node->offset,
                    "The controller sees fields, not Slurm's own options. Use a field, or mark the "
                    "rule \"at: client\".");
    else
        list_add_new(parser->arena, &compiler->client_options, name);
    node->offset = call->offset;
    return parser_show(parser, node);
}

static struct expression *call_old(struct parser *parser, struct expression *call)
{
    const struct expression *const subject = call->operands[0];

    call->operation = OP_OLD;
    call->type = subject->type;
    call->any_case = subject->any_case;
    return parser_show(parser, call);
}

static struct expression *call_if(struct parser *parser, struct expression *call)
{
    struct expression *const if_true = call->operands[1];
    struct expression *const if_false = call->operands[2];

    parser_require(parser, call->operands[0], TYPE_BOOL, "The first argument of if()");
    parser_unify(parser, if_true, if_false);
    call->operation = OP_IF;
    call->type = if_true->type;
    call->any_case = if_true->any_case || if_false->any_case;
    return call;
}

/* `kind` is a letter of function.takes. */
static void check_argument(struct parser *parser, struct expression *call, size_t index, char kind)
{
    struct expression *const argument = call->operands[index];
    const char *const what =
        text_format(parser->arena, "This argument of %s", call->function->synopsis);

    if (kind == 'x' || (kind == 'c' && argument->type == TYPE_LIST))
        return;
    if (kind == 'a' && (type_is_amount(argument->type) || argument->type == TYPE_NONE))
        parser_unify(parser, call->operands[0], argument);
    else if (kind == 'a')
        parser_require(parser, argument, TYPE_NUMBER, what);
    else if (kind == 'l')
        parser_require(parser, argument, TYPE_LIST, what);
    else
        parser_require(parser, argument, TYPE_TEXT, what);
}

static struct expression *call_function(struct parser *parser, struct expression *call,
                                        const struct function *function)
{
    const size_t least = strcspn(function->takes, "+");
    const bool takes_more = function->takes[least] == '+';
    const size_t most = takes_more ? MAX_ARGUMENTS : least;

    if (call->operand_count == 0 || call->operand_count < least || call->operand_count > most)
        PARSER_FAIL(parser, call->offset, "This function is called as %s.", function->synopsis);
    call->function = function;
    parser->compiler->facts |= function->facts;
    call->is_long |= function->is_long;
    for (size_t i = 0; i < least; i++)
        check_argument(parser, call, i, function->takes[i]);
    for (size_t i = least; i < call->operand_count; i++)
        check_argument(parser, call, i, function->takes[least - 1]);
    call->type = function->returns;
    if (call->type == TYPE_NONE)
        call->type = call->operands[0]->type;
    if (!function->reads)
        return call;

    /* What it reads of the job is evidence, as a field is. */
    parser->compiler->options |= function->reads;
    parser_note_names(parser, function->reads, call->operands[0]);
    return parser_show(parser, call);
}

/* Calls that do more than work on the values of their arguments. */
static const struct form {
    const char *name;
    size_t arguments;
    struct expression *(*compile)(struct parser *parser, struct expression *call);
} forms[] = {
    {"given", 1, call_given},
    {"option", 1, call_option},
    {"old", 1, call_old},
    {"if", 3, call_if},
};

static struct expression *call_form(struct parser *parser, struct expression *call,
                                    const struct form *form)
{
    if (call->operand_count != form->arguments)
        PARSER_FAIL(parser, call->offset, "%s() takes %zu argument%s.", form->name, form->arguments,
                    plural((int64_t)form->arguments));
    return form->compile(parser, call);
}

static _Noreturn void fail_unknown_function(const struct parser *parser, const struct token *name)
{
    struct guess guess = {.word = name->text};

    for (size_t i = 0; i < COUNT_OF(forms); i++)
        guess_offer(&guess, forms[i].name);
    for (size_t i = 0; i < function_count; i++)
        guess_offer(&guess, functions[i].name);
    PARSER_FAIL(parser, name->offset, "There is no function \"%s\".%s", name->text,
                guess_hint(parser->arena, &guess));
}

struct expression *parse_call(struct parser *parser, const struct token *name)
{
    struct expression *const call = parser_node(parser, OP_CALL, TYPE_NONE, name->offset);

    for (bool more = !parser_at(parser, ")"); more; more = parser_take(parser, ","))
        parser_attach(parser, call, parse_expression(parser));
    parser_expect(parser, ")");
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (strcmp(forms[i].name, name->text) == 0)
            return call_form(parser, call, &forms[i]);
    for (size_t i = 0; i < function_count; i++)
        if (strcmp(functions[i].name, name->text) == 0)
            return call_function(parser, call, &functions[i]);
    fail_unknown_function(parser, name);
}
