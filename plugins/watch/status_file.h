/* What the plugin and `spolicy status` agree on. Slurm has no call that reaches a plugin, so each
 * controller keeps a file in StateSaveLocation. state.c writes its members. */
#ifndef SPOLICY_PLUGINS_WATCH_STATUS_FILE_H
#define SPOLICY_PLUGINS_WATCH_STATUS_FILE_H

/* The host's name follows, as a backup controller shares the folder. */
#define STATUS_FILE_PREFIX "spolicy_status."

enum {
    STATUS_FILE_VERSION = 1,
    /* It is written as soon as there is news, and otherwise this often. */
    STATUS_FILE_INTERVAL_S = 5
};

#endif
