#include "script/modules.h"

#include <string.h>

#include "base/text.h"
#include "script/shell.h"
#include "test/unit/unit.h"

/* A script and the words that it loads. A fallback is followed by "?". */
struct example {
    const char *script;
    const char *words;
};

static const char *words_of(struct arena *arena, const char *script)
{
    const struct module_loads loads = modules_scan(arena, script);
    struct list words = {0};

    for (size_t i = 0; i < loads.count; i++) {
        const struct module_load *const load = &loads.items[i];
        list_add(arena, &words, text_format(arena, "%s%s", load->word, load->fallback ? "?" : ""));
    }
    return list_join(arena, &words, " ");
}

static const char *with_crlf(struct arena *arena, const char *script)
{
    char *const copy = arena_alloc(arena, 2 * strlen(script) + 1, 1);

    for (char *out = copy; *script; *out++ = *script++)
        if (*script == '\n')
            *out++ = '\r';
    return copy;
}

static void expect(struct arena *arena, const char *script, const char *words)
{
    const char *const forms[] = {script, with_crlf(arena, script)};

    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (strcmp(words_of(arena, forms[i]), words) != 0)
            fail_msg("\"%s\" and not \"%s\" in:\n%.2000s", words_of(arena, forms[i]), words,
                     forms[i]);
}

#define EXPECT(...)                                                                                \
    const struct example examples[] = {__VA_ARGS__};                                               \
    for (size_t i = 0; i < COUNT_OF(examples); i++)                                                \
    expect(arena, examples[i].script, examples[i].words)

static const char *repeat(struct arena *arena, const char *text, size_t count)
{
    char *const all = arena_alloc(arena, strlen(text) * count + 1, 1);

    for (char *end = all; count > 0; count--)
        end = stpcpy(end, text);
    return all;
}

/* Commands that load nothing, however much they look like it. */
static const char *const decoys[] = {
    "# module load no",
    "true # it's module load no",
    "true \\\n# it's a comment",
    "echo \"first run: module load no\"",
    "echo 'a\nmodule load no\n' \"b\\\"\nmodule load no\n\"",
    "echo module load no",
    "echo \\\nmodule load no",
    "echo a\\;module load no",
    "echo >&2 module load no",
    "echo &>log module load no; echo >| ml no",
    "echo $# ${#a} a#b \\ #c '\nml no\n'",
    "echo $'it\\'s\nmodule load no\n' \"$'\" $$'\\'",
    "echo \"$(echo \")\nmodule load no\n\")\"",
    "echo $(date)#'\nml no\n' $(date) ml no",
    "echo `echo \\`date\\` \"it's\"` ml no",
    "echo ${a:-x; module load no } \"${a:-\"}\nml no\n\"}\" ${a%(*}",
    "x=$( # it's )\n date)",
    "x=$(case a in a) echo ml no;; esac) true ml no",
    "x=\"$(cat <<E\nit's )\nml no\nE\n)\"",
    "diff <(ls) ml no >(cat) ml no",
    "cat <<EOF\nmodule load no\n EOF\nEOF \nml no\nEOF",
    "cat <<'EOF' >notes.txt\nmodule load no\\\nEOF",
    "cat <<EOF\na\\\nEOF\nml no\nEOF",
    "cat << \"A B\" <<\\C | cat <<-D\nml no\nA B\nml no\nC\n\tml no\n\tD",
    "cat <<< 'ml no'; cat <<<ml no",
    "(( a << 2 )); echo $((1 << (2))) $[a[1] << 2]",
    "for ((ml = 0; ml < 2; ml++)); do :; done",
    "if ((ml > 1)) then :; fi",
    "[[ a && ml == no ||\n ml -nt no ]]",
    "[[ $a =~ ^(#|$) && ( ml < no ) ]]",
    "case $a in\n ml | module) :;;\n (ml|no) : ;& b) : ;;& *) :\nesac",
    "a=(module load no\n ml no # it's\n); declare -a b=(\nml no\n); c=()",
    "for a in module load no; do :; done",
    "ls @(a|ml no)",
    "ml=3 module=4; a=b\\ ml no",
    "> ml no; xml no; ml.sh no; ./ml no; modules load no",
    "command -v module load no; type ml no",
    "module unload no; module use no; module spider no; module restore no; module is-loaded no",
    "module l no; module a no; module s no; module loads no; module --help load no",
    "ml; ml r; ml r no; ml av no; ml no spider; ml purge; ml -no; ml --show no; ml $verb no",
    "module load $new_module \"${extras[@]}\" a/$v $(cat list) `cat list` $(a)no",
    "module load a* a? a[12] a/{1,2} ~/a ./a /a '' ' '",
};

TEST(text_that_only_looks_like_a_load_is_none_and_hides_none)
{
    for (size_t i = 0; i < COUNT_OF(decoys); i++) {
        expect(arena, decoys[i], "");
        expect(arena, text_format(arena, "%s\nmodule load gcc", decoys[i]), "gcc");
    }
}

