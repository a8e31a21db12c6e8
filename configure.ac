AC_PREREQ([2.69])
AC_INIT([spolicy], [0.2.0])
AC_CONFIG_SRCDIR([lib/base/arena.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AC_SUBST([MANUAL_DATE], [2026-12-25])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([werror],
    [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])],
    [], [enable_werror=no])
AS_IF([test "$enable_werror" = yes], [WERROR_CFLAGS=-Werror])
AC_SUBST([WERROR_CFLAGS])

AC_ARG_ENABLE([sanitizers],
    [AS_HELP_STRING([--enable-sanitizers@<:@=LIST@:>@],
        [build with -fsanitize=LIST (address,undefined), for tests only])],
    [], [enable_sanitizers=no])
AS_IF([test "$enable_sanitizers" = yes], [enable_sanitizers=address,undefined])
AS_IF([test "$enable_sanitizers" != no],
    [SANITIZER_CFLAGS="-fsanitize=$enable_sanitizers -fno-sanitize-recover=all"])
AC_SUBST([SANITIZER_CFLAGS])

PKG_CHECK_MODULES([YAML], [yaml-0.1 >= 0.1.7])
PKG_CHECK_MODULES([PCRE2], [libpcre2-8 >= 10.30])
PKG_CHECK_MODULES([JSONC], [json-c >= 0.13])
PKG_CHECK_MODULES([ZLIB], [zlib])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka="no (cmocka is missing)"])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])
AC_ARG_VAR([LOG_COMPILER], [the emulator that runs the unit tests of a cross build])
AC_PATH_PROG([BATS], [bats])
AC_PATH_PROG([JQ], [jq])
AS_IF([test -n "$BATS" && test -n "$JQ"], [have_bats=yes], [have_bats="no (bats or jq is missing)"])
AM_CONDITIONAL([HAVE_BATS], [test "$have_bats" = yes])

dnl A release archive holds policy.yaml(5) ready made.
AC_PATH_PROG([LOWDOWN], [lowdown])
AM_CONDITIONAL([HAVE_LOWDOWN], [test -n "$LOWDOWN"])
AS_IF([test -n "$LOWDOWN" || test -f "$srcdir/doc/man/policy.yaml.5.in"],
    [have_reference_page=yes], [have_reference_page="no (lowdown is missing)"])
AM_CONDITIONAL([HAVE_REFERENCE_PAGE], [test "$have_reference_page" = yes])

AC_ARG_WITH([slurm],
    [AS_HELP_STRING([--with-slurm=PREFIX], [where Slurm is installed @<:@/usr@:>@])],
    [], [with_slurm=/usr])
AS_IF([test "$with_slurm" = yes], [with_slurm=/usr])
AC_SUBST([slurm_prefix], [$with_slurm])
multiarch=`$CC -print-multiarch 2>/dev/null`
for dir in "lib/$multiarch" lib64 lib; do
    slurm_libdir=$with_slurm/$dir
    test -e "$slurm_libdir/libslurm.so" && break
done
SLURM_LIBS=-lslurm
AS_IF([test "$with_slurm" != /usr], [
    SLURM_CFLAGS="-I$with_slurm/include"
    SLURM_LIBS="-L$slurm_libdir -Wl,-rpath,$slurm_libdir -lslurm"])
AC_SUBST([SLURM_CFLAGS])
AC_SUBST([SLURM_LIBS])

AC_MSG_CHECKING([for Slurm's version])
saved_CPPFLAGS=$CPPFLAGS
CPPFLAGS="$CPPFLAGS $SLURM_CFLAGS"
AC_COMPUTE_INT([slurm_number], [SLURM_VERSION_NUMBER], [#include <slurm/slurm.h>],
    [AC_MSG_ERROR([no slurm/slurm.h: install libslurm-dev or slurm-devel, or use --with-slurm])])
CPPFLAGS=$saved_CPPFLAGS
SLURM_VERSION=`printf %d.%02d.%d $((slurm_number >> 16)) $((slurm_number >> 8 & 255)) $((slurm_number & 255))`
AC_MSG_RESULT([$SLURM_VERSION])
AS_IF([test "$slurm_number" -lt $((22 << 16 | 5 << 8))],
    [AC_MSG_ERROR([Slurm 22.05 or later is needed])])
AC_SUBST([SLURM_VERSION])
CPPFLAGS="$CPPFLAGS $SLURM_CFLAGS"
AC_CHECK_DECLS([slurm_free_conf], [], [], [#include <slurm/slurm.h>])
CPPFLAGS=$saved_CPPFLAGS

dnl Slurm looks for plugins only in its own directory, so the default follows Slurm. With an
dnl explicit --prefix it follows that instead: an install must stay inside the prefix it was given.
AC_ARG_WITH([slurm-plugindir],
    [AS_HELP_STRING([--with-slurm-plugindir=DIR],
        [where to install the plugins @<:@Slurm's own directory, or LIBDIR/slurm with --prefix@:>@])],
    [slurmplugindir=$withval],
    [AS_IF([test "$prefix" != NONE && test "$prefix" != "$with_slurm"],
            [slurmplugindir='${libdir}/slurm'],
        [grep -qs /slurm-wlm "$slurm_libdir/libslurm.so"], [slurmplugindir=$slurm_libdir/slurm-wlm],
        [slurmplugindir=$slurm_libdir/slurm])])
AC_SUBST([slurmplugindir])

AC_ARG_WITH([slurm-confdir],
    [AS_HELP_STRING([--with-slurm-confdir=DIR],
        [the directory of slurm.conf, for the spolicy command @<:@/etc/slurm@:>@])],
    [slurmconfdir=$withval],
    [AS_IF([test -e "$with_slurm/etc/slurm.conf"], [slurmconfdir=$with_slurm/etc],
        [slurmconfdir=/etc/slurm])])
AC_SUBST([slurmconfdir])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_RESULT([
spolicy $PACKAGE_VERSION

  Slurm            $SLURM_VERSION in $with_slurm (the plugins load into no other version)
  plugins go to    $slurmplugindir
  command goes to  $prefix/bin
  policy is read   from $slurmconfdir/policy.yaml
  policy.yaml(5)   $have_reference_page
  sanitizers       $enable_sanitizers
  unit tests       $have_cmocka
  command tests    $have_bats
])
