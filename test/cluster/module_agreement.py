#!/usr/bin/env python3
"""Compares the scan of job scripts with a real Lmod or Environment Modules.

Each command is run on a small tree of modules, and is explained under a policy that wants a version
of gcc, and a cmake from 3.20 up to 4. The scan is wrong if it refuses a command that works and
breaks neither rule, or passes one that works and surely breaks one.

Usage: module_agreement.py lmod|tcl INIT_SCRIPT [SEED COUNT]    (every command, if no COUNT)
"""

import os
import random
import subprocess
import sys
import tempfile

MODULES = ["gcc/9.1", "gcc/12.3", "cmake/3.18", "cmake/3.27.1", "cmake/4.0", "cmake/4.4", "old/1"]
FORBIDDEN = {"cmake/3.18", "cmake/4.0", "cmake/4.4"}
POLICY = """{version: 1, partition_defaults: {modules: {require_version: reject, only: [gcc],
    versions: {cmake: ">=3.20, <4"}}}}"""

OPTIONS = {
    "lmod": """-h|-H|--help|-s system|--style system|--style=system|--regression_testing|-b|--brief
        |-D|--debug 1|--pin_versions|--pin-versions|-d|--default|-q|--quiet|--expert|-t|--terse
        |--initial_load|--latest|-I|--ignore_cache|--ignore-cache|--novice|--raw|-w 80|--width 80
        |--version|-r|--regexp|--gitversion|--dumpversion|--dumpname|--checkSyntax|--config
        |--miniConfig|--config_json|--mt|--timer|-f|--force|--redirect|--no_redirect|--show_hidden
        |--show-hidden|-A|--all|--spider_timeout 5|-T|--trace|--nx|--no_extensions|--loc
        |--terse_show_extensions|--old_style|--show|--Verbose|-qI|--""",
    "tcl": """-D|-DD|--debug|-s|--silent|-v|-vv|--verbose|--help|-h|-V|--version|--paginate
        |--no-pager|--redirect|--no-redirect|--auto|--no-auto|-f|--force|--color|--color=never
        |--width=80|--width|-w 80|-t|--terse|-l|--long|-d|--default|-L|--latest|-S|--starts-with|-C
        |--contains|-j|--json|-a|--all|--indepth|--no-indepth|-i|--icase|-T|--trace|--tag sticky
        |--tag=sticky|--timer""",
}
VERBS = {
    "lmod": """load lo add ad try-load try_load tryload try try-add swap sw switch avail av spider
        show whatis help keyword key unload rm del is-loaded is-avail overview list""",
    "tcl": """load lo loa add try-load try-add load-any add-any swap sw switch swi avail av ava show
        display di whatis wh help search apropos unload unlo rm del is-loaded is-avail path paths
        test lint info-loaded list li aliases al""",
}
SPELLINGS = {
    "lmod": """gcc|gcc/|gcc/default|+gcc|gcc.lua|gcc/12|gcc/12.3|gcc/12.3.lua|gcc/12.3/|-old gcc
        |cmake/3.27|cmake/4|cmake/4.0.lua|+cmake/4.4|cmake/3.18/""",
    "tcl": """gcc|gcc/|gcc/default|gcc@default|gcc@|gcc/12|gcc@12.3|gcc @12.3|cmake@3.27|cmake@4
        |cmake @4.0|cmake@3.20:3|cmake@4.0:4.4|cmake@4:|cmake@:3.19|cmake@3.18,4.0|cmake@3.27,3.28
        |cmake@3.27@4.0|cmake@4.0 @3.27|cmake@:3.18,4.4:|cmake/4.4/""",
}


def choices(table, system):
    return [choice.strip() for choice in table[system].split("|")]


def commands(system):
    for program in "module", "ml":
        load = "module load" if program == "module" else "ml"
        for verb in VERBS[system].split():
            yield f"{program} {verb} {'old ' if verb.startswith('sw') else ''}gcc"
        for spelling in choices(SPELLINGS, system):
            yield f"{load} {spelling}"
        for option in choices(OPTIONS, system):
            for verb in "load", "show":
                yield f"{program} {option} {verb} gcc"
            yield f"{load} {option} gcc/12.3"
            if program == "ml" or system == "tcl":
                yield f"{load} {option} gcc"


def make_tree(folder):
    for module in MODULES:
        os.makedirs(f"{folder}/tree/{os.path.dirname(module)}", exist_ok=True)
        with open(f"{folder}/tree/{module}", "w", encoding="utf-8") as file:
            file.write("#%Module\n")
    with open(f"{folder}/policy.yaml", "w", encoding="utf-8") as file:
        file.write(POLICY)


def really_loaded(init, folder, command):
    """The modules that the command leaves loaded, and whether it worked."""
    script = f'. {init}; export MODULEPATH={folder}/tree; {command}; echo "= $? $LOADEDMODULES"'
    old = {"LOADEDMODULES": "old/1", "_LMFILES_": f"{folder}/tree/old/1"} if "old" in command else {}
    if old and "lmod" in init:
        script, old = script.replace(command, f"module load old; {command}"), {}
    done = subprocess.run(
        ["bash", "-c", script], env={"PATH": os.environ["PATH"], "HOME": folder, **old},
        stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False,
    )  # fmt: skip
    _, status, *loaded = done.stdout.splitlines()[-1].split()
    # Lmod's ml complains of an option that it lacks, and still succeeds.
    return set("".join(loaded).split(":")), status == "0" and "is unknown" not in done.stderr


def is_refused(folder, command):
    done = subprocess.run(
        ["spolicy", "-c", f"{folder}/policy.yaml", "explain", "--", "--wrap", command],
        capture_output=True, text=True, check=False,
    )  # fmt: skip
    return "[module-version]" in done.stdout


def main():
    system, init = sys.argv[1:3]
    drawn = list(commands(system))
    if len(sys.argv) > 3:
        drawn = random.Random(int(sys.argv[3])).sample(drawn, int(sys.argv[4]))
    counts = dict.fromkeys(["refused", "passed", "failed by itself", "wrong"], 0)
    with tempfile.TemporaryDirectory() as folder:
        make_tree(folder)
        for command in drawn:
            loaded, worked = really_loaded(init, folder, command)
            loads_gcc = any(module.startswith("gcc/") for module in loaded)
            breaks = bool(loaded & FORBIDDEN) or (loads_gcc and "12" not in command)
            refused = is_refused(folder, command)
            if not worked:
                counts["failed by itself"] += 1
            elif refused != breaks:
                counts["wrong"] += 1
                print(f"{command}: loads {sorted(loaded)}, and refused is {refused}")
            else:
                counts["refused" if refused else "passed"] += 1
    print(counts)
    return 1 if counts["wrong"] or not counts["refused"] or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
