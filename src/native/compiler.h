/* Running the system's C compiler in the background. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

/* The compiler that GPSSMC_CC names, or else cc, with its flags for this CPU; NULL if there is none. */
GPtrArray *compiler_command(void);

/* Adds everything that decides what the command makes of a source. */
void compiler_describe(const GPtrArray *command, GChecksum *checksum);

/* Returns the process, or 0. Its messages go to `log`. */
pid_t compiler_start(const GPtrArray *command, const char *source, const char *output, const char *log);

typedef enum { COMPILER_RUNNING, COMPILER_DONE, COMPILER_FAILED } CompilerState;

CompilerState compiler_check(pid_t process, bool waits);
void compiler_cancel(pid_t process);