TEST(a_load_is_found_wherever_a_command_can_stand)
{
    static const char *const scripts[] = {
        "module load gcc",
        "module purge; module load gcc",
        "cd /tmp && ml gcc",
        "true & ml gcc | cat",
        "module load gcc 2>/dev/null",
        "2>&1 module >log load <in gcc >>log 2>&-",
        "A=1 B+=\"x y\" C=$(a b) D[1]=2 E=(1 2) module load gcc",
        "time ! command module load gcc",
        "eval module load gcc",
        "\\module 'load' \"g\"cc",
        "mod\"ule\" load gcc",
        "module \\\n load g\\\ncc # the site's compiler",
        "if true; then module load gcc; fi",
        "if a; then b; elif c; then d; else ml gcc; fi",
        "while a; do (ml gcc); done",
        "{ ml gcc; }",
        "case $a in a) b;; *) ml gcc;; esac",
        "setup() { ml gcc; }",
        "function setup\n{\nml gcc\n}",
        "a=\"$(ml gcc; which gcc)\"",
        "module load $(cat list) gcc",
        "ml gcc <<E\nno\nE",
        "cat <<EOF\nhello\nEOF\nmodule load gcc",
    };

    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        expect(arena, scripts[i], "gcc");
}

TEST(verbs_and_options_are_read_as_the_module_system_reads_them)
{
    EXPECT(
        {"module add gcc/12.3.0 cuda", "gcc/12.3.0 cuda"},
        {"module lo a; module ad b; module try-load c; module try-a d; module try e", "a b c d e"},
        {"module --ignore-cache load a; module -q -s load b", "a b"},
        {"module load --force a --tag sticky b --tag=x c -w 80", "a b c"},
        {"module swap gcc/12.3.0 intel; module sw $old a; module switch b", "intel a b"},
        {"module swap gcc intel/2021.10.0; module swap gcc $new", "intel/2021.10.0"}, {"ml R", "R"},
        {"ml -gcc intel/2021.10.0", "intel/2021.10.0"},
        {"ml load a list; ml sw b c; ml -q --width 80 d", "a list c d"},
        {"module load gcc@12.3 mpi=on +debug ~cuda hdf5 @1.2 fftw @$v", "gcc@12.3 hdf5@1.2"},
        {"ml --show_hidden a; ml --show-hidden spider no; ml --unheard-of av no", "a"},
        {"module --debug load a; module --debug 1 load b; module -w 80 -s system load c", "a b c"},
        {"ml -s a; module -v load b; ml --width c; module --config load no", "a b c"},
        {"ml di no; ml unlo no; ml test no; ml lo a; ml b test", "a b test"},
        {"module load-any a/1 a; module load +b", "a/1 a? b"},
        {"module load matlab/R2024a gaussian/g16 project/ondemand gcc/default",
         "matlab/R2024a gaussian/g16 project/ondemand gcc/default"});
}

TEST(a_load_that_runs_only_when_another_fails_is_a_fallback)
{
    EXPECT({"module load cuda/12.4.1 || module load cuda", "cuda/12.4.1 cuda?"},
           {"ml a/1 2>&1 ||\n\n ml a\nml b", "a/1 a? b"},
           {"module load $a || { echo no; ml a; }; ml b", "a? b"},
           {"(ml a/1) || echo no || ml a", "a/1 a?"}, {"ml a/1 ||\n(ml a)\nml b", "a/1 a? b"},
           {"if ! ml a/1; then ml a; fi; ml b", "a/1 a? b"},
           {"if ml a/1; then ml b; else ml a; fi", "a/1 b a?"},
           {"if a; then ml a; elif b; then ml b; else ml c; fi", "a b c"},
           {"module load gcc/12.3.0 2>&1 || exit 1; ml b", "gcc/12.3.0 b"},
           {"module is-loaded a || module load a", "a"}, {"ml a/1 || ml a; ml b a", "a/1 b a"});
}

TEST(a_script_with_its_own_command_is_not_judged)
{
    EXPECT({"ml a; module load b; module() { :; }", ""}, {"function module { :; }; ml a", ""},
           {"alias ls=x module='echo'\nmodule load a", ""},
           {"ml a; ml ( ) { :; }; ml b; module load c", "c"},
           {"#!/bin/tcsh\nalias ml less\nml a\nmodule load b", "b"});
}

TEST(nothing_after_the_end_of_the_script_counts)
{
    EXPECT({"ml a\nexit 0\nml b", "a"}, {"exec python3 -x \"$0\"\nml b", ""},
           {"exec >log 2>&1\nml a", "a"}, {"a ||\nexit\nif b; then exit; fi; (exit); ml a", "a"});
}

TEST(what_is_not_valid_shell_passes)
{
    EXPECT({"echo \"never closed\nmodule load gcc", ""}, {"module load gcc 'never closed", ""},
           {"module load gcc $(never closed", ""}, {"cat <<EOF\nml a", ""}, {"fi\nml a", ""},
           {"a )\nml a", ""}, {"echo \"${a:-it's}\"\necho '}\"\nml a\n'", ""});
}

TEST(only_shell_scripts_are_read)
{
    EXPECT({"#!/usr/bin/env python3\n\"\"\"\nmodule load gcc\n\"\"\"", ""},
           {"#!/usr/bin/Rscript\nml a", ""}, {"#!\nml a", ""}, {"#! /bin/bash -l\nml a", "a"},
           {"#!/usr/bin/env -S A=1 zsh -e\nml a", "a"},
           {"#!/bin/tcsh\nif ($#argv > 1) then\nml a\nendif\nforeach x (ml no)\nml b\nend\n"
            "switch ($x)\ncase 1:\necho \"\\\"\nml c >&! log\nendsw\nif ($x) exit\nml d",
            "a b c d"});
    assert_int_equal(modules_scan(arena, NULL).count, 0);
}

TEST(a_load_has_its_line_and_its_command_as_written)
{
    const struct module_loads loads =
        modules_scan(arena, text_format(arena, "%smodule -q add gcc/12.3.0 \\\n openmpi\nml \"R\"",
                                        repeat(arena, "# comment\n", 100)));

    assert_int_equal(loads.count, 3);
    assert_string_equal(loads.items[1].command, "module add openmpi");
    assert_string_equal(loads.items[2].command, "ml R");
    for (size_t i = 0; i < loads.count; i++)
        assert_int_equal(loads.items[i].line, 101 + i);
}

TEST(what_lies_past_a_limit_passes)
{
    const char *many = "";

    expect(arena, text_format(arena, "%sml a", repeat(arena, "( ", SHELL_MAX_NESTING)), "a");
    expect(arena, text_format(arena, "%sml a", repeat(arena, "( ", SHELL_MAX_NESTING + 1)), "");
    expect(arena, text_format(arena, "%sml a", repeat(arena, "\"$(", LEXER_MAX_NESTING)), "");
    expect(arena, text_format(arena, "ml a %s", repeat(arena, "b", MODULES_MAX_WORD_BYTES + 1)),
           "a");
    expect(arena, text_format(arena, "ml a;%sml b", repeat(arena, ":;", LEXER_MAX_STEPS)), "a");
    expect(arena, text_format(arena, "ml a%sml b", repeat(arena, "\n", LEXER_MAX_STEPS)), "a");
    for (int i = 0; i < 2 * MODULES_MAX_LOADS; i++)
        many = text_format(arena, "%sml a/%d\n", many, i);
    assert_int_equal(modules_scan(arena, many).count, MODULES_MAX_LOADS);
}

TEST(a_long_word_takes_a_step_for_each_sixteen_bytes)
{
    const char *const within = repeat(arena, "x", (size_t)15 * LEXER_MAX_STEPS);
    const char *const past = repeat(arena, "x", (size_t)16 * LEXER_MAX_STEPS);

    expect(arena, text_format(arena, "ml a;%s;ml b", within), "a b");
    expect(arena, text_format(arena, "ml a;%s;ml b", past), "a");
}

TEST(an_ordinary_script_of_four_megabytes_is_read_to_its_end)
{
    const char *const line = "srun -n 4 ./simulate --input data/run.dat --steps 1000 >run.log\n";

    expect(arena, text_format(arena, "%sml a", repeat(arena, line, (4 << 20) / strlen(line))), "a");
}

TEST(a_random_nest_of_loads_and_decoys_gives_exactly_its_loads)
{
    static const char *const blocks[][2] = {
        {"if a; then", "fi"},       {"while a; do", "done"},      {"( ", ")"},
        {"f() {", "} 2>&1"},        {"a=\"b $(", ") ml no\""},    {"cat <(", ") ml no"},
        {"for a in b; do", "done"}, {"case a in ml)", ";; esac"},
    };

    for (int round = 0; round < 300; round++) {
        struct list lines = {0};
        struct list words = {0};
        struct list closers = {0};

        for (int step = 0; step < 30 || closers.count > 0; step++) {
            const uint32_t choice = step < 30 ? unit_random(4) : 0;
            if (choice == 0 && closers.count > 0) {
                list_add(arena, &lines, closers.items[--closers.count]);
            } else if (choice == 1) {
                const char *const *const block = blocks[unit_random(COUNT_OF(blocks))];
                list_add(arena, &lines, block[0]);
                list_add(arena, &closers, block[1]);
            } else if (choice == 2) {
                list_add(arena, &words, text_format(arena, "m%d", step));
                list_add(arena, &lines, text_format(arena, "module load m%d", step));
            } else {
                list_add(arena, &lines, decoys[unit_random(COUNT_OF(decoys))]);
            }
        }
        expect(arena, list_join(arena, &lines, "\n"), list_join(arena, &words, " "));
    }
}
